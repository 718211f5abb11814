package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

// DebugType labels an entity for people, and for the rules of a [Behavior].
type DebugType struct {
	Label string `json:"label"`
}

// Transform places an entity. The y axis points down.
type Transform struct {
	Position geom.Vec `json:"position"` // of the centre
	Rotation float32  `json:"rotation"` // in radians
}

// Velocity moves an entity, and lets solids push it.
type Velocity struct {
	Linear geom.Vec `json:"linear"`
}

// Physics changes an entity's velocity over time.
type Physics struct {
	Gravity  geom.Vec `json:"gravity"`
	Friction float32  `json:"friction"` // each frame takes friction*dt of the velocity
}

// Collider is a circle if Radius is above 0, and otherwise a box that turns with
// the transform. Two colliders meet only if each one's Layer shares a bit with the other's Mask.
type Collider struct {
	Size   geom.Vec `json:"size"` // full width and height
	Radius float32  `json:"radius"`
	Layer  uint32   `json:"layer"`
	Mask   uint32   `json:"mask"`
}

// AllLayers is the default Layer and Mask of a [Collider].
const AllLayers = ^uint32(0)

// Solid marks an entity that is never pushed.
type Solid struct{}

// Mass decides how a player and an enemy share a hit. Without it an entity weighs 10.
type Mass struct {
	Value float32 `json:"value"`
}

// Knockback moves an entity for a while, in place of its input, AI and velocity.
type Knockback struct {
	Velocity      geom.Vec    `json:"velocity"`
	RemainingTime float32     `json:"remainingTime"`
	Cause         ecs.EventID `json:"cause"` // the KnockbackApplied that began it
}

// Input puts an entity under the player's control.
type Input struct {
	Speed    float32  `json:"speed"`
	Aim      geom.Vec `json:"aim"`      // where it fires: the last direction that it moved in
	Cooldown float32  `json:"cooldown"` // seconds until it can fire again
}

// Player marks an entity that enemies chase and that collects pickups.
type Player struct {
	Score float32 `json:"score"`
}

// Enemy marks an entity that knocks players back.
type Enemy struct {
	Points        float32 `json:"points"`
	ContactDamage float32 `json:"contactDamage"`
}

// EnemyAI makes an entity chase players and otherwise wander.
type EnemyAI struct {
	ChaseSpeed   float32 `json:"chaseSpeed"`
	WanderSpeed  float32 `json:"wanderSpeed"`
	DetectRadius float32 `json:"detectRadius"`
	LoseRadius   float32 `json:"loseRadius"`

	Chasing    bool     `json:"chasing"`
	Heading    geom.Vec `json:"heading"`    // of the wander
	WanderTime float32  `json:"wanderTime"` // seconds until it picks another heading
	// Random is the entity's own, so that its wandering does not depend on who else
	// exists. If zero, it is seeded from the world's seed and the entity's id.
	Random ecs.Random `json:"random"`
}

// Health lets an entity be damaged and die.
type Health struct {
	HP   float32 `json:"hp"`
	Dead bool    `json:"dead"` // set by the Health system, so that an entity dies once
}

// Projectile damages the first Health that it touches, and is spent on it or on a Solid.
type Projectile struct {
	Damage   float32    `json:"damage"`
	Owner    ecs.Entity `json:"owner"`    // who is immune to it
	Lifetime float32    `json:"lifetime"` // seconds left, or Endless
}

// Endless is the Lifetime of a [Projectile] that never expires. It is not
// infinity, so that a non-finite number in a recording always means a bug.
const Endless = -1

// Pickup gives score and health to the first player that touches it.
type Pickup struct {
	Value float32 `json:"value"`
	Heal  float32 `json:"heal"`
}

// Portal sends the movers that touch it somewhere else.
type Portal struct {
	To geom.Vec `json:"to"`
}

// Sprite says how an entity looks. Its shape is its collider's, or a dot if it has none.
type Sprite struct {
	Color  Color   `json:"color"`
	Layer  uint8   `json:"layer"` // higher is drawn later
	Hidden bool    `json:"hidden"`
	Flash  float32 `json:"flash"` // seconds left of the flash after a hit
	Order  uint32  `json:"order"` // set by Render: draw in rising order, and not at all if 0
}

// Particle is a short-lived speck that touches nothing.
type Particle struct {
	Velocity      geom.Vec `json:"velocity"`
	RemainingTime float32  `json:"remainingTime"`
}

type stores struct {
	labels      *ecs.Store[DebugType]
	transforms  *ecs.Store[Transform]
	velocities  *ecs.Store[Velocity]
	physics     *ecs.Store[Physics]
	colliders   *ecs.Store[Collider]
	solids      *ecs.Store[Solid]
	masses      *ecs.Store[Mass]
	knockbacks  *ecs.Store[Knockback]
	inputs      *ecs.Store[Input]
	players     *ecs.Store[Player]
	enemies     *ecs.Store[Enemy]
	ais         *ecs.Store[EnemyAI]
	healths     *ecs.Store[Health]
	projectiles *ecs.Store[Projectile]
	pickups     *ecs.Store[Pickup]
	portals     *ecs.Store[Portal]
	sprites     *ecs.Store[Sprite]
	particles   *ecs.Store[Particle]
	behaviors   *ecs.Store[Behavior]
	uis         *ecs.Store[UI]
}

func registerComponents(w *ecs.World) stores {
	return stores{
		labels:      ecs.RegisterComponent(w, "DebugType", DebugType{}),
		transforms:  ecs.RegisterComponent(w, "Transform", Transform{}),
		velocities:  ecs.RegisterComponent(w, "Velocity", Velocity{}),
		physics:     ecs.RegisterComponent(w, "Physics", Physics{}),
		colliders:   ecs.RegisterComponent(w, "Collider", Collider{Layer: AllLayers, Mask: AllLayers}),
		solids:      ecs.RegisterComponent(w, "Solid", Solid{}),
		masses:      ecs.RegisterComponent(w, "Mass", Mass{Value: 10}),
		knockbacks:  ecs.RegisterComponent(w, "Knockback", Knockback{RemainingTime: 0.2}),
		inputs:      ecs.RegisterComponent(w, "Input", Input{Speed: 90, Aim: geom.Vec{X: 1}}),
		players:     ecs.RegisterComponent(w, "Player", Player{}),
		enemies:     ecs.RegisterComponent(w, "Enemy", Enemy{}),
		ais:         ecs.RegisterComponent(w, "EnemyAI", EnemyAI{ChaseSpeed: 70, WanderSpeed: 40, DetectRadius: 150, LoseRadius: 225}),
		healths:     ecs.RegisterComponent(w, "Health", Health{}),
		projectiles: ecs.RegisterComponent(w, "Projectile", Projectile{Lifetime: Endless}),
		pickups:     ecs.RegisterComponent(w, "Pickup", Pickup{}),
		portals:     ecs.RegisterComponent(w, "Portal", Portal{}),
		sprites:     ecs.RegisterComponent(w, "Sprite", Sprite{Color: 0xffffff}),
		particles:   ecs.RegisterComponent(w, "Particle", Particle{}),
		behaviors:   ecs.RegisterComponent(w, "Behavior", Behavior{}),
		uis:         ecs.RegisterComponent(w, "UI", UI{Screen: Playing}),
	}
}
