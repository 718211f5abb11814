#!/usr/bin/env bash
# Prints the licences of all that is linked into the inspector, for the system that Go is set to build for.
set -euo pipefail
cd "$(dirname "$0")/.."

quote() {
	printf '\n======== %s ========\n\n' "$1"
	cat "$2"
}

echo "The inspector holds the work of others, under these licences."
quote "Go $(go env GOVERSION)" "$(go env GOROOT)/LICENSE"

# A package may have a licence of its own, beside its module's.
folders=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}|{{.Dir}}|required
{{$.ImportPath}}|{{$.Dir}}|{{end}}{{end}}' ./cmd/inspector | LC_ALL=C sort -r | LC_ALL=C sort -s -u -t '|' -k 1,1)
shopt -s nullglob nocaseglob
while IFS='|' read -r name folder required; do
	[[ -n $name ]] || continue
	found=
	for file in "$folder"/{licen[cs]e,copying,notice,patents}*; do
		[[ $file == *.go ]] || { quote "$name: ${file##*/}" "$file" && found=yes; }
	done
	if [[ -n $required && -z $found ]]; then
		echo "licences.sh: $name has no licence file in $folder" >&2
		exit 1
	fi
done <<<"$folders"

# These come inside a module, and are not Go.
quote "Dear ImGui" "$(go list -m -f '{{.Dir}}' github.com/AllenDang/cimgui-go)/cwrappers/imgui/LICENSE.txt"
quote "The Go fonts" "$(go list -m -f '{{.Dir}}' golang.org/x/image)/font/gofont/ttfs/README"
if [[ $(go env GOOS) == windows ]]; then
	quote "The MinGW-w64 runtime" "${MINGW_LICENCE:-/usr/share/doc/mingw-w64-common/copyright}"
fi
