#!/usr/bin/env bash
# Lints and type-checks the adapters and their example games, one function a language.
# With arguments, it checks only those languages.
set -euo pipefail
cd "$(dirname "$0")/.."

# has reports whether a tool is installed. Under CI=true a missing one is a failure.
has() {
	command -v "$1" >/dev/null && return
	echo "$1 is not installed, so its check is skipped." >&2
	[[ ${CI:-} != true ]] || exit 1
	return 1
}

lint_lua() {
	if has luacheck; then
		luacheck --quiet --std luajit+love --max-line-length 140 adapters/love
	fi
}

languages=("$@")
((${#languages[@]})) || mapfile -t languages < <(compgen -A function lint_ | sed 's/^lint_//')
for language in "${languages[@]}"; do
	echo "checking $language"
	"lint_$language"
done
