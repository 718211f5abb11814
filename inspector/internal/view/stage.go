package view

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Stage holds what there is to see at one moment of one recording. It is for
// the goroutine that owns the cursor given to Update, which it goes on reading.
type Stage struct {
	cursor *tape.Cursor
	world  *world.World
	roles  map[string]string
	moment moment
	// strays holds the entities that have been off the map, so that the rest need not be looked at to count them.
	strays map[*world.Entity]bool

	annotations world.Annotations
	history     history
	sight       sight
	painter     painter
}

// A moment tells whether what the stage holds is still good.
type moment struct {
	pos                       tape.Pos
	frame                     int64
	placed, reportsCollisions bool
}

// Update shows the moment at a cursor. A step or a few frames forwards costs only what has
// changed. It may step the cursor, and puts it back.
func (s *Stage) Update(c *tape.Cursor) {
	if c != s.cursor {
		*s = Stage{cursor: c, world: world.Open(c), strays: map[*world.Entity]bool{}}
		s.listen()
	}
	s.world.Lens.Refresh()
	now := moment{c.Pos(), c.Frame(), c.Placed(), s.world.Lens.KnowsEvent(roles.Collision)}
	if set := c.Recording().Meta().Roles; !maps.Equal(set, s.roles) {
		s.roles, s.history = set, history{}
	} else if now == s.moment {
		return
	}
	s.moment, s.sight.isCurrent = now, false
	s.world.CatchUp()
	s.world.Hooks.EndFrame()
	s.annotations = (world.Annotations{})
	if !s.isQuiet() {
		s.annotations = s.world.Annotations()
	}
	s.history.observe(s)
}

func (s *Stage) listen() {
	s.world.Hooks.EndFrame = func() { s.noteStrays(slices.Values(s.world.Changed())) }
	s.world.Hooks.Restated = func() {
		clear(s.strays)
		s.noteStrays(s.world.All())
	}
}

// Rehearse does the slow part of Update for a seek from one step to where a spare cursor stands, on the
// goroutine that owns that. It returns nil if there is none. Otherwise the stage's own goroutine
// calls show once the stage's cursor stands there too.
func (s *Stage) Rehearse(from tape.Pos, spare *tape.Cursor) (show func(*tape.Cursor)) {
	if from == spare.Pos() || world.IsNear(from, spare.Pos()) {
		return nil
	}
	next := new(Stage)
	next.Update(spare)
	return func(c *tape.Cursor) {
		*s = *next
		s.cursor, s.world.Cursor = c, c
		s.listen()
	}
}

// catchUp keeps what is read late from being read at another moment.
func (s *Stage) catchUp() { s.Update(s.cursor) }

func isOffMap(e *world.Entity) bool { return !e.Dead && !world.InWorld(e.Position) }

func (s *Stage) noteStrays(entities iter.Seq[*world.Entity]) {
	for e := range entities {
		if isOffMap(e) {
			s.strays[e] = true
		}
	}
	maps.DeleteFunc(s.strays, func(e *world.Entity, _ bool) bool { return !isOffMap(e) })
}

// YUp reports whether the game's y axis points up, as a Camera must be told.
func (s *Stage) YUp() bool { return s.world.Up.Y > 0 }

// isQuiet reports whether nothing happened in the moment's frame, so that the world's events are an earlier one's.
func (s *Stage) isQuiet() bool { return s.moment.frame != s.moment.pos.Frame }

// Entity returns a living entity that has a place, or nil. It is valid until the moment changes.
func (s *Stage) Entity(id value.ID) *world.Entity {
	if s.world == nil {
		return nil
	}
	if e := s.world.Entity(id); e != nil && e.Placed && !e.Dead {
		return e
	}
	return nil
}

func (s *Stage) isEmpty() bool {
	for e := range s.world.All() {
		if e.Placed {
			return false
		}
	}
	return true
}

func printable(s string, limit int) string {
	return text.Shorten(text.Clean(text.Shorten(s, limit)), limit)
}

// shortName is how a caption refers to an entity, which may be gone.
func (s *Stage) shortName(id value.ID) string {
	const longest = 20
	label := ""
	if gone := s.world.Departed(id); gone != nil {
		label = gone.Death.Label
	} else if slot, alive := s.cursor.State().Slot(id); alive {
		label = s.world.Lens.Label(s.cursor.State(), slot)
	}
	return cmp.Or(printable(label, longest), "#"+printable(id.String(), longest))
}
