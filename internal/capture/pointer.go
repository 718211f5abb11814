package capture

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/value"
)

// An Owner is the tracked thing that a pointer leads to.
type Owner struct {
	// Entity is value.World for a resource.
	Entity value.ID
	// Path is a component's name, or goes on to a struct that is embedded in it.
	Path string
}

// A Part is a component, or a struct that is embedded in one.
type Part struct {
	Type   reflect.Type
	Offset uintptr
	Path   string
}

func partsOf(t reflect.Type, offset uintptr, path string) []Part {
	parts := []Part{{t, offset, path}}
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && f.Type.Kind() == reflect.Struct {
				parts = append(parts, partsOf(f.Type, offset+f.Offset, path+"."+fieldName(f))...)
			}
		}
	}
	return parts
}

func (p *Planner) pointerEncoder(t reflect.Type, s *site) func(*walk, unsafe.Pointer) {
	elem, ref := t.Elem(), &reference{t: t, site: s}
	target, linkable := p.encoder(elem, s), p.Owner != nil && !s.inlined && elem.Size() > 0
	if askedFor := s.needed && s.depth > 0; !askedFor && elem.PkgPath() != s.home && isMachinery(elem, map[reflect.Type]bool{}) {
		ref.leftOut = value.OfOpaque(t.String())
	}
	return func(w *walk, at unsafe.Pointer) {
		to := *(*unsafe.Pointer)(at)
		w.reading.add(at, wordSize)
		if linkable && to != nil && p.link(w, elem, to, s) {
			return
		}
		if w.enter(ref, to) {
			w.nested(target, to)
			w.leave()
		}
	}
}

// link writes a pointer as a link, if it leads to something that is tracked.
func (p *Planner) link(w *walk, t reflect.Type, to unsafe.Pointer, s *site) bool {
	owner, typeIsTracked := p.Owner(t, to)
	if typeIsTracked && w.reading != nil {
		w.reading.mayLink = true
	}
	if owner.Path == "" {
		return false
	}
	if to == w.root.at || owner.Entity == w.root.entity && owner.Entity != value.World {
		w.knots++
	}
	if owner.Path == s.component {
		owner.Path = "" // which goes without saying
	}
	w.weight += linkWeight
	w.links++
	w.put(value.OfLink(owner.Entity, owner.Path))
	return true
}

// isMachinery reports whether a type holds locks, channels or raw pointers, as
// an image, a sound or a file does. Another goroutine may be using such a
// thing, so a pointer to one from another package is not followed unless it is asked for by name.
func isMachinery(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] || t == timeType {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Chan, reflect.UnsafePointer:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return isMachinery(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if isMachinery(f.Type, seen) {
				return true
			}
		}
		return isLock(t) || t.PkgPath() == "sync/atomic" || t.PkgPath() == "image" && strings.Contains(t.Name(), "RGBA")
	default:
		return false
	}
}

func (p *Planner) interfaceEncoder(t reflect.Type, s *site) func(*walk, unsafe.Pointer) {
	return func(w *walk, at unsafe.Pointer) {
		w.reading.add(at, t.Size())
		// An interface is a type and a word: the pointer that it holds, or else a pointer to what it holds.
		switch held, word := reflect.NewAt(t, at).Elem().Elem(), unsafe.Add(at, wordSize); held.Kind() {
		case reflect.Invalid:
			w.put(value.OfNull())
		case reflect.Pointer:
			w.nested(p.encoder(held.Type(), s), word)
		default:
			w.reading.hold(*(*unsafe.Pointer)(word))
			w.reading.endSpan()
			w.nested(p.encoder(held.Type(), s), addressable(held))
			w.reading.endSpan()
		}
	}
}
