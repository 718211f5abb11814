#!/usr/bin/env bash
# Runs the pinned golangci-lint, building it on first use. It lives in the
# user's cache, which keeps its many dependencies out of go.mod.
set -euo pipefail

version=v2.15.0
folder="${XDG_CACHE_HOME:-$HOME/.cache}/hitstop/golangci-lint-$version"
linter="$folder/golangci-lint$(go env GOEXE)"

if [[ ! -x $linter ]]; then
	echo "Building golangci-lint $version in $folder. This takes a few minutes, once." >&2
	mkdir -p "$folder"
	# Another run must never find a half-written binary.
	staging=$(mktemp -d "$folder/staging.XXXXXX")
	trap 'rm -rf "$staging"' EXIT
	GOBIN=$staging go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$version"
	mv "$staging"/golangci-lint* "$linter"
fi
"$linter" "$@"
