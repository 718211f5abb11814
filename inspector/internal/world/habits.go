package world

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
)

// A Side is where a solid lies to a body, as the player sees it.
type Side uint8

// The sides.
const (
	Below Side = iota
	Above
	Beside
	sideCount
)

// SideOf returns where a solid lies whose face looks along a normal.
func (w *World) SideOf(normal Vec) Side {
	switch rise := normal.Dot(w.Up); {
	case rise > Facing:
		return Below
	case rise < -Facing:
		return Above
	}
	return Beside
}

// A Kind is the entities that share a label, but for a number at its end, and the components that play no role.
// It holds what is usual for them in the frames that ObserveHabits has seen.
type Kind struct {
	Label string
	// Stopped counts the members that a solid has stopped. Passers counts those that none has, and that went slowly through one.
	Stopped, Passers int
	// Brief counts the members that were gone within a second without moving, and Lasting the others that are gone.
	Brief, Lasting int
	// Falls is set once a member has gained speed downwards in the open, frame after frame.
	Falls bool
	// rests holds, for each side, how deep the latest stays against a solid were at their deepest.
	rests [sideCount][]*rest
	// insets holds what the rests of each side come to, or nil if they have changed since.
	insets [sideCount]*inset
}

type inset struct {
	limit    float64
	evidence Evidence
}

type kindKey struct {
	label      string
	components uint64
}

// A rest is one stay of a body against a solid, or a little way in.
type rest struct {
	depth, skin float64
	// held is set once the body went no deeper, and slid once it has also gone along the face for its own length.
	held, slid bool
	along      float64
	last       Tick
}

// A Conduct is how one body has met solids so far.
type Conduct struct {
	Kind *Kind
	// Stopped is set once a solid has stopped it.
	Stopped bool

	rests     [sideCount]*rest
	hasPassed bool
	// inside counts the frames in a row that it has moved deep in a solid, up to lastInside.
	inside     int
	lastInside Tick
	falling    int
}

// ConductOf returns an entity's, which later frames add to.
func (w *World) ConductOf(e *Entity) *Conduct {
	if e.conduct == nil {
		label := w.LabelOf(e)
		key := kindKey{roles.KindName(label), e.Kind}
		if w.habits[key] == nil {
			w.habits[key] = &Kind{Label: key.label}
		}
		e.conduct = &Conduct{Kind: w.habits[key]}
	}
	return e.conduct
}

// ObserveHabits learns from this frame. Call it at the end of each.
func (w *World) ObserveHabits() {
	for _, n := range w.Encounters() {
		if e := n.Body; e.Jumped != w.Tick && !e.IsSensor() {
			w.observeWalls(n, w.ConductOf(e))
		}
	}
	for _, e := range w.Died {
		if e.Collider == nil {
			continue
		}
		if kind := w.ConductOf(e).Kind; !e.EverMoved && float64(w.Tick-e.Born)*w.Dt <= BriefLife {
			kind.Brief++
		} else {
			kind.Lasting++
		}
	}
	// Few bodies need be seen to fall, so a crowd is sampled.
	const mostWatched = 64
	for _, e := range w.Moved[:min(len(w.Moved), mostWatched)] {
		w.observeFall(e)
	}
}

func (w *World) observeFall(e *Entity) {
	if e.Collider == nil || e.Solid || e.conduct != nil && e.conduct.Kind.Falls {
		return
	}
	drop, last := -e.Travel().Dot(w.Up), -e.LastTravel().Dot(w.Up)
	if drop <= last || last <= 0 {
		if e.conduct != nil {
			e.conduct.falling = 0
		}
		return
	}
	c := w.ConductOf(e)
	c.falling++
	c.Kind.Falls = c.falling >= fallFrames
}

func (w *World) observeWalls(n Encounter, c *Conduct) {
	e, skin := n.Body, w.Skin(&n.Body.Body)
	isInside := false
	for x := range n.Stopping() {
		if x.Distance > skin && c.Stopped || x.A.Part != e.Main {
			continue
		}
		travel := e.Travel().Sub(x.Solid.Travel())
		normal, depth := x.Normal, x.Depth()
		if depth > skin {
			normal, depth = w.shallowestSide(e, x, c)
		}
		if depth > DeepestInset*e.Main.Extent(normal) {
			isInside = true
			continue
		}
		isHeld := travel.Dot(normal) >= -w.Still(&e.Body)
		wasHeadingIn := e.LastTravel().Dot(normal) < -w.Still(&e.Body)
		if isHeld && depth <= skin && (wasHeadingIn || x.Distance <= skin && w.SideOf(normal) == Below && travel.Dot(normal) <= w.Still(&e.Body)) {
			c.stop()
		}
		if x.Distance <= skin && facingLength(&e.Body, &x.Solid.Body, x.Gap, normal) > leastFacing*min(e.Side, x.Solid.Side) {
			w.observeRest(c, e, normal, depth, travel, isHeld)
		}
	}
	if isInside && len(e.Moves) > 0 {
		c.noteInside(w.Tick)
	}
}

// shallowestSide returns the way out of a wall that is shortest beside the body's own size. It keeps to a side that the body is resting on.
func (w *World) shallowestSide(e *Entity, x *Wall, c *Conduct) (normal Vec, depth float64) {
	least := math.Inf(1)
	for i, d := range w.DepthsIn(e, x) {
		way := w.wayOut(i)
		part := d / e.Main.Extent(way)
		if r := c.rests[w.SideOf(way)]; r != nil && r.held && r.last+1 >= w.Tick && math.Abs(d-r.depth) <= r.skin {
			return way, d
		}
		if part < least {
			normal, depth, least = way, d, part
		}
	}
	return normal, depth
}

// Depths is how far a body would have to go to leave a wall upwards, downwards, and to either side.
type Depths [4]float64

func (w *World) wayOut(i int) Vec {
	return [...]Vec{w.Up, w.Up.Neg(), w.Up.Perp(), w.Up.Perp().Neg()}[i]
}

// DepthsIn measures a body in one of its walls.
func (w *World) DepthsIn(e *Entity, x *Wall) (depths Depths) {
	for i := range depths {
		depths[i] = -x.Along(w.wayOut(i), e.Position.Sub(x.Solid.Position))
	}
	return depths
}

func (w *World) observeRest(c *Conduct, e *Entity, normal Vec, depth float64, travel Vec, isHeld bool) {
	side := w.SideOf(normal)
	c.Kind.insets[side] = nil
	r := c.rests[side]
	if r == nil || r.last+1 < w.Tick {
		r = &rest{skin: w.Skin(&e.Body)}
		c.rests[side] = r
		all := &c.Kind.rests[side]
		*all = append((*all)[max(len(*all)-rememberedRests+1, 0):], r)
	}
	if depth > r.depth+r.skin {
		r.held, r.slid, r.along = false, false, 0
	}
	if r.last != w.Tick && depth >= r.depth-r.skin {
		r.along += math.Abs(travel.Cross(normal))
	}
	r.depth, r.last = max(r.depth, depth), w.Tick
	r.held = r.held || isHeld
	r.slid = r.held && r.along > e.Side
}

func (c *Conduct) stop() {
	if !c.Stopped {
		c.Stopped = true
		c.Kind.Stopped++
		if c.hasPassed {
			c.Kind.Passers--
		}
	}
}

func (c *Conduct) noteInside(now Tick) {
	if c.lastInside+1 < now {
		c.inside = 0
	}
	c.inside++
	c.lastInside = now
	if c.inside == slowPassFrames && !c.Stopped && !c.hasPassed {
		c.hasPassed = true
		c.Kind.Passers++
	}
}

// An Evidence says how sure a habit is.
type Evidence uint8

// The degrees of evidence.
const (
	NoEvidence Evidence = iota
	ThinEvidence
	GoodEvidence
)

// IsNeverBlocked says whether solids let a body through by design, as they do smoke: none has stopped it, and others of its kind went through too.
func (c *Conduct) IsNeverBlocked() Evidence {
	switch k := c.Kind; {
	case c.Stopped || k.Passers == 0 || k.Passers < k.Stopped:
		return NoEvidence
	case k.Passers < habitCount:
		return ThinEvidence
	}
	return GoodEvidence
}

// Inset returns how deep the kind goes into solids on one side by design: the limit at which it is held, time after time.
// A kind that more often stops at the surface has none.
func (k *Kind) Inset(side Side) (limit float64, evidence Evidence) {
	if k.insets[side] == nil {
		limit, evidence = k.findInset(side)
		k.insets[side] = &inset{limit, evidence}
	}
	return k.insets[side].limit, k.insets[side].evidence
}

func (k *Kind) findInset(side Side) (limit float64, evidence Evidence) {
	rests := slices.DeleteFunc(slices.Clone(k.rests[side]), func(r *rest) bool { return !r.held })
	flush := 0
	for _, r := range rests {
		if r.depth <= r.skin {
			flush++
		}
	}
	for _, r := range rests {
		alike, slid := 0, false
		for _, other := range rests {
			if other.depth > other.skin && other.depth <= r.depth && other.depth >= insetSpread*r.depth {
				alike++
				slid = slid || other.slid
			}
		}
		found := NoEvidence
		switch {
		case alike >= habitCount && alike >= flush:
			found = GoodEvidence
		case alike > 0 && (flush == 0 || slid || alike >= habitCount):
			found = ThinEvidence
		}
		if found > evidence || found == evidence && found > NoEvidence && r.depth > limit {
			limit, evidence = r.depth, found
		}
	}
	return limit, evidence
}

// Explains says whether the kind's insets account for a body being so deep in a wall, and on which side.
func (k *Kind) Explains(depths Depths, skin float64) (best Evidence) {
	for i, side := range [...]Side{Below, Above, Beside, Beside} {
		if limit, evidence := k.Inset(side); depths[i] <= limit+skin {
			best = max(best, evidence)
		}
	}
	return best
}
