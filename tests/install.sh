#!/usr/bin/env bash
# Install heeded from its packaged crate and from a git URL, and use each outside the checkout.
# Arguments go to `cargo install`: --debug is quicker.
set -euo pipefail

project=$(cd "$(dirname "$0")/.." && pwd)
transcripts=${HEEDED_SHARED:-$project/../shared}/data/transcripts/claude-code
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install=(cargo install --quiet --locked --target-dir "$project/target/install" "$@")

cargo package --quiet --locked --no-verify --manifest-path "$project/Cargo.toml" --target-dir "$scratch"
cd "$scratch"
tar -xzf package/heeded-*.crate
"${install[@]}" --root from-crate --path heeded-*/
"${install[@]}" --root from-git --git "file://$project" --rev "$(git -C "$project" rev-parse HEAD)" heeded

for root in from-crate from-git; do
    heeded=(env -i "HOME=$scratch/$root" "PATH=$PATH" "$scratch/$root/bin/heeded")
    "${heeded[@]}" demo "$root/demo" >"$root/shown"
    grep -q 'Use pnpm' "$root/shown"
    "${heeded[@]}" completions bash | bash -n
    "${heeded[@]}" man "$root/man"
    test -s "$root/man/heeded-rules.1"
    if [[ -d $transcripts ]]; then
        "${heeded[@]}" import "$transcripts"
        test "$("${heeded[@]}" query --csv 'SELECT count(*) > 300 FROM prompts' | tail -n 1)" = 1
    else
        echo "skipped the import of real transcripts: ../shared is absent"
    fi
done
