#!/usr/bin/env bash
# Installs a wheel in an empty home with no Rust on the PATH, and runs `setup` with a stand-in model.
# Usage: tests/wheel.sh [WHEEL]. With none it builds one, in the profile $PROFILE (dev).
set -euo pipefail

project=$(cd "$(dirname "$0")/.." && pwd)
tools=${HEEDED_TOOLS:-$project/target/tools}/wheel
history=${HEEDED_SHARED:-$project/../shared}/data/histories/code-insights/transcripts
scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$scratch"' EXIT

if [[ ! -x $tools/bin/maturin ]]; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check maturin pipx uv
fi
if (($#)); then
    cp "$1" "$scratch"
else
    (cd "$project" && "$tools/bin/maturin" build --quiet --profile "${PROFILE:-dev}" --out "$scratch")
fi
wheel=$(echo "$scratch"/heeded-*.whl)
python=$(python3 -c 'import sys; print(sys.executable)')
model="'$python' '$project/tests/fixtures/stand_in_model.py'"
mkdir "$scratch/bin"
for program in sh git; do ln -s "$(command -v $program)" "$scratch/bin"; done
cd "$scratch"

sealed() {
    env -i "HOME=$home" "PATH=$home/.local/bin:$scratch/bin" UV_OFFLINE=1 "UV_PYTHON=$python" "$@"
}

new_home() {
    home=$scratch/$1
    mkdir -p "$home/.claude/projects/shop"
    cat >"$home/.claude/projects/shop/a.jsonl" <<'END'
{"type":"user","uuid":"1","sessionId":"a","cwd":"/shop","timestamp":"2026-03-01T09:00:00Z","message":{"role":"user","content":"Never run npm in this repository."}}
END
}

# Runs the start hook as Claude Code's settings have it.
is_briefed() {
    local settings=$home/.claude/settings.json hook
    hook=$("$python" -c 'import json, sys; print(json.load(sys.stdin)["hooks"]["SessionStart"][0]["hooks"][0]["command"])' <"$settings")
    sealed sh -c "$hook" <<<'{"hook_event_name":"SessionStart","session_id":"b","cwd":"/shop"}' >briefing
    grep -q 'Never run npm' briefing
}

echo "== uv tool"
new_home uv
if [[ -d $history ]]; then
    cp -R "$history" "$home/.claude/projects/history"
else
    echo "skipped the real history: ../shared is absent"
fi
sealed "$tools/bin/uv" tool install --quiet "$wheel"
time sealed heeded setup --yes --model-command "$model" | tee shown
grep -q 'These rules still bind' shown
is_briefed
sealed "$tools/bin/uv" tool install --quiet --reinstall "$wheel"
sealed "$tools/bin/uv" cache clean --quiet
is_briefed

echo "== pipx"
new_home pipx
sealed "PATH=$tools/bin:$scratch/bin" pipx install --quiet "$wheel"
sealed heeded setup --yes --model-command "$model" >shown 2>&1
sealed "PATH=$tools/bin:$scratch/bin" pipx reinstall --quiet heeded
is_briefed

echo "== uvx, whose copy is in a cache"
new_home uvx
if sealed "$tools/bin/uvx" --quiet --from "$wheel" heeded setup --yes --model-command "$model" >shown 2>&1; then
    echo "setup did not say that it could not install the hooks" >&2 && exit 1
fi
grep -q 'These rules still bind' shown
grep 'no hook runs' shown
test ! -e "$home/.claude/settings.json"
echo "the wheel passed"
