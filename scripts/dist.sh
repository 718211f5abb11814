#!/usr/bin/env bash
# Packs the inspector for this system, with its manual, into dist/.
set -euo pipefail
cd "$(dirname "$0")/.."

version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo dev)}
name="hitstop-$version-$(go env GOOS)-$(go env GOARCH)"

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
mkdir -p "$staging/$name" dist

# -trimpath would compile ImGui again, so only the link differs from `make build`.
go build -ldflags "-s -w -X github.com/hitstop-go/hitstop/inspector/app.stampedVersion=$version" -o "$staging/$name/" ./cmd/inspector
cp -R README.md docs "$staging/$name"
for file in LICENSE* NOTICE*; do
	[[ ! -e $file ]] || cp "$file" "$staging/$name"
done
tar -czf "dist/$name.tar.gz" -C "$staging" "$name"
echo "dist/$name.tar.gz"
