package systems

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/geom"
)

// Only settings are validated. State such as a position may be anything, NaN
// included, since a scene must be able to hold the moment of a bug.

// Validate requires either a size or a radius, and neither to be negative.
func (c Collider) Validate() error {
	if err := cmp.Or(amount("size", c.Size.X), amount("size", c.Size.Y), amount("radius", c.Radius)); err != nil {
		return err
	}
	switch box := c.Size != (geom.Vec{}); {
	case box && c.Radius > 0:
		return errors.New("radius and size cannot both be set: a collider is a circle or a box")
	case !box && c.Radius == 0:
		return errors.New("size or radius must be above 0")
	}
	return nil
}

// Validate requires a finite mass above 0.
func (m Mass) Validate() error {
	if !(m.Value > 0 && m.Value <= math.MaxFloat32) {
		return fmt.Errorf("value must be a finite number above 0, not %v", m.Value)
	}
	return nil
}

// Validate refuses negative friction.
func (p Physics) Validate() error { return amount("friction", p.Friction) }

// Validate refuses a negative time.
func (k Knockback) Validate() error { return notNegative("remainingTime", k.RemainingTime) }

// Validate refuses a negative speed.
func (i Input) Validate() error { return amount("speed", i.Speed) }

// Validate refuses negative damage.
func (e Enemy) Validate() error { return notNegative("contactDamage", e.ContactDamage) }

// Validate refuses negative speeds and radii.
func (ai EnemyAI) Validate() error {
	return cmp.Or(amount("chaseSpeed", ai.ChaseSpeed), amount("wanderSpeed", ai.WanderSpeed),
		notNegative("detectRadius", ai.DetectRadius), notNegative("loseRadius", ai.LoseRadius))
}

// Validate refuses negative damage, and a negative lifetime other than [Endless].
func (p Projectile) Validate() error {
	if p.Lifetime < 0 && p.Lifetime != Endless {
		return fmt.Errorf("lifetime must be 0 or more, or %d for endless, not %v", Endless, p.Lifetime)
	}
	return notNegative("damage", p.Damage)
}

// Validate refuses a colour of more than 24 bits.
func (s Sprite) Validate() error {
	if s.Color > 0xffffff {
		return fmt.Errorf("color must be at most 0xffffff, not %#x", uint32(s.Color))
	}
	return nil
}

// Validate requires Max to be beyond Min, unless both are zero.
func (b Bounds) Validate() error {
	if b != (Bounds{}) && !(b.Min.X < b.Max.X && b.Min.Y < b.Max.Y) {
		return errors.New("max must be above min in both x and y")
	}
	return nil
}

// Validate requires a known status.
func (s GameState) Validate() error {
	if s.Status != Playing && s.Status != Won && s.Status != Lost {
		return fmt.Errorf("status must be %q, %q or %q, not %.20q", Playing, Won, Lost, s.Status)
	}
	return nil
}

func notNegative(field string, value float32) error {
	if !(value >= 0) {
		return fmt.Errorf("%s must be 0 or more, not %v", field, value)
	}
	return nil
}

func amount(field string, value float32) error {
	if value > math.MaxFloat32 {
		return fmt.Errorf("%s must be finite", field)
	}
	return notNegative(field, value)
}
