#!/usr/bin/env bash
# Check the page's scripts with ESLint and TypeScript, which it installs. It needs Node.js and npm.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
tools=${HEEDED_TOOLS:-$root/target/tools}/page-lint

if [[ ! -x $tools/node_modules/.bin/tsc ]]; then
    npm install --prefix "$tools" --no-audit --no-fund --loglevel error eslint@9 globals@16 typescript@5
fi
# ESLint looks for what a configuration imports beside that file.
cp "$root/tests/browser/eslint.config.mjs" "$tools/"

cd "$root"
"$tools/node_modules/.bin/eslint" --config "$tools/eslint.config.mjs" src/web/assets
"$tools/node_modules/.bin/tsc" --checkJs --noEmit --strict --target es2022 --module es2022 \
    --lib es2022,dom,dom.iterable src/web/assets/*.js
