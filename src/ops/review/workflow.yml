# Checks each pull request to this ledger, and says what it means on the run's summary page.
name: heeded

on: pull_request

permissions:
  contents: read

env:
  HEEDED_LEDGER: @FOLDER@
  VERSION: "@VERSION@"
  # To build heeded from a git repository, put its address in a variable of this name.
  HEEDED_GIT: ${{ vars.HEEDED_GIT }}
  BASE: ${{ github.event.pull_request.base.sha }}

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/heeded
          key: heeded-${{ runner.os }}-${{ env.VERSION }}
      - name: Install heeded
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked heeded --version "$VERSION" ${HEEDED_GIT:+--git "$HEEDED_GIT"}
      - name: Check
        run: heeded check --base "$BASE" --github
      - name: Review
        run: heeded review "$BASE..HEAD" --markdown >> "$GITHUB_STEP_SUMMARY"
