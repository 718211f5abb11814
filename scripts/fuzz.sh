#!/usr/bin/env bash
# Usage: fuzz.sh RUNS PACKAGE...
# Runs every fuzz target for a number of inputs, so that a slow machine tries as many as a fast one.
set -euo pipefail

runs=$1
shift

files=$(go list -f '{{$p := .}}{{range .TestGoFiles}}{{$p.ImportPath}} {{$p.Dir}}/{{.}}
{{end}}{{range .XTestGoFiles}}{{$p.ImportPath}} {{$p.Dir}}/{{.}}
{{end}}' "$@")

while read -r package file; do
	[[ -n $file ]] || continue
	for target in $(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\)(.*testing\.F).*/\1/p' "$file"); do
		echo "fuzzing $package $target"
		go test "$package" -run '^$' -fuzz "^$target\$" -fuzztime "${runs}x" -fuzzminimizetime 100x </dev/null
	done
done <<<"$files"
