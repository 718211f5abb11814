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

# from_conda installs a version of a program that Debian lacks, and prints the folder that it is in.
from_conda() {
	local folder="${XDG_CACHE_HOME:-$HOME/.cache}/hitstop/$1-$2"
	if [[ ! -x $folder/bin/$1 ]] && command -v micromamba >/dev/null; then
		micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$1=$2" >&2 || return
	fi
	echo "$folder"
}

lint_lua() {
	if has luacheck; then
		# Setting LÖVE's own fields (122) is the adapter's job.
		luacheck --quiet --std luajit+love --max-line-length 140 --ignore 122 -- adapters/love examples/love examples/duel inspector/internal/cli/testdata/speed
	fi
	local folder
	folder=$(from_conda lua-language-server 3.17.1)
	local PATH=$folder/bin:$PATH
	if command -v lua-language-server >/dev/null; then
		for game in adapters/love examples/love examples/duel; do
			lua-language-server --check "$game" --checklevel Warning --configpath "$PWD/adapters/love/.luarc.json" \
				--logpath "$folder/log" --metapath "$folder/meta"
		done
	else
		echo "Neither lua-language-server nor micromamba is installed, so Lua's types are not checked." >&2
	fi
}

# gdlint checks the adapter for Godot 4, from which that for Godot 3 is generated, and Godot 3's compiler checks the result.
# Godot 4's compiler checks its types when the tests run on that engine.
lint_gdscript() {
	local version=4.5.0
	local folder="${XDG_CACHE_HOME:-$HOME/.cache}/hitstop/gdtoolkit-$version"
	if has python3; then
		if [[ ! -x $folder/bin/gdlint ]]; then
			python3 -m venv "$folder"
			"$folder/bin/pip" install --quiet --disable-pip-version-check "gdtoolkit==$version"
		fi
		(cd adapters && "$folder/bin/gdlint" godot4 ../examples/godot4)
	fi
	has godot3-server || return 0
	local copy errors
	copy=$(mktemp -d) # Godot writes its logs beside the scripts
	cp adapters/godot3/*.gd "$copy"
	errors=$(for script in hitstop.gd session.gd; do # these load all the others
		godot3-server --path "$copy" --check-only --script "$script" 2>&1 | grep -A1 'SCRIPT ERROR' || true
	done)
	rm -r "$copy"
	[[ -z $errors ]] || { echo "$errors" >&2 && exit 1; }
}

lint_python() {
	local game games=(examples/pygame/game.py adapters/testdata/*/pygame/game.py)
	if has flake8; then
		flake8 --max-line-length 140 adapters/pygame inspector/internal/saves/python "${games[@]}"
	fi
	if has mypy; then
		mypy --strict --cache-dir "${TMPDIR:-/tmp}/hitstop-mypy-$UID" inspector/internal/saves/python/*.py
		for game in "${games[@]}"; do
			MYPYPATH=adapters/pygame mypy --strict --cache-dir "${TMPDIR:-/tmp}/hitstop-mypy-$UID" "$game"
		done
	fi
}

lint_javascript() {
	local tools=adapters/testdata/web
	if has npm; then
		scripts/npm-packages.sh
		"$tools/node_modules/.bin/eslint" --config "$tools/eslint.config.mjs" adapters examples inspector/internal/page
		"$tools/node_modules/.bin/tsc" --project "$tools"
		"$tools/node_modules/.bin/tsc" --project inspector/internal/page
	fi
}

lint_cpp() {
	local games=(examples/box2d/game.cpp adapters/testdata/*/box2d/game.cpp)
	# A game's own flags apply to the header too, so it must pass strict ones.
	if has cppcheck; then
		c++ -std=c++11 -fsyntax-only -fno-exceptions -fno-rtti -Werror -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast \
			-I adapters/box2d "${games[@]}"
		cppcheck --quiet --error-exitcode=1 --std=c++11 --enable=warning,performance,portability -I adapters/box2d "${games[@]}"
	fi
}

# The manual's GitHub Actions workflow is its only block of YAML.
lint_workflow() {
	local folder
	folder=$(from_conda actionlint 1.7.12)
	local PATH=$folder/bin:$PATH
	if command -v actionlint >/dev/null; then
		awk '/^```/ { inside = /yaml/; next } inside' docs/sharing.md | actionlint -stdin-filename docs/sharing.md -
	else
		echo "Neither actionlint nor micromamba is installed, so the manual's workflow is not checked." >&2
	fi
}

languages=("$@")
((${#languages[@]})) || mapfile -t languages < <(compgen -A function lint_ | sed 's/^lint_//')
for language in "${languages[@]}"; do
	echo "checking $language"
	"lint_$language"
done
