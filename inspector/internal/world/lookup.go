package world

import (
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Lookup gives what is inferred in single steps, for a search that may go either way. It reads through a cursor of its own.
type Lookup struct {
	world *World
	kinds []roles.EventKind
	// found holds the inferences of the steps after from, up to the world's cursor.
	from  tape.Pos
	found map[tape.Pos][]Inference
}

// lookupFrames is how many frames a Lookup reads at a time when it has to go back.
const lookupFrames = 256

// NewLookup returns one for some kinds of event.
func NewLookup(r *tape.Recording, kinds ...roles.EventKind) *Lookup {
	return &Lookup{world: Open(r.Cursor()), kinds: kinds, found: map[tape.Pos][]Inference{}}
}

// World returns the world that it reads, which is at the latest step that was asked about.
func (l *Lookup) World() *World { return l.world }

// In returns what is inferred in one step.
func (l *Lookup) In(pos tape.Pos) []Inference {
	w, c := l.world, l.world.Cursor
	if !c.Placed() || !l.from.Before(pos) || pos.Frame > c.Pos().Frame+lookupFrames {
		if c.SeekNear(tape.EndOf(pos.Frame-lookupFrames)) != nil {
			return nil // the caller's own cursor meets the failure, and reports it
		}
		w.CatchUp()
		l.forget()
	}
	if c.Pos().Before(pos) && pos.Frame > l.from.Frame+2*lookupFrames {
		l.forget()
	}
	for c.Pos().Before(pos) && c.Next() {
		w.Advance()
		if all := w.inferredFrom(w.StepNow(), l.kinds); len(all) > 0 {
			l.found[c.Pos()] = all
		}
	}
	return l.found[pos]
}

func (l *Lookup) forget() {
	l.from = l.world.Cursor.Pos()
	clear(l.found)
}
