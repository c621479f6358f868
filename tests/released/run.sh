#!/usr/bin/env bash
# Build the release that wrote format 1, and hold this one to its answers. It needs the full history.
set -euo pipefail
cd "$(dirname "$0")/../.."

release=71b851f
source=target/released/$release
mkdir -p "$source"
git archive "$release" | tar -x -C "$source"
cargo build --quiet --locked --manifest-path "$source/Cargo.toml"
python3 tests/released/compare.py "$source/target/debug/heeded"
