package world

import (
	"context"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Survey watches how the things that an adapter only found behave, to guess which block and which are blocked.
// It can be extended as the recording grows. It is for one goroutine at a time.
type Survey struct {
	world  *World
	frames int
	kinds  map[string]*kindRecord
	// labels spares working out the kind of each again.
	labels   map[string]*kindRecord
	meetings map[kindPair]*meeting
	// touching holds how bodies lay in this frame, and touched how they did in the last.
	touching, touched map[touch]bool
	near              []*Entity
	gaps              []Gap
}

// A kindRecord is what has been seen of the entities with one label.
type kindRecord struct {
	// label is that of the first one seen, and name the kind's.
	label, name                       string
	found, declared                   bool
	isPart, isProjectile, isSolid     bool
	hasHealth                         bool
	testsRectangles, testsOtherShapes bool
	// moves counts the frames in which each one moved.
	moves int
	// cellValues lists those of a tile map, and is nil for anything else.
	cellValues map[string]bool
}

// An obstacle is a kind, or the cells of a tile map that have one value.
type obstacle struct{ kind, cellValue string }

type kindPair struct {
	mover string
	obstacle
}

// A meeting counts how one kind fared against an obstacle. A stay that lasts counts once, so that a body stuck in a wall does not outvote the rest.
type meeting struct {
	// stops counts the stays against it, stopsOnTop those from above, and framesStopped their frames.
	stops, stopsOnTop, framesStopped int
	// halts counts the times that a body was heading into it and went no further, as against going by. flushHalts are those at its surface.
	halts, flushHalts int
	// entries counts the stays well inside it, and entriesFromAbove those that began with a fall.
	entries, entriesFromAbove int
}

type touch struct {
	mover, other *Entity
	cell         Cell
	inside       bool
}

// surveyedFrames bounds the time that opening a long recording takes. It is five minutes of play.
const surveyedFrames = 18000

// rememberedLabels bounds the memory of a game that numbers every bullet.
const rememberedLabels = 4096

// NewSurvey returns one that has read nothing yet.
func NewSurvey(r *tape.Recording) *Survey {
	s := &Survey{
		world: Open(r.Cursor()), kinds: map[string]*kindRecord{}, meetings: map[kindPair]*meeting{},
		labels: map[string]*kindRecord{}, touching: map[touch]bool{}, touched: map[touch]bool{},
	}
	s.world.undecided = true
	s.world.Hooks.EndFrame = s.endFrame
	s.world.Hooks.Restated = func() {
		for e := range s.world.All() {
			s.meet(e)
		}
	}
	return s
}

// Continue turns to another run of the same game, from a step on, and keeps what it has seen.
func (s *Survey) Continue(r *tape.Recording, from tape.Pos) error {
	hooks := s.world.Hooks
	s.world, s.frames = Open(r.Cursor()), 0
	s.world.undecided, s.world.Hooks = true, hooks
	if !mayHaveFound(r) {
		return nil
	}
	if err := s.world.Cursor.SeekNear(from); err != nil {
		return err
	}
	s.world.CatchUp()
	return nil
}

// Extend reads the steps that the recording has gained.
func (s *Survey) Extend(ctx context.Context) error { return s.ExtendTo(ctx, tape.MaxFrame) }

// ExtendTo is Extend as far as the end of a frame.
func (s *Survey) ExtendTo(ctx context.Context, frame int64) error {
	w := s.world
	w.Lens.Refresh()
	for mayHaveFound(w.Cursor.Recording()) && s.frames < surveyedFrames && ctx.Err() == nil && !w.HasRead(frame) && w.Cursor.Next() {
		w.Advance()
		if w.Cursor.EndsFrame() {
			w.EndFrame()
		}
	}
	if err := w.Cursor.Err(); err != nil {
		return err
	}
	return ctx.Err()
}

func mayHaveFound(r *tape.Recording) bool {
	for _, layout := range r.Layouts() {
		if layout.Name == roles.IdentityComponent && (layout.Shape.Member("found").Exists() || layout.Shape.Kind() != value.Object) {
			return true
		}
	}
	return false
}

// meet notes an entity that is new, or has changed in more than its place.
func (s *Survey) meet(e *Entity) {
	if e.Collider == nil || e.Dead {
		return
	}
	identity, k := s.world.Lens.Identity(s.world.Cursor.State(), e.Slot), s.kindOf(e)
	found := identity.Member("found").Truthy()
	// An object that has a variable for it has said whether it is solid.
	isOpen := found && !s.world.Lens.HasSolidVariable(s.world.Cursor.State(), e.Slot)
	k.found, k.declared = k.found || isOpen, k.declared || !isOpen
	k.isPart, k.hasHealth, k.isSolid = e.IsPart, k.hasHealth || e.HasHealth, k.isSolid || e.Solid && !isOpen
	k.isProjectile = s.world.Value(roles.Projectile, e).Exists()
	for _, test := range identity.Member("tests").Fields() {
		name, _ := test.Value.Text()
		k.testsRectangles, k.testsOtherShapes = k.testsRectangles || name == "rect", k.testsOtherShapes || name != "rect"
	}
	if e.Tiles == nil || !found {
		return
	}
	if k.cellValues == nil {
		k.cellValues = map[string]bool{}
	}
	for _, tile := range e.Tiles.Kinds {
		if name := tile.Shapes[0].Name; name != "" {
			k.cellValues[name] = true
		}
	}
}

func (s *Survey) kindOf(e *Entity) *kindRecord {
	label := s.world.LabelOf(e)
	if k := s.labels[label]; k != nil {
		return k
	}
	name := roles.KindName(label)
	if s.kinds[name] == nil {
		s.kinds[name] = &kindRecord{label: label, name: name}
	}
	if len(s.labels) >= rememberedLabels {
		clear(s.labels)
	}
	s.labels[label] = s.kinds[name]
	return s.kinds[name]
}

func (s *Survey) endFrame() {
	w := s.world
	s.frames++
	s.touching, s.touched = s.touched, s.touching
	clear(s.touching)
	for _, e := range w.Changed() {
		if e.Born == w.Tick || e.Jumped == w.Tick || e.Reshaped == w.Tick {
			s.meet(e)
		}
	}
	for _, e := range w.Moved {
		s.watch(e)
	}
	for _, e := range w.MovedLast {
		if len(e.Moves) == 0 {
			s.watch(e) // it may have just been stopped
		}
	}
}

func (s *Survey) watch(e *Entity) {
	w := s.world
	if e.Dead || e.Collider == nil || e.Solid || e.IsPart || e.Jumped == w.Tick || e.Born == w.Tick {
		return
	}
	kind, skin := s.kindOf(e), w.Skin(&e.Body)
	kind.moves++
	if kind.declared && e.IsSensor() {
		return
	}
	s.near = w.In(e.Area().Grown(skin), s.near[:0])
	for _, other := range s.near {
		if other == e || other.Collider == nil || other.IsPart {
			continue
		}
		its := s.kindOf(other)
		if !its.found && (!kind.found || !other.Solid) {
			continue
		}
		for _, g := range s.gapsBetween(e, other, skin) {
			pair := kindPair{kind.name, obstacle{kind: its.name}}
			if its.cellValues != nil {
				pair.cellValue = g.B.Shape.Name
			}
			s.count(pair, e, other, g)
		}
	}
}

// gapsBetween returns the Gaps, valid until the next call. Two convex bodies, as most are, cost no allocation.
func (s *Survey) gapsBetween(a, b *Entity, margin float64) []Gap {
	s.gaps = s.gaps[:0]
	if !a.IsConvex() || !b.IsConvex() {
		s.gaps = slices.AppendSeq(s.gaps, Gaps(&a.Body, &b.Body, margin, nil))
	} else if g, isNear := Nearest(&a.Body, &b.Body, margin, nil); isNear {
		s.gaps = append(s.gaps, g)
	}
	return s.gaps
}

func (s *Survey) count(pair kindPair, e, other *Entity, g Gap) {
	// deepest is how far into a floor a game may let its sprites sink, as a part of their size.
	const deepest = 0.3
	w, side := s.world, min(e.Side, other.Side)
	travel := e.Travel().Sub(other.Travel())
	isStill := math.Abs(travel.Dot(g.Normal)) <= w.Still(&e.Body)
	isInside := g.Depth() > deepest*side
	if !isInside && !isStill {
		return
	}
	wasHeadingIn := e.LastTravel().Unit().Dot(g.Normal) < -Aslant && e.LastTravel().Dot(g.Normal) < -w.Still(&e.Body)
	hasArrived := wasHeadingIn || s.touched[touch{e, other, g.B.Cell, false}]
	t := touch{e, other, g.B.Cell, isInside}
	isStopped := isStill && (g.Depth() <= w.Skin(&e.Body) || hasArrived) && facingLength(&e.Body, &other.Body, g, g.Normal) > leastFacing*side
	if !t.inside && !isStopped {
		return
	}
	if s.meetings[pair] == nil {
		s.meetings[pair] = &meeting{}
	}
	m, isNew := s.meetings[pair], !s.touched[t] && !s.touching[t]
	s.touching[t] = true
	switch {
	case t.inside && isNew:
		m.entries++
		if travel.Unit().Dot(w.Up) < -Facing && g.Normal.Dot(w.Up) > Facing {
			m.entriesFromAbove++
		}
	case !t.inside:
		m.framesStopped++
		if wasHeadingIn {
			m.halts++
		}
		if wasHeadingIn && g.Depth() <= w.Skin(&e.Body) {
			m.flushHalts++
		}
		if isNew {
			m.stops++
		}
		if isNew && g.Normal.Dot(w.Up) > Facing {
			m.stopsOnTop++
		}
	}
}

// facingLength is how much of the two fixtures lies side by side, across a normal. Corners that touch have none.
func facingLength(a, b *Body, g Gap, normal Vec) float64 {
	across, offset := normal.Perp(), a.Position.Sub(b.Position)
	return -max(g.Along(across, offset), g.Along(across.Neg(), offset))
}
