package doctor

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Kind is the entities that share a label, but for a number at its end.
type Kind struct {
	Label string `json:"label"`
	// Count is how many there were in all.
	Count int `json:"count"`
	// Is is a behavior, such as "solid", or else "tile map", "point" or "no position".
	Is    string `json:"is"`
	Moves bool   `json:"moves"`
	// Path is where the first was found, and Shape the fields that its shape was read from.
	Path      string   `json:"path"`
	Shape     string   `json:"shape"`
	Variables []string `json:"variables"`

	// guessed is the component of that name, and unread lists the variables that were not read whole.
	guessed              value.Value
	unread               []string
	hasCollider, isFound bool
}

const (
	isTileMap    = "tile map"
	isPoint      = "point"
	isNoPosition = "no position"
)

// A census sorts the entities of a run into kinds.
type census struct {
	world *world.World
	kinds map[string]*Kind
	// moved holds the living entities that have been looked at since they first moved.
	moved map[*world.Entity]bool
}

func (c *census) take(ctx context.Context, progress tape.Progress) error {
	w := c.world
	c.moved = map[*world.Entity]bool{}
	w.Hooks.Restated = func() {
		for e := range w.All() {
			c.look(e).Count++
		}
	}
	w.Hooks.AfterStep = c.afterStep
	frames, _ := w.Cursor.Recording().Frames()
	for ctx.Err() == nil && w.Cursor.Next() {
		w.Advance()
		progress.Report(w.Frame-frames.From, frames.To-frames.From)
	}
	for e := range w.All() { // a unit may have been learnt since
		c.look(e)
	}
	return cmp.Or(ctx.Err(), w.Cursor.Err())
}

func (c *census) afterStep() {
	w := c.world
	for _, life := range w.Cursor.Step().Born {
		if e := w.InSlot(life.Slot); e != nil {
			c.look(e).Count++
		}
	}
	for _, e := range w.MovedNow {
		if !c.moved[e] && !e.Dead {
			c.moved[e] = true
			c.look(e).Moves = true
		}
	}
	for _, e := range w.Died {
		delete(c.moved, e)
	}
}

// look brings an entity's kind up to date, and returns it.
func (c *census) look(e *world.Entity) *Kind {
	w, state := c.world, c.world.Cursor.State()
	label := cmp.Or(w.LabelOf(e), w.Lens.Describe(state, e.Slot))
	name := roles.KindName(label)
	k := c.kinds[name]
	if k == nil {
		identity := w.Lens.Identity(state, e.Slot)
		k = &Kind{Label: label, Variables: []string{}, isFound: identity.Member("found").Truthy()}
		k.Path, _ = identity.Member("path").Text()
		k.Shape, _ = identity.Member("shape").Text()
		c.kinds[name] = k
	}
	if e.Collider != nil || !k.hasCollider {
		k.Is, k.hasCollider = whatIs(e), e.Collider != nil
	}
	if guessed := state.Get(e.Slot, derive.Guessed); guessed.Exists() {
		k.guessed = guessed
	}
	for _, f := range state.Get(e.Slot, derive.Vars).Fields() {
		if !slices.Contains(k.Variables, f.Name) {
			k.Variables = append(k.Variables, f.Name)
		}
		if isUnread(f) && !slices.Contains(k.unread, f.Name) {
			k.unread = append(k.unread, f.Name)
		}
	}
	return k
}

// isUnread reports a variable behind a getter, or the mark that stands for those beyond the limit.
func isUnread(f value.Field) bool {
	words, _ := f.Value.Text()
	return words == "<getter>" || f.Name == "…"
}

func whatIs(e *world.Entity) string {
	switch {
	case !e.Placed:
		return isNoPosition
	case e.Collider == nil:
		return isPoint
	case e.Tiles != nil:
		return isTileMap
	case e.Projectile:
		return string(roles.AsProjectile)
	case e.IsSensor() || e.Main != nil && e.Main.Shape.Sensor:
		return string(roles.AsSensor)
	case e.Solid && e.Main != nil && !e.Main.OneWay.IsZero():
		return string(roles.AsOneWay)
	case e.Solid:
		return string(roles.AsSolid)
	}
	return string(roles.AsBody)
}

// sorted puts first what has a collider.
func (c *census) sorted() []*Kind {
	rank := func(k *Kind) int {
		if k.hasCollider {
			return 0
		}
		return 1
	}
	return append([]*Kind{}, slices.SortedFunc(maps.Values(c.kinds), func(a, b *Kind) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label)))
	})...)
}
