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
	// OnWarning is called, from one of the recorder's methods, with advice that does not stop
	// the recording, each piece once. If nil, it goes to the standard logger.
	OnWarning func(string)

	// Static names components and resources that do not change, such as a level's tiles and
	// walls. They are read again only when the tracked variable is replaced or resized, after
	// [Recorder.Reread], and every two seconds, to warn of a change that would be missed.
	Static []string
	// Omit leaves fields out, as the tag `hitstop:"-"` does, for types that are not the game's own.
	// Each is a path ("Player.Obj.Space"), a type's field ("resolv.Object.Space") or a type ("resolv.Space").
	Omit []string
	// Keep names fields in the same ways, and records all that they hold, as the tag `hitstop:"keep"`
	// does. Otherwise something large is left out if entities share it, or if it leads back to them.
	Keep []string
	// Budget is the share of a frame that recording may take before a warning names the
	// cause. Zero means 0.1, and a negative number never warns.
	Budget float64
	// PictureEvery is the number of frames from one [Recorder.Picture] to the next. Zero means that none
	// is recorded, unless the environment variable HITSTOP_PICTURE is set to such a number.
	PictureEvery int
	// Destroy, if set, lets an inspector that is linked by [Connect] take an entity out of the game,
	// as shrink does with those that play no part in a bug. It is called between frames, and may do nothing.
	Destroy func(ID)
	// LetTestersSave has [Connect] record even with no inspector, to a temporary file of up to 1 GB, for [Recorder.SaveKey].
	LetTestersSave bool
}

// Roles says where meaning lives, for drawing and for the checks. An empty one
// keeps the default, given beside it. docs/worlds.md describes each.
//
// A role is a path such as "Body.Pos", in any letter case. A path may name a
// whole component, may start with * for any component, and may list
// alternatives, as in "Player.Pos|Enemy.Pos". An embedded struct is a field
// named after its type. After an =, a role is an expression:
//
//	Size:     "=[12, 16]"
//	Velocity: "=[Hero.SpeedX * 60, Hero.SpeedY * 60]"
//	Solid:    "='wall' in Object.Tags"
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

	// Anchor is "center", or "min" if a box's position is its corner of least x and y.
	Anchor string

	Shapes  string // "Collider.shapes", a list of shapes, which wins over Polygon, Radius and Size
	Polygon string // "Collider.polygon", points relative to the position, which wins over Radius and Size
	Offset  string // "Collider.offset", where a Polygon, Radius or Size sits, relative to the position
	Sensor  string // "Collider.sensor", true if it detects overlaps and never blocks
	OneWay  string // "Collider.oneWay", true if it blocks only from above, or the normal of the side that blocks
	Group   string // "Collider.group": the same negative number never meets, the same positive number always does
	Ignores string // "Collider.ignores", the entities that it never meets
	Meets   string // "Collider.meets", the only entities that it is tested against

	Tiles       string // "TileMap.rows", a list of strings, a list of lists, or a flat list
	TileColumns string // "TileMap.columns", the width of a flat list
	TileSize    string // "TileMap.tileSize", a vector or one number
	TileKinds   string // "TileMap.kinds", a map from a cell's value to its shapes, about the cell's centre

	Grounded     string // "Body.grounded", true while the game believes that the body stands on something
	Health       string // "Health.hp"
	Invulnerable string // "Health.invulnerable", true, or a time left that is above 0

	Owner string // "PartOf.owner", the entity that this one is a part of, as a hurtbox is of its enemy
	Space string // "Collider.space": bodies in different physics worlds never meet

	// Art is the bounds of what is drawn, relative to the position: a rectangle with Min and Max, or a size.
	Art        string // "Art"
	Visible    string // "Art.visible", false while it is not drawn
	TilesDrawn string // "TileMap.drawn", the cell values that have a picture
	Listens    string // "Listens", whose Signals names the handlers that are connected to its overlaps

	// Dt and LayerNames are in resources.
	Dt         string // "Time.dt", this frame's length in seconds
	LayerNames string // "Layers.names", the name of bit 0 first

	// Up is the direction that the player sees as up: "-y", or "+y".
	Up string
	// Filter is the rule for layers and masks: "both" if each one's layer must meet the other's
	// mask, "either" if one direction is enough, or "mover" if only the mover's mask counts.
	Filter string
}

func (o Options) meta() (meta tape.Meta, err error) {
	if !(o.TickRate >= 0) || math.IsInf(o.TickRate, 0) {
		return meta, fmt.Errorf("the tick rate cannot be %v", o.TickRate)
	}
	meta.TickRate = o.TickRate
	meta.Roles, err = roles.FromFields(o.Roles)
	return meta, err
}
