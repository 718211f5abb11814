package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/meter"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	// mostChanges bounds the memory that is spent before a page is known to be too large.
	mostChanges = 5_000_000
	// mostMeters bounds the passes over the recording.
	mostMeters = 8
	// mostFields and deepestField bound what is shown of one component.
	mostFields, deepestField = 64, 3
)

// A describer makes a document, a step at a time.
type describer struct {
	*document
	cursor *tape.Cursor
	stage  view.Stage
	// bodies and fields are as the steps so far have left them.
	bodies map[value.ID]body
	fields map[value.ID]map[string]string
	// places and spelled find a collider in Colliders, by its address and by its figures.
	places  map[*world.Collider]int
	spelled map[string]int
	changes int
	// level holds all that is worth fitting, and seen every body so far.
	level, seen plane.Bounds
	// actors are those that have health or look like the player, for whom a frame meter is likely to be wanted.
	actors []value.ID
}

func describe(ctx context.Context, r *tape.Recording, options Options, progress tape.Progress) (*document, error) {
	meta := r.Meta()
	d := &describer{
		document: &document{Note: cmp.Or(options.Note, meta.About), Rate: meta.Rate(), Bookmarks: meta.Bookmarks, Meters: map[string][]lane{}},
		cursor:   r.Cursor(), bodies: map[value.ID]body{}, fields: map[value.ID]map[string]string{},
		places: map[*world.Collider]int{}, spelled: map[string]int{}, level: plane.Nowhere, seen: plane.Nowhere,
	}
	if err := d.readSteps(ctx, options.Frames, progress); err != nil {
		return nil, err
	}
	wanted := slices.Clone(options.Entities)
	for _, f := range options.Findings {
		if options.Frames.Has(f.Pos.Frame) {
			d.addFinding(f)
			wanted = append(wanted, f.Entities...)
		}
	}
	if err := d.chooseStart(options, wanted); err != nil {
		return nil, err
	}
	return d.document, d.addMeters(ctx, r, append(wanted, d.actors...), options.Frames)
}

func (d *describer) readSteps(ctx context.Context, frames tape.Range, progress tape.Progress) error {
	c := d.cursor
	if err := c.SeekNear(tape.Pos{Frame: frames.From}); err != nil {
		return err
	}
	for more := true; more && c.Pos().Frame <= frames.To; more = c.Next() {
		d.stage.Update(c)
		d.addStep()
		progress.Report(c.Pos().Frame-frames.From, frames.To-frames.From)
		if d.changes > mostChanges {
			return ErrTooLarge
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	d.YUp = d.stage.YUp()
	if d.level.Exists() {
		d.Level = boxOf(d.level)
	}
	return c.Err()
}

func (d *describer) addStep() {
	c := d.cursor
	s := step{Frame: c.Pos().Frame, System: c.Step().System, pos: c.Pos(), Bodies: map[string]*body{}, Fields: map[string]map[string]*string{}}
	isWhole := len(d.Steps) == 0 || c.Step().IsFresh()
	if isWhole || len(c.Step().Died) > 0 {
		d.forgetDead(&s)
	}
	for slot, id := range c.State().IDs {
		if id != value.None && (isWhole || d.fields[id] == nil || c.Step().Touches(tape.Slot(slot))) {
			d.addEntity(&s, id, tape.Slot(slot))
		}
	}
	if isWhole || len(c.Step().Born) > 0 && len(c.Step().Born) >= len(d.bodies)/2 {
		if level, ok := d.stage.Bounds(); ok {
			d.level = d.level.Union(level)
		}
	}
	if d.seen.Exists() {
		s.Marks = marksOf(d.stage.MarksIn(d.seen))
	}
	d.changes += 1 + len(s.Marks)
	d.Steps = append(d.Steps, s)
}

func (d *describer) forgetDead(s *step) {
	for id := range d.fields {
		if _, alive := d.cursor.State().Slot(id); !alive {
			s.Bodies[keyOf(id)] = nil
			delete(d.bodies, id)
			delete(d.fields, id)
		}
	}
}

// keyOf is empty for the resources.
func keyOf(id value.ID) string {
	if id == value.World || id == value.None {
		return ""
	}
	return text.Clean(id.String())
}

func (d *describer) addEntity(s *step, id value.ID, slot tape.Slot) {
	now := body{Sketch: view.Sketch{Label: "Resources"}, Collider: -1}
	if e := d.stage.World().InSlot(slot); e != nil {
		now = d.bodyOf(e)
	}
	if old, known := d.bodies[id]; !known || old != now {
		d.bodies[id], s.Bodies[keyOf(id)] = now, &now
		d.changes++
	}
	fields, changed := map[string]string{}, map[string]*string{}
	for _, component := range d.cursor.State().Components(slot).Fields() {
		flatten(fields, text.Clean(component.Name), component.Value, deepestField)
	}
	for path, words := range fields {
		if old, had := d.fields[id][path]; !had || old != words {
			changed[path] = &words
		}
	}
	for path := range d.fields[id] {
		if _, has := fields[path]; !has {
			changed[path] = nil
		}
	}
	d.fields[id] = fields
	if len(changed) > 0 {
		s.Fields[keyOf(id)] = changed
		d.changes += len(changed)
	}
}

func flatten(into map[string]string, path string, v value.Value, depth int) {
	const longestValue = 200
	_, _, isVector := v.Vector()
	members := v.Fields()
	if v.Kind() != value.Object || len(members) == 0 || depth == 0 || isVector && len(members) == 2 && depth < deepestField {
		into[path] = text.Shorten(v.Brief(), longestValue)
		return
	}
	for _, member := range members[:min(len(members), mostFields)] {
		flatten(into, path+"."+text.Clean(member.Name), member.Value, depth-1)
	}
}

func (d *describer) bodyOf(e *world.Entity) body {
	w := d.stage.World()
	b := d.outlineOf(e.Body)
	b.Sketch = d.stage.SketchOf(e)
	if !e.Placed {
		b.Style = ""
		return b
	}
	d.seen = d.seen.Union(e.Area())
	if e.IsPart {
		b.Owner = keyOf(e.Owner)
	}
	if art, drawn := e.ArtArea(); drawn && art != e.Area() {
		b.Art = boxOf(art)
	}
	if _, known := d.bodies[e.ID]; !known && w.IsNamed(e, roles.PlayerNoun) {
		d.actors = slices.Insert(d.actors, 0, e.ID)
	} else if !known && e.HasHealth {
		d.actors = append(d.actors, e.ID)
	}
	return b
}

func (d *describer) outlineOf(b world.Body) body {
	if b.Collider == nil {
		return body{At: pointOf(b.Position), Collider: -1}
	}
	place, known := d.places[b.Collider]
	if !known {
		place = d.addCollider(b.Collider)
		d.places[b.Collider] = place
	}
	return body{At: pointOf(b.Position), Collider: place}
}

func (d *describer) addCollider(c *world.Collider) int {
	figures, places := []figure{}, map[*world.Part]int{}
	for f := range c.FixturesIn(c.Bounds) {
		i, known := places[f.Part]
		if !known {
			i, places[f.Part] = len(figures), len(figures)
			figures = append(figures, figure{Radius: round(f.Radius), Sensor: f.Shape.Sensor, Disabled: f.Shape.Disabled})
			for _, p := range f.Points {
				figures[i].Points = append(figures[i].Points, pointOf(p))
			}
		}
		figures[i].Offsets = append(figures[i].Offsets, pointOf(f.Offset))
		d.changes++
	}
	key := fmt.Sprint(figures)
	if _, known := d.spelled[key]; !known {
		d.spelled[key], d.Colliders = len(d.Colliders), append(d.Colliders, figures)
	}
	return d.spelled[key]
}

// stepAt returns the last step that is not after a position.
func (d *describer) stepAt(pos tape.Pos) int {
	return max(sort.Search(len(d.Steps), func(i int) bool { return pos.Before(d.Steps[i].pos) })-1, 0)
}

func (d *describer) addFinding(f checks.Finding) {
	row := finding{
		Check: f.Check, Hint: f.Hint, Count: len(f.Repeats) + 1, Step: d.stepAt(f.Pos), Message: f.Message, Fix: f.Cure, Source: f.Source,
		Marks: marksOf(view.MarksOf(&f.Evidence)),
	}
	if len(f.Entities) > 0 {
		row.Entity = keyOf(f.Entities[0])
	}
	for _, b := range f.Evidence.Outlines {
		row.Outlines = append(row.Outlines, d.outlineOf(b))
	}
	d.Findings = append(d.Findings, row)
}

// chooseStart takes the moment that was asked for, or else the first finding, or else the last bookmark.
func (d *describer) chooseStart(options Options, wanted []value.ID) error {
	switch {
	case options.At != nil:
		d.Start = d.stepAt(*options.At)
	case len(d.Findings) > 0:
		d.Start = d.Findings[0].Step
	case len(d.Bookmarks) > 0:
		d.Start = d.stepAt(tape.EndOf(d.Bookmarks[len(d.Bookmarks)-1].Frame))
	}
	wanted = slices.Concat(wanted, d.actors)
	if len(wanted) == 0 {
		return nil
	}
	d.Selected = keyOf(wanted[0])
	if err := d.cursor.SeekNear(d.Steps[d.Start].pos); err != nil {
		return err
	}
	d.stage.Update(d.cursor)
	if near, ok := d.stage.CloseUp(wanted[0]); ok {
		d.CloseUp = new(boxOf(near))
	}
	return nil
}

func (d *describer) addMeters(ctx context.Context, r *tape.Recording, ids []value.ID, frames tape.Range) error {
	for _, id := range ids {
		if _, done := d.Meters[keyOf(id)]; done || len(d.Meters) >= mostMeters {
			continue
		}
		m := meter.New(r, id, nil)
		if err := m.Extend(ctx, nil); err != nil {
			return err
		}
		lanes := []lane{}
		for _, l := range m.Lanes() {
			shown := lane{Name: l.Name, Kind: l.Kind}
			for _, s := range l.Spans {
				if s.To >= frames.From && s.From <= frames.To {
					shown.Spans = append(shown.Spans, span{s.From, s.To, s.Text, s.Missing})
				}
			}
			if len(shown.Spans) > 0 {
				lanes = append(lanes, shown)
			}
		}
		d.Meters[keyOf(id)] = lanes
	}
	return nil
}
