package systems

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/text"
)

const (
	behaviorSystemName = "Behavior"
	// longestChain is how many rules one event may set off, directly or through each other's events.
	longestChain = 200
	// mostSpawns is how many entities may be spawned in a frame before rules that spawn count as running away.
	mostSpawns = 200
)

// behaviorSystem answers the frame's events so far when its turn comes, and later ones as they
// are emitted: by its next turn a pickup, a bullet or a dead body would be gone, with its rules.
type behaviorSystem struct {
	*game
	fields [][]entityField // of each queue
	// depth counts the events being answered, one within another, and applied the rules since it was 0.
	depth, applied int
}

// A trigger is an event as one of the entities that it names sees it.
type trigger struct {
	id          ecs.EventID
	event       reflect.Value
	self, other ecs.Entity
}

func (s *behaviorSystem) run() {
	if s.behaviors.Len() > 0 {
		for _, ref := range s.world.EventOrder() {
			s.answer(ref)
		}
	}
}

func (s *behaviorSystem) hear(ref ecs.EventRef) {
	if s.behaviors.Len() > 0 && s.world.Reached(behaviorSystemName) && s.world.SystemEnabled(behaviorSystemName) {
		s.answer(ref)
	}
}

func (s *behaviorSystem) answer(ref ecs.EventRef) {
	for _, q := range s.world.Queues()[len(s.fields):] {
		s.fields = append(s.fields, entityFields(q.Type()))
	}
	if s.depth == 0 {
		s.applied = 0
	}
	s.depth++
	defer func() { s.depth-- }()

	queue, fields := s.world.Queues()[ref.Queue], s.fields[ref.Queue]
	event := queue.Values().Index(int(ref.Index))
	named := make([]ecs.Entity, 0, 2)
	for _, field := range fields {
		named = append(named, ecs.Entity(event.Field(field.index).Uint()))
	}
	for i, self := range named {
		behavior, _ := s.behaviors.Read(self)
		t := trigger{id: queue.IDs()[ref.Index], event: event, self: self}
		if len(named) > 1 {
			t.other = named[1-min(i, 1)]
		}
		for n, rule := range behavior.Rules {
			// An event may name one entity twice.
			inRole := rule.As == "" && slices.Index(named, self) == i || text.SameName(rule.As, fields[i].name)
			if inRole && text.SameName(rule.On, queue.Name()) && s.fits(rule, t) {
				s.apply(n, rule, t)
			}
		}
	}
}

func (s *behaviorSystem) fits(rule Rule, t trigger) bool {
	if behavior, alive := s.behaviors.Read(t.self); !alive || behavior.Stopped {
		return false
	}
	if rule.Name != "" {
		if signal, _ := reflect.TypeAssert[Signal](t.event); !strings.EqualFold(signal.Name, rule.Name) {
			return false
		}
	}
	return rule.With == "" || slices.ContainsFunc(s.world.Columns(), func(c ecs.Column) bool {
		return c.Has(t.other) && text.SameName(c.Name(), rule.With)
	})
}

// apply destroys last, so that the other actions still find their targets.
func (s *behaviorSystem) apply(n int, rule Rule, t trigger) {
	if s.applied++; s.applied > longestChain {
		s.stop(t, n, fmt.Errorf("one event has set off %d rules, so they feed each other", longestChain))
		return
	}
	for _, destroying := range [...]bool{false, true} {
		for _, action := range rule.Do {
			if (action.Destroy != "") != destroying {
				continue
			}
			for _, target := range s.targets(action.target(), t) {
				if !s.world.Alive(target) {
					continue
				}
				if err := s.act(action, target, t); err != nil {
					s.stop(t, n, err)
					return
				}
			}
		}
	}
}

func (s *behaviorSystem) stop(t trigger, rule int, reason error) {
	if behavior := s.behaviors.Get(t.self); behavior != nil && !behavior.Stopped {
		behavior.Stopped = true
		s.logs.Emit(t.id, logLine{fmt.Sprintf("The Behavior of #%d is stopped at rules[%d]: %v", t.self, rule, reason), t.self, "error"})
	}
}

func (s *behaviorSystem) targets(target string, t trigger) (all []ecs.Entity) {
	switch target {
	case targetSelf:
		return []ecs.Entity{t.self}
	case targetOther:
		return []ecs.Entity{t.other}
	}
	for e, debug := range s.labels.ReadAll() {
		if strings.EqualFold(debug.Label, target) {
			all = append(all, e)
		}
	}
	return all
}

func (s *behaviorSystem) act(a Action, target ecs.Entity, t trigger) error {
	switch {
	case a.Damage != 0:
		if hit := s.hurt(t.id, target, t.self, a.Damage); hit != 0 && s.world.Reached(healthSystemName) && s.world.SystemEnabled(healthSystemName) {
			s.judge(hit, target) // by the next frame, the blow would be forgotten
		}
	case a.Heal != 0:
		if health := s.healths.Get(target); health != nil {
			health.HP += a.Heal
			s.healed.Emit(t.id, Healed{target, t.self, a.Heal, health.HP})
		}
	case a.Knockback != 0:
		from := t.self
		if target == t.self {
			from = t.other
		}
		s.knock(t.id, target, from, s.away(target, from, t).Scale(a.Knockback))
	case a.Destroy != "":
		s.destroy(target, t)
	case a.Spawn.Name != "":
		return s.spawn(a, target, t)
	case a.Set != "":
		return s.set(a, target, t)
	case a.Emit != "":
		s.signals.Emit(t.id, Signal{target, t.self, a.Emit})
	case a.Sound != "":
		s.sounds.Emit(t.id, Sound{a.Sound})
	}
	return nil
}

// away is the direction that parts two entities: along the MTV of their collision, or else between their centres.
func (s *behaviorSystem) away(e, from ecs.Entity, t trigger) geom.Vec {
	c, _ := reflect.TypeAssert[Collision](t.event)
	if swept, ok := reflect.TypeAssert[SweptCollision](t.event); ok {
		c = Collision{swept.A, swept.B, swept.MTV}
	}
	switch [2]ecs.Entity{c.A, c.B} {
	case [2]ecs.Entity{e, from}:
		return c.MTV.Unit()
	case [2]ecs.Entity{from, e}:
		return c.MTV.Unit().Neg()
	}
	at, _ := s.transforms.Read(e)
	if origin, placed := s.transforms.Read(from); placed {
		return at.Position.Sub(origin.Position).Unit()
	}
	return geom.Vec{}
}

// destroy lets the target's own rules answer first, unless that is what they are doing.
func (s *behaviorSystem) destroy(target ecs.Entity, t trigger) {
	for _, earlier := range s.destroyed.All() {
		if earlier.Entity == target {
			return
		}
	}
	s.destroyed.Emit(t.id, Destroyed{target, t.self})
	s.world.Destroy(target)
}

func (s *behaviorSystem) spawn(a Action, at ecs.Entity, t trigger) error {
	if s.spawned.Len() >= mostSpawns {
		// Those just spawned have not had their turn, and would go on with it.
		for e, behavior := range s.behaviors.All() {
			behavior.Stopped = behavior.Stopped || e != t.self && slices.ContainsFunc(behavior.Rules, Rule.spawns)
		}
		return fmt.Errorf("%d entities were spawned in one frame, so the rules that spawn feed each other, and all are stopped", mostSpawns)
	}
	e, err := a.Spawn.Spawn(s.world)
	if err != nil {
		return err
	}
	origin, _ := s.transforms.Read(at)
	placed, _ := s.transforms.Read(e)
	placed.Position = placed.Position.Add(origin.Position)
	s.transforms.Set(e, placed)
	if projectile := s.projectiles.Get(e); projectile != nil && projectile.Owner == 0 {
		projectile.Owner = t.self
	}
	s.spawned.Emit(t.id, Spawned{e, t.self})
	return nil
}

func (r Rule) spawns() bool {
	return slices.ContainsFunc(r.Do, func(a Action) bool { return a.Spawn.Name != "" })
}

func (s *behaviorSystem) set(a Action, target ecs.Entity, t trigger) error {
	before, wasPlaced := s.transforms.Read(target)
	if err := a.Set.Apply(s.world, target); err != nil {
		return err
	}
	after, placed := s.transforms.Read(target)
	if wasPlaced && placed && after.Position != before.Position {
		s.teleported.Emit(t.id, Teleported{target, before.Position, after.Position})
	}
	s.changed.Emit(t.id, Changed{target, t.self, string(a.Set)})
	return nil
}
