#!/usr/bin/env bash
# Install the real programs that the scripts in this folder drive. Running it again does nothing.
#
#   tests/clients/install.sh [agents] [llama] [skills]     (all when none is named)
#
# agents needs Node.js 20 and npm; llama needs micromamba and Python 3; skills needs Python 3.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
tools=${HEEDED_TOOLS:-$here/../../target/tools}
mkdir -p "$tools"

agents() {
    local packages=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0)
    local stamp=$tools/npm/installed
    [[ -f $stamp && $(<"$stamp") == "${packages[*]}" ]] && return
    npm install --prefix "$tools/npm" --no-audit --no-fund --loglevel error "${packages[@]}"
    echo "${packages[*]}" >"$stamp"
}

llama() {
    if [[ ! -x $tools/llama/bin/llama-server ]]; then
        micromamba create --quiet --yes --prefix "$tools/llama" --channel conda-forge llama.cpp
    fi
    [[ -f $tools/smollm2.gguf ]] && return
    python3 -m venv "$tools/convert"
    "$tools/convert/bin/pip" install --quiet --disable-pip-version-check gguf huggingface_hub
    "$tools/convert/bin/python" "$here/to_gguf.py" HuggingFaceTB/SmolLM2-135M-Instruct "$tools/smollm2.part"
    mv "$tools/smollm2.part" "$tools/smollm2.gguf"
    rm -rf "$tools/convert"
}

skills() {
    [[ -x $tools/skills-ref/bin/agentskills ]] && return
    python3 -m venv "$tools/skills-ref"
    "$tools/skills-ref/bin/pip" install --quiet --disable-pip-version-check skills-ref==0.1.1
}

[[ $# -gt 0 ]] || set -- agents llama skills
for part in "$@"; do
    case $part in
    agents) agents ;;
    llama) llama ;;
    skills) skills ;;
    *)
        echo "usage: $0 [agents] [llama] [skills]" >&2
        exit 2
        ;;
    esac
done
