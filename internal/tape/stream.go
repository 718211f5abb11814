package tape

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// A record's payload is two streams. Small items go to the control stream,
// which is compressed as a whole. Long byte planes go to the bulk stream, each
// compressed alone, so that each gets its own statistics and can be skipped.

// shortPlane is the length below which a plane stays in the control stream.
const shortPlane = 256

// How a long plane is kept.
const (
	planeRaw = iota
	planeRepeated
	planeZstd
)

// laneSparse is set beside the mask of planes when a bitmap leaves out the lane's zeros.
const laneSparse = 0x10

type outStream struct {
	control, bulk []byte
	planes        []byte
	squeezer      *squeezer
}

func (s *outStream) reset()        { s.control, s.bulk = s.control[:0], s.bulk[:0] }
func (s *outStream) size() int     { return len(s.control) + len(s.bulk) }
func (s *outStream) uint(n uint64) { s.control = binary.AppendUvarint(s.control, n) }
func (s *outStream) int(n int)     { s.uint(uint64(n)) }

func (s *outStream) text(t string) {
	s.int(len(t))
	s.control = append(s.control, t...)
}

// lane writes one word for each row, as byte planes. It overwrites the words.
func (s *outStream) lane(words []uint32) {
	var used uint32
	nonZero := 0
	for _, w := range words {
		used |= w
		nonZero += int((w | -w) >> 31)
	}
	var mask byte
	for p := range 4 {
		if byte(used>>(8*p)) != 0 {
			mask |= 1 << p
		}
	}
	if mask == 0 || len(words) < 32 || nonZero*4 > len(words)*3 {
		s.control = append(s.control, mask)
	} else {
		s.control = append(s.control, mask|laneSparse)
		s.planes = resize(s.planes, (len(words)+7)/8)
		words = dropZeros(words, s.planes)
		s.plane(s.planes)
	}
	s.planes = resize(s.planes, len(words))
	for ; mask != 0; mask &= mask - 1 {
		shift, plane := uint(8*bits.TrailingZeros8(mask))&31, s.planes[:len(words)]
		for i, w := range words {
			plane[i] = byte(w >> shift)
		}
		s.plane(plane)
	}
}

// dropZeros packs the other words to the front, and marks in bitmap where they were.
func dropZeros(words []uint32, bitmap []byte) []uint32 {
	kept := 0
	for group := range bitmap {
		var marks uint32
		for i, w := range words[group*8 : min(group*8+8, len(words))] {
			set := (w | -w) >> 31
			marks |= set << (uint(i) & 7)
			words[kept] = w
			kept += int(set)
		}
		bitmap[group] = byte(marks)
	}
	return words[:kept]
}

func (s *outStream) plane(p []byte) {
	if len(p) < shortPlane {
		s.control = append(s.control, p...)
		return
	}
	start := len(s.bulk)
	var how byte
	s.bulk, how = s.squeezer.appendPlane(s.bulk, p)
	s.control = append(s.control, how)
	if how == planeZstd {
		s.int(len(s.bulk) - start)
	}
}

// errMalformed marks a record whose checksum holds but whose contents make no sense.
var errMalformed = errors.New("malformed contents")

// An inStream reads zeros after its first error, so callers check once, at the end.
type inStream struct {
	control, bulk []byte
	scratch       *scratch
	err           error
}

// scratch is the working memory of one decoder.
type scratch struct{ plane, bitmap []byte }

func (s *inStream) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	s.control, s.bulk = nil, nil
}

func (s *inStream) uint() uint64 {
	n, size := binary.Uvarint(s.control)
	if size <= 0 {
		s.fail(errMalformed)
		return 0
	}
	s.control = s.control[size:]
	return n
}

// upTo reads a number that may not exceed limit.
func (s *inStream) upTo(limit int) int {
	n := s.uint()
	if limit < 0 || n > uint64(limit) {
		s.fail(errMalformed)
		return 0
	}
	return int(n)
}

func (s *inStream) take(from *[]byte, n int) []byte {
	if n > len(*from) {
		s.fail(errMalformed)
		return nil
	}
	taken := (*from)[:n]
	*from = (*from)[n:]
	return taken
}

func (s *inStream) bytes() []byte { return s.take(&s.control, s.upTo(len(s.control))) }

// plane returns n bytes, which may live in buffer, or nil after an error.
func (s *inStream) plane(n int, buffer *[]byte) []byte {
	if n < shortPlane {
		return s.take(&s.control, n)
	}
	how := s.upTo(planeZstd)
	if how == planeRaw {
		return s.take(&s.bulk, n)
	}
	if how == planeRepeated {
		one := s.take(&s.bulk, 1)
		if one == nil {
			return nil
		}
		*buffer = resize(*buffer, n)
		for filled := copy(*buffer, one); filled < n; filled *= 2 {
			copy((*buffer)[filled:], (*buffer)[:filled])
		}
		return *buffer
	}
	var err error
	if *buffer, err = inflate(*buffer, s.take(&s.bulk, s.upTo(len(s.bulk))), n); err != nil {
		s.fail(err)
		return nil
	}
	return *buffer
}

func (s *inStream) lane(words []uint32) {
	mask := byte(s.upTo(laneSparse | 15))
	packed, bitmap := words, []byte(nil)
	if mask&laneSparse != 0 {
		bitmap = s.plane((len(words)+7)/8, &s.scratch.bitmap)
		marked := 0
		for _, b := range bitmap {
			marked += bits.OnesCount8(b)
		}
		if spare := -len(words) & 7; len(bitmap) > 0 && bits.LeadingZeros8(bitmap[len(bitmap)-1]) < spare {
			s.fail(errMalformed)
			bitmap, marked = nil, 0
		}
		packed = words[len(words)-marked:]
	}
	clear(words)
	for mask &= 15; mask != 0; mask &= mask - 1 {
		shift, plane := uint(8*bits.TrailingZeros8(mask))&31, s.plane(len(packed), &s.scratch.plane)
		target := packed[:len(plane)]
		for i, b := range plane {
			target[i] |= uint32(b) << shift
		}
	}
	// The packed words sit at the end, so spreading from the front never overtakes them.
	next := 0
	for group, marks := range bitmap {
		for ; marks != 0; marks &= marks - 1 {
			w := packed[next]
			packed[next] = 0
			words[group*8+bits.TrailingZeros8(marks)] = w
			next++
		}
	}
}
