package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// colliderJump finds a collider that jumps within its body, and lands in a solid.
//
// For example, a fox that stands at a cliff turns round, and its box is moved to the other end of its sprite.
//
// It lets pass sensors, such as a sword that is swung into a wall, and what its excuses name.
var colliderJump = check{
	Info: Info{
		Name:  "collider-jump",
		Finds: "A collider shifts within its body by over a quarter of its size in one frame, as on turning round, and lands that deep in a solid.",
		Cure:  "Keep the collider centred on the point that the sprite flips about, or move the body by the opposite shift. Test for room before a collider grows.",
	},
	needs:   needWalls,
	excuses: []*Excuse{dead},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: colliderJumpCheck{p}.endFrame} },
}

type colliderJumpCheck struct{ *pass }

func (c colliderJumpCheck) endFrame() {
	for _, n := range c.Encounters() {
		if e := n.Body; e.Reshaped == c.Tick && c.isSteady(e) && e.AlteredStep < len(c.Steps) && !e.Projectile {
			c.consider(n)
		}
	}
}

func (c colliderJumpCheck) consider(n world.Encounter) {
	e := n.Body
	before, after := e.Before(e.AlteredStep), e.Before(e.AlteredStep+1)
	before.Collider = e.Former
	limit := c.Tolerances.Graze * min(e.Side, before.Side)
	// A game may move the position and the offset together, so that the collider stays where it was.
	shift := after.Middle().Sub(before.Middle())
	if e.Center.Sub(before.Center).Len() <= limit || shift.Len() <= limit {
		return
	}
	// Where the old collider would have been shows whether the move, and not the jump, put it in.
	unchanged := before.At(after.Position)
	for x := range n.Stopping() {
		solid := x.Solid.Only(x.B)
		if !x.B.OneWay.IsZero() || world.Depth(&after, &solid)-max(world.Depth(&before, &solid), world.Depth(&unchanged, &solid)) <= limit {
			continue
		}
		c.addUnless(c.given(dead, c.IsDying(e)), func() Finding {
			when := c.MomentOf(e.AlteredStep)
			message := fmt.Sprintf("The collider of %s jumped %s within its body, in %s, and landed %s deep in %s.",
				c.Name(e.ID), text.Number(e.Center.Sub(before.Center).Len()), when.Actor(), text.Number(world.Depth(&after, &solid)), c.wallName(x))
			return finding(when, message, Evidence{
				Outlines: []world.Body{before, after, solid},
				Arrows:   []Arrow{{From: before.Middle(), By: shift, Label: "the collider's jump", Wrong: true}},
			}, e, x.Solid)
		})
		return
	}
}
