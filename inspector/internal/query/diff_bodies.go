package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A placedBody is an entity with a position, at the end of one frame.
type placedBody struct {
	id value.ID
	// at is where it is, and before where it was a frame earlier.
	at, before roles.Vec
	label      string
	slot       tape.Slot
}

// A bodyWatcher reads one recording's bodies frame by frame.
type bodyWatcher struct {
	cursor *tape.Cursor
	lens   *roles.Lens
	bodies []placedBody
	byID   map[value.ID]placedBody
}

func newBodyWatcher(r *tape.Recording) *bodyWatcher {
	return &bodyWatcher{cursor: r.Cursor(), lens: roles.NewLens(r), byID: map[value.ID]placedBody{}}
}

func (w *bodyWatcher) read(frame int64) error {
	if err := w.cursor.SeekNear(tape.EndOf(frame)); err != nil {
		return err
	}
	state := w.cursor.State()
	w.bodies = w.bodies[:0]
	earlier := w.byID
	w.byID = make(map[value.ID]placedBody, len(earlier))
	for _, slot := range state.Entities() {
		if at, placed := w.lens.Vector(roles.Position, state, slot); placed {
			body := placedBody{id: state.ID(slot), at: at, before: at, label: w.lens.OwnLabel(state, slot), slot: slot}
			if last, known := earlier[body.id]; known {
				body.before = last.at
			}
			w.bodies, w.byID[body.id] = append(w.bodies, body), body
		}
	}
	return nil
}

// offset returns where a body's shape is from its position, if it has just one.
func (w *bodyWatcher) offset(body placedBody) (roles.Vec, bool) {
	shapes := w.lens.Value(roles.Shapes, w.cursor.State(), body.slot).Fields()
	if len(shapes) != 1 {
		return roles.Vec{}, false
	}
	x, y, ok := shapes[0].Value.Member("offset").Vector()
	return roles.Vec{X: x, Y: y}, ok
}

// A bodyDiffer pairs each body of A with the one of B that first appears in the same place, and then expects them to stay together.
type bodyDiffer struct {
	a, b      *bodyWatcher
	tolerance float64
	partners  map[value.ID]value.ID
	taken     map[value.ID]bool
	// timings says, from a body's first move on, when B records that. Adapters may read a body before or after the physics moves it.
	timings map[value.ID]timing
	shifted []string
	// labelsOfB has every label that B records at all. A body of another kind is something that only A's adapter sees.
	labelsOfB map[string]bool
	unshared  []string
	paired    int
}

// A timing is when B records a body's moves, as against A.
type timing uint8

const (
	sameFrame timing = iota
	frameLater
	frameEarlier
)

// DiffBodies compares where the bodies are at the end of each frame. It is for runs that were recorded by different
// versions of an adapter, which need not agree on ids, steps, events or any other component.
func DiffBodies(ctx context.Context, a, b *tape.Recording, options DiffOptions) (Difference, error) {
	framesA, _ := a.Frames()
	framesB, _ := b.Frames()
	common := tape.Range{From: max(framesA.From, framesB.From), To: min(framesA.To, framesB.To)}
	if options.FirstFrameOnly {
		common.To = min(common.From, common.To)
	}
	labels, err := LabelsIn(ctx, b, common.To)
	if err != nil {
		return Difference{}, err
	}
	d := bodyDiffer{
		a: newBodyWatcher(a), b: newBodyWatcher(b), tolerance: options.Tolerance,
		partners: map[value.ID]value.ID{}, taken: map[value.ID]bool{}, timings: map[value.ID]timing{}, labelsOfB: labels,
	}
	for frame := common.From; frame <= common.To; frame++ {
		if err := cmp.Or(ctx.Err(), d.a.read(frame), d.b.read(frame)); err != nil {
			return Difference{}, err
		}
		if found := d.frame(frame); found != nil {
			found.Compared = frame - common.From + 1
			return *found, nil
		}
	}
	result := Difference{Entity: value.None, Compared: common.To - common.From + 1, Frame: common.To, PosA: tape.EndOf(common.To), PosB: tape.EndOf(common.To)}
	switch {
	case d.paired == 0 && len(d.unshared) > 0:
		result.Kind, result.Explanation = DifferentStart, "The runs have no body in common."
	case framesA != framesB && !options.CommonFramesOnly:
		result.Kind, result.Explanation = DifferentFrames, fmt.Sprintf("The recordings agree on the frames that both have, but A has %v and B has %v.", framesA, framesB)
	default:
		result.Equal, result.Explanation = true, "The bodies that both recordings have move alike."
	}
	if len(d.unshared) > 0 {
		result.Notes = []string{"Only A has, and so nothing was compared of: " + text.Shorten(text.Clean(strings.Join(d.unshared, ", ")), longestShown) + "."}
	}
	if len(d.shifted) > 0 {
		result.Notes = append(result.Notes, "These take the same path, but are recorded one frame apart: "+text.Shorten(text.Clean(strings.Join(d.shifted, ", ")), longestShown)+".")
	}
	return result, nil
}

func (d *bodyDiffer) frame(frame int64) *Difference {
	for id, partner := range d.partners {
		if _, alive := d.a.byID[id]; !alive {
			delete(d.partners, id)
			delete(d.taken, partner)
			delete(d.timings, id)
		}
	}
	for _, body := range d.a.bodies {
		if _, known := d.partners[body.id]; !known && !d.pair(body) && !d.labelsOfB[body.label] {
			if name := cmp.Or(body.label, "bodies with no label"); !slices.Contains(d.unshared, name) {
				d.unshared = append(d.unshared, name)
			}
			continue
		}
		if !d.follows(body) && !d.swap(body) {
			return d.difference(frame, body)
		}
	}
	return nil
}

func (d *bodyDiffer) isNear(p, q roles.Vec) bool {
	near := func(x, y float64) bool {
		return x == y || math.Abs(x-y) <= d.tolerance || math.IsNaN(x) && math.IsNaN(y)
	}
	return near(p.X, q.X) && near(p.Y, q.Y)
}

// offsetRounding allows for adding an offset to a position from which an adapter has taken it.
const offsetRounding = 1e-6

// coincide reports whether a body of A and one of B are in one place now.
// When a game moves a shape within its body, as Phaser's setOffset does, one adapter may move the position and another the offset.
func (d *bodyDiffer) coincide(body, other placedBody) bool {
	if d.isNear(body.at, other.at) {
		return true
	}
	offsetA, inA := d.a.offset(body)
	offsetB, inB := d.b.offset(other)
	gap := body.at.Add(offsetA).Sub(other.at.Add(offsetB))
	return inA && inB && offsetA != offsetB && max(math.Abs(gap.X), math.Abs(gap.Y)) <= max(d.tolerance, offsetRounding)
}

func (d *bodyDiffer) partnerOf(id value.ID) (placedBody, bool) {
	partner, paired := d.partners[id]
	other, alive := d.b.byID[partner]
	return other, paired && alive
}

func (d *bodyDiffer) follows(body placedBody) bool {
	other, ok := d.partnerOf(body.id)
	if !ok {
		return false
	}
	fits := [...]bool{
		sameFrame:    d.coincide(body, other),
		frameLater:   d.isNear(body.before, other.at),
		frameEarlier: d.isNear(body.at, other.before),
	}
	if known, isKnown := d.timings[body.id]; isKnown {
		return fits[known]
	}
	first := slices.Index(fits[:], true)
	if hasMoved := body.at != body.before || other.at != other.before; first >= 0 && hasMoved {
		d.timings[body.id] = timing(first)
		if timing(first) != sameFrame && !slices.Contains(d.shifted, body.label) {
			d.shifted = append(d.shifted, body.label)
		}
	}
	return first >= 0
}

// pair looks for a free body of the same label in the same place.
func (d *bodyDiffer) pair(body placedBody) bool {
	fits := func(other placedBody) bool {
		return other.label == body.label && !d.taken[other.id] && d.coincide(body, other)
	}
	other, sameID := d.b.byID[body.id]
	if !sameID || !fits(other) {
		i := slices.IndexFunc(d.b.bodies, fits)
		if i < 0 {
			return false
		}
		other = d.b.bodies[i]
	}
	d.partners[body.id], d.taken[other.id] = other.id, true
	d.paired++
	return true
}

// swap allows for like bodies that were made in one place, as a spray of bullets is, and so were paired by accident.
func (d *bodyDiffer) swap(body placedBody) bool {
	own, paired := d.partners[body.id]
	if !paired {
		return false
	}
	for _, rival := range d.a.bodies {
		other, ok := d.partnerOf(rival.id)
		if ok && rival.label == body.label && !d.follows(rival) && d.coincide(body, other) {
			d.partners[body.id], d.partners[rival.id] = other.id, own
			return true
		}
	}
	return false
}

func (d *bodyDiffer) difference(frame int64, body placedBody) *Difference {
	spell := func(p roles.Vec) value.Value { return value.OfList(value.OfFloat64(p.X), value.OfFloat64(p.Y)) }
	found := &Difference{
		Kind: DifferentState, Frame: frame, Entity: body.id, Field: d.a.lens.Path(roles.Position),
		A: spell(body.at), PosA: tape.EndOf(frame), PosB: tape.EndOf(frame),
	}
	name := d.a.lens.Name(d.a.cursor.State(), body.id)
	other, alive := d.partnerOf(body.id)
	if !alive {
		found.Explanation = fmt.Sprintf("The runs diverge in frame %d: A has %s at %v, and B has nothing like it there.", frame, name, found.A)
		return found
	}
	found.B = spell(other.at)
	found.Rounding = isRounding(found.A, found.B)
	found.Explanation = fmt.Sprintf("The runs diverge in frame %d: %s%s.", frame, contrast("the position of "+name, found), roundingClause(found))
	return found
}

// LabelsIn returns the labels of all that has a position at any time up to a frame. What has no label counts as "".
func LabelsIn(ctx context.Context, r *tape.Recording, last int64) (map[string]bool, error) {
	labels := map[string]bool{}
	c, lens := r.Cursor(), roles.NewLens(r)
	// A position or a label may come some steps after its entity's birth.
	var waiting tape.Bits
	for c.Next() && c.Pos().Frame <= last && ctx.Err() == nil {
		state, step := c.State(), c.Step()
		for _, life := range step.Born {
			waiting.Add(life.Slot)
		}
		if step.IsFresh() {
			for _, slot := range state.Entities() {
				waiting.Add(slot)
			}
		}
		if !c.EndsFrame() {
			continue
		}
		for slot := range waiting.All() {
			if _, placed := lens.Vector(roles.Position, state, slot); placed && state.ID(slot) != value.None {
				labels[lens.OwnLabel(state, slot)] = true
				waiting.Remove(slot)
			}
		}
	}
	return labels, cmp.Or(ctx.Err(), c.Err())
}
