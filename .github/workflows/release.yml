# Tests heeded on Linux, macOS and Windows, and builds a wheel and an archive for each.
# A tag gets a draft release that holds them. Nothing goes to a package registry.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable test --locked

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          # On Linux it builds against an old glibc, in a container.
          manylinux: "2_28"
          args: --release --out wheels
      - name: Install the wheel in an empty home
        if: runner.os != 'Windows'
        run: tests/wheel.sh wheels/*.whl
      - name: Make the archive from the wheel's program
        env:
          NAME: heeded-${{ matrix.target }}
          FORMAT: ${{ runner.os == 'Windows' && 'zip' || 'gztar' }}
        run: |
          mkdir dist "$NAME"
          cp wheels/*.whl dist
          python -m zipfile --extract wheels/*.whl unpacked
          cp unpacked/*.data/scripts/heeded* README.md LICENSE-* "$NAME"
          chmod +x "$NAME"/heeded*
          "$NAME/heeded" demo
          python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' "dist/$NAME" "$FORMAT" . "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum heeded-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag heeded-* SHA256SUMS
