package view

import (
	"cmp"
	"image/color"
	"maps"
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Stage holds what there is to see at one moment of one recording. It is for
// the goroutine that owns the cursor given to Update, which it goes on reading.
type Stage struct {
	recording *tape.Recording
	lens      *roles.Lens
	cursor    *tape.Cursor
	roles     map[string]string
	moment    moment

	bodies []body
	// bodyInSlot holds 1 more than the index of each slot's body, or 0.
	bodyInSlot []int32
	bodyIndex  index
	offMap     int

	contacts   contacts
	knockbacks knockbacks
	history    history
	painter    painter
	found      []int
}

// A moment tells whether what the stage holds is still good.
type moment struct {
	pos                       tape.Pos
	frame                     int64
	placed, reportsCollisions bool
}

type bodyKind uint8

// The kinds, from the back to the front.
const (
	solidBody bodyKind = iota
	pointBody
	movingBody
	projectileBody
	bodyKinds
)

var kindColors = [bodyKinds]color.NRGBA{solidColor, pointColor, bodyColor, projectileColor}

type body struct {
	shape
	id   value.ID
	slot tape.Slot
	kind bodyKind
	// The rest is read when it is first drawn, since most bodies of a large world never are.
	inferred bool
	tint     color.NRGBA
	label    string
}

// NewStage returns an empty stage for a recording.
func NewStage(r *tape.Recording) *Stage {
	return &Stage{recording: r, lens: roles.NewLens(r)}
}

// Update shows the moment at a cursor on the stage's recording. It costs nothing
// if that is the moment shown. It may step the cursor within its frame, and puts it back.
func (s *Stage) Update(c *tape.Cursor) {
	s.cursor = c
	s.lens.Refresh()
	now := moment{c.Pos(), c.Frame(), c.Placed(), s.lens.KnowsEvent(roles.Collision)}
	if set := s.recording.Meta().Roles; !maps.Equal(set, s.roles) {
		s.roles, s.history = set, history{}
	} else if now == s.moment {
		return
	}
	s.moment = now
	s.readBodies()
	s.readKnockbacks()
	s.readContacts()
	s.history.observe(s)
}

// catchUp keeps what is read late from being read at another moment.
func (s *Stage) catchUp() {
	if s.cursor != nil {
		s.Update(s.cursor)
	}
}

func (s *Stage) readBodies() {
	state := s.cursor.State()
	s.bodies, s.offMap = s.bodies[:0], 0
	s.bodyIndex.reset()
	s.bodyInSlot = zeroed(s.bodyInSlot, len(state.IDs))
	for slot, id := range state.IDs {
		if id == value.None {
			continue
		}
		b, ok := s.lens.Body(state, tape.Slot(slot))
		if !ok {
			continue
		}
		outline, ok := shapeOf(&b)
		if !ok {
			s.offMap++
			continue
		}
		s.bodies = append(s.bodies, body{shape: outline, id: id, slot: tape.Slot(slot), kind: kindOf(&b, outline)})
		s.bodyInSlot[slot] = int32(len(s.bodies))
		s.bodyIndex.add(outline.bounds())
	}
}

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func kindOf(b *roles.Body, outline shape) bodyKind {
	switch {
	case outline.isPoint():
		return pointBody
	case b.Projectile:
		return projectileBody
	case b.Solid:
		return solidBody
	}
	return movingBody
}

// body returns an entity's body, or nil.
func (s *Stage) body(id value.ID) *body {
	if id == value.None || len(s.bodies) == 0 {
		return nil
	}
	if slot, ok := s.cursor.State().Slot(id); ok && s.bodyInSlot[slot] > 0 {
		return &s.bodies[s.bodyInSlot[slot]-1]
	}
	return nil
}

func (s *Stage) tint(b *body) color.NRGBA {
	if b.tint.A == 0 {
		b.tint = kindColors[b.kind]
		if hex, ok := s.lens.RGB(s.cursor.State(), b.slot); ok {
			b.tint = legible(rgb(hex))
		}
	}
	return b.tint
}

const (
	inferredMark = "~"
	longestLabel = 28
)

func printable(s string, limit int) string {
	return text.Shorten(text.Clean(text.Shorten(s, limit)), limit)
}

func (s *Stage) label(b *body) string {
	if b.label == "" {
		b.label = printable(s.lens.Label(s.cursor.State(), b.slot), longestLabel)
		if b.inferred = b.label == ""; b.inferred {
			b.label = inferredMark + s.lens.Describe(s.cursor.State(), b.slot)
		}
	}
	return b.label
}

// labelNow returns the label of an entity that is alive at the cursor, or "".
func (s *Stage) labelNow(id value.ID) string {
	if slot, alive := s.cursor.State().Slot(id); alive {
		return s.lens.Label(s.cursor.State(), slot)
	}
	return ""
}

// shortName is how a caption refers to an entity, which may be gone since it had the label given.
func (s *Stage) shortName(id value.ID, earlierLabel string) string {
	const longest = 14
	if label := cmp.Or(s.labelNow(id), earlierLabel); label != "" {
		return printable(label, longest)
	}
	return "#" + printable(id.String(), longest)
}
