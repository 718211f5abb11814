// Package world is the one reading of a recording: its bodies and colliders, who can meet whom,
// contacts, and each step's moves and what explains them. Checks, queries and drawing all read it.
//
// A [World] follows a cursor, and holds every [Entity] as it is now with what has happened in this frame:
//
//	w := world.Open(cursor)
//	for cursor.Next() {
//		w.Advance()
//	}
//
// After a seek, call [World.CatchUp] instead. To read a few bodies from any state, a [Reader] is enough.
//
// What explains a move is in [World.MoveOf], and what the game did not report but the world worked out in [World.Inferred].
// Geometry between bodies is in [Nearest], [Sweep] and [Closest]; who meets whom in [Rule];
// what is where in [World.In], [World.NearPairs] and [World.Encounters].
package world

import (
	"maps"
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Tick numbers the frames that a world has read, without gaps. Marking an
// entity with one saves clearing the mark at the end of the frame.
type Tick uint32

// A World is a recorded game at one step. It is for the goroutine that owns its cursor, and its fields are for reading.
type World struct {
	Reader
	Cursor     *tape.Cursor
	Tolerances Tolerances
	Hooks      Hooks
	Up         Vec
	Rule       Rule

	Frame int64
	Tick  Tick
	// AfterGap is set if the frames just before this one were skipped.
	AfterGap bool
	Clock
	// Steps lists the frame's steps so far. Moves and contacts refer to them by their place here.
	Steps []Step
	// Moved lists the entities whose position this frame has written, Steered those
	// whose velocity it has, and Born and Died those whose lives it began and ended.
	Moved, Steered, Born, Died []*Entity
	// MovedNow lists those that the current step moved.
	MovedNow []*Entity
	// InputChanged is when the player's recorded input last changed.
	InputChanged Tick
	// LastSteps and MovedLast are Steps and Moved as they were in the frame before.
	LastSteps []Step
	MovedLast []*Entity
	// Contacts lists what the game has reported in this frame, and Heard the overlaps that its own code saw.
	Contacts []Contact
	Heard    []Heard
	// OtherEvents lists the places of the current step's events that are not about a pair of known entities.
	OtherEvents []int
	// Damage lists this frame's hits, reported or inferred.
	Damage []Damage
	// Stated names the latest step that stated the whole world.
	Stated Moment
	Knockbacks
	// Problems says, once for each cause, what could not be read of some collider.
	Problems []string

	at       tape.Pos
	started  bool
	began    Tick
	judged   bool // the frame has a step that is no edit
	roles    map[string]string
	systems  map[string]*System
	entities []*Entity // by slot
	// lastContacts are those of the frame before.
	lastContacts    []Contact
	kinds           []uint64 // by layout
	positions, mtvs precision
	dead            deadEntities
	space           space
	encounters      encounters
	hits            hits
	teleports       teleports
	steering        steering
	habits          map[kindKey]*Kind
	waivers         []waiver
	// drawn and listening hold the slots of the entities that have Art, and Listens.
	drawn, listening tape.Bits
	// parts lists the parts of each owner. Some may have died since.
	parts map[value.ID][]*Entity
}

// Hooks are the moments at which a caller can look at a world as it advances. Any may be nil. Edits call none.
type Hooks struct {
	// Restated follows a step that states the whole world anew, after which no earlier Entity is in use.
	Restated func()
	// BeforeStep sees a step's contacts, and the entities as they were before it.
	BeforeStep, AfterStep func()
	EndFrame              func()
}

// A System is what has been learnt about one of the game's systems.
type System struct {
	Name string
	// Number counts the systems in the order in which they were first seen.
	Number int
	// These are set once it has moved a body, written a velocity, and reported an overlap as a Collision.
	Moves, Steers, Reports bool
	// Last is its latest step in the frame Ran.
	Last int
	Ran  Tick
}

// A Step is one turn of a system.
type Step struct {
	*System
	Pos tape.Pos
	// first starts the run of adjacent steps by the same system, and that step's last ends it.
	first, last int
}

// A Moment names a step, and outlives its frame.
type Moment struct {
	Pos    tape.Pos
	System string
}

// Actor names the moment's system as a sentence would, in the middle.
func (m Moment) Actor() string {
	switch {
	case m.System == tape.StepOutside:
		return "code outside any system"
	case m.System == tape.StepEdit:
		return "an edit"
	case !tape.IsSystem(m.System):
		return "the game"
	}
	return text.Clean(text.Shorten(m.System, 60))
}

// Open returns a world that has read nothing yet. It goes by the roles and tolerances that the
// recording has been given, so all who read one recording see the same.
func Open(c *tape.Cursor) *World {
	w := &World{Cursor: c, Tolerances: tolerancesOf(c.Recording()), systems: map[string]*System{}, habits: map[kindKey]*Kind{}}
	w.Reader = Reader{Lens: roles.NewLens(c.Recording()), Problem: w.noteProblem}
	return w
}

// Advance reads the step that the cursor has just moved on to.
func (w *World) Advance() {
	w.Lens.Refresh()
	step := w.Cursor.Step()
	if step.IsFresh() {
		w.restate()
		return
	}
	if !w.started { // the recording opens with a system's step, on an empty world
		w.Cursor.Before(w.load)
		w.Frame = step.Frame
	}
	if step.Frame != w.Frame {
		if w.judged && w.Hooks.EndFrame != nil { // the hook must not see what this step has done
			w.Cursor.Before(func(*tape.State) { w.EndFrame() })
		}
		w.judged = false
		w.nextFrame(step.Frame)
	}
	w.begin(step)
	edit := step.System == tape.StepEdit
	w.judged = w.judged || !edit
	if !edit {
		call(w.Hooks.BeforeStep)
	}
	w.apply(step, edit)
	if !edit {
		w.inferTeleports()
		w.inferHits()
		call(w.Hooks.AfterStep)
	}
}

// HasRead reports whether the world has come to the end of a frame, or is past it.
func (w *World) HasRead(frame int64) bool {
	c := w.Cursor
	return c.Placed() && (c.Frame() > frame || c.Frame() == frame && c.EndsFrame())
}

// EndFrame calls that hook, once a frame. Advance does so too, but only when it comes to the next frame.
func (w *World) EndFrame() {
	if w.judged {
		w.judged = false
		call(w.Hooks.EndFrame)
	}
}

// CatchUp brings the world to wherever its cursor now stands. It steps the cursor, and puts it back.
// A little way forwards that costs only what has changed; otherwise it reads the frame again, and the few before it that bear on it.
func (w *World) CatchUp() {
	c, home := w.Cursor, w.Cursor.Pos()
	w.Lens.Refresh()
	w.Tolerances = tolerancesOf(c.Recording())
	current := w.started && maps.Equal(w.roles, c.Recording().Meta().Roles)
	if !c.Placed() || current && home == w.at {
		return
	}
	near := current && IsNear(w.at, home)
	first := home.Frame - w.framesToRecall()
	mustGoBack := func() bool {
		if near {
			return w.at.Before(c.Pos())
		}
		return c.Pos().Frame >= first
	}
	for mustGoBack() && !c.Step().IsFresh() {
		if !c.Prev() {
			w.started = false
			w.Advance()
			break
		}
	}
	if c.Pos() != w.at || !current || !near {
		w.restate()
	}
	for c.Pos().Before(home) && c.Next() {
		w.Advance()
	}
}

// framesToRecall is how many earlier frames bear on what is inferred in one, as the hit that began a knockback does.
// A large world goes without, so that a seek stays quick.
func (w *World) framesToRecall() int64 {
	const mostEntities = 5000
	infers := w.Lens.HasIdentities() || w.Lens.Knows(roles.Health) && !w.Lens.Knows(roles.KnockbackVelocity)
	if !infers || w.Cursor.State().Len() > mostEntities {
		return 0
	}
	return longestThrow + longestHitPause
}

// IsNear reports whether one step lies so little after another that CatchUp reads only what has changed.
func IsNear(from, to tape.Pos) bool {
	const nearFrames = 4
	return from.Before(to) && to.Frame-from.Frame <= nearFrames
}

func call(hook func()) {
	if hook != nil {
		hook()
	}
}

func (w *World) restate() {
	w.load(w.Cursor.State())
	w.at, w.Frame, w.Stated = w.Cursor.Pos(), w.Cursor.Pos().Frame, w.Now()
	call(w.Hooks.Restated)
}

// load forgets every entity, and reads them all from a state.
func (w *World) load(state *tape.State) {
	meta := w.Cursor.Recording().Meta()
	if !maps.Equal(w.roles, meta.Roles) {
		w.kinds, w.Problems = nil, nil
	}
	*w = World{
		Reader: w.Reader, Cursor: w.Cursor, Tolerances: w.Tolerances, Hooks: w.Hooks, Up: w.Reader.Up(), Rule: w.Reader.Rule(),
		Tick: w.Tick + 1, Clock: newClock(meta), Problems: w.Problems, started: true, roles: meta.Roles,
		systems: w.systems, habits: w.habits, kinds: w.kinds, positions: w.positions, mtvs: w.mtvs, entities: make([]*Entity, len(state.IDs)),
		parts: map[value.ID][]*Entity{}, teleports: teleports{ahead: w.teleports.ahead, behind: w.teleports.behind},
	}
	w.began = w.Tick
	w.readClock(state)
	for slot, id := range state.IDs {
		if id != value.None && tape.Slot(slot) != tape.WorldSlot {
			w.admit(state, tape.Slot(slot))
		}
	}
	w.space.index(w.entities)
	// What the world starts with was not born in this frame or the last.
	w.Tick += 2
}

// Began is the tick of the entities that the world started with.
func (w *World) Began() Tick { return w.began }

// System returns what is known of a system.
func (w *World) System(name string) *System {
	s := w.systems[name]
	if s == nil {
		s = &System{Name: name, Number: len(w.systems)}
		w.systems[name] = s
	}
	return s
}

// AnyReports reports whether any system is known to report overlaps.
func (w *World) AnyReports() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(w.systems)), func(s *System) bool { return s.Reports })
}

// begin takes in a step's events, leaving the entities as they were before it.
func (w *World) begin(step *tape.Step) {
	here := len(w.Steps)
	s := Step{System: w.System(step.System), Pos: step.Pos, first: here, last: here}
	if here > 0 && w.Steps[here-1].System == s.System {
		s.first = w.Steps[here-1].first
		w.Steps[s.first].last = here
	}
	s.Last, s.Ran = here, w.Tick
	w.at, w.Steps = step.Pos, append(w.Steps, s)
	w.entities = append(w.entities, make([]*Entity, max(len(w.Cursor.State().IDs)-len(w.entities), 0))...)
	w.noteDeaths(step)
	w.OtherEvents = w.OtherEvents[:0]
	if step.System != tape.StepEdit {
		w.readEvents()
	}
}

func (w *World) nextFrame(frame int64) {
	w.endWaivers()
	w.endFrameOfHits()
	w.endFrameOfTeleports()
	w.Heard = w.Heard[:0]
	for _, e := range w.MovedLast {
		e.LastMoves, e.lastTravel = e.LastMoves[:0], Vec{}
	}
	for _, e := range w.Moved {
		e.LastMoves, e.Moves = e.Moves, e.LastMoves
		e.lastTravel, e.travel = e.travel, Vec{}
	}
	for _, e := range w.Steered {
		e.Steers = e.Steers[:0]
	}
	w.MovedLast, w.Moved = w.Moved, w.MovedLast[:0]
	w.LastSteps, w.Steps = w.Steps, w.LastSteps[:0]
	w.Steered, w.Born, w.Died, w.Damage = w.Steered[:0], w.Born[:0], w.Died[:0], w.Damage[:0]
	w.lastContacts, w.Contacts = w.Contacts, w.lastContacts[:0]
	w.space.nextFrame(w)
	w.Clock.nextFrame()
	w.Frame, w.AfterGap = frame, frame != w.Frame+1
	w.Tick++
}

// StepNow returns the current step's place in Steps.
func (w *World) StepNow() int { return len(w.Steps) - 1 }

// MomentOf names one of the frame's steps.
func (w *World) MomentOf(step int) Moment { return Moment{w.Steps[step].Pos, w.Steps[step].Name} }

// Now names the frame's latest step that is no edit, or failing that the cursor's.
func (w *World) Now() Moment {
	for i, s := range slices.Backward(w.Steps) {
		if s.Name != tape.StepEdit {
			return w.MomentOf(i)
		}
	}
	return Moment{w.Cursor.Pos(), w.Cursor.Step().System}
}

// RunOf returns the first and last of the adjacent steps by the same system, as
// there are several when a trace has a line for each thing that a system does.
func (w *World) RunOf(step int) (first, last int) {
	first = w.Steps[step].first
	return first, w.Steps[first].last
}

func (w *World) noteProblem(state *tape.State, id value.ID, err error) {
	const mostProblems = 8
	if problem := "the collider of " + w.Lens.Name(state, id) + ": its " + err.Error(); len(w.Problems) < mostProblems && !slices.Contains(w.Problems, problem) {
		w.Problems = append(w.Problems, problem)
	}
}
