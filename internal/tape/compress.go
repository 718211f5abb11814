package tape

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// The shared zstd coders are made on first use, so that importing the recorder costs nothing.
var (
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		return must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithAllLitEntropyCompression(true), zstd.WithWindowSize(1<<20), zstd.WithEncoderConcurrency(2)))
	})
	// The cap limit makes DecodeAll refuse a frame larger than the buffer it is
	// given, whatever the frame's header claims.
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		return must(zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(maxRecordBytes),
			zstd.WithDecoderConcurrency(0)))
	})
)

// must is for constructors that fail only on bad options, which are constants here.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func deflate(dst, src []byte) []byte { return zstdEncoder().EncodeAll(src, dst) }

// inflate decodes exactly n bytes into buffer.
func inflate(buffer, src []byte, n int) ([]byte, error) {
	const slack = 16 // lets zstd copy in wide steps
	buffer = resize(buffer, n+slack)
	out, err := zstdDecoder().DecodeAll(src, buffer[:0:n+slack])
	if err != nil {
		return buffer, fmt.Errorf("%w: %w", errMalformed, err)
	}
	if len(out) != n {
		return buffer, errMalformed
	}
	if n > 0 && &out[0] != &buffer[0] {
		copy(buffer, out)
	}
	return buffer[:n], nil
}

// appendPlane compresses a plane of bytes, unless that would not make it shorter.
func appendPlane(dst, plane []byte) ([]byte, byte) {
	if bytes.Count(plane, plane[:1]) == len(plane) {
		return append(dst, plane[0]), planeRepeated
	}
	packed := deflate(dst, plane)
	if len(packed)-len(dst) >= len(plane) {
		return append(dst, plane...), planeRaw
	}
	return packed, planeZstd
}
