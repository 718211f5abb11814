#!/usr/bin/env bash
# Usage: test-windows.sh TIMEOUT [FLAG...]
# Runs under Wine the tests of what differs on Windows: files, the clock, the
# commands and the link. Then it works the Windows build's window under Xvfb.
set -euo pipefail
cd "$(dirname "$0")/.."

timeout=$1
shift
packages=(internal/{clock,outfile,source,text} inspector/internal/{cli,debugger})

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export HITSTOP_WINEPREFIX=${XDG_CACHE_HOME:-$HOME/.cache}/hitstop/wine
scripts/wine.sh cmd /c ver # makes the prefix, before tests race to

# Wine 8 lacks the call with which os.RemoveAll clears up after each test. An extra
# test file in each package switches Go to the call that it uses on older Windows.
extras=()
for package in "${packages[@]}"; do
	name=${package##*/}
	cat >"$work/$name.go" <<GO
package ${name}_test

import _ "unsafe"

//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() { deleteTheOldWay = true }
GO
	extras+=("\"$PWD/$package/wine_test.go\": \"$work/$name.go\"")
done
(IFS=, && echo "{\"Replace\": {${extras[*]}}}") >"$work/overlay.json"

status=0
GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go test -timeout "$timeout" -exec "$PWD/scripts/wine.sh" \
	-overlay "$work/overlay.json" -ldflags=-checklinkname=0 "$@" "${packages[@]/#/./}" || status=1

scripts/for-windows.sh go test -c -o "$work/inspector.exe" ./inspector/internal/gui/e2e
HITSTOP_TEST_EXE=$work/inspector.exe go test -count 1 -timeout "$timeout" -run UnderWine ./inspector/internal/gui/e2e || status=1
exit $status
