package checks

import (
	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

type (
	vec  = roles.Vec
	slot = tape.Slot
)

// A tick numbers the frames that were scanned, without gaps. Marking an entity
// with one saves clearing the mark at the end of the frame.
type tick uint32

// firstTick keeps the zero tick from being "this frame" or "the last".
const firstTick = 2

// A world is the checks' view of the game: every entity as it is now, and what has happened in this frame.
type world struct {
	options Options
	cursor  *tape.Cursor
	lens    *roles.Lens
	scout   scout
	systems map[string]*system
	seen    struct{ contact, mtv bool }
	// positions and mtvs know how finely the game states each.
	positions, mtvs precision

	step     *tape.Step
	blamable bool
	frame    int64
	tick     tick
	// dt is the length of a frame in seconds. It is a guess unless timed.
	dt    float64
	timed bool
	// open is set once the frame has a step to judge, and afterGap if the frames before it were skipped.
	open, afterGap bool
	steps          []frameStep

	entities []entity
	lives    uint32
	moves    []move
	moved    []slot
	kinds    []uint64 // by layout
	contacts contacts
	walls    walls
	knocks   knocks
	graves   graves
}

// A system is what has been learnt about one of the game's systems.
type system struct {
	name string
	key  uint64
	// These are set once it has moved a body, written a velocity, and reported an overlap.
	moves, steers, reports bool
}

type frameStep struct {
	*system
	pos tape.Pos
}

func newWorld(rec *tape.Recording, options Options) *world {
	return &world{options: options, cursor: rec.Cursor(), lens: roles.NewLens(rec), systems: map[string]*system{}, tick: firstTick}
}

func (w *world) system(name string) *system {
	s := w.systems[name]
	if s == nil {
		s = &system{name: name, key: scramble(uint64(len(w.systems)))}
		w.systems[name] = s
	}
	return s
}

// restate forgets every entity, and reads them all from a fresh step.
func (w *world) restate(step *tape.Step) {
	w.nextFrame()
	w.step, w.frame, w.blamable = step, step.Frame, false
	meta, state := w.cursor.Recording().Meta(), w.cursor.State()
	w.dt, w.timed = 1/meta.Rate(), meta.TickRate > 0
	w.entities, w.walls, w.knocks, w.graves, w.contacts = nil, walls{}, knocks{}, graves{}, contacts{}
	w.makeRoom()
	for s, id := range state.IDs {
		if id != value.None {
			w.admit(tape.Life{Slot: slot(s), ID: id})
			for t := range state.TablesOf(slot(s)) {
				w.entities[s].kind ^= w.kindOf(t.Layout)
			}
			w.readBody(slot(s))
			w.readKnock(slot(s))
		}
	}
	// What the world starts with is not new, nor has it been tampered with.
	w.tick += 2
}

// begin takes in a step's events, leaving the entities as they were before it.
func (w *world) begin(step *tape.Step) {
	if w.entities == nil { // the recording opens with a system's step, on an empty world
		meta := w.cursor.Recording().Meta()
		w.frame, w.dt, w.timed = step.Frame, 1/meta.Rate(), meta.TickRate > 0
	}
	if step.Frame != w.frame {
		w.frame, w.afterGap = step.Frame, step.Frame != w.frame+1
	}
	w.step, w.blamable = step, step.System != tape.StepEdit
	w.makeRoom()
	w.noteDeaths()
	if w.blamable {
		w.open = true
		w.steps = append(w.steps, frameStep{w.system(step.System), step.Pos})
		w.readEvents()
	}
}

func (w *world) makeRoom() { w.entities = cover(w.entities, len(w.cursor.State().IDs)) }

// cover lengthens a slice that is indexed by slot.
func cover[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return append(s, make([]T, n-len(s))...)
}

func (w *world) nextFrame() {
	for _, s := range w.moved {
		e := &w.entities[s]
		if e.lastMove != 0 {
			e.stride, e.strode = e.Center.Sub(w.centerBefore(s, 0)), w.tick
			e.lastMove = 0
		}
	}
	w.buryDead()
	w.moves, w.moved, w.steps, w.open = w.moves[:0], w.moved[:0], w.steps[:0], false
	w.contacts.nextFrame()
	w.tick++
}

// stepIndex is the current step's place among those of the frame that can be blamed.
func (w *world) stepIndex() int32 { return int32(len(w.steps) - 1) }

func (w *world) momentOf(step int32) moment { return moment{w.steps[step].pos, w.steps[step].name} }

// now is the latest step that can be blamed.
func (w *world) now() moment { return w.momentOf(w.stepIndex()) }

// runOf returns the first and last of the adjacent steps by the same system, as
// there are several when a trace has a line for each thing that a system does.
func (w *world) runOf(step int32) (first, last int32) {
	first, last = step, step
	for first > 0 && w.steps[first-1].system == w.steps[step].system {
		first--
	}
	for last < w.stepIndex() && w.steps[last+1].system == w.steps[step].system {
		last++
	}
	return first, last
}

// find returns the slot of an entity that is alive, or died in this frame.
func (w *world) find(id value.ID) (slot, bool) {
	if id < value.ID(len(w.entities)) && w.entities[id].ID == id && w.entities[id].life != 0 && !w.entities[id].dead {
		return slot(id), true // most games number their entities as the slots are numbered
	}
	s, ok := w.cursor.State().Slot(id)
	if !ok {
		var g *grave
		if g, ok = w.graves.find(id); ok {
			s = g.slot
		}
	}
	return s, ok && int(s) < len(w.entities) && w.entities[s].life != 0 && w.entities[s].ID == id
}

// name is how a sentence refers to an entity, living or dead.
func (w *world) name(id value.ID) string {
	if g, ok := w.graves.find(id); ok {
		return g.name
	}
	return w.lens.Name(w.cursor.State(), id)
}

// outlines is the evidence that only points at some entities.
func (w *world) outlines(ids ...value.ID) (evidence Evidence) {
	for _, id := range ids {
		if s, ok := w.find(id); ok && w.entities[s].placed {
			evidence.Outlines = append(evidence.Outlines, w.entities[s].Body)
		}
	}
	return evidence
}

// velocity returns an entity's own velocity, if it has one and is still alive.
func (w *world) velocity(s slot) (vec, bool) {
	if state := w.cursor.State(); state.ID(s) == w.entities[s].ID {
		return w.lens.Vector(roles.Velocity, state, s)
	}
	return vec{}, false
}

// drift is how far an entity's own velocity and its knockback carry it in a frame.
func (w *world) drift(s slot) (own, knocked vec) {
	own, _ = w.velocity(s)
	if k := w.knocks.of(s); k.running || k.ended == w.tick {
		knocked = k.Velocity
	}
	return own.Scale(w.dt), knocked.Scale(w.dt)
}

// drifted reports whether a move is what an entity's velocities make, as against a push or a jump.
func (w *world) drifted(s slot, by vec) bool {
	own, knocked := w.drift(s)
	noise := w.noise(&w.entities[s].Body)
	return resembles(by, own, noise) || resembles(by, knocked, noise) || resembles(by, own.Add(knocked), noise)
}

// resembles allows for friction and an uneven frame rate.
func resembles(got, want vec, noise float64) bool {
	const leeway = 0.15
	return want != vec{} && got.Sub(want).Len() <= leeway*want.Len()+noise
}

func placedAt(b roles.Body, center vec) roles.Body {
	b.Center = center
	return b
}

// depth is how far a shape, at an offset from another that is at the origin, is inside it.
func depth(a geom.Shape, offset vec, b geom.Shape) float64 {
	mtv, _ := geom.MTV(a.At(offset.Geom()), b)
	return float64(mtv.Len())
}

// scramble spreads a number's bits, one to one. It is the last step of SplitMix64.
func scramble(x uint64) uint64 {
	x += 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}
