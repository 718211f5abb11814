package capture

import (
	"reflect"
	"unsafe"
)

// A reading is the memory that a blob was made from. While that stays the
// same so does the blob, and comparing is far quicker than encoding.
type reading struct {
	// spans also keep what they point at alive, so that nothing new can take its address.
	spans []span
	bytes []byte
	// open is set while the last span may grow. The runtime puts objects side by side, and a span must stay within one.
	open bool
	// held keeps alive the strings and the contents of interfaces, which never change.
	held []unsafe.Pointer
	// A map's memory cannot be compared, but an empty one can be seen to stay empty.
	emptyMaps []reflect.Value
	hasMap    bool
	// mayLink is set if the blob depends on where the tracked entities are.
	mayLink bool
}

type span struct {
	at   unsafe.Pointer
	size uintptr
}

func (s span) memory() []byte { return unsafe.Slice((*byte)(s.at), s.size) }

func (r *reading) reset() {
	clear(r.spans)
	clear(r.held)
	clear(r.emptyMaps)
	*r = reading{spans: r.spans[:0], bytes: r.bytes[:0], held: r.held[:0], emptyMaps: r.emptyMaps[:0]}
}

// add notes a piece of memory. It does nothing on a nil reading, like the other notes.
func (r *reading) add(at unsafe.Pointer, size uintptr) {
	if r == nil || r.hasMap {
		return
	}
	if last := len(r.spans) - 1; r.open && uintptr(r.spans[last].at)+r.spans[last].size == uintptr(at) {
		r.spans[last].size += size
	} else {
		r.spans, r.open = append(r.spans, span{at, size}), true
	}
	r.bytes = append(r.bytes, span{at, size}.memory()...)
}

func (r *reading) endSpan() {
	if r != nil {
		r.open = false
	}
}

func (r *reading) hold(at unsafe.Pointer) {
	if r != nil && !r.hasMap {
		r.held = append(r.held, at)
	}
}

func (r *reading) addMap(m reflect.Value) {
	switch {
	case r == nil:
	case m.Len() > 0:
		r.hasMap = true
	default:
		r.emptyMaps = append(r.emptyMaps, m)
	}
}

// unchanged compares in the order of the walk, so it stops at a changed pointer before it reads what that used to point at.
func (r *reading) unchanged() bool {
	if r.hasMap {
		return false
	}
	was := r.bytes
	for _, s := range r.spans {
		if string(s.memory()) != string(was[:s.size]) {
			return false
		}
		was = was[s.size:]
	}
	for _, m := range r.emptyMaps {
		if m.Len() > 0 {
			return false
		}
	}
	return true
}

// A memo is one entity's field as it was last encoded.
type memo struct {
	at                unsafe.Pointer
	generation, moves int
	blob              string
	reading
	large []finished
}

// comparedPerValue is how many bytes can be compared in about the time that encoding one value takes.
const comparedPerValue = 256

// remembered returns the blob of a field, and encodes it only if it has changed.
func (p *Planner) remembered(m *blobField, kept *memo, at unsafe.Pointer, from root) string {
	current := kept.at == at && kept.generation == p.generation && (!kept.mayLink || kept.moves == p.moves)
	if current && kept.unchanged() && (len(kept.large) == 0 || !p.cutShared(kept.large, from.entity)) {
		m.encoder.site.work += len(kept.bytes)/comparedPerValue + len(kept.spans)/8
		return kept.blob
	}
	if blob := p.encode(m, at, from, &kept.reading); string(blob) != kept.blob {
		kept.blob, m.changedIn = string(blob), p.looks
	}
	kept.at, kept.generation, kept.moves = at, p.generation, p.moves
	kept.large = append(kept.large[:0], p.walk.large...)
	return kept.blob
}
