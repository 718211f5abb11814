#!/usr/bin/env bash
# Packs the inspector for this system and for Windows, each with its manual and
# licences, into dist/, and lists their checksums in dist/SHA256SUMS.
set -euo pipefail
cd "$(dirname "$0")/.."

version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo dev)}
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT

# stage NAME LINKER-FLAGS WRAPPER fills a folder, running Go through the wrapper.
stage() {
	local folder=$staging/$1
	mkdir "$folder"
	# -trimpath would build ImGui's bindings again, so only the link differs from `make build`.
	"$3" go build -ldflags "-s -w -X github.com/hitstop-go/hitstop/inspector/app.stampedVersion=$version $2" -o "$folder/" ./cmd/inspector
	"$3" scripts/licences.sh >"$folder/THIRD-PARTY-LICENSES.txt"
	cp -R README.md LICENSE docs "$folder"
}

here=hitstop-$version-$(go env GOOS)-$(go env GOARCH)
windows=hitstop-$version-windows-amd64
# The C library stays shared, since the window loads the system's X and GL libraries.
[[ $(go env GOOS) != linux ]] || runtime="-extldflags '-static-libstdc++ -static-libgcc'"
stage "$here" "${runtime:-}" env
stage "$windows" "" scripts/for-windows.sh

(
	cd "$staging"
	tar -czf "$here.tar.gz" "$here"
	zip -qr "$windows.zip" "$windows"
	shasum -a 256 "$here.tar.gz" "$windows.zip" >SHA256SUMS
)
mkdir -p dist
mv "$staging"/{"$here.tar.gz","$windows.zip",SHA256SUMS} dist/
cat dist/SHA256SUMS
