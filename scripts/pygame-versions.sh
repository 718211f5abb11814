#!/usr/bin/env bash
# Installs a pinned release of pygame or pygame-ce in the user's cache, unless it is there, and prints the path of its Python.
set -euo pipefail

case ${1:-} in
pygame) version=2.6.1 ;;
pygame-ce) version=2.5.8 ;;
*) echo "usage: $0 pygame|pygame-ce" >&2 && exit 2 ;;
esac

folder="${XDG_CACHE_HOME:-$HOME/.cache}/hitstop/$1-$version"
if [[ ! -e $folder/installed ]]; then
	/usr/bin/python3 -m venv --clear "$folder" >&2
	"$folder/bin/python" -m pip install --quiet --only-binary :all: "$1==$version" >&2
	touch "$folder/installed"
fi
echo "$folder/bin/python"
