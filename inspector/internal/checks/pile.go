package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// pile finds hundreds of colliders on one spot.
//
// For example, a spawner runs in every frame, and the game slows to a crawl.
//
// It lets pass a pool whose colliders are switched off.
var pile = check{
	Info: Info{
		Name:  "pile",
		Finds: "200 or more colliders lie on one spot. No other check looks at them, since their pairs grow as the square.",
		Cure:  "Look for a spawner that runs on every frame, or that never sets the position. Switch off the colliders of pooled bodies.",
	},
	needs: []need{needPositions, needColliders},
	start: func(p *pass) world.Hooks {
		look := func() {
			for _, heap := range p.Piles() {
				if slices.ContainsFunc(heap, func(e *entity) bool { return e.Main == nil || !e.Main.Shape.Disabled }) {
					p.report(subject{}, func() Finding { return describePile(p, heap) })
				}
			}
		}
		look() // a pile may stop the game before its first frame ends
		return world.Hooks{EndFrame: look}
	},
}

func describePile(p *pass, heap []*entity) Finding {
	when, latest := cmp.Or(p.Stated, p.Now()), heap[len(heap)-1]
	isPiled := func(e *entity) bool { return e.Piled }
	if i := slices.IndexFunc(p.Born, isPiled); i >= 0 {
		when, latest = p.MomentOf(p.Born[i].BirthStep), p.Born[i]
	} else if i := slices.IndexFunc(p.Moved, isPiled); i >= 0 {
		when, latest = p.Writer(p.Moved[i].Moves), p.Moved[i]
	}
	message := fmt.Sprintf("%d colliders lay on one spot, at %v, among them %s. The other checks pass over them.", len(heap), latest.Middle(), p.Name(latest.ID))
	f := finding(when, message, outlines(latest), latest)
	// Shots and sensors that lie still are most likely a pool, waiting to be used.
	f.Hint = !slices.ContainsFunc(heap, func(e *entity) bool { return e.Born == p.Tick || !e.Projectile && !e.IsSensor() })
	return f
}
