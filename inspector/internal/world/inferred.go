package world

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An Inference is an event that the game did not report, and that the world worked out.
type Inference struct {
	// Kind is Collision, Damaged, KnockbackApplied or Teleported.
	Kind roles.EventKind
	// Step is a place in Steps.
	Step int
	// Entity is the body that was pushed, hurt, thrown or put elsewhere. Other did that, and may be value.None.
	Entity, Other value.ID
	// Fields are those that the game would have given the event.
	Fields value.Value
}

// InferredKinds lists the kinds of event that may be inferred.
var InferredKinds = []roles.EventKind{roles.Collision, roles.Damaged, roles.KnockbackApplied, roles.Teleported}

// MayInfer reports whether the recording so far has what it takes to infer a kind of event.
func MayInfer(lens *roles.Lens, kind roles.EventKind) bool {
	declaresAll := lens.KnowsEvent(kind) && !lens.HasIdentities()
	switch kind {
	case roles.Damaged:
		return !declaresAll && lens.Knows(roles.Health)
	case roles.KnockbackApplied:
		return !declaresAll && (lens.Knows(roles.Health) || lens.Knows(roles.KnockbackVelocity))
	case roles.Collision:
		return !declaresAll && lens.Knows(roles.Position)
	}
	return kind == roles.Teleported && lens.Knows(roles.Position)
}

// Inferred lists the frame's so far, of some kinds, in order.
func (w *World) Inferred(kinds ...roles.EventKind) []Inference { return w.inferredFrom(0, kinds) }

// inferredFrom leaves out the steps before one.
func (w *World) inferredFrom(first int, kinds []roles.EventKind) (all []Inference) {
	for _, kind := range kinds {
		if !MayInfer(w.Lens, kind) {
			continue
		}
		switch kind {
		case roles.Collision:
			all = append(all, w.inferredCollisions(first)...)
		case roles.Damaged:
			all = append(all, w.inferredDamage()...)
		case roles.KnockbackApplied:
			all = append(all, w.inferredKnockbacks()...)
		case roles.Teleported:
			all = append(all, w.inferredTeleports()...)
		}
	}
	all = slices.DeleteFunc(all, func(i Inference) bool { return i.Step < first })
	slices.SortStableFunc(all, func(a, b Inference) int { return a.Step - b.Step })
	return all
}

func idField(name string, id value.ID) value.Field {
	return value.Field{Name: name, Value: value.OfEntity(id)}
}

func vectorField(name string, v Vec) value.Field {
	return value.Field{Name: name, Value: value.OfList(value.OfFloat64(v.X), value.OfFloat64(v.Y))}
}

func (w *World) inferredCollisions(first int) (all []Inference) {
	for _, e := range w.Moved {
		if e.Moves[len(e.Moves)-1].Step < first {
			continue
		}
		for _, p := range w.PushOutsOf(e) {
			fields := value.OfObject(idField("a", e.ID), idField("b", p.Other.ID), vectorField("mtv", p.Push), vectorField("shortestMtv", p.Gap.MTV()))
			all = append(all, Inference{roles.Collision, p.Step, e.ID, p.Other.ID, fields})
		}
	}
	return all
}

func (w *World) inferredDamage() (all []Inference) {
	for _, d := range w.Damage {
		if d.Inferred {
			fields := value.OfObject(idField("entity", d.Victim), idField("source", d.Source), value.Field{Name: "amount", Value: value.OfFloat64(d.Amount)})
			all = append(all, Inference{roles.Damaged, d.Step, d.Victim, d.Source, fields})
		}
	}
	return all
}

func (w *World) inferredKnockbacks() (all []Inference) {
	for _, k := range w.hits.begun {
		if !slices.ContainsFunc(w.hits.begun, func(other begun) bool { return other.declared && other.victim == k.victim }) {
			source := w.knockSource(k.victim)
			fields := value.OfObject(idField("entity", k.victim.ID), idField("other", source), vectorField("velocity", k.velocity))
			all = append(all, Inference{roles.KnockbackApplied, k.step, k.victim.ID, source, fields})
		}
	}
	return all
}

// knockSource returns what hit an entity whose knockback began in this frame, or value.None.
func (w *World) knockSource(victim *Entity) value.ID {
	if t := victim.Knock.Throw; t != nil {
		return t.Source
	}
	for _, d := range slices.Backward(w.Damage) {
		if d.Victim == victim.ID {
			return d.Source
		}
	}
	return value.None
}

// KnockbacksBegun lists the entities whose knockback the current step started, whether or not the game said so.
func (w *World) KnockbacksBegun() (victims []*Entity) {
	for _, k := range w.hits.begun {
		if k.step == w.StepNow() {
			victims = append(victims, k.victim)
		}
	}
	slices.SortFunc(victims, func(a, b *Entity) int { return int(a.Slot) - int(b.Slot) })
	return slices.Compact(victims)
}

func (w *World) inferredTeleports() (all []Inference) {
	for _, t := range w.teleports.found {
		e := t.entity
		fields := value.OfObject(idField("entity", e.ID), vectorField("from", e.PositionBefore(t.step)), vectorField("to", e.PositionBefore(t.step+1)))
		all = append(all, Inference{roles.Teleported, t.step, e.ID, value.None, fields})
	}
	return all
}
