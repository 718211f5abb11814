package tape

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// A chunk is a key record and the unbroken line of runs after it.
type chunk struct {
	offset, end int64
	Range
	// afterGap is set when the chunk before it is missing or incomplete.
	afterGap bool
	// open is set when the last frame may have more steps than are here.
	open bool
	// scanned is set when every header in it has been looked at.
	scanned bool
}

// An index is what is known about a file's records. The one stored at the end
// of a finished file is only a short cut: scanning the records rebuilds it.
type index struct {
	chunks   []chunk
	lost     []Range
	problems []string
	finished bool
	// catalogs holds the offsets of those seen but not yet read.
	catalogs []int64
	// foreign holds the offsets of the records of unknown kinds.
	foreign []int64
	// saves counts those of them that hold save files.
	saves int

	offset   int64 // of the next record to scan
	sequence uint32
	linked   bool   // the last key or run was usable
	pending  *chunk // a key with no run yet
	broken   bool   // frames may have been lost since the last usable run
	claimed  *Range // the frames that headers have mentioned

	searching bool // offset is not known to be that of a record
	searched  bool // it has been so at some time
	// sequel is where another recording starts, if one was appended to this.
	sequel int64
}

const mostProblems = 20

func (x *index) note(problem string) {
	if len(x.problems) < mostProblems {
		x.problems = append(x.problems, problem)
	}
}

// scanner holds what stays the same during one scan.
type scanner struct {
	src      io.ReaderAt
	size     int64
	growing  bool
	verify   bool
	rejected map[int64]error
	buffer   []byte
}

// scan goes on from where it last stopped, up to an unfinished record or the end.
func (x *index) scan(s *scanner) (err error) {
	for more := true; more && err == nil && x.sequel == 0 && x.offset+headerSize <= s.size; {
		if x.searching {
			more, err = x.search(s)
		} else {
			more, err = x.scanRecord(s)
		}
	}
	return err
}

func (x *index) scanRecord(s *scanner) (more bool, err error) {
	h, err := readHeader(s.src, x.offset)
	if isBad(err) {
		x.skip(err, 1)
		x.broken = x.broken || !x.finished
		return true, nil
	} else if err != nil {
		return false, err
	}
	if !h.kind.isForeign() {
		x.claim(h)
	}
	if x.offset+h.size() > s.size {
		// Unless bytes were taken out of it, the record is still being written or the file is cut.
		if s.growing {
			return false, nil
		}
		if _, found, err := s.nextHeader(x.offset + headerSize); !found {
			return false, err
		}
		s.rejected[x.offset] = errChecksum
	}
	if err = s.check(x.offset); err != nil && !isBad(err) {
		return false, err
	}
	x.accept(h, err == nil)
	if err == nil {
		x.offset += h.size()
	} else {
		x.skip(err, headerSize)
	}
	return true, nil
}

// skip leaves a bad record. Its length is not trusted, since bytes may have been added or taken out.
func (x *index) skip(bad error, bytes int64) {
	x.note(bad.Error())
	x.offset, x.searching, x.searched = x.offset+bytes, true, true
}

func (x *index) search(s *scanner) (found bool, err error) {
	if x.offset, found, err = s.nextHeader(x.offset); !found {
		return false, err
	}
	x.searching = false
	if x.claimed == nil {
		return true, nil
	}
	var before [preambleSize]byte
	if err := readFull(s.src, before[:], x.offset-preambleSize, x.offset); err != nil {
		return false, err
	}
	// Another recording has its own layouts, so to read on would give wrong values.
	if string(before[:len(fileMagic)]) == fileMagic {
		x.sequel = x.offset - preambleSize
		x.note(fmt.Sprintf("another recording starts at byte %d, and is not read", x.sequel))
	}
	return true, nil
}

// check remembers what it finds, so that a later scan need only read headers.
func (s *scanner) check(offset int64) error {
	if cause := s.rejected[offset]; cause != nil {
		return &badRecord{offset, cause}
	}
	if !s.verify {
		return nil
	}
	r, err := readRecord(s.src, offset, s.size, s.buffer)
	s.buffer = r.payload
	if bad := (*badRecord)(nil); errors.As(err, &bad) {
		s.rejected[offset] = bad.cause
	}
	return err
}

// nextHeader returns the offset of the next intact header, or else the first that is too near the end to hold one.
func (s *scanner) nextHeader(offset int64) (next int64, found bool, err error) {
	// The window starts small, since the next header is usually near.
	for window := int64(512); offset+headerSize <= s.size; window = min(2*window, 256<<10) {
		s.buffer = resize(s.buffer, int(min(window, s.size-offset)))
		if n, err := s.src.ReadAt(s.buffer, offset); n < len(s.buffer) {
			return offset, false, err
		}
		if at := findHeader(s.buffer); at >= 0 {
			return offset + int64(at), true, nil
		}
		offset += int64(len(s.buffer) - headerSize + 1)
	}
	return offset, false, nil
}

// claim learns from a header which frames the file has had.
func (x *index) claim(h header) {
	if x.claimed == nil {
		x.claimed = &Range{h.first, h.last}
	}
	if h.first < x.claimed.From && len(x.chunks) > 0 {
		x.lost = mergeRanges(append(x.lost, Range{h.first, x.claimed.From - 1}))
	}
	x.claimed.From, x.claimed.To = min(x.claimed.From, h.first), max(x.claimed.To, h.last)
	x.finished = x.finished || h.flags&flagFinal != 0
}

func (x *index) accept(h header, intact bool) {
	if h.kind == catalogRecord && intact {
		x.catalogs = append(x.catalogs, x.offset)
	}
	if intact && h.kind.isForeign() {
		x.foreign = append(x.foreign, x.offset)
	}
	if intact && h.kind == savesRecord {
		x.saves++
	}
	follows := x.linked && h.sequence == x.sequence+1
	if h.kind != keyRecord && h.kind != runRecord {
		if h.flags&flagFinal != 0 && x.linked && !follows {
			x.unlink(true)
		}
		return
	}
	x.sequence = h.sequence
	var last *chunk
	if len(x.chunks) > 0 {
		last = &x.chunks[len(x.chunks)-1]
		if follows && x.pending == nil && h.first > last.To {
			last.open = false
		}
	}
	switch end, open := x.offset+h.size(), h.flags&flagOpen != 0; {
	case intact && h.kind == keyRecord && (last == nil || h.first > last.To):
		afterGap := (!follows || x.pending != nil) && h.sequence != 0
		if afterGap {
			x.noteMissing()
		}
		x.pending = &chunk{offset: x.offset, Range: Range{h.first, h.first}, afterGap: afterGap, scanned: true}
	case intact && h.kind == runRecord && follows && x.pending != nil && h.first == x.pending.From:
		if x.pending.afterGap {
			x.lose(h.first - 1)
		}
		x.pending.To, x.pending.end, x.pending.open = h.last, end, open
		x.chunks, x.pending, x.broken = append(x.chunks, *x.pending), nil, false
	case intact && h.kind == runRecord && follows && x.pending == nil && h.first >= last.To:
		last.To, last.end, last.open, x.broken = h.last, end, open, false
	default:
		x.unlink(intact)
		return
	}
	x.linked = true
}

// unlink ends the current chunk early.
func (x *index) unlink(recordMissing bool) {
	if recordMissing {
		x.noteMissing()
	}
	x.linked, x.pending, x.broken = false, nil, true
}

func (x *index) noteMissing() {
	if !x.broken {
		x.note(fmt.Sprintf("a record is missing before byte %d", x.offset))
	}
}

// firstMissing is the first frame after the usable ones so far.
func (x *index) firstMissing() int64 {
	if len(x.chunks) == 0 {
		return x.claimed.From
	}
	last := x.chunks[len(x.chunks)-1]
	if last.open {
		return last.To
	}
	return last.To + 1
}

func (x *index) lose(to int64) {
	if from := x.firstMissing(); from <= to {
		x.lost = mergeRanges(append(x.lost, Range{from, to}))
	}
}

// finish accounts for the end of a file that will not grow.
func (x *index) finish(size int64) {
	if x.offset < size && !x.searching && x.sequel == 0 {
		x.note(fmt.Sprintf("the file is cut off in the record at byte %d", x.offset))
	}
	x.broken = x.broken || !x.finished && (x.offset < size || x.searching)
	if x.claimed == nil {
		return
	}
	if x.broken && !x.finished {
		// Nothing says how many frames there were, only that there were more.
		x.lose(max(x.claimed.To, x.firstMissing()))
	} else if len(x.chunks) > 0 && x.finished && !x.linked {
		x.lose(x.claimed.To)
	}
}

// storedIndex reads the index at the end of a finished file, if it is there and makes sense.
func storedIndex(src io.ReaderAt, size int64) (index, bool) {
	var tail [8]byte
	if size < preambleSize+headerSize || readFull(src, tail[:], size-8, 0) != nil {
		return index{}, false
	}
	at := int64(le.Uint64(tail[:]))
	if at < preambleSize || at >= size {
		return index{}, false
	}
	r, err := readRecord(src, at, size, nil)
	if err != nil || r.kind != indexRecord || at+r.size() != size || r.length%indexEntrySize != 16 {
		return index{}, false
	}
	end := int64(le.Uint64(r.payload[r.length-16:]))
	if end < preambleSize || end >= at {
		return index{}, false
	}
	x := index{finished: true, offset: size, catalogs: []int64{end}, chunks: make([]chunk, r.length/indexEntrySize)}
	next := int64(MaxFrame + 1)
	for i := range slices.Backward(x.chunks) {
		entry := r.payload[i*indexEntrySize:]
		c := chunk{offset: int64(le.Uint64(entry)), end: end, Range: Range{int64(le.Uint64(entry[8:])), int64(le.Uint64(entry[16:]))}}
		if c.offset < preambleSize || c.offset >= end || c.From < -MaxFrame || c.From > c.To || c.To >= next {
			return index{}, false
		}
		c.open = i == len(x.chunks)-1 && r.flags&flagOpen != 0
		x.chunks[i], end, next = c, c.offset, c.From
	}
	return x, true
}
