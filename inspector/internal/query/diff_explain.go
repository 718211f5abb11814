package query

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// longestShown bounds a value within a sentence.
const longestShown = 120

// about starts a difference in the state.
func (c *comparer) about(id value.ID, field string, a, b value.Value) *Difference {
	return &Difference{Kind: DifferentState, Entity: id, Field: field, A: a, B: b}
}

// aboutEvent makes d a difference in an event of one side.
func (c *comparer) aboutEvent(side int, e tape.Event, d *Difference) *Difference {
	d.Kind, d.Entity = DifferentEvent, value.None
	if named := c.sides[side].lens.Entities(nil, e); len(named) > 0 {
		d.Entity = named[0]
	}
	return d
}

// place says where the difference just found lies, and puts it in words.
func (d *differ) place(frame int64, counts [2]int) {
	found := d.found
	found.Frame, found.Rounding = frame, isRounding(found.A, found.B)
	subject := d.subject(found)
	var systems [2]string
	for i, s := range d.sides {
		if counts[i] > 0 {
			systems[i] = s.backToWriter(found, counts[i], d.stale)
		}
	}
	found.PosA, found.PosB = d.sides[0].taken, d.sides[1].taken
	found.System = systems[0]
	if systems[0] == "" || !tape.IsSystem(systems[0]) && systems[1] != "" && !d.stale {
		found.System = systems[1]
	}
	switch {
	case found.Kind == DifferentInput:
	case d.stale && d.compared == 1 && found.Kind == DifferentState:
		found.Kind = DifferentStart
	case found.System == tape.StepEdit:
		found.Kind = DifferentEdit
	}
	found.Explanation = d.opening(counts) + ": " + contrast(subject, found) + roundingClause(found) + "."
}

// backToWriter returns the name of the step, among the n just taken, that
// last wrote what differs, and moves back to it. Failing that it is the last.
func (s *side) backToWriter(d *Difference, n int, stale bool) string {
	c := s.cursor
	last := c.Step().System
	for ; n > 0 && !stale; n-- {
		if wrote(c, d) {
			s.taken = c.Pos()
			return c.Step().System
		}
		if n > 1 && !c.Prev() {
			break
		}
	}
	return last
}

func wrote(c *tape.Cursor, d *Difference) bool {
	if d.Kind == DifferentEvent {
		return slices.ContainsFunc(slices.Collect(c.Events().All()), func(e tape.Event) bool {
			_, ok := tape.CutComponent(d.Field, e.Layout.Name)
			return ok
		})
	}
	_, changed := changeIn(c, d.Entity, d.Field)
	return changed
}

// subject names what differs.
func (d *differ) subject(found *Difference) string {
	field := text.Clean(found.Field)
	name := ""
	for _, s := range slices.Backward(d.sides[:]) {
		s.lens.Refresh()
		s.look(func(state *tape.State) {
			if _, alive := state.Slot(found.Entity); alive || name == "" {
				name = s.lens.Name(state, found.Entity)
			}
		})
	}
	switch {
	case found.Kind == DifferentEvent && found.Entity == value.None:
		return "the event " + field
	case found.Kind == DifferentEvent:
		return "the event " + field + " of " + name
	case found.Entity == value.World:
		return field
	case field == "":
		return name
	}
	return field + " of " + name
}

func (d *differ) opening(counts [2]int) string {
	found := d.found
	switch {
	case found.Kind == DifferentInput:
		return fmt.Sprintf("The inputs differ in frame %d, so the runs need not agree", found.Frame)
	case found.Kind == DifferentStart && d.lacking != nil:
		return fmt.Sprintf("The runs already differ at frame %d, the first that both have", found.Frame)
	case found.Kind == DifferentStart:
		return fmt.Sprintf("The runs start differently, at frame %d", found.Frame)
	case found.Kind == DifferentEdit:
		return fmt.Sprintf("An edit in frame %d sets the runs apart", found.Frame)
	case d.stale && d.compared > 1:
		return fmt.Sprintf("The runs differ at frame %d, where a recording resumes", found.Frame)
	}
	opening := fmt.Sprintf("The runs diverge in frame %d", found.Frame)
	if found.System == tape.StepOutside {
		return opening + ", outside any system"
	}
	if !tape.IsSystem(found.System) {
		return opening
	}
	opening += ", in " + text.Clean(found.System)
	if i := slices.Index(counts[:], 0); i >= 0 {
		opening += ", which ran in " + d.sides[1-i].name + " only"
	}
	return opening
}

func contrast(subject string, d *Difference) string {
	switch {
	case !d.B.Exists():
		return subject + " is in A only"
	case !d.A.Exists():
		return subject + " is in B only"
	}
	return fmt.Sprintf("%s is %s in A and %s in B", subject, text.Shorten(d.A.String(), longestShown), text.Shorten(d.B.String(), longestShown))
}

func roundingClause(d *Difference) string {
	if !d.Rounding {
		return ""
	}
	return ", a gap that is only rounding"
}

// isRounding reports whether two numbers or vectors are as close as rounding leaves them.
func isRounding(a, b value.Value) bool {
	if a.IsVector() && b.IsVector() {
		axesA, _ := a.Axes(false)
		axesB, _ := b.Axes(false)
		return isRounding(a.Member(axesA[0]), b.Member(axesB[0])) && isRounding(a.Member(axesA[1]), b.Member(axesB[1]))
	}
	x, okA := a.Float()
	y, okB := b.Float()
	if !okA || !okB || x == y {
		return okA && okB
	}
	gap := math.Abs(x - y)
	if math.IsInf(gap, 0) || x == math.Trunc(x) && y == math.Trunc(y) {
		return false
	}
	const fewUlps = 4 * 0x1p-23 // of float32, which most games compute in whatever they print
	return gap <= fewUlps*max(math.Abs(x), math.Abs(y)) || isPrintOf(a, y) || isPrintOf(b, x)
}

// isPrintOf reports whether v may be what printf made of x. Numbers read from text are float64.
func isPrintOf(v value.Value, x float64) bool {
	if v.Kind() == value.Float32 {
		return false
	}
	const fewestDecimals = 3
	printed, _ := v.Float()
	_, decimals, _ := strings.Cut(strconv.FormatFloat(printed, 'f', -1, 64), ".")
	places := max(len(decimals), fewestDecimals)
	return strconv.FormatFloat(x, 'f', places, 64) == strconv.FormatFloat(printed, 'f', places, 64) ||
		strconv.FormatFloat(x, 'g', 6, 64) == strconv.FormatFloat(printed, 'g', -1, 64)
}

// setupNote says how the runs' seeds, rules and disabled systems differ, if they do.
func (c *comparer) setupNote() string {
	a, b := c.states[0].Get(tape.WorldSlot, setupResource), c.states[1].Get(tape.WorldSlot, setupResource)
	parts := contrastMembers(a, b)
	if len(parts) == 0 {
		return ""
	}
	return "The setups differ: " + strings.Join(parts, "; ") + "."
}

// contrastMembers words each member that both objects have and that differs, going into those that are objects.
func contrastMembers(a, b value.Value) (parts []string) {
	for _, f := range a.Fields() {
		if other := b.Member(f.Name); f.Value.Kind() == value.Object {
			parts = append(parts, contrastMembers(f.Value, other)...)
		} else if other.Exists() && !value.Equal(f.Value, other) {
			parts = append(parts, contrast(text.Clean(f.Name), &Difference{A: f.Value, B: other}))
		}
	}
	return parts
}

// noteLack remembers the first frame that one side does not have.
func (d *differ) noteLack(s *side, frame int64, how string) {
	if d.lacking == nil {
		d.lacking = &Difference{
			Kind: DifferentFrames, Frame: frame, Entity: value.None, PosA: tape.EndOf(frame), PosB: tape.EndOf(frame),
			Explanation: s.name + " " + how,
		}
	}
}

// extent says which frames a side has.
func (s *side) extent() string {
	r := s.cursor.Recording()
	frames, _ := r.Frames()
	extent := s.name + " has " + frames.String()
	if lost := r.Missing(); len(lost) > 0 {
		extent += " without " + lost[0].String()
		if len(lost) > 1 {
			extent += " and others"
		}
	}
	if !s.ahead && s.cursor.Pos().Frame == frames.To && !s.cursor.EndsFrame() {
		extent += ", the last unfinished"
	}
	return extent
}

func (d *differ) result() Difference {
	var notes []string
	if d.setup != "" {
		notes = append(notes, d.setup)
	}
	lack := ""
	if d.lacking != nil {
		lack = fmt.Sprintf("%s (%s; %s)", d.lacking.Explanation, d.sides[0].extent(), d.sides[1].extent())
	}
	result := Difference{Equal: true, Entity: value.None, Explanation: "The recordings are equal."}
	if d.tolerance > 0 {
		result.Explanation = "The recordings are equal to within " + strconv.FormatFloat(d.tolerance, 'g', -1, 64) + "."
	}
	switch {
	case d.found != nil:
		result = *d.found
	case d.compared == 0:
		result = *d.lacking
		result.Explanation, lack = "The recordings have no frame in common: "+lack+".", ""
	case d.lacking != nil && !d.commonOnly:
		result = *d.lacking
		result.Explanation, lack = "The recordings agree on the frames that both have, but "+lack+".", ""
	}
	if lack != "" {
		notes = append(notes, "Only the frames that both have were compared: "+lack+".")
	}
	result.Notes, result.Compared = notes, d.compared
	return result
}
