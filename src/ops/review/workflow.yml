# Checks each pull request to this ledger, and says what it means on the run's summary page.
name: heeded

# A push to the default branch only builds heeded: no other cache serves every pull request.
on: [pull_request, push]

permissions:
  contents: read

env:
  HEEDED_LEDGER: @FOLDER@
  VERSION: "@VERSION@"
  # Two Actions variables say what to build: the address of heeded's repository, and a commit in it.
  HEEDED_GIT: ${{ vars.HEEDED_GIT }}
  HEEDED_REV: ${{ vars.HEEDED_REV }}
  BASE: ${{ github.event.pull_request.base.sha }}

jobs:
  check:
    if: github.event_name == 'pull_request' || github.ref_name == github.event.repository.default_branch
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
          key: heeded-${{ runner.os }}-${{ env.VERSION }}-${{ env.HEEDED_GIT }}-${{ env.HEEDED_REV }}
      - name: Install heeded
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          if [ -z "$HEEDED_GIT" ] || [ -z "$HEEDED_REV" ]; then
            echo "::error::Set the Actions variables HEEDED_GIT and HEEDED_REV to heeded's repository and a commit of version $VERSION."
            exit 1
          fi
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked --git "$HEEDED_GIT" --rev "$HEEDED_REV" --version "$VERSION" heeded
      - name: Check
        if: github.event_name == 'pull_request'
        run: heeded check --base "$BASE" --github
      - name: Review
        if: github.event_name == 'pull_request'
        run: heeded review "$BASE..HEAD" --markdown >> "$GITHUB_STEP_SUMMARY"
