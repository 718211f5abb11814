package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// artMismatch finds a collider that disagrees with what is drawn, where that matters.
//
// For example, a sprite is drawn at its own x and y while its rect stays at the origin, so it walks over an apple and never eats it.
// It also finds a hit while the pictures are clearly apart, a part that its owner leaves behind, and a floor tile that has no shape.
//
// It lets pass a hitbox that has no picture of its own, and what its excuses name.
var artMismatch = check{
	Info: Info{
		Name:  "art-mismatch",
		Finds: "A hit while the pictures are clearly apart, none while they overlap, a part left behind by its owner, or a fall through a floor tile that has no shape.",
		Cure:  "Set the collider from the same position that the sprite is drawn at, in every frame, and size it to the opaque pixels.",
		Hint:  true,
	},
	needs:   []need{needPositions, needColliders, needArtOrParts},
	excuses: []*Excuse{smallHitbox, pool, climbing, dead},
	start: func(p *pass) world.Hooks {
		c, parts, floors := &artCheck{pass: p}, &partCheck{pass: p}, &floorCheck{pass: p}
		return world.Hooks{EndFrame: func() {
			c.endFrame()
			parts.endFrame()
			floors.endFrame()
		}}
	},
}

var smallHitbox = &Excuse{"small-hitbox", "Its collider lies within its picture, and games make one smaller than the art on purpose."}

const (
	// clearlyApart is the part of the larger picture's width by which two must miss for a player to be sure of it.
	clearlyApart = 0.5
	// clearlyOverlapping is the part of the smaller picture's width by which two must overlap.
	clearlyOverlapping = 0.5
	// overlapFrames outlasts a picture that is recorded a frame before or after its collider.
	overlapFrames = 3
)

type artCheck struct {
	*pass
	near []*entity
	// misses holds the pairs whose pictures have overlapped, and not their colliders, up to this frame or the last.
	misses, lastMisses map[subject]int
}

func (c *artCheck) endFrame() {
	for _, d := range c.Damage {
		victim, source := c.Entity(d.Victim), c.Entity(d.Source)
		if victim != nil && source != nil {
			c.judgeHit(victim, source, d.Step)
		}
	}
	c.lastMisses, c.misses = c.misses, map[subject]int{}
	for e := range c.Drawn() {
		if art, drawn := e.ArtArea(); drawn && e.IsLive() && !e.Solid && !e.Piled {
			c.findMisses(e, art)
		}
	}
}

func (c *artCheck) judgeHit(victim, source *entity, step int) {
	target, isDrawn := victim.ArtArea()
	weapon, isWeaponDrawn := source.ArtArea()
	if !isDrawn || !isWeaponDrawn || victim.Collider == nil || source.Collider == nil || source.Tiles != nil {
		return
	}
	// A fast shot is drawn a move away from where it hits.
	gap := target.GapTo(weapon) - source.LastTravel().Len() - victim.LastTravel().Len()
	if gap <= clearlyApart*max(target.ShorterSide(), weapon.ShorterSide()) || !c.Touched(source, victim) {
		return
	}
	culprit, art := victim, target
	if source.Side-weapon.ShorterSide() > victim.Side-target.ShorterSide() {
		culprit, art = source, weapon
	}
	c.report(both(victim, source), func() Finding {
		message := fmt.Sprintf("%s hit %s while their pictures were %s apart. The collider of %s is %s, and its picture %s.",
			c.Name(source.ID), c.Name(victim.ID), text.Number(target.GapTo(weapon)), c.Name(culprit.ID), sizeOf(culprit.Bounds), sizeOf(art))
		evidence := Evidence{Outlines: []world.Body{victim.Body, source.Body, world.Box(target), world.Box(weapon)}}
		return finding(c.MomentOf(step), message, evidence, culprit, victim, source)
	})
}

func sizeOf(b plane.Bounds) string { return text.Number(b.Size().X) + " by " + text.Number(b.Size().Y) }

// findMisses looks under an entity's picture for bodies that its collider does not reach.
func (c *artCheck) findMisses(e *entity, art plane.Bounds) {
	astray := c.isAstray(e, art)
	if !astray && !e.HasHealth || astray && c.IsNamed(e, roles.EffectNoun) {
		return
	}
	c.near = c.OthersIn(art, c.near[:0])
	for _, other := range c.near {
		its, drawn := other.ArtArea()
		// A camera that was not allowed for would put every picture astray.
		if other == e || !drawn || !other.IsLive() || world.Related(&e.Body, &other.Body) || c.isAstray(other, its) || !astray && !other.Projectile {
			continue
		}
		if -art.GapTo(its) < clearlyOverlapping*min(art.ShorterSide(), its.ShorterSide()) || c.touchesAnyPart(other, e) {
			continue
		}
		pair := both(e, other)
		c.misses[pair] = c.lastMisses[pair] + 1
		if c.misses[pair] >= overlapFrames {
			c.reportUnless(c.given(smallHitbox, !astray), pair, func() Finding { return c.describeMiss(e, other, art) })
		}
	}
}

// isAstray reports a collider that lies off its picture, or only in a top corner of it, as when a sprite
// is scaled and its rect is not, or half its width to one side, as when a centre is taken for a corner.
func (c *artCheck) isAstray(e *entity, art plane.Bounds) bool {
	// A picture that is recorded once a frame may trail by a move, and a flyer is drawn above its collider.
	if art.GapTo(e.Area()) > art.ShorterSide()+e.Travel().Len()+e.LastTravel().Len() {
		return true
	}
	off, room := e.Area().Center().Sub(art.Center()), art.Size().Sub(e.Bounds.Size()).Scale(0.5)
	isSmall := 2*e.Bounds.Size().X <= art.Size().X && 2*e.Bounds.Size().Y <= art.Size().Y
	isInCorner := isSmall && off.Dot(c.Up) >= room.Y-c.Skin(&e.Body) && math.Abs(off.X) >= room.X-c.Skin(&e.Body)
	const sameSize, nearlyHalf = 0.1, 0.4
	isShifted := room.Len() <= sameSize*e.Side && math.Abs(off.X)-e.Travel().Len()-e.LastTravel().Len() >= nearlyHalf*art.Size().X
	return isInCorner || isShifted
}

func (p *pass) touchesAnyPart(e, owner *entity) bool {
	return slices.ContainsFunc(append(p.PartsOf(owner), owner), func(part *entity) bool { return p.Touched(e, part) })
}

func (c *artCheck) describeMiss(e, other *entity, art plane.Bounds) Finding {
	off := art.Center().Sub(e.Area().Center())
	message := fmt.Sprintf("The pictures of %s and %s overlapped for %s, and their colliders did not. The collider of the first is %s, and %s from the middle of its picture, which is %s.",
		c.Name(e.ID), c.Name(other.ID), text.Count(overlapFrames, "frame"), sizeOf(e.Bounds), text.Number(off.Len()), sizeOf(art))
	return finding(c.Now(), message, Evidence{
		Outlines: []world.Body{e.Body, world.Box(art), other.Body},
		Arrows:   []Arrow{{From: e.Area().Center(), By: off, Label: "to its picture"}},
	}, e, other)
}
