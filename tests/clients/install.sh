#!/usr/bin/env bash
# Install the real programs that the scripts in this folder drive. Running it again does nothing.
#
#   tests/clients/install.sh [agents] [more] [llama] [skills]     (all when none is named)
#
# agents needs Node.js 20 and npm; more needs micromamba; llama needs that and Python 3; skills needs Python 3.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
tools=${HEEDED_TOOLS:-$here/../../target/tools}
mkdir -p "$tools"

# from_npm FOLDER PACKAGE...
from_npm() {
    local folder=$tools/$1
    shift
    [[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return
    npm install --prefix "$folder" --no-audit --no-fund --loglevel error "$@"
    echo "$*" >"$folder/installed"
}

agents() {
    from_npm npm @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
}

# Pi needs Node.js 22, and both versions of OpenCode call their program opencode.
more_agents() {
    if [[ ! -x $tools/node22/bin/node ]]; then
        micromamba create --quiet --yes --prefix "$tools/node22" --channel conda-forge nodejs=22
    fi
    local PATH=$tools/node22/bin:$PATH
    from_npm more @github/copilot@1.0.102 opencode-ai@1.19.5 @earendil-works/pi-coding-agent@1.11.0
    from_npm more2 @opencode/cli@2.2.5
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

[[ $# -gt 0 ]] || set -- agents more llama skills
for part in "$@"; do
    case $part in
    agents) agents ;;
    more) more_agents ;;
    llama) llama ;;
    skills) skills ;;
    *)
        echo "usage: $0 [agents] [more] [llama] [skills]" >&2
        exit 2
        ;;
    esac
done
