package capture

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/value"
)

// Bounds on one field, so that a pointer into the rest of the game cannot stall it.
const (
	deepestValue = 32
	largestValue = 4 << 20 // bytes
)

const tooMuch = "too much to record"

// A walk is the encoding of one field.
type walk struct {
	blob  []byte
	depth int
	// inside lists the pointers, maps and slices being encoded; meeting one again is a cycle.
	inside []entered
	// pointers counts the pointers among them.
	pointers int
	root     root

	// weight counts the values so far. The walk is exhausted, and winds up, once it passes limit.
	weight, limit int
	exhausted     bool
	// knots counts the times that the walk came back to where it had been, or to its own entity.
	knots int
	// links counts the pointers that were written as links.
	links int
	// large lists the references that may have to be left out, inner ones first.
	large []finished
	// cut is set once something has been left out, which makes the blob out of date.
	cut bool

	// reading, if not nil, collects what the blob was made from.
	reading *reading
}

// A root is the component that a walk starts in. Its first field has the same address, so the type matters too.
type root struct {
	at     unsafe.Pointer
	t      reflect.Type
	entity value.ID
}

// An entered reference remembers how far the walk had got.
type entered struct {
	*reference
	at                          unsafe.Pointer
	weight, knots, links, large int
}

// A finished reference knows what it held.
type finished struct {
	*reference
	at            unsafe.Pointer
	weight        int
	knotted       bool
	pointersAbove int
}

func (w *walk) start(from root, limit int, into *reading) {
	*w = walk{blob: w.blob[:0], inside: w.inside[:0], large: w.large[:0], root: from, limit: limit, reading: into}
}

// whole encodes a value with nothing left out, up to the bounds.
func (w *walk) whole(e *encoder, at unsafe.Pointer, from root) []byte {
	w.start(from, math.MaxInt, nil)
	e.run(w, at)
	return w.blob
}

func (w *walk) put(v value.Value)           { w.blob = v.AppendBlob(w.blob) }
func (w *walk) head(kind value.Kind, n int) { w.blob = value.AppendBlobHead(w.blob, kind, uint64(n)) }
func (w *walk) name(name string)            { w.blob = value.AppendBlobName(w.blob, name) }

func (w *walk) nested(e *encoder, at unsafe.Pointer) {
	w.weight++
	if w.depth == deepestValue || !w.hasRoomFor(0) {
		w.put(value.OfOpaque(tooMuch))
		return
	}
	w.depth++
	e.run(w, at)
	w.depth--
}

// hasRoomFor reports whether the walk may go on to n more values.
func (w *walk) hasRoomFor(n int) bool {
	if !w.exhausted && (n > w.limit-w.weight || len(w.blob) > largestValue) {
		w.exhausted = true
		w.weight += n
	}
	return !w.exhausted
}

// giveUp takes back the unfinished list or map that starts at this length of the blob.
func (w *walk) giveUp(start int) {
	w.blob = w.blob[:start]
	w.put(value.OfOpaque(tooMuch))
}

// enter reports whether to go into a reference; if not, it has written what stands for it.
func (w *walk) enter(ref *reference, at unsafe.Pointer) bool {
	same := func(e entered) bool { return e.at == at && e.t == ref.t }
	switch {
	case at == nil:
		w.put(value.OfNull())
	case ref.leftOut.Exists():
		w.put(ref.leftOut)
	case slices.ContainsFunc(w.inside, same) || ref.isPointer() && at == w.root.at && ref.t.Elem() == w.root.t:
		w.knots++
		w.put(value.OfOpaque("cycle"))
	default:
		w.inside = append(w.inside, entered{ref, at, w.weight, w.knots, w.links, len(w.large)})
		w.reading.endSpan()
		if ref.isPointer() {
			w.pointers++
		}
		return true
	}
	return false
}

func (w *walk) leave() {
	e := w.inside[len(w.inside)-1]
	w.inside = w.inside[:len(w.inside)-1]
	w.reading.endSpan()
	if e.isPointer() {
		w.pointers--
	}
	weight := w.weight - e.weight
	if !e.isPointer() && weight > bulkyWeight && w.links > e.links {
		w.knots++ // a grid or an index of entities, though this one is not in it
	}
	if e.site.pruning != nil && (weight > largeWeight || e.suspect) {
		w.judge(finished{e.reference, e.at, weight, w.knots > e.knots, w.pointers}, w.large[e.large:])
	}
}
