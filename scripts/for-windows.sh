#!/usr/bin/env bash
# Usage: for-windows.sh COMMAND...
# Runs a command with Go set to build for Windows, window and all, through MinGW.
set -euo pipefail

export GOOS=windows GOARCH=amd64 CGO_ENABLED=1
if [[ $(go env GOHOSTOS) != windows ]]; then
	export CC=x86_64-w64-mingw32-gcc CXX=x86_64-w64-mingw32-g++
	if ! command -v "$CXX" >/dev/null; then
		echo "Building for Windows needs $CXX. On Debian or Ubuntu: sudo apt-get install g++-mingw-w64-x86-64-win32" >&2
		exit 1
	fi
fi
exec "$@"
