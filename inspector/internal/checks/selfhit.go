package checks

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// selfHit finds a shot that is spent on the body that fired it.
//
// For example, a bolt starts just clear of the wizard, who walks into it before it has moved.
//
// It lets pass a shot that flies at the body beside it, one that also touches something else, and what its excuses name.
var selfHit = check{
	Info: Info{
		Name:  "self-hit",
		Finds: "Within 10 frames of being fired, a shot hurts the body that it started at, or is destroyed on it.",
		Cure:  "Keep a shot from meeting its shooter: give them different layers, or have the shot remember its owner and skip it.",
	},
	needs:   []need{needPositions, needColliders, needProjectiles},
	excuses: []*Excuse{pointBlank},
	start:   func(p *pass) world.Hooks { return world.Hooks{EndFrame: (&selfHitCheck{pass: p}).endFrame} },
}

var pointBlank = &Excuse{"point-blank", "It started between two bodies, so the other may have fired it."}

// muzzleFrames is as long as a slow shot takes to get clear of its shooter.
const muzzleFrames = 10

type selfHitCheck struct {
	*pass
	shots watchlist[muzzle]
	near  []*entity
}

// A muzzle is the start of a shot.
type muzzle struct {
	shooter *entity
	from    world.Body
	// side is the size of the shape that it started at.
	side    float64
	crowded bool
}

func (c *selfHitCheck) endFrame() {
	for _, e := range c.Born {
		if e.Projectile && e.Collider != nil && !e.Piled && c.Steps[e.BirthStep].Name != tape.StepEdit {
			c.findShooter(e)
		}
	}
	c.shots.keepIf(c.follow)
}

// findShooter takes the nearest body within its own size of where the shot began.
func (c *selfHitCheck) findShooter(shot *entity) {
	const reach = 4 // in lengths of the shot
	m, least := muzzle{from: shot.Before(shot.BirthStep + 1)}, math.Inf(1)
	c.near = c.OthersIn(m.from.Area().Grown(reach*shot.Bounds.LongerSide()), c.near[:0])
	for _, near := range c.near {
		if near.Projectile || near.Collider == nil || near.Born == c.Tick || c.IsNamed(near, roles.HitboxNoun) {
			continue
		}
		body, whole := near.Before(shot.BirthStep+1), c.OwnerOf(near)
		g, isNear := world.Nearest(&m.from, &body, body.Side, nil)
		m.crowded = m.crowded || isNear && m.shooter != nil && m.shooter != whole
		if isNear && g.Distance < least {
			m.shooter, m.side, least = whole, body.Side, g.Distance
		}
	}
	if m.shooter == nil {
		return
	}
	heading := cmp.Or(shot.Velocity, shot.Travel()).Unit()
	m.crowded = m.crowded || c.hasBodyBehind(&m, heading)
	if towards := m.shooter.Middle().Sub(m.from.Middle()); least <= 0 || heading.Dot(towards.Unit()) < world.Facing {
		c.shots.put(shot, m)
	}
}

// hasBodyBehind looks for another that may have fired the shot, from the end of a gun.
func (c *selfHitCheck) hasBodyBehind(m *muzzle, heading vec) bool {
	const longestGun = 2 // in lengths of the body
	c.near = c.In(m.from.Area().Grown(longestGun*m.side), c.near[:0])
	return slices.ContainsFunc(c.near, func(other *entity) bool {
		isBehind := m.from.Middle().Sub(other.Middle()).Unit().Dot(heading) > world.Parallel
		isActor := !other.Solid || other.HasHealth || other.EverMoved
		return isBehind && isActor && !other.Projectile && other.Whole() != m.shooter.ID
	})
}

func (c *selfHitCheck) follow(shot *entity, m *muzzle) bool {
	if m.shooter.Dead || shot.Collider == nil {
		return false
	}
	var result world.Result
	for _, part := range append(c.PartsOf(m.shooter), m.shooter) {
		if r := c.ResultOf(shot, part); r.Outcome > result.Outcome {
			result = r
		}
	}
	// A beam lies still, on its shooter, until its time is up.
	isBeam := !shot.EverMoved && shot.Velocity.IsZero() && result.Heard == nil && shot.Bounds.LongerSide() > m.side
	if result.Outcome < world.Spent || c.Steps[result.Step].Name == tape.StepEdit || result.Outcome == world.Spent && (isBeam || c.touchedAnother(shot, m.shooter)) {
		return !shot.Dead && c.Tick-shot.Born < muzzleFrames
	}
	c.addUnless(c.given(pointBlank, m.crowded), func() Finding {
		did := "was destroyed on"
		if result.Outcome > world.Spent {
			did = "hurt"
		}
		message := fmt.Sprintf("%s %s %s, at which it had just started, within %s.", c.Name(shot.ID), did, c.Name(m.shooter.ID), text.Count(int(c.Tick-shot.Born)+1, "frame"))
		return finding(c.MomentOf(result.Step), message, Evidence{Outlines: append(outlines(shot, m.shooter).Outlines, m.from)}, shot, m.shooter)
	})
	return false
}

func (c *selfHitCheck) touchedAnother(shot, shooter *entity) bool {
	c.near = c.In(shot.SweptArea().Grown(shot.LastTravel().Len()+shot.Velocity.Len()*c.Dt+c.Skin(&shot.Body)), c.near[:0])
	return slices.ContainsFunc(slices.Concat(c.near, c.Died), func(other *entity) bool {
		ahead := shot.Moved(shot.Velocity.Scale(c.Dt))
		isOther := other != shot && !other.Projectile && other.Whole() != shooter.ID && other.Collider != nil
		return isOther && (c.Touched(shot, other) || world.Depth(&ahead, &other.Body) > 0)
	})
}
