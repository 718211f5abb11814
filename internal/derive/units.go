package derive

import (
	"math"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// units learns, from how far bodies move, whether their velocities count by the frame or by the second.
type units struct {
	byKind map[string]votes
	all    votes
}

// votes counts the moves that suit a distance a frame, less those that suit a distance a second.
type votes int

// A motion is what is known of how one object moves.
type motion struct {
	placed       bool
	position, by plane.Vec
	// velocity is as the game's variables had it before this step.
	velocity plane.Vec
	scale    float64
}

func (m *motion) moveTo(position value.Value) {
	x, y, placed := position.Vector()
	to := plane.XY(x, y)
	if m.placed && placed {
		m.by = to.Sub(m.position)
	}
	m.position, m.placed = to, placed
}

// velocityScale returns what turns an object's velocity into units a second, having learnt from its latest move.
func (d *Deriver) velocityScale(o *object) float64 {
	if !o.fields.velocity.exists() || o.states(velocity) {
		return 1
	}
	m, now := &o.motion, o.fields.velocity.read(o.vars)
	if !m.by.IsZero() {
		if !d.dt.Exists() {
			d.dt = d.game.Get(value.World, "Time").Member("dt")
		}
		dt, timed := d.dt.Float()
		if !timed {
			dt = 1 / d.tickRate
		}
		d.units.add(o.kind, m.vote(now, dt))
	}
	m.velocity, m.by = now, plane.Vec{}
	if o.perFrame.Truthy() || !o.perFrame.Exists() && d.units.countsByFrame(o.kind) {
		return d.tickRate
	}
	return 1
}

// vote returns 1 if the move suits a distance a frame, -1 if it suits a distance a second, and 0 if neither.
func (m *motion) vote(now plane.Vec, dt float64) votes {
	perFrame := min(m.misfit(now), m.misfit(m.velocity))
	perSecond := min(m.misfit(now.Scale(dt)), m.misfit(m.velocity.Scale(dt)))
	switch {
	case perFrame < perSecond:
		return 1
	case perSecond < perFrame:
		return -1
	}
	return 0
}

// misfit is how far the move is from an expected one, or infinity if that is too far to be the same.
// Only the axes that moved count, since many games move one at a time.
func (m *motion) misfit(expected plane.Vec) float64 {
	const leeway = 0.3 // of the move, for gravity and friction
	if m.by.X == 0 {
		expected.X = 0
	}
	if m.by.Y == 0 {
		expected.Y = 0
	}
	off := m.by.Sub(expected).Len()
	rounded := m.by == plane.XY(math.Round(m.by.X), math.Round(m.by.Y)) && off < 1
	if !expected.IsZero() && (rounded || off <= leeway*m.by.Len()) {
		return off
	}
	return math.Inf(1)
}

func (u *units) add(kind string, vote votes) {
	if u.byKind == nil {
		u.byKind = map[string]votes{}
	}
	u.byKind[kind] += vote
	u.all += vote
}

// countsByFrame goes by the rest of the game for a kind that has yet to move.
func (u *units) countsByFrame(kind string) bool {
	if own := u.byKind[kind]; own != 0 {
		return own > 0
	}
	return u.all > 0
}
