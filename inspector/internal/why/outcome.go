package why

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// An Outcome is what came of an overlap.
type Outcome string

// NoOutcome is that of a pair which did not overlap.
const NoOutcome Outcome = "none"

var outcomes = [...]Outcome{
	world.NoOverlap: NoOutcome, world.Unheard: "unheard", world.Handled: "handled",
	world.Spent: "destroyed", world.Hurt: "hurt", world.Killed: "destroyed",
}

// lateFrames is how long after an overlap begins an engine may tell the game of it.
const lateFrames = 2

// A touch is one unbroken overlap of a pair, as far as it has been followed.
type touch struct {
	outcome world.Outcome
	// heard and result word the handler's run and the furthest that it went. shielded says who was invincible.
	heard, result, shielded string
	source                  string
}

// follow takes in the frame that has just ended.
func (t *touch) follow(w *world.World, a, b *world.Entity) {
	r := w.ResultOf(a, b)
	if r.Outcome == world.NoOverlap {
		*t = touch{}
		return
	}
	if r.Heard != nil && t.heard == "" {
		t.heard, t.source = wordHeard(w, r.Heard), text.Clean(r.Heard.Source)
	}
	for _, e := range [...]*world.Entity{a, b} {
		isWeapon := e.Projectile || w.IsNamed(e, roles.HitboxNoun)
		if t.shielded == "" && !isWeapon && r.Outcome < world.Hurt && w.IsInvincible(e) {
			t.shielded = fmt.Sprintf(" %s was invincible %s.", w.Name(w.OwnerOf(e).ID), query.InFrame(w.Frame))
		}
	}
	if r.Outcome > t.outcome || r.Outcome == world.Hurt {
		t.outcome, t.result = r.Outcome, wordResult(w, r)
	}
}

func wordHeard(w *world.World, h *world.Heard) string {
	if h.Signal == "" {
		return fmt.Sprintf(" The game's own test found the overlap %s.", query.InFrame(w.Frame))
	}
	return fmt.Sprintf(" The handler of %s for %s ran %s.", w.Name(h.Listener.ID), text.Clean(h.Signal), query.InFrame(w.Frame))
}

func wordResult(w *world.World, r world.Result) string {
	if r.Outcome < world.Spent {
		return ""
	}
	name, when := w.Name(r.Subject.ID), fmt.Sprintf("%s, by %s", query.InFrame(w.Frame), w.MomentOf(r.Step).Actor())
	switch {
	case r.Outcome == world.Spent:
		return fmt.Sprintf(" %s was destroyed %s.", name, when)
	case r.Outcome == world.Killed:
		return fmt.Sprintf(" %s was killed %s.", name, when)
	case r.Damage.Inferred:
		return fmt.Sprintf(" The health of %s fell by %s %s%s.", name, text.Number(r.Damage.Amount), when, inferredMark)
	}
	return fmt.Sprintf(" %s was damaged %s.", name, when)
}

// A hearing is whether a pair's overlap can reach any of the game's code.
type hearing struct {
	// matters is false for a body and a wall, of which nobody expects more than a push.
	matters bool
	// filtered is set if no side that listens can see the other. broken words what fails, if nothing can hear.
	filtered bool
	broken   string
	// overlap gives its depth.
	overlap string
	// aside tells of a hurtbox that the overlap does not reach.
	aside string
}

func (p pair) hearing(near *world.Approach) (h hearing) {
	sa, sb := near.A.Shape, near.B.Shape
	isSensed := sa.Sensor || sb.Sensor
	h.overlap = fmt.Sprintf("%s overlap by %s %s.", p.both, text.Number(near.Depth()), p.when)
	h.matters = isSensed || p.OwnerOf(p.a).HasHealth && p.OwnerOf(p.b).HasHealth
	h.aside = cmp.Or(p.missedHurtbox(p.a, p.b), p.missedHurtbox(p.b, p.a))
	if !isSensed || sa.Disabled || sb.Disabled {
		return h
	}
	var breaks []string
	blind := 0
	for _, side := range [...]struct {
		listener, other *world.Entity
		own, its        *world.Shape
	}{{p.a, p.b, sa, sb}, {p.b, p.a, sb, sa}} {
		if !side.listener.IsListening() {
			continue
		}
		link := p.BreakBetween(side.listener, side.own, side.other, side.its)
		if link == world.Unbroken {
			return h
		}
		if link != world.WrongSignal {
			blind++
		}
		breaks = append(breaks, p.WordBreak(link, side.listener, side.own, side.other, side.its)+".")
	}
	h.filtered, h.broken = blind > 0 && blind == len(breaks), strings.Join(breaks, " ")
	if len(breaks) == 0 && (p.a.Listens != nil || p.b.Listens != nil) {
		h.broken = "Nothing is connected to the overlaps of either."
	}
	return h
}

func (p pair) missedHurtbox(attack, victim *world.Entity) string {
	for _, part := range p.PartsOf(victim) {
		g, measured := world.Nearest(&attack.Body, &part.Body, math.Inf(1), nil)
		if measured && g.Distance > 0 && p.IsNamed(part, roles.HurtboxNoun) {
			return fmt.Sprintf(" %s is %s away from %s.", p.Name(part.ID), text.Number(g.Distance), p.Name(attack.ID))
		}
	}
	return ""
}

// tellOutcome adds the rest of the chain to a verdict, as far as its broken link.
func (m *Meeting) tellOutcome(t touch, h hearing) {
	m.Outcome, m.Source = outcomes[t.outcome], t.source
	if m.Reason == Unreported && (t.outcome >= world.Hurt || t.heard != "") {
		m.Verdict = verdict(Collided, "%s", h.overlap)
	}
	switch {
	case t.outcome >= world.Spent:
		m.Message += t.heard + t.result
	case t.heard != "":
		m.Message += t.heard + " No health fell, and nothing was destroyed." + t.shielded
	case t.outcome != world.Unheard || !h.matters || m.Reason == Disabled || m.Reason == Filtered:
	case h.broken != "":
		m.Message += " " + h.broken
	default:
		m.Message += " Nothing that was recorded came of it: no handler ran, no health fell, and nothing was destroyed." + t.shielded + h.aside
	}
}
