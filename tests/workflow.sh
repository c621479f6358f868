#!/bin/sh
# Lints the release workflow, and the one that `heeded init --workflow` writes.
# Usage: tests/workflow.sh [HEEDED]
set -eu

heeded=${1:-target/debug/heeded}
tools=${HEEDED_TOOLS:-target/tools}/actionlint
if ! command -v actionlint >/dev/null; then
    [ -x "$tools/bin/actionlint" ] || micromamba create --yes --quiet --prefix "$tools" --channel conda-forge actionlint
    PATH=$tools/bin:$PATH
fi

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
git init --quiet "$home/project"
for ledger in own "project/it's: notes"; do
    HOME=$home "$heeded" --ledger "$home/$ledger" init --workflow 2>/dev/null
done
actionlint "$(dirname "$0")/../.github/workflows/release.yml" \
    "$home/own/.github/workflows/heeded.yml" "$home/project/.github/workflows/heeded.yml"
echo "actionlint passed"
