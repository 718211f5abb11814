#!/usr/bin/env bash
# Usage: race.sh TIMEOUT PACKAGE...
# Runs the race detector on the packages whose tests do not link ImGui, which
# would take minutes to compile again.
set -euo pipefail

timeout=$1
shift

# With -test, go list adds a package NAME.test that depends on all that NAME's tests link.
listing=$(go list -test -f '{{.ImportPath}} {{join .Deps " "}}' "$@")
# Tests of the adapters, and those that use xtest or walkthrough, work in other processes, out of the detector's sight.
packages=$(awk '$1 ~ /\.test$/ && $1 !~ /\/adapters\.test$/ && !/cimgui-go|\/testkit\/(xtest|walkthrough)/ { sub(/\.test$/, "", $1); print $1 }' <<<"$listing")
[[ -n $packages ]] || exit 0

# -race is a flag and not in GOFLAGS, so a binary that a test builds does not inherit it.
# shellcheck disable=SC2086 # one word for each package
go test -race -timeout "$timeout" $packages
