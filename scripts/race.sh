#!/usr/bin/env bash
# Usage: race.sh TIMEOUT PACKAGE...
# Runs the race detector on the packages that start goroutines. It makes tests ten times
# as slow, so it leaves out the rest, and those that link ImGui, which it would compile again.
set -euo pipefail

timeout=$1
shift

# With -test, go list adds a package NAME.test that depends on all that NAME's tests link.
listing=$(go list -test -f '{{.ImportPath}} {{join .Deps " "}}' "$@")
# Tests that use xtest do their work in another process, out of the detector's sight.
candidates=$(awk '$1 ~ /\.test$/ && !/cimgui-go|\/testkit\/xtest/ { sub(/\.test$/, "", $1); print $1 }' <<<"$listing")

packages=()
for package in $candidates; do
	if grep -qE '^\s*go \w|\.Go\(' "$(go list -f '{{.Dir}}' "$package")"/*.go; then
		packages+=("$package")
	fi
done
((${#packages[@]})) || exit 0

# -race is a flag and not in GOFLAGS, so a binary that a test builds does not inherit it.
go test -race -timeout "$timeout" "${packages[@]}"
