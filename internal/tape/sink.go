package tape

import (
	"bytes"
	"io"
	"slices"
)

// A Sink is where a Writer's records go: a file, or a flight recorder's ring.
type Sink interface {
	put(r record) error
	close() error
}

// ToFile returns a sink that writes the file format to out, one record for
// each call of Write. It does not close out.
func ToFile(out io.Writer) Sink { return &fileSink{out: out} }

type fileSink struct {
	out      io.Writer
	offset   int64
	sequence uint32
	buffer   []byte

	catalogAt int64
	frames    Range
	open      uint8
	index     []byte
}

const indexEntrySize = 24

func (s *fileSink) put(r record) error {
	s.buffer = s.buffer[:0]
	if s.offset == 0 {
		s.buffer = append(s.buffer, preamble(Version)...)
		s.frames = Range{r.first, r.last}
	}
	at := s.offset + int64(len(s.buffer))
	switch r.kind {
	case catalogRecord:
		s.catalogAt, r.first, r.last = at, s.frames.From, s.frames.To
	case keyRecord:
		s.index = le.AppendUint64(le.AppendUint64(le.AppendUint64(s.index, uint64(at)), uint64(r.first)), uint64(r.last))
	case runRecord:
		le.PutUint64(s.index[len(s.index)-8:], uint64(r.last))
		s.frames.To, s.open = r.last, r.flags&flagOpen
	}
	r.sequence = s.sequence
	if r.kind == keyRecord || r.kind == runRecord {
		s.sequence++
	}
	s.buffer = r.appendTo(s.buffer)
	s.offset += int64(len(s.buffer))
	_, err := s.out.Write(s.buffer)
	return err
}

// close ends the file with the index, whose last eight bytes say where it starts.
func (s *fileSink) close() error {
	payload := le.AppendUint64(le.AppendUint64(s.index, uint64(s.catalogAt)), uint64(s.offset))
	return s.put(record{header{kind: indexRecord, flags: flagFinal | s.open, first: s.frames.From, last: s.frames.To}, payload})
}

// A Ring is a sink that keeps only the latest chunks, in memory.
type Ring struct {
	frames   int64
	maxBytes int
	catalog  record
	chunks   [][]record
	bytes    int
}

// NewRing keeps at least the last so many frames, if they fit in maxBytes.
// The chunk being written is always kept.
func NewRing(frames int64, maxBytes int) *Ring { return &Ring{frames: frames, maxBytes: maxBytes} }

func (g *Ring) put(r record) error { //nolint:unparam // other sinks can fail
	r.payload = bytes.Clone(r.payload)
	if r.kind == catalogRecord {
		g.catalog = r
		return nil
	}
	if r.kind == keyRecord {
		g.chunks = append(g.chunks, nil)
	}
	last := &g.chunks[len(g.chunks)-1]
	*last = append(*last, r)
	g.bytes += len(r.payload)
	for r.kind == runRecord && len(g.chunks) > 1 && (g.bytes > g.maxBytes || r.last-g.chunks[1][0].first >= g.frames) {
		for _, old := range g.chunks[0] {
			g.bytes -= len(old.payload)
		}
		g.chunks = slices.Delete(g.chunks, 0, 1)
	}
	return nil
}

func (g *Ring) close() error { return nil }

// Snapshot returns a function that writes what the ring holds now as a whole
// file. Take it on the Writer's goroutine, after a Flush; call it on any.
func (g *Ring) Snapshot() func(out io.Writer) error {
	records := append([]record{g.catalog}, slices.Concat(g.chunks...)...)
	if len(records) > 1 {
		records[0].first, records[0].last = records[1].first, records[1].first
	}
	final := g.catalog
	final.flags |= flagFinal
	return func(out io.Writer) error {
		sink := ToFile(out)
		for _, r := range append(records, final) {
			if err := sink.put(r); err != nil {
				return err
			}
		}
		return sink.close()
	}
}
