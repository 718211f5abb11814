package world

import "slices"

// notes holds what happened to an entity in one frame, besides its moves, that bears on their labels.
// With them, a move gets the same label whenever in the frame that is asked for.
type notes struct {
	tick   Tick
	facts  []fact
	knocks []knockWrite
}

type factKind uint8

const (
	saidTeleported factKind = iota
	// The rest are why a move is taken for a teleport.
	wentToSpawn
	wentWithLevel
	wentFar
	wentWithOwner
)

type fact struct {
	step int
	kind factKind
}

// A knockWrite is a knockback as it was before a step changed it.
type knockWrite struct {
	step int
	was  Knock
}

func (w *World) notesOf(e *Entity) *notes {
	if e.notes == nil {
		e.notes = &notes{}
	}
	if n := e.notes; n.tick != w.Tick {
		*n = notes{tick: w.Tick, facts: n.facts[:0], knocks: n.knocks[:0]}
	}
	return e.notes
}

func (w *World) note(e *Entity, kind factKind) {
	n, f := w.notesOf(e), fact{w.StepNow(), kind}
	if len(n.facts) == 0 || n.facts[len(n.facts)-1] != f {
		n.facts = append(n.facts, f)
	}
}

func (w *World) noted(e *Entity, step int, kind factKind) bool {
	return e.notes != nil && e.notes.tick == w.Tick && slices.Contains(e.notes.facts, fact{step, kind})
}

// noteKnock must come before any change to an entity's knockback.
func (w *World) noteKnock(e *Entity) {
	if e.Knock == nil {
		e.Knock = &Knock{}
	}
	n := w.notesOf(e)
	n.knocks = append(n.knocks, knockWrite{w.StepNow(), *e.Knock})
}

// KnockBefore returns an entity's knockback as a step of this frame began.
func (w *World) KnockBefore(e *Entity, step int) Knock {
	if e.notes != nil && e.notes.tick == w.Tick {
		for _, write := range e.notes.knocks {
			if write.step >= step {
				return write.was
			}
		}
	}
	if e.Knock == nil {
		return Knock{}
	}
	return *e.Knock
}

// A stepSet holds some of one frame's steps. It is for what happens to most bodies in most frames, where notes would be slow.
// Steps that are 64 apart share a place.
type stepSet struct {
	tick  Tick
	steps uint64
}

func (s *stepSet) add(now Tick, step int) {
	if s.tick != now {
		*s = stepSet{tick: now}
	}
	s.steps |= 1 << (step % 64)
}

func (s *stepSet) has(now Tick, step int) bool { return s.tick == now && s.steps>>(step%64)&1 != 0 }
