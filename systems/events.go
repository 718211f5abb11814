package systems

import (
	"iter"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
)

// Collision reports two colliders that overlap. A has the lower id.
type Collision struct {
	A   ecs.Entity `json:"a"`
	B   ecs.Entity `json:"b"`
	MTV geom.Vec   `json:"mtv"` // the shortest move of A that parts them
}

// SweptCollision reports a move that the "sweep" rule cut short, so the two do not
// overlap. It comes from the system that made the move, and is recorded as "Collision".
type SweptCollision struct {
	A    ecs.Entity `json:"a"`
	B    ecs.Entity `json:"b"`
	MTV  geom.Vec   `json:"mtv"`  // the part of the move lost to the surface, as a push on A
	TOI  float32    `json:"toi"`  // the part of the move made before the contact
	PosA geom.Vec   `json:"posA"` // where each was at the contact
	PosB geom.Vec   `json:"posB"`
}

// Separated reports that a pair was pushed apart.
type Separated struct {
	A     ecs.Entity `json:"a"`
	B     ecs.Entity `json:"b"`
	MTV   geom.Vec   `json:"mtv"`   // as measured again just before the push
	Share float32    `json:"share"` // the part of MTV that A took; B took the rest, the other way
}

// KnockbackApplied reports that Other knocked Entity back.
type KnockbackApplied struct {
	Entity   ecs.Entity `json:"entity"`
	Other    ecs.Entity `json:"other"`
	Velocity geom.Vec   `json:"velocity"`
	Mass     float32    `json:"mass"`
	Duration float32    `json:"duration"`
}

// KnockbackIgnored reports the knockback that Entity would have got, had it not been under one.
type KnockbackIgnored struct {
	Entity   ecs.Entity `json:"entity"`
	Other    ecs.Entity `json:"other"`
	Velocity geom.Vec   `json:"velocity"`
}

// KnockbackEnded reports that a knockback ran out.
type KnockbackEnded struct {
	Entity ecs.Entity `json:"entity"`
}

// Damaged reports that a projectile, an enemy or a rule took health from Entity.
type Damaged struct {
	Entity ecs.Entity `json:"entity"`
	Source ecs.Entity `json:"source"`
	Amount float32    `json:"amount"`
	HP     float32    `json:"hp"` // what is left
}

// Died reports a death. It describes the entity, which is gone before most systems read it.
type Died struct {
	Entity   ecs.Entity `json:"entity"`
	Position geom.Vec   `json:"position"`
	Player   bool       `json:"player"`
	Enemy    bool       `json:"enemy"`
	Points   float32    `json:"points"`
}

// Spawned reports a fired bullet, or an entity that a rule of Owner made.
type Spawned struct {
	Entity ecs.Entity `json:"entity"`
	Owner  ecs.Entity `json:"owner"`
}

// PickupCollected reports that the player Entity took a pickup.
type PickupCollected struct {
	Entity ecs.Entity `json:"entity"`
	Pickup ecs.Entity `json:"pickup"`
	Value  float32    `json:"value"`
	Heal   float32    `json:"heal"`
}

// Teleported reports a jump that crossed nothing on its way.
type Teleported struct {
	Entity ecs.Entity `json:"entity"`
	From   geom.Vec   `json:"from"`
	To     geom.Vec   `json:"to"`
}

// Healed reports that a rule of Source gave health to Entity.
type Healed struct {
	Entity ecs.Entity `json:"entity"`
	Source ecs.Entity `json:"source"`
	Amount float32    `json:"amount"`
	HP     float32    `json:"hp"` // what it has now
}

// Changed reports that a rule of Source set fields of Entity.
type Changed struct {
	Entity ecs.Entity `json:"entity"`
	Source ecs.Entity `json:"source"`
	Set    string     `json:"set"`
}

// Destroyed reports that a rule of Source is about to destroy Entity.
type Destroyed struct {
	Entity ecs.Entity `json:"entity"`
	Source ecs.Entity `json:"source"`
}

// Signal is what a rule of Source emits, for the rules of Entity to answer.
type Signal struct {
	Entity ecs.Entity `json:"entity"`
	Source ecs.Entity `json:"source"`
	Name   string     `json:"name"`
}

// logLine is the event Log.
type logLine struct {
	Message string     `json:"message"`
	Entity  ecs.Entity `json:"entity"`
	Level   string     `json:"level"`
}

// Sound is a cue for an audio player: "hit", "pickup", "death", or whatever a rule names.
type Sound struct {
	Name string `json:"name"`
}

type queues struct {
	collisions       *ecs.Events[Collision]
	sweptCollisions  *ecs.Events[SweptCollision]
	separated        *ecs.Events[Separated]
	knockbackApplied *ecs.Events[KnockbackApplied]
	knockbackIgnored *ecs.Events[KnockbackIgnored]
	knockbackEnded   *ecs.Events[KnockbackEnded]
	damaged          *ecs.Events[Damaged]
	died             *ecs.Events[Died]
	spawned          *ecs.Events[Spawned]
	pickupCollected  *ecs.Events[PickupCollected]
	teleported       *ecs.Events[Teleported]
	sounds           *ecs.Events[Sound]
	healed           *ecs.Events[Healed]
	changed          *ecs.Events[Changed]
	destroyed        *ecs.Events[Destroyed]
	signals          *ecs.Events[Signal]
	logs             *ecs.Events[logLine]
	drawnTexts       *ecs.Events[drawText]
	drawnBoxes       *ecs.Events[drawBoxes]
}

func registerEvents(w *ecs.World) queues {
	return queues{
		collisions:       ecs.RegisterEvent[Collision](w, "Collision"),
		sweptCollisions:  ecs.RegisterEvent[SweptCollision](w, "Collision"),
		separated:        ecs.RegisterEvent[Separated](w, "Separated"),
		knockbackApplied: ecs.RegisterEvent[KnockbackApplied](w, "KnockbackApplied"),
		knockbackIgnored: ecs.RegisterEvent[KnockbackIgnored](w, "KnockbackIgnored"),
		knockbackEnded:   ecs.RegisterEvent[KnockbackEnded](w, "KnockbackEnded"),
		damaged:          ecs.RegisterEvent[Damaged](w, "Damaged"),
		died:             ecs.RegisterEvent[Died](w, "Died"),
		spawned:          ecs.RegisterEvent[Spawned](w, "Spawned"),
		pickupCollected:  ecs.RegisterEvent[PickupCollected](w, "PickupCollected"),
		teleported:       ecs.RegisterEvent[Teleported](w, "Teleported"),
		sounds:           ecs.RegisterEvent[Sound](w, "Sound"),
		healed:           ecs.RegisterEvent[Healed](w, "Healed"),
		changed:          ecs.RegisterEvent[Changed](w, "Changed"),
		destroyed:        ecs.RegisterEvent[Destroyed](w, "Destroyed"),
		signals:          ecs.RegisterEvent[Signal](w, signalEvent),
		logs:             ecs.RegisterEvent[logLine](w, "Log"),
		drawnTexts:       ecs.RegisterEvent[drawText](w, "Draw"),
		drawnBoxes:       ecs.RegisterEvent[drawBoxes](w, "Draw"),
	}
}

// contacts visits the frame's swept collisions, which happened first, and then its overlaps.
func (q *queues) contacts() iter.Seq2[ecs.EventID, Collision] {
	return func(yield func(ecs.EventID, Collision) bool) {
		for id, c := range q.sweptCollisions.All() {
			if !yield(id, Collision{c.A, c.B, c.MTV}) {
				return
			}
		}
		q.collisions.All()(yield)
	}
}
