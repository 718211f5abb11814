package tape

import (
	"encoding/binary"
	"errors"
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

type outStream struct {
	control, bulk  []byte
	planes, digits []byte
}

func (s *outStream) reset()        { s.control, s.bulk = s.control[:0], s.bulk[:0] }
func (s *outStream) size() int     { return len(s.control) + len(s.bulk) }
func (s *outStream) uint(n uint64) { s.control = binary.AppendUvarint(s.control, n) }
func (s *outStream) int(n int)     { s.uint(uint64(n)) }

func (s *outStream) text(t string) {
	s.int(len(t))
	s.control = append(s.control, t...)
}

func (s *outStream) plane(p []byte) {
	if len(p) < shortPlane {
		s.control = append(s.control, p...)
		return
	}
	start := len(s.bulk)
	var how byte
	s.bulk, how = appendPlane(s.bulk, p)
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
type scratch struct{ plane, bitmap, digits []byte }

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
