package world

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Cause is what lies behind a move. One is given only if it accounts for the move in both length and direction.
type Cause uint8

// The causes.
const (
	Unexplained Cause = iota
	OwnVelocity
	Knockback
	// PushedOut is out of something that it overlapped.
	PushedOut
	// CarriedAlong is with a solid that it touches, or with its owner.
	CarriedAlong
	Teleport
	Edit
)

// A Fit says how a cause accounts for a move.
type Fit uint8

// The fits.
const (
	Whole Fit = iota
	// PerFrame is a velocity that is a distance a frame.
	PerFrame
	// OnlyX and OnlyY are one axis of a velocity.
	OnlyX
	OnlyY
	// CutShort is what was left when something stopped the body.
	CutShort
	// Rounded is to whole units.
	Rounded
	// Shorter is the way that the velocity points, but less far, for no reason that was recorded.
	Shorter
	// WithVelocity is a knockback or a carrier, and the body's own velocity as well.
	WithVelocity
	// Partly is a knockback that accounts for only some of the move.
	Partly
	// ToSpawn, WithLevel and TooFar are why a teleport was inferred, and WithOwner is a part that went with its owner.
	ToSpawn
	WithLevel
	TooFar
	WithOwner
)

// A Move is one step's change to a position, with its label.
type Move struct {
	Write
	Cause Cause
	Fit   Fit
	// Velocity is the one that accounts for it, or the knockback's.
	Velocity Vec
	// Throw is the knockback behind it, if the game has no field for that.
	Throw *Throw
	// Carrier is what it went along with.
	Carrier *Entity
	// Contacts are the reported ones whose MTVs make up a push-out.
	Contacts []*Contact
	// PushOuts are those that the game did not report: the move itself, or what cut it short.
	PushOuts []PushOut
}

// IsOwn reports whether the body went where its velocity or its knockback took it.
func (m *Move) IsOwn() bool { return m.Cause == OwnVelocity || m.Cause == Knockback }

func (m *Move) isOutOfSolid() bool {
	return m.Cause == PushedOut && slices.ContainsFunc(m.PushOuts, func(p PushOut) bool { return p.Other.Solid })
}

// MoveOf labels what a step of this frame did to an entity's position. It goes only by what
// happened up to that step, so all who ask get the same answer, whenever in the frame they do.
func (w *World) MoveOf(e *Entity, step int) Move {
	l := labeller{World: w, e: e, was: e.Before(step), now: e.Before(step + 1), step: step}
	l.Write = Write{step, l.was.Position, l.now.Position}
	l.by = l.By()
	if l.by.IsZero() || l.isEdit() || l.isTeleport() || l.isReportedPush() {
		return l.Move
	}
	explanations := [...]func(*labeller) bool{
		(*labeller).isKnockback, (*labeller).isOwnVelocity, (*labeller).isPushOut, (*labeller).isCarried, (*labeller).isPartOfVelocity,
	}
	for _, explains := range explanations {
		if explains(&l) {
			break
		}
	}
	l.findWhatStoppedIt()
	if k := w.KnockBefore(e, step); k.Running && k.Throw != nil && (l.Cause == OwnVelocity || l.Cause == Unexplained) {
		l.Cause, l.Throw = Knockback, k.Throw
	} else if k := w.KnockBefore(e, step+1); k.Running && k.Throw != nil && !k.Throw.byVelocity && (l.Cause == Unexplained || l.fliesOutOfBodies(k.Velocity)) {
		l.Cause, l.Throw = Knockback, k.Throw
		l.PushOuts = slices.DeleteFunc(l.PushOuts, func(p PushOut) bool { return !p.Other.Solid })
	}
	return l.Move
}

// fliesOutOfBodies reports a move that only looks like a push-out, since a knockback leads away from whoever stood near enough to hit.
func (l *labeller) fliesOutOfBodies(knockback Vec) bool {
	return l.Cause == PushedOut && !l.isOutOfSolid() && l.by.Dot(knockback) > 0
}

// A labeller works out one Move. Each of its tests sets the label if it fits.
type labeller struct {
	*World
	Move
	e        *Entity
	was, now Body
	step     int
	by       Vec
}

func (l *labeller) label(cause Cause, fit Fit) bool {
	l.Cause, l.Fit = cause, fit
	return true
}

func (l *labeller) isEdit() bool {
	return l.Steps[l.step].Name == tape.StepEdit && l.label(Edit, Whole)
}

func (l *labeller) isTeleport() bool {
	fits := [...]Fit{saidTeleported: Whole, wentToSpawn: ToSpawn, wentWithLevel: WithLevel, wentFar: TooFar, wentWithOwner: WithOwner}
	for kind := saidTeleported; kind <= wentWithOwner; kind++ {
		if l.noted(l.e, l.step, kind) {
			return l.label(Teleport, fits[kind])
		}
	}
	return false
}

// is reports whether the move is the one expected. Noise never excuses as much as half of it.
func (l *labeller) is(expected Vec) bool {
	return Resembles(l.by, expected, min(l.Noise(&l.was), expected.Len()/2))
}

// isPartOf reports whether the move could be what is left of a longer one that was stopped or turned aside.
func (l *labeller) isPartOf(whole Vec) bool {
	return l.by.Dot(whole) > 0 && (l.by.Len() <= whole.Len() || l.is(l.by.Unit().Scale(whole.Len())))
}

// ContactsIn returns the contacts of an entity that one step reported, latest first.
func (w *World) ContactsIn(e *Entity, step int) (all []*Contact) {
	for c := range w.ContactsOf(e) {
		if int(c.Step) == step {
			all = append(all, c)
		}
	}
	return all
}

func (l *labeller) hasContact() bool { return len(l.ContactsIn(l.e, l.step)) > 0 }

func (l *labeller) isKnockback() bool {
	old, now := l.KnockBefore(l.e, l.step), l.KnockBefore(l.e, l.step+1)
	// A step that is a whole frame may both start a knockback and move the body by it.
	mayBeNew := l.Steps[l.step].Name == tape.StepFrame || l.Lens.HasIdentities()
	if old.Throw != nil || now.Throw != nil || !old.Running && (!now.Running || !mayBeNew) {
		return false
	}
	l.Velocity = old.Velocity
	whole, latest := old.Velocity.Scale(l.Dt), now.Velocity.Scale(l.Dt)
	// The last step may use only the time left, and some games count velocity by the frame.
	isOld := old.Running && (l.is(whole) || l.is(old.Velocity.Scale(min(old.Left, l.Dt))) || l.is(old.Velocity))
	ranDown := !now.Running || now.Left < old.Left || !now.Timed && now.Velocity.Len() < old.Velocity.Len()
	switch before, after := l.e.VelocityBefore(l.step).Scale(l.Dt), l.e.VelocityBefore(l.step+1).Scale(l.Dt); {
	case isOld || l.is(latest):
		return l.label(Knockback, Whole)
	case !l.is(before) && !l.is(after) && (l.is(before.Add(latest)) || l.is(after.Add(latest))):
		return l.label(Knockback, WithVelocity)
	case old.Running && l.hasContact() && l.isPartOf(whole):
		return l.label(Knockback, CutShort)
	case old.Running && ranDown && l.by.Dot(old.Velocity) > 0:
		return l.label(Knockback, Partly)
	}
	return false
}

// tryVelocities asks how the velocity that the step left, or the one that it found, would account for the move.
func (l *labeller) tryVelocities(fit func(whole Vec) (Fit, bool)) bool {
	velocities := [...]Vec{l.e.VelocityBefore(l.step + 1), l.e.VelocityBefore(l.step)}
	off := func(v Vec) float64 { return v.Scale(l.Dt).Sub(l.by).Len() }
	if off(velocities[1]) < off(velocities[0]) {
		slices.Reverse(velocities[:])
	}
	for _, l.Velocity = range velocities {
		if how, fits := fit(l.Velocity.Scale(l.Dt)); fits {
			return l.label(OwnVelocity, how)
		}
	}
	l.Velocity = Vec{}
	return false
}

func (l *labeller) isOwnVelocity() bool {
	return l.tryVelocities(func(whole Vec) (Fit, bool) {
		switch {
		case l.is(whole):
			return Whole, true
		case l.is(l.Velocity):
			return PerFrame, true
		case l.by.Y == 0 && l.is(Vec{X: whole.X}):
			return OnlyX, true
		case l.by.X == 0 && l.is(Vec{Y: whole.Y}):
			return OnlyY, true
		}
		return CutShort, l.hasContact() && l.isPartOf(whole)
	})
}

func (l *labeller) isPartOfVelocity() bool {
	const longestFrame = 0.1 // in seconds, for a game that gives no rate
	return l.tryVelocities(func(whole Vec) (Fit, bool) {
		along := l.by.Unit().Dot(l.Velocity.Unit()) > Parallel
		switch {
		case roundsTo(l.by.X, whole.X) && roundsTo(l.by.Y, whole.Y):
			return Rounded, true
		case along && !l.Timed && l.by.Len() <= longestFrame*l.Velocity.Len():
			return Whole, true
		}
		return Shorter, along && l.isPartOf(whole)
	})
}

// roundsTo reports whether a move along one axis is none, or another rounded up or down.
func roundsTo(got, exact float64) bool {
	return got == 0 || math.Abs(exact) >= 0.5 && (got == math.Floor(exact) || got == math.Ceil(exact))
}

// neighbours returns the bodies that a body may touch.
func (l *labeller) neighbours(b *Body) []*Entity {
	if b.Collider == nil {
		return nil
	}
	near := l.In(b.Area().Grown(l.Skin(b)), nil)
	return slices.DeleteFunc(near, func(other *Entity) bool { return other == l.e || other.Collider == nil })
}

func (l *labeller) isCarried() bool {
	if owner := l.OwnerOf(l.e); owner != l.e && l.is(owner.MovedBy(0, l.step)) {
		l.Carrier = owner
		return l.label(CarriedAlong, WithOwner)
	}
	rest := l.by.Sub(l.e.VelocityBefore(l.step + 1).Scale(l.Dt))
	for _, other := range l.neighbours(&l.was) {
		travel, then := other.MovedBy(0, l.step), other.Before(0)
		if !other.Solid || travel.IsZero() {
			continue
		}
		if _, touches := Nearest(&l.was, &then, l.Skin(&l.was), l.Rule.Block); !touches {
			continue
		}
		l.Carrier = other
		if l.is(travel) {
			return l.label(CarriedAlong, Whole)
		}
		if Resembles(rest, travel, min(l.Noise(&l.was), travel.Len()/2)) {
			return l.label(CarriedAlong, WithVelocity)
		}
	}
	l.Carrier = nil
	return false
}
