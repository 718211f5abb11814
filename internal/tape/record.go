package tape

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// Version is the newest format that this build reads, and the one it writes.
const Version = 1

const (
	fileMagic    = "\x89HSR\r\n\x1a\n"
	recordMagic  = "\xA7HsR"
	preambleSize = 16
	headerSize   = 40
	// SniffSize is how many bytes IsRecording needs.
	SniffSize = preambleSize + len(recordMagic)
)

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// IsRecording reports whether a file that starts with these bytes is a
// recording, even one that is cut short or has a damaged start.
func IsRecording(start []byte) bool {
	n := min(len(start), len(fileMagic))
	return n > 0 && string(start[:n]) == fileMagic[:n] ||
		len(start) >= SniffSize && string(start[preambleSize:SniffSize]) == recordMagic || findHeader(start) >= 0
}

func preamble(version uint32) []byte {
	return le.AppendUint32(le.AppendUint32([]byte(fileMagic), version), ^version)
}

// checkPreamble tells a newer version, which is an error, from a flipped bit, which is only noted.
func checkPreamble(b []byte, newest uint32) (intact bool, err error) {
	version := le.Uint32(b[len(fileMagic):])
	intact = version > 0 && bytes.Equal(b, preamble(version))
	if intact && version > newest {
		return false, fmt.Errorf("it is in format version %d, newer than the version %d that this build reads; update Hitstop", version, newest)
	}
	return intact, nil
}

type recordKind uint8

const (
	catalogRecord recordKind = 1 + iota
	keyRecord
	runRecord
	indexRecord
)

const (
	flagOpen   = 1 // a run whose last frame may go on in the next
	flagFilled = 2 // a key that holds some state
	flagFinal  = 4 // a catalog or index after which no frames follow
)

type header struct {
	kind        recordKind
	flags       uint8
	sequence    uint32 // the number of keys and runs before it, so that a missing one is noticed
	length      int
	first, last int64
	checksum    uint32
}

type record struct {
	header
	payload []byte
}

func (h header) size() int64 { return headerSize + int64(h.length) }

func (r record) appendTo(dst []byte) []byte {
	start := len(dst)
	dst = append(append(dst, recordMagic...), byte(r.kind), r.flags, 0, 0)
	dst = le.AppendUint32(le.AppendUint32(dst, r.sequence), uint32(len(r.payload)))
	dst = le.AppendUint64(le.AppendUint64(dst, uint64(r.first)), uint64(r.last))
	dst = le.AppendUint32(dst, crc32.Checksum(r.payload, castagnoli))
	dst = le.AppendUint32(dst, crc32.Checksum(dst[start:], castagnoli))
	return append(dst, r.payload...)
}

func parseHeader(b []byte) (header, bool) {
	if len(b) < headerSize || string(b[:4]) != recordMagic || crc32.Checksum(b[:36], castagnoli) != le.Uint32(b[36:]) {
		return header{}, false
	}
	h := header{
		kind: recordKind(b[4]), flags: b[5], sequence: le.Uint32(b[8:]), length: int(le.Uint32(b[12:])),
		first: int64(le.Uint64(b[16:])), last: int64(le.Uint64(b[24:])), checksum: le.Uint32(b[32:]),
	}
	return h, uint(h.length) <= maxRecordBytes && -MaxFrame <= h.first && h.first <= h.last && h.last <= MaxFrame
}

// findHeader returns the index of the first intact header in b, or -1.
func findHeader(b []byte) int {
	for at := 0; ; at++ {
		skip := bytes.Index(b[at:], []byte(recordMagic))
		if skip < 0 {
			return -1
		}
		at += skip
		if _, ok := parseHeader(b[at:]); ok {
			return at
		}
	}
}

// A badRecord is a record that cannot be used, as opposed to a failure to read the disk.
type badRecord struct {
	offset int64
	cause  error
}

func (e *badRecord) Error() string {
	return fmt.Sprintf("the record at byte %d: %v", e.offset, e.cause)
}

func isBad(err error) bool {
	_, bad := errors.AsType[*badRecord](err)
	return bad
}

var (
	errChecksum = errors.New("its checksum does not match")
	errCutOff   = errors.New("the file ends inside it")
)

func readFull(src io.ReaderAt, b []byte, offset, record int64) error {
	n, err := src.ReadAt(b, offset)
	switch {
	case n == len(b):
		return nil
	case errors.Is(err, io.EOF):
		return &badRecord{record, errCutOff}
	}
	return err
}

func readHeader(src io.ReaderAt, offset int64) (header, error) {
	var b [headerSize]byte
	if err := readFull(src, b[:], offset, offset); err != nil {
		return header{}, err
	}
	h, ok := parseHeader(b[:])
	if !ok {
		return h, &badRecord{offset, errChecksum}
	}
	return h, nil
}

// readRecord reads and verifies a record that must end by limit. Its payload reuses buffer.
func readRecord(src io.ReaderAt, offset, limit int64, buffer []byte) (record, error) {
	h, err := readHeader(src, offset)
	if err != nil {
		return record{}, err
	}
	if offset+h.size() > limit {
		return record{}, &badRecord{offset, errCutOff}
	}
	r := record{h, resize(buffer, h.length)}
	if err := readFull(src, r.payload, offset+headerSize, offset); err != nil {
		return r, err
	}
	if crc32.Checksum(r.payload, castagnoli) != h.checksum {
		return r, &badRecord{offset, errChecksum}
	}
	return r, nil
}

// appendPayload joins a compressed control stream and a bulk stream.
func appendPayload(dst, control, bulk []byte) []byte {
	dst = le.AppendUint32(dst, uint32(len(control)))
	sizeAt := len(dst)
	dst = deflate(le.AppendUint32(dst, 0), control)
	le.PutUint32(dst[sizeAt:], uint32(len(dst)-sizeAt-4))
	return append(dst, bulk...)
}

// bestRatio is the most that zstd can shrink anything: a block of 128 KiB to four bytes.
const bestRatio = 32 << 10

// splitPayload is the inverse of appendPayload. The control stream reuses buffer.
func splitPayload(payload, buffer []byte, limit int) (control, bulk []byte, err error) {
	if len(payload) < 8 {
		return nil, nil, errMalformed
	}
	size, packed := int(le.Uint32(payload)), int(le.Uint32(payload[4:]))
	if uint(size) > uint(limit) {
		return nil, nil, &LimitError{"MiB in one decoded record", limit >> 20}
	}
	payload = payload[8:]
	if uint(packed) > uint(len(payload)) || size/bestRatio > packed {
		return nil, nil, errMalformed
	}
	control, err = inflate(buffer, payload[:packed], size)
	return control, payload[packed:], err
}
