#!/usr/bin/env bash
# Call every MCP tool with the official Python SDK, and validate the bundled skill. Needs Python 3.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
venv=${HEEDED_TOOLS:-$here/../../target/tools}/mcp

if [[ ! -x $venv/bin/agentskills ]]; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check mcp==2.3.0 skills-ref==0.1.1
fi
PATH=$venv/bin:$PATH exec python "$here/mcp_sdk.py"
