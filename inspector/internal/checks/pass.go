package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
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
	episodes, earlier map[episode]*Finding
	// refused holds the excuses that are switched off.
	refused map[*Excuse]bool
}

// shared is for one reading of the world, and starts afresh with it.
type shared struct {
	crossings crossings
	courses   perEntity[course]
	// sources goes back to the steps of findings, for the code behind them.
	sources *tape.Cursor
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

// An episode is a run of frames in which a fault shows, and has the same excuse or none.
type episode struct {
	subject
	excuse *Excuse
}

// report notes that a fault shows in this frame. Unless it did so in the last as well, that is a new finding.
func (p *pass) report(s subject, describe func() Finding) { p.reportUnless(nil, s, describe) }

// reportUnless is report for a candidate that may have an excuse.
func (p *pass) reportUnless(x *Excuse, s subject, describe func() Finding) {
	if key := (episode{s, x}); !p.lasts(key) {
		p.episodes[key] = p.addUnless(x, describe)
	}
}

// lasts extends an episode to this frame, and reports whether there is one.
func (p *pass) lasts(key episode) bool {
	if _, ok := p.episodes[key]; ok {
		return true
	}
	f, ok := p.earlier[key]
	if !ok {
		return false
	}
	p.episodes[key] = f
	if f != nil {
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
func (p *pass) add(describe func() Finding) *Finding { return p.addUnless(nil, describe) }

// addUnless returns nil for a candidate that is only counted.
func (p *pass) addUnless(x *Excuse, describe func() Finding) *Finding {
	if x != nil {
		p.results.excuse(p.info.Name, x, func() *Finding { return p.complete(describe()) })
		return nil
	}
	if p.kept >= MaxFindings {
		p.results.add(nil)
		return nil
	}
	f := p.complete(describe())
	if f.judge != nil {
		f.verdict = f.judge()
	}
	// Smoke that goes through walls for an hour must not crowd out the findings.
	if f.verdict.excuse != nil && p.kept >= MaxFindings/10 {
		return p.addUnless(f.verdict.excuse, describe)
	}
	p.kept++
	p.results.add(f)
	return f
}

// complete adds what every finding has. A part's finding becomes its owner's.
func (p *pass) complete(f Finding) *Finding {
	f.Check, f.Until = p.info.Name, p.Frame
	f.Cure = text.Clean(p.fixFor(&f))
	f.Hint = (f.Hint || p.info.Hint) && !p.results.options.raises(f.Check)
	p.noteLongFrame()
	f.Message += p.shared.longFrames[f.Pos.Frame]
	if len(f.Entities) == 0 {
		return &f
	}
	f.Source = cmp.Or(f.Source, p.sourceOf(&f))
	for i, id := range f.Entities[:min(len(f.Entities), 2)] {
		e := cmp.Or(p.Entity(id), p.Departed(id))
		if e == nil {
			continue
		}
		whole := p.WholeOf(e)
		f.kinds += fmt.Sprintf("%s %x\n", roles.KindName(p.LabelOf(whole)), whole.Kind)
		if i == 0 && !slices.Contains(f.Entities, whole.ID) {
			f.Entities = slices.Insert(slices.Clone(f.Entities), 0, whole.ID)
		}
	}
	return &f
}

// sourceOf returns the code that wrote any of a finding's entities in its step.
func (p *pass) sourceOf(f *Finding) string {
	if !p.Lens.KnowsEvent(roles.Source) {
		return ""
	}
	if p.shared.sources == nil {
		p.shared.sources = p.Cursor.Recording().Cursor()
	}
	if p.shared.sources.SeekNear(f.Pos) != nil {
		return ""
	}
	for _, id := range f.Entities {
		if sources := world.Sources(p.Lens, p.shared.sources.Events(), id); len(sources) > 0 {
			return text.Clean(sources[0])
		}
	}
	return ""
}

// excuseLater lets a finding pass, if there is one, that later frames have shown to be the game's design.
func (p *pass) excuseLater(f *Finding, x *Excuse) {
	if f == nil || p.given(x, true) == nil {
		return
	}
	p.results.Lock()
	defer p.results.Unlock()
	f.judge, f.verdict = nil, verdict{excuse: x}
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

// hint marks a finding as something that a game might do on purpose.
func hint(f Finding) Finding {
	f.Hint = true
	return f
}
