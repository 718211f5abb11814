#!/usr/bin/env bash
# Installs the web adapter's engines, linter and type checker, unless they are up to date.
set -euo pipefail
cd "$(dirname "$0")/../adapters/testdata/web"

cmp -s package-lock.json node_modules/.installed-lock.json && exit
npm ci --no-audit --no-fund
cp package-lock.json node_modules/.installed-lock.json
