package tape

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/klauspost/compress/huff0"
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

// A squeezer compresses byte planes. Residuals have few repeats, so searching
// for matches is slow and does worse than Huffman coding alone. The result is
// still written as a zstd frame, so that a reader needs nothing but zstd.
type squeezer struct{ huffman huff0.Scratch }

func (z *squeezer) appendPlane(dst, plane []byte) ([]byte, byte) {
	start := len(dst)
	switch sameness := sampleSameness(plane); {
	case sameness == 1 && bytes.Count(plane, plane[:1]) == len(plane):
		return append(dst, plane[0]), planeRepeated
	case sameness > 0.75:
		// Huffman codes cannot go below a bit for each byte; matches can.
		dst = deflate(dst, plane)
	case sameness > 1.25/256:
		dst = z.appendLiteralFrame(dst, plane)
	}
	if size := len(dst) - start; size == 0 || size >= len(plane) {
		return append(dst[:start], plane...), planeRaw
	}
	return dst, planeZstd
}

// sampleSameness estimates the chance that two of the plane's bytes are equal: 1/256 for noise.
func sampleSameness(plane []byte) float64 {
	const samples = 256
	var counts [256]int32
	pairs, stride := int32(0), len(plane)/samples
	for i := range samples {
		b := plane[i*stride]
		pairs += counts[b]
		counts[b]++
	}
	return float64(pairs) / (samples * (samples - 1) / 2)
}

// appendLiteralFrame writes a zstd frame (RFC 8878) whose blocks have literals and no sequences.
func (z *squeezer) appendLiteralFrame(dst, plane []byte) []byte {
	const (
		frameMagic       = 0xFD2FB528
		singleSegment    = 0b1010_0000 // with a four-byte content size
		blockSize        = 64 << 10
		rawBlock         = 0
		compressedBlock  = 2
		huffmanFourWays  = 2 | 3<<2 // with 18-bit sizes
		literalsOverhead = 5 + 1    // their header, and the count of zero sequences
	)
	dst = append(binary.LittleEndian.AppendUint32(dst, frameMagic), singleSegment)
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(plane)))
	for len(plane) > 0 {
		block := plane[:min(len(plane), blockSize)]
		plane = plane[len(block):]
		last := 0
		if len(plane) == 0 {
			last = 1
		}
		z.huffman.Reuse = huff0.ReusePolicyNone
		coded, _, err := huff0.Compress4X(block, &z.huffman)
		if err != nil || len(coded)+literalsOverhead >= len(block) {
			dst = append(appendBytes(dst, uint64(last|rawBlock<<1|len(block)<<3), 3), block...)
			continue
		}
		dst = appendBytes(dst, uint64(last|compressedBlock<<1|(len(coded)+literalsOverhead)<<3), 3)
		dst = appendBytes(dst, huffmanFourWays|uint64(len(block))<<4|uint64(len(coded))<<22, 5)
		dst = append(append(dst, coded...), 0)
	}
	return dst
}

// appendBytes writes the n low bytes of v, lowest first.
func appendBytes(dst []byte, v uint64, n int) []byte {
	return binary.LittleEndian.AppendUint64(dst, v)[:len(dst)+n]
}
