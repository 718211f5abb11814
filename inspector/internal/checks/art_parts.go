package checks

import (
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// followedFrames of moving as one with its owner show that a part is meant to.
const followedFrames = 5

// partCheck finds, for art-mismatch, a part that its owner leaves behind.
type partCheck struct {
	*pass
	tethers perEntity[tether]
}

// A tether is how a part has kept up with its owner.
type tether struct {
	followed int
	// lag is how far the owner has gone since the part last moved.
	lag vec
}

func (c *partCheck) endFrame() {
	if !c.Lens.Knows(roles.Owner) {
		return
	}
	for _, owner := range c.Moved {
		if owner.Collider == nil || owner.IsPart {
			continue
		}
		for _, part := range c.PartsOf(owner) {
			c.follow(part, owner, c.tethers.of(part))
		}
	}
}

func (c *partCheck) follow(part, owner *entity, t *tether) {
	if len(part.Moves) > 0 || !part.IsLive() || part.Jumped == c.Tick {
		if world.Resembles(part.Travel(), owner.Travel(), c.Noise(&owner.Body)) {
			t.followed++
		}
		t.lag = vec{}
		return
	}
	before := t.lag.Len()
	t.lag = t.lag.Add(owner.Travel())
	// By then the part lies beside where it belongs. An owner that jumps that far in one move is given a frame to fetch it.
	limit := min(part.Side, owner.Side)
	if t.followed < followedFrames || before <= limit || t.lag.Len() <= limit {
		return
	}
	t.followed = 0
	c.addUnless(c.given(dead, c.IsDying(owner)), func() Finding {
		message := fmt.Sprintf("%s had moved with %s, and then was left %s behind.", c.Name(part.ID), c.Name(owner.ID), text.Number(t.lag.Len()))
		f := finding(c.Writer(owner.Moves), message, Evidence{
			Outlines: []world.Body{part.Body, owner.Body},
			Arrows:   []Arrow{{From: part.Middle(), By: t.lag, Label: "where it belongs"}},
		}, owner, part)
		f.Cure = "Place the hitbox after every move of its owner, in every state: a knockback and a teleport move it too."
		return f
	})
}
