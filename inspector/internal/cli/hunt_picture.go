package cli

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/hunt"
	"github.com/hitstop-go/hitstop/internal/outfile"
)

// huntPicture is the name of the picture in the output folder, unless the user has a file of that name.
const huntPicture = "map.png"

// pngEndBytes is the size of the chunk that ends every PNG.
const pngEndBytes = 12

// writeHuntPicture replaces only a picture that an earlier hunt wrote, and that nobody has changed.
func writeHuntPicture(dir string, h *hunt.Hunt) (path string, err error) {
	var picture bytes.Buffer
	if err := h.Picture(&picture); err != nil {
		return "", err
	}
	path = filepath.Join(dir, huntPicture)
	for n := 1; exists(path) && !isHuntPicture(path); n++ {
		path = filepath.Join(dir, fmt.Sprintf("hunt-map-%d.png", n))
	}
	if err := outfile.WriteBytes(path, signedPNG(picture.Bytes())); err != nil {
		return "", err
	}
	return path, nil
}

// signedPNG adds a comment that holds the picture's hash.
func signedPNG(png []byte) []byte {
	end := len(png) - pngEndBytes
	return slices.Concat(png[:end], signatureChunk(png), png[end:])
}

func signatureChunk(png []byte) []byte {
	const chunkType = "tEXt"
	body := fmt.Appendf(nil, "%sComment\x00Hitstop hunt %x", chunkType, sha256.Sum256(png))
	chunk := binary.BigEndian.AppendUint32(nil, uint32(len(body)-len(chunkType)))
	return binary.BigEndian.AppendUint32(append(chunk, body...), crc32.ChecksumIEEE(body))
}

func isHuntPicture(path string) bool {
	const largest = 16 << 20
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, _ := readStart(path, largest) // what cannot be read is not ours
	end := len(data) - pngEndBytes
	start := end - len(signatureChunk(nil))
	return start > 0 && bytes.Equal(data, signedPNG(slices.Concat(data[:start], data[end:])))
}
