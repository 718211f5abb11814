package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

type (
	vec    = world.Vec
	entity = world.Entity
)

// MaxFindings is how many findings of each check are kept. The rest are only counted.
const MaxFindings = 10_000

// A pass is one check's way through a recording: the world to read, and the means to report.
type pass struct {
	*world.World
	// shared holds what several checks need, worked out once.
	shared *shared
	info   Info
	// results takes the findings, of which kept are this check's.
	results *results
	kept    int
	// episodes are those that showed in this frame, and earlier those of the frame before. A finding that was not kept is nil.
	episodes, earlier map[subject]*Finding
}

// shared is for one reading of the world, and starts afresh with it.
type shared struct {
	crossings crossings
	// longFrames words each unusually long frame.
	longFrames map[int64]string
	// hits counts the Damaged events of the frame hitsTick, by victim.
	hits     map[value.ID]int
	hitsTick world.Tick
}

// A subject is who an episode is about.
type subject [2]value.ID

func alone(e *entity) subject { return subject{e.ID, value.None} }

func both(a, b *entity) subject { return subject{min(a.ID, b.ID), max(a.ID, b.ID)} }

// report notes that a fault shows in this frame. Unless it did so in the last as well, that is a new finding.
func (p *pass) report(s subject, describe func() Finding) {
	if !p.lasts(s) {
		p.episodes[s] = p.add(describe)
	}
}

// lasts extends an episode to this frame, and reports whether there is one.
func (p *pass) lasts(s subject) bool {
	if _, ok := p.episodes[s]; ok {
		return true
	}
	f, ok := p.earlier[s]
	if !ok {
		return false
	}
	if p.episodes[s] = f; f != nil {
		p.results.Lock()
		defer p.results.Unlock()
		f.Until = p.Frame
	}
	return true
}

func (p *pass) nextFrame() {
	p.episodes, p.earlier = p.earlier, p.episodes
	clear(p.episodes)
}

// add takes a function so that a finding which is only counted is never worded.
func (p *pass) add(describe func() Finding) (kept *Finding) {
	if p.kept < MaxFindings {
		f := describe()
		f.Check, f.Cure, f.Until = p.info.Name, text.Clean(cmp.Or(f.Cure, p.info.Cure)), p.Frame
		f.Hint = (f.Hint || p.info.Hint) && !p.results.options.raises(f.Check)
		p.noteLongFrame()
		f.Message += p.shared.longFrames[f.Pos.Frame]
		kept = &f
		p.kept++
	}
	p.results.add(kept)
	return kept
}

// retract withdraws a finding, if there is one, that later frames have shown to be the game's design.
func (p *pass) retract(f *Finding) {
	p.results.Lock()
	defer p.results.Unlock()
	if i := slices.Index(p.results.findings, f); i >= 0 {
		p.results.findings = slices.Delete(p.results.findings, i, i+1)
		p.kept--
	}
}

func (p *pass) noteLongFrame() {
	if p.IsLongFrame() {
		p.shared.longFrames[p.Frame] = fmt.Sprintf(" That frame was unusually long: %s s, where %s s is usual.", text.Number(p.Dt), text.Number(p.UsualDt()))
	}
}

// finding blames a moment. The entity at fault comes first.
func finding(when world.Moment, message string, evidence Evidence, entities ...*entity) Finding {
	f := Finding{Pos: when.Pos, System: when.System, Message: message, Evidence: evidence}
	for _, e := range entities {
		if !slices.Contains(f.Entities, e.ID) {
			f.Entities = append(f.Entities, e.ID)
		}
	}
	return f
}

// outlines is the evidence that only points at some entities. It passes over any that is nil or has no position.
func outlines(entities ...*entity) (evidence Evidence) {
	for _, e := range entities {
		if e != nil && e.Placed {
			evidence.Outlines = append(evidence.Outlines, e.Body)
		}
	}
	return evidence
}

// wallOutline is the solid of a wall, or just that tile or edge of it.
func wallOutline(x *world.Wall) world.Body { return x.Solid.Only(x.B) }

func (p *pass) wallName(x *world.Wall) string { return p.NameOf(x.Solid.ID, x.B) }

// knockArrow draws a knockback as the distance that it has still to go.
func knockArrow(from vec, k *world.Knock, label string, wrong bool) Arrow {
	return Arrow{From: from, By: k.Velocity.Scale(k.Left), Label: label, Wrong: wrong}
}

// velocityArrow shows which way a velocity points, at a length that suits the body.
func velocityArrow(e *entity, velocity vec, label string, wrong bool) Arrow {
	return Arrow{From: e.Middle(), By: velocity.Unit().Scale(2 * e.Side), Label: label, Wrong: wrong}
}
