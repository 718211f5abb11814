package checks

import (
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// badMTV finds a reported MTV that is wrong.
//
// For example, the depth is worked out from whole sizes, not half sizes, so bodies fly apart.
//
// It lets pass swept hits, any of several equally short MTVs, concave polygons, and what its excuses name.
var badMTV = check{
	Info: Info{
		Name:  "bad-mtv",
		Finds: "A reported MTV does not part the pair, or is longer than the shortest that does.",
		Cure:  "On each axis the depth is the sum of the half sizes less the distance between the centres. Take the least, pointing from b to a.",
	},
	needs:   []need{needPositions, needColliders, needCollisions, needMTVs},
	excuses: []*Excuse{avoidsSeam},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: mtvCheck{p}.endFrame} },
}

var (
	avoidsSeam = &Excuse{"avoids-seam", "The shortest way out would lead into a neighbouring tile."}
)

type mtvCheck struct{ *pass }

func (c mtvCheck) endFrame() {
	for d := range c.disputed() {
		if right, _ := world.Nearest(&d.a, &d.b, 0, nil); c.isBad(d, right) {
			slop := c.Slop(&d.a, &d.b) + c.MTVQuantum(&d.a, &d.b)
			c.reportUnless(c.given(avoidsSeam, c.leadsIntoTile(d, slop)), both(d.A, d.B), func() Finding { return c.describe(d, right) })
		}
	}
}

func (c mtvCheck) isBad(d *dispute, right world.Gap) bool {
	// Whether they met at all is for phantom-contact to say.
	if !d.HasMTV || d.Swept || !d.MTV.Finite() || !c.canJudge(d) || right.Depth() <= c.PairNoise(&d.a, &d.b) {
		return false
	}
	slop := c.Slop(&d.a, &d.b) + c.MTVQuantum(&d.a, &d.b)
	switch {
	case d.Stated:
	case c.Steps[d.step].Moves:
		if c.AfterGap || !c.onlyResolved(d, slop) {
			return false
		}
		slop *= 2 // it may have moved them by as much again before it looked
	case fits(d.a.Moved(c.foreseen(d)), d.b, d.MTV, slop):
		return false
	}
	return !fits(d.a, d.b, d.MTV, slop)
}

// depthAfter is how deep a still is in b after a move.
func depthAfter(move vec, a, b world.Body) float64 {
	a = a.Moved(move)
	return world.Depth(&a, &b)
}

// fits accepts any of several equally short moves. Between bodies of many parts a game may mean
// any two of them, or the whole; and it cuts a concave polygon in its own way, so that any MTV may be right.
func fits(a, b world.Body, mtv vec, slop float64) bool {
	for g := range world.Gaps(&a, &b, 0, nil) {
		isCut := !g.A.Shape.Chain && len(g.A.Points) < len(g.A.Shape.Outline)-1 || !g.B.Shape.Chain && len(g.B.Points) < len(g.B.Shape.Outline)-1
		parts := g.DepthAt(a.Position.Add(mtv).Sub(b.Position)) <= slop
		if isCut || parts && (mtv.Len() <= g.Depth()+slop || !g.A.OneWay.IsZero() || !g.B.OneWay.IsZero()) {
			return true
		}
	}
	return (!a.IsConvex() || !b.IsConvex() || mtv.Len() <= slop) && depthAfter(mtv, a, b) <= slop
}

// onlyResolved reports whether a step that moves bodies can be trusted to have measured
// this pair where it found them: it is the first pair of each, and nothing but the response moved them.
func (c mtvCheck) onlyResolved(d *dispute, slop float64) bool {
	if c.FirstContact(d.A) != d.Contact && !d.a.Solid || c.FirstContact(d.B) != d.Contact && !d.b.Solid {
		return false
	}
	parted := d.A.MovedBy(d.step, d.step).Sub(d.B.MovedBy(d.step, d.step))
	if parted.Dot(d.MTV) <= 0 {
		return false
	}
	if parted.Sub(d.MTV).Len() <= slop {
		return true
	}
	// Later pairs hide how far this one was parted, so it must be clear that neither had a move of its own to make.
	first, _ := c.RunOf(d.step)
	return first == d.step && (c.touchedAgain(d, d.A) || c.touchedAgain(d, d.B)) && c.isStill(d.A, d.step) && c.isStill(d.B, d.step)
}

func (c mtvCheck) touchedAgain(d *dispute, e *entity) bool {
	return !e.Solid && c.OtherPushes(e, d.MTV) > c.Slop(&d.a, &d.b)
}

// isStill reports whether an entity has no motion of its own, or had made it before a step.
func (c mtvCheck) isStill(e *entity, step int) bool {
	resting := e.HasVelocity && e.Velocity.IsZero() && !e.IsKnocked() && len(e.LastMoves) == 0
	return resting || e.Solid && len(e.Moves) == 0 || slices.ContainsFunc(e.Moves, func(m world.Write) bool { return m.Step < step && c.isOwnMove(e, m.Step) })
}

// leadsIntoTile reports an MTV that parts the pair, where the shortest would lead into a neighbouring tile.
func (c mtvCheck) leadsIntoTile(d *dispute, slop float64) bool {
	body, solid, a, b := d.A, d.B, d.a, d.b
	if body.Solid {
		body, solid, a, b = solid, body, b, a
	}
	if !solid.Solid || depthAfter(d.MTV, d.a, d.b) > slop {
		return false
	}
	g, _ := world.Nearest(&a, &b, 0, nil)
	_, covered := c.Cover(body, &world.Wall{Gap: g, Solid: solid}, g.Normal, a.Position.Sub(b.Position))
	return covered
}

func (c mtvCheck) describe(d *dispute, right world.Gap) Finding {
	excess := d.MTV.Len() - right.Depth()
	fault := fmt.Sprintf("which is %s longer than it need be", text.Number(excess))
	if left := depthAfter(d.MTV, d.a, d.b); left > excess || left > c.Slop(&d.a, &d.b) {
		fault = fmt.Sprintf("which leaves them overlapping by %s", text.Number(left))
	}
	message := fmt.Sprintf("The MTV of %s against %s was reported as %v, %s; the right one is %v.",
		c.NameOf(d.A.ID, right.A), c.NameOf(d.B.ID, right.B), d.MTV, fault, right.MTV())
	a := d.a.Only(right.A)
	return finding(c.MomentOf(d.step), message, Evidence{
		Outlines: []world.Body{a, d.b.Only(right.B)},
		Arrows: []Arrow{
			{From: a.Middle(), By: d.MTV, Label: "reported MTV", Wrong: true},
			{From: a.Middle(), By: right.MTV(), Label: "right MTV"},
		},
	}, d.A, d.B)
}
