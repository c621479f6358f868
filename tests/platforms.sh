#!/usr/bin/env bash
# Type-checks heeded and its tests for macOS and Windows, on Linux. Nothing is linked or run.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=(aarch64-apple-darwin x86_64-pc-windows-msvc)
rust=${HEEDED_TOOLS:-$PWD/target/tools}/rust-platforms
[[ -x $rust/bin/cargo ]] ||
    micromamba create --quiet --yes --prefix "$rust" --channel conda-forge rust=1.96.0 "${targets[@]/#/rust-std-}"

# The C of SQLite, ring and mimalloc needs each system's headers. A stand-in for the compiler and
# the archiver writes empty files, which a type check never reads.
cat >"$rust/stand-in" <<'END'
#!/bin/sh
for word; do
    case $word in
    -Fo* | /Fo*) : >"${word#???}" ;;
    -out:*) : >"${word#-out:}" ;;
    *.o | *.a) : >>"$word" ;;
    esac
done
END
chmod +x "$rust/stand-in"
export TARGET_CC=$rust/stand-in TARGET_CXX=$rust/stand-in TARGET_AR=$rust/stand-in
export RUSTC=$rust/bin/rustc
for target in "${targets[@]}"; do
    "$rust/bin/cargo" check --locked --all-targets --target "$target" --target-dir target/platforms
done
