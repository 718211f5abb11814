package replay

import (
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// Options describes a game to its recorder. The zero value works.
type Options struct {
	// TickRate is the number of frames in a second. Zero means that it is not
	// known; the debugger then plays at 60.
	TickRate float64
	Roles    Roles
	// OnError is called once, from one of the recorder's methods, if recording
	// stops, as it does on a full disk. If nil, the error goes to the standard logger.
	OnError func(error)
}

// Roles says where meaning lives, for drawing and for the checks. Each is a
// path such as "Body.Pos", in any letter case. A path may name a whole
// component, may start with * for any component, and may list alternatives, as
// in "Player.Pos|Enemy.Pos". An embedded struct is a field named after its type. An empty one keeps the default, given beside it.
type Roles struct {
	Label    string // "DebugType.label"
	Position string // "Transform.position"
	Rotation string // "Transform.rotation", in radians
	Size     string // "Collider.size", a box's full width and height
	Radius   string // "Collider.radius"
	Layer    string // "Collider.layer"
	Mask     string // "Collider.mask"
	Velocity string // "Velocity.linear", in units a second
	Color    string // "Sprite.color", as 0xRRGGBB or "#rrggbb"

	// Solid and Projectile name a component that is there, or a field that is true.
	Solid      string // "Solid"
	Projectile string // "Projectile"

	KnockbackVelocity string // "Knockback.velocity"
	KnockbackTime     string // "Knockback.remainingTime", in seconds

	// Anchor is "center", or "min" if a box's position is its top-left corner.
	Anchor string
}

func (o Options) meta() (meta tape.Meta, err error) {
	if !(o.TickRate >= 0) || math.IsInf(o.TickRate, 0) {
		return meta, fmt.Errorf("the tick rate cannot be %v", o.TickRate)
	}
	meta.TickRate = o.TickRate
	meta.Roles, err = roles.FromFields(o.Roles)
	return meta, err
}
