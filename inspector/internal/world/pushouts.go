package world

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A PushOut is a body being put out of another, as told from its move.
type PushOut struct {
	Step  int
	Other *Entity
	// Inside and OtherAt are the two where they overlapped. The MTV of Gap is the shortest way out from there.
	Inside, OtherAt Body
	Gap             Gap
	// Push is the way out that the game took, and Face the outward normal of the side that it ended against.
	Push, Face Vec
	// Shortest is set if the push is the MTV, or a part of it.
	Shortest bool
	// Foreseen is set if one step both moved and stopped the body, so that Inside is only where its velocity was taking it.
	Foreseen bool
}

// Measurement returns the pair as they overlapped, with the shortest MTV and the push that the game made.
func (p *PushOut) Measurement() Measurement {
	return Measurement{A: p.Inside, B: p.OtherAt, Gap: p.Gap, MTV: p.Gap.MTV(), Push: p.Push, Share: 1, Parted: true, Inferred: true}
}

// PushOutsOf lists an entity's push-outs in this frame that the game did not report as a Collision.
func (w *World) PushOutsOf(e *Entity) (all []PushOut) {
	if e.Collider == nil || e.Solid || e.IsSensor() || e.Piled {
		return nil
	}
	for _, write := range e.Moves {
		for _, p := range w.MoveOf(e, write.Step).PushOuts {
			if !w.Collided(e, p.Other) && p.Gap.Depth() > w.Slop(&p.Inside, &p.OtherAt) {
				all = append(all, p)
			}
		}
	}
	return all
}

// isReportedPush takes the game's word for a push, or finds collisions whose MTVs make up the move.
func (l *labeller) isReportedPush() bool {
	// A step that is a whole frame has moved the body as well.
	stated := l.e.separated.has(l.Tick, l.step) && l.Steps[l.step].Name != tape.StepFrame
	l.Move.Contacts = l.reportedPushes()
	return (stated || len(l.Move.Contacts) > 0) && l.label(PushedOut, Whole)
}

func (l *labeller) reportedPushes() (pushes []*Contact) {
	var sum Vec
	for c := range l.ContactsOf(l.e) {
		mtv := c.MTVOf(l.e)
		answered := l.e.MovedBy(int(c.Step), l.step-1).Dot(mtv) > 0
		if int(c.Step) > l.step || c.Engine || c.Swept || answered || l.by.Dot(mtv) <= 0 {
			continue
		}
		// The other body may have taken the rest.
		if l.is(mtv) || l.is(mtv.Add(c.Other(l.e).MovedBy(l.step, l.step))) {
			return []*Contact{c}
		}
		sum = sum.Add(mtv)
		pushes = append(pushes, c)
	}
	if !l.is(sum) {
		return nil
	}
	return pushes
}

// isPushOut finds the bodies that it overlapped, and that the move takes it some way out of or sets it against.
func (l *labeller) isPushOut() bool {
	// A solver may heal an overlap over several frames, but not by less than this part of it in each.
	const most, leastHealed = 4, 0.02
	way := l.by.Unit()
	for _, other := range l.neighbours(&l.was) {
		p := PushOut{Step: l.step, Other: other, Inside: l.was, OtherAt: other.Before(l.step), Push: l.by}
		p.Gap, _ = Nearest(&p.Inside, &p.OtherAt, 0, l.Rule.Block)
		// Bodies that only overlap, and do not block each other, walk out of one another at their usual pace.
		walksOn := !other.Solid && (l.is(l.e.LastTravel()) || l.e.Moves[0].Step == l.step && l.is(l.e.lastStride()))
		// A game that feels for the floor moves a body by a pixel and back, whatever it is touching.
		isProbe := l.step > 0 && l.is(l.e.MovedBy(l.step-1, l.step-1).Neg()) && !other.Solid && p.Gap.Depth() > 2*l.by.Len()
		if p.Gap.Depth() == 0 || len(l.PushOuts) == most || walksOn || isProbe {
			continue
		}
		p.Face = p.Gap.Normal
		p.Shortest = p.Face.Dot(way) > Facing && l.isPartOf(p.Gap.MTV()) && l.by.Len() >= leastHealed*p.Gap.Depth()
		if !p.Shortest {
			skin, otherNow := l.Skin(&l.was), other.Before(l.step+1)
			after, near := Nearest(&l.now, &otherNow, skin, l.Rule.Block)
			if !near || after.Depth() > skin || after.Normal.Dot(way) <= Facing {
				continue
			}
			p.Face = after.Normal
		}
		l.PushOuts = append(l.PushOuts, p)
	}
	return len(l.PushOuts) > 0 && l.label(PushedOut, Whole)
}

// findWhatStoppedIt is for a game that moves a body and corrects it in one step, as most do. The body
// then ends against a solid, having gone less far into it than it was heading.
func (l *labeller) findWhatStoppedIt() {
	reportsAll := l.Lens.KnowsEvent(roles.Collision) && !l.Lens.HasIdentities()
	if reportsAll || l.Cause == PushedOut || l.Cause == CarriedAlong || l.now.Collider == nil || l.e.Solid {
		return
	}
	heading, skin := l.heading(), l.Skin(&l.now)
	for _, solid := range l.neighbours(&l.now) {
		solidNow := solid.Before(l.step + 1)
		for end := range Gaps(&l.now, &solidNow, skin, l.Rule.Block) {
			shortfall := l.by.Sub(heading).Dot(end.Normal)
			isKnown := slices.ContainsFunc(l.PushOuts, func(p PushOut) bool { return p.Face.Dot(end.Normal) > Facing })
			if !solid.Solid || isKnown || end.Depth() > skin || heading.Dot(end.Normal) >= 0 || shortfall <= skin {
				continue
			}
			p := PushOut{Step: l.step, Other: solid, OtherAt: solidNow, Push: end.Normal.Scale(shortfall), Face: end.Normal, Foreseen: true}
			p.Inside = l.now.Moved(p.Push.Neg())
			p.Gap = end.GapAt(p.Inside.Position.Sub(solidNow.Position))
			p.Shortest = p.Gap.Normal.Dot(end.Normal) > Parallel
			if p.Gap.Depth() > 0 && (end.B.OneWay.IsZero() || end.B.OneWay.Dot(end.Normal) > Facing) {
				l.PushOuts = append(l.PushOuts, p)
			}
		}
	}
	if len(l.PushOuts) > 0 && (l.Cause == Unexplained || l.Fit == Shorter) {
		l.labelIfStopped(heading)
	}
}

// heading returns the move that the body was about to make. One with no velocity is taken to go on as in the frame before.
func (l *labeller) heading() Vec {
	if l.e.HasVelocity {
		return l.e.VelocityBefore(l.step).Scale(l.Dt)
	}
	if len(l.e.LastMoves) == 1 && l.e.Moves[0].Step == l.step && l.LastSteps[l.e.LastMoves[0].Step].System == l.Steps[l.step].System {
		return l.e.LastTravel()
	}
	return Vec{}
}

// labelIfStopped tests whether the move and the push-outs add up to the body's velocity, as it was or with what the step added.
func (l *labeller) labelIfStopped(heading Vec) {
	unstopped := l.by
	for _, p := range l.PushOuts {
		unstopped = unstopped.Sub(p.Push)
	}
	face := l.PushOuts[0].Face
	steered := l.e.VelocityBefore(l.step + 1).Scale(l.Dt)
	steered = steered.Add(face.Scale(heading.Sub(steered).Dot(face)))
	noise := l.Noise(&l.now)
	if l.e.HasVelocity && (Resembles(unstopped, heading, noise) || Resembles(unstopped, steered, noise)) {
		l.Velocity = l.e.VelocityBefore(l.step)
		l.label(OwnVelocity, CutShort)
	}
}
