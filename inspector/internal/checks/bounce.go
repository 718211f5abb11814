package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// bounceGain finds bounces that add energy.
//
// For example, two materials' restitutions are added, so a ball climbs higher each time.
//
// It lets pass a spring, and a paddle that moves or aims the ball.
var bounceGain = check{
	Info: Info{
		Name:  "bounce-gain",
		Finds: "On 3 bounces in a row off still solids, a body leaves faster than it came, and faster than the time before.",
		Cure:  "Keep the restitution at 1 or below: combine two materials by their product or the greater, not by their sum.",
		Hint:  true,
	},
	needs: wallsAnd(needVelocities),
	start: func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&bounceCheck{pass: p}).endFrame} },
}

const (
	// gainingBounces tells a fault from a spring, which gives one speed every time.
	gainingBounces = 3
	// leastGain is how much faster than it came a body must leave.
	leastGain = 1.02
	// leastRise is the same for its whole speed, which a glancing bounce changes less.
	leastRise = 1.01
)

type bounceCheck struct {
	*pass
	runs perEntity[*gainingRun]
}

// A gainingRun is a run of bounces that each gained speed.
type gainingRun struct {
	first    world.Moment
	came     float64
	left     []float64
	evidence Evidence
}

func (c *bounceCheck) endFrame() {
	for _, n := range c.Encounters() {
		for _, w := range n.Body.Steers {
			if x, normal := c.bouncedOff(n, w); x != nil {
				c.note(n.Body, x, normal, w)
				break
			}
		}
	}
}

// bouncedOff finds the nearest wall that a write turned the velocity away from.
func (c *bounceCheck) bouncedOff(n world.Encounter, w world.Write) (wall *world.Wall, normal vec) {
	e := n.Body
	if change := w.By(); w.From.Dot(change) >= 0 || w.To.Dot(change) <= 0 || !c.isSteady(e) {
		return nil, normal
	}
	// A solver adds a frame of gravity to each bounce, which outweighs the loss in a slow one.
	least, slow := c.Skin(&e.Body)+w.From.Len()*c.Dt, c.Skin(&e.Body)/c.Dt
	for x := range n.Stopping() {
		if x.LeastDistance(e) >= least {
			continue
		}
		if g := x.GapAt(world.OffsetBefore(e, x.Solid, w.Step)); g.Distance < least && w.From.Dot(g.Normal) < -slow && w.To.Dot(g.Normal) > slow {
			wall, normal, least = x, g.Normal, g.Distance
		}
	}
	return wall, normal
}

func (c *bounceCheck) note(e *entity, x *world.Wall, normal vec, w world.Write) {
	r, came, left := *c.runs.of(e), w.From.Len(), w.To.Len()
	// A paddle that aims the ball changes its direction, and not its speed.
	if len(x.Solid.Moves) > 0 || w.To.Dot(normal) <= -leastGain*w.From.Dot(normal) || left <= leastRise*came {
		*c.runs.of(e) = nil
		return
	}
	if r == nil || left <= leastRise*r.left[len(r.left)-1] {
		r = &gainingRun{first: c.MomentOf(w.Step), came: came, evidence: Evidence{Outlines: []world.Body{e.Body, wallOutline(x)}, Arrows: []Arrow{
			{From: e.Middle(), By: w.From.Scale(-2 * e.Side / came), Label: "came from"}, {From: e.Middle(), By: w.To.Scale(2 * e.Side / came), Label: "left", Wrong: true},
		}}}
		*c.runs.of(e) = r
	}
	r.left = append(r.left, left)
	if len(r.left) == gainingBounces {
		c.add(func() Finding {
			message := fmt.Sprintf("%s gained speed on %d bounces in a row: it came at %s, and left at %s, then %s, then %s.",
				c.Name(e.ID), gainingBounces, text.Number(r.came), text.Number(r.left[0]), text.Number(r.left[1]), text.Number(left))
			return finding(r.first, message, r.evidence, e, x.Solid)
		})
	}
}
