package query

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A story is the search for the causes of one move.
type story struct {
	*walker
	id            value.ID
	move          *Move
	before, after sample
}

// explain fills in the kind, causes and links of the move that the current step made.
func (w *walker) explain(id value.ID, move *Move) {
	s := story{walker: w, id: id, move: move}
	s.before, s.after = w.around(id)
	var whole bool
	move.Kind, whole = s.classify()
	opening := actor(move.System) + " moved it " + direction(move.Delta)
	switch move.Kind {
	case ByKnockback:
		if !whole && !s.hitSomething() {
			opening += ", partly by its knockback"
		} else if _, named := tape.CutComponent(w.lens.Path(roles.KnockbackVelocity), move.System); !named {
			opening += " by its knockback"
		}
		s.link(opening, move.Pos)
		if !whole {
			s.tell(s.eventsBehind(s.isPush, move.Delta).beforeKnockback(), "")
		}
		s.traceKnockback()
	case ByVelocity:
		s.link(opening+" by its own velocity", move.Pos)
		if !whole {
			s.tell(s.eventsBehind(s.isPush, move.Delta), "")
		}
		s.traceVelocity()
	case ByEdit:
		s.link(opening, move.Pos)
	default:
		s.link(opening, move.Pos)
		s.tell(s.eventsBehind(s.isPush, move.Delta), "")
		if move.Kind == ByOther && slices.ContainsFunc(move.Causes, isContact) {
			move.Kind = ByPush
		}
	}
}

func isContact(e Event) bool { return e.Kind == roles.Collision || e.Kind == roles.Separated }

// classify says what lies behind the move, and whether that accounts for all of it.
func (s *story) classify() (kind MoveKind, whole bool) {
	old, now := s.before.knockback, s.after.knockback
	spent := old.running && (!now.running || now.Left < old.Left || !now.Timed && now.Velocity.Len() < old.Velocity.Len())
	wholeFrame := s.move.System == tape.StepFrame
	// A push can be as long as a step of velocity by chance, so a step that reports one is taken at its word.
	pushes := !wholeFrame && s.reports(roles.Separated)
	switch {
	case s.move.System == tape.StepEdit:
		return ByEdit, true
	case s.reports(roles.Teleported):
		return ByTeleport, true
	case old.running && (spent || !pushes) && s.fitsKnockback(old, now):
		return ByKnockback, true
	case !pushes && (s.fitsVelocity(s.before.velocity) || s.fitsVelocity(s.after.velocity)):
		return ByVelocity, true
	case wholeFrame && !old.running && now.running && s.covers(now.Velocity, s.tick()):
		return ByKnockback, true
	case spent:
		return ByKnockback, false
	case !pushes && s.wasStopped():
		return ByVelocity, false
	}
	return ByOther, true
}

func (s *story) tick() float64 { return 1 / s.Recording().Meta().Rate() }

// covers reports whether the move is what a velocity covers in one of the given times.
func (s *story) covers(velocity roles.Vec, times ...float64) bool {
	const slack, rounding = 0.01, 0x1p-22
	return slices.ContainsFunc(times, func(dt float64) bool {
		expected := velocity.Scale(dt)
		return expected.Len() > 0 && s.move.Delta.Sub(expected).Len() <= slack*expected.Len()+rounding*s.move.From.Len()
	})
}

func (s *story) fitsKnockback(old, now knockback) bool {
	// The last step may use only the time left, and some games count velocity by the frame.
	times := []float64{s.tick(), old.Left - now.Left, min(old.Left, s.tick()), 1}
	return s.covers(old.Velocity, times...) || !now.replaces(old) && s.covers(now.Velocity, times...)
}

func (s *story) fitsVelocity(velocity roles.Vec) bool {
	if s.covers(velocity, s.tick(), 1) {
		return true
	}
	// With no tick rate to go by, the direction must do, unless a contact offers another reason.
	return s.Recording().Meta().TickRate == 0 && parallel(velocity, s.move.Delta) && !s.namedIn(s.FrameEvents(), roles.Collision)
}

// wasStopped reports whether the step's own swept collision cut short a move by velocity.
func (s *story) wasStopped() bool { return s.hitSomething() && s.after.velocity.Dot(s.move.Delta) > 0 }

// hitSomething reports whether the step has a swept collision of the entity.
func (s *story) hitSomething() bool {
	for e := range s.Events().All() {
		if c, ok := s.lens.Contact(e); ok && c.IsSwept && s.lens.Names(e, s.id) {
			return true
		}
	}
	return false
}

// reports tells whether the current step emitted an event of this kind about the entity.
func (s *story) reports(kind roles.EventKind) bool { return s.namedIn(s.Events(), kind) }

func (s *story) namedIn(events tape.EventList, kind roles.EventKind) bool {
	for e := range events.All() {
		if s.lens.Kind(e) == kind && s.lens.Names(e, s.id) {
			return true
		}
	}
	return false
}

// isPush chooses the events that may account for a push. Those about knockback concern later moves.
func (s *story) isPush(e tape.Event) bool {
	kind := s.lens.Kind(e)
	if kind == roles.KnockbackApplied || kind == roles.KnockbackIgnored {
		return false
	}
	return s.lens.Names(e, s.id) && (s.move.Kind != ByKnockback || kind == roles.Collision || kind == roles.Separated)
}

// A trail is the events behind a move, nearest first. The last few may be inferred.
type trail struct {
	events   []Event
	inferred int
}

// beforeKnockback cuts a trail where it reaches the knockback, whose story is told next.
func (t trail) beforeKnockback() trail {
	if i := slices.IndexFunc(t.events, func(e Event) bool { return e.Kind == roles.KnockbackApplied }); i >= 0 {
		return trail{events: t.events[:i]}
	}
	return t
}

// eventsBehind follows the current step's chosen events to their causes. Where the game names
// none, it adds the frame's collisions, preferring those that push the entity the given way.
func (s *story) eventsBehind(chosen func(tape.Event) bool, way roles.Vec) trail {
	pos := s.Pos()
	t := trail{events: s.ancestry(func(_ int, e tape.Event) bool { return chosen(e) })}
	explained := slices.ContainsFunc(t.events, func(e Event) bool {
		return e.Cause != 0 || e.Kind == roles.Collision || e.Kind == roles.Teleported
	})
	if s.seek(pos) && !explained {
		likely := s.likelyCollisions(way)
		t.events, t.inferred = append(t.events, likely...), len(likely)
	}
	return t
}

// likelyCollisions returns the entity's collisions in the frame so far, latest first.
func (s *story) likelyCollisions(way roles.Vec) []Event {
	var all, aligned []Event
	answered := map[value.EventID]bool{}
	heads := s.FrameSteps()
	for step := min(s.Pos().Step, len(heads)-1); step >= 0 && len(all) < MostRelated; step-- {
		events := s.EventsOf(step)
		for i := events.Len() - 1; i >= 0; i-- {
			e := events.At(i)
			contact, ok := s.lens.Contact(e)
			if !ok || contact.A != s.id && contact.B != s.id {
				continue
			}
			if s.lens.Kind(e) == roles.Separated && step < s.Pos().Step && s.move.Kind != ByKnockback {
				answered[e.Cause()] = true // another system has made the push for that collision
			}
			if s.lens.Kind(e) != roles.Collision || answered[e.ID()] {
				continue
			}
			all = append(all, detach(s.Cursor, s.lens, step, heads[step].System, i))
			if push := contact.MTV.Dot(way); contact.A == s.id && push > 0 || contact.B == s.id && push < 0 {
				aligned = append(aligned, all[len(all)-1])
			}
		}
	}
	if len(aligned) > 0 {
		return aligned
	}
	return all
}

// traceKnockback goes back to the step that began the knockback, and from there to its causes.
func (s *story) traceKnockback() {
	for more := !s.before.knockback.running || s.prev(); more; more = s.prev() {
		step := s.Step()
		if step.IsFresh() {
			s.link("that knockback began "+priorTo(step), step.Pos)
			return
		}
		if !touches(s.Cursor, s.id) {
			continue
		}
		old, now := s.around(s.id)
		if !now.knockback.replaces(old.knockback) {
			continue
		}
		if step.System == tape.StepEdit {
			s.link("that knockback began "+when(step.Pos, step.System), step.Pos)
			return
		}
		s.link("that knockback began "+inFrame(step.Frame), step.Pos)
		t := s.eventsBehind(s.knockbackEvents(), now.knockback.Velocity)
		mass := ""
		if len(t.events) > 0 && t.events[0].Kind == roles.KnockbackApplied && t.events[0].Fields.Member("mass").Exists() {
			mass = ", mass " + brief(t.events[0].Fields.Member("mass"))
		}
		s.tell(t, mass)
		return
	}
}

// priorTo words the time before a step that states the world anew.
func priorTo(step *tape.Step) string {
	if step.System == tape.StepStart {
		return "before the recording starts"
	}
	return when(step.Pos, step.System)
}

// knockbackEvents chooses the current step's events that tell of the entity's new knockback.
func (s *story) knockbackEvents() func(tape.Event) bool {
	applied := func(e tape.Event) bool { return s.lens.Kind(e) == roles.KnockbackApplied && s.lens.Subject(e) == s.id }
	for e := range s.Events().All() {
		if applied(e) {
			return applied
		}
	}
	return func(e tape.Event) bool {
		subject := s.lens.Subject(e)
		return subject == s.id || subject == value.None && s.lens.Names(e, s.id)
	}
}

// traceVelocity says who last wrote the velocity.
func (s *story) traceVelocity() {
	slot, _ := s.State().Slot(s.id)
	path, ok := s.lens.PathIn(roles.Velocity, s.State(), slot)
	// A step may write the velocity for the next frame after moving by the old one.
	usedOld := !s.covers(s.after.velocity, s.tick(), 1) && s.covers(s.before.velocity, s.tick(), 1)
	if !ok || usedOld && !s.prev() {
		return
	}
	if change, found := s.lastWrite(Field{s.id, path}); found {
		s.link("that velocity, "+brief(change.New)+", was set "+when(change.Pos, change.System), change.Pos)
	}
}

func (s *story) link(text string, pos tape.Pos) {
	s.move.Links = append(s.move.Links, Link{Text: text, Pos: pos})
}

// tell adds a trail to the move's causes and links. The detail goes after its first collision.
func (s *story) tell(t trail, detail string) {
	s.move.Causes = append(s.move.Causes, t.events...)
	s.move.Inferred = s.move.Inferred || t.inferred > 0
	for i := range t.events {
		e := &t.events[i]
		if e.Kind == roles.KnockbackApplied && i == 0 && len(t.events) > 1 {
			continue // the link to the knockback's beginning has said it
		}
		clause := s.clause(e)
		if e.Kind == roles.Collision {
			clause, detail = clause+detail, ""
		}
		if last := s.move.Links[len(s.move.Links)-1]; last.Pos.Frame != e.Pos.Frame {
			clause += ", " + inFrame(e.Pos.Frame)
		}
		if i >= len(t.events)-t.inferred {
			clause += " (inferred)"
		}
		s.move.Links = append(s.move.Links, Link{Text: clause, Pos: e.Pos, Event: e})
	}
}

// clause words an event as the cause of what was told before it.
func (s *story) clause(e *Event) string {
	a, hasA := e.entity("a")
	other, hasB := e.entity("b")
	if !isContact(*e) || !hasA || !hasB || a != s.id && other != s.id {
		return "from " + e.Description
	}
	if other == s.id {
		other = a
	}
	if e.Kind == roles.Separated {
		return "to part it from " + e.nameOf(other)
	}
	if e.Fields.Member("toi").Exists() && e.Pos == s.move.Pos {
		return "until it hit " + e.nameOf(other)
	}
	clause := "from the collision with " + e.nameOf(other)
	if mtv := e.Fields.Member("mtv"); mtv.Exists() {
		clause += ", MTV " + brief(mtv)
	}
	return clause
}
