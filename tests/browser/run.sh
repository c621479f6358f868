#!/usr/bin/env bash
# Test the page in headless Chromium, or run another script of this folder.
#
#   tests/browser/run.sh [-k PATTERN | tour.py LEDGER FOLDER]
#
# It needs Python 3, a built heeded (HEEDED_BIN, else target/debug/heeded) and Chromium (CHROMIUM,
# else the one on PATH). It installs Playwright itself, and as root on Debian also Chromium.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
venv=${HEEDED_TOOLS:-$here/../../target/tools}/browser

if [[ ! -x $venv/bin/playwright ]]; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check 'playwright>=1.50,<2'
fi
if [[ -z ${CHROMIUM:-} && $EUID -eq 0 ]] && ! command -v chromium >/dev/null; then
    apt-get update -qq
    apt-get install -qq --yes --no-install-recommends chromium >/dev/null
fi

export PYTHONDONTWRITEBYTECODE=1
if [[ ${1:-} == *.py ]]; then
    exec "$venv/bin/python" "$here/$1" "${@:2}"
fi
exec "$venv/bin/python" -m unittest discover --buffer --verbose --start-directory "$here" "$@"
