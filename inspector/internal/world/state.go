package world

import (
	"path"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// varsOf returns a living entity's own variables, if an adapter sent them.
func (w *World) varsOf(e *Entity) value.Value {
	if e.Death != nil {
		return value.Value{}
	}
	return w.Cursor.State().Get(e.Slot, derive.Vars)
}

// IsDying reports whether the game says that an entity, or its owner, has died, though it is still there.
func (w *World) IsDying(e *Entity) bool {
	e = w.OwnerOf(e)
	return e.HasHealth && e.Health <= 0 || roles.IsInState(w.varsOf(e), roles.DeadState)
}

// IsClimbing reports whether the game says that an entity is on a ladder.
func (w *World) IsClimbing(e *Entity) bool { return roles.IsInState(w.varsOf(e), roles.ClimbingState) }

// WholeOf returns the body that a sensor belongs to, or else the entity itself.
// In a game that names no owners, that is a body which it lies in and moves as one with.
func (w *World) WholeOf(e *Entity) *Entity {
	if e.IsPart || e.Collider == nil || !e.IsSensor() || e.Projectile || len(e.Moves) == 0 || w.Lens.Knows(roles.Owner) {
		return w.OwnerOf(e)
	}
	whole := e
	for _, other := range w.OthersIn(e.Area(), nil) {
		isBetter := other.Collider != nil && (!other.IsSensor() || whole.IsSensor() && other.Slot < whole.Slot)
		if isBetter && other.Travel().Sub(e.Travel()).Len() <= w.Noise(&e.Body) && other.LastTravel().Sub(e.LastTravel()).Len() <= w.Noise(&e.Body) {
			whole = other
		}
	}
	return whole
}

// IsRealGame reports whether the recording is of a game that runs in some engine with a client of the link, as against a scene or a printed trace.
// Such a game has habits that nobody has described to the checks.
func (w *World) IsRealGame() bool {
	return w.Lens.HasIdentities() || w.Cursor.Recording().Meta().Game == "" && w.Cursor.Get(value.World, "Setup.seed").Exists()
}

// An Engine is what a game runs in, as far as advice differs.
type Engine string

// The engines.
const (
	UnknownEngine Engine = ""
	Godot         Engine = "godot"
	Love          Engine = "love"
	Pygame        Engine = "pygame"
	Phaser        Engine = "phaser"
	Web           Engine = "web"
	Box2D         Engine = "box2d"
)

// Engine goes by the adapter's word. An older adapter gives none, but its components and its source files show it.
func (w *World) Engine() Engine {
	adapter := w.Cursor.Get(value.World, derive.AdapterResource)
	if name, ok := adapter.Member("name").Text(); ok {
		if engine, _ := adapter.Member("engine").Text(); strings.HasPrefix(engine, "Phaser") {
			return Phaser
		}
		return Engine(name)
	}
	for _, layout := range w.Cursor.Recording().Layouts() {
		if layout.Name == "Node" && layout.Shape.Member("scene").Exists() {
			return Godot
		}
	}
	for name := range w.systems {
		if strings.HasPrefix(name, "love.") {
			return Love
		}
	}
	if !w.Lens.KnowsEvent(roles.Source) {
		return UnknownEngine
	}
	return engineOfSources(w.Lens, w.Cursor.FrameEvents())
}

func engineOfSources(lens *roles.Lens, events tape.EventList) Engine {
	for e := range events.All() {
		if lens.Kind(e) == roles.Source {
			file, _, _ := strings.Cut(textOf(e.Fields(), "source"), ":")
			return map[string]Engine{".py": Pygame, ".lua": Love, ".js": Web, ".ts": Web}[path.Ext(file)]
		}
	}
	return UnknownEngine
}

// IsGrounded returns the game's own flag, or failing that whether the body lies on a solid.
func (w *World) IsGrounded(e *Entity) bool {
	if flag := w.Value(roles.Grounded, e); flag.Exists() {
		return flag.Truthy()
	}
	return !e.Dead && slices.ContainsFunc(w.Stops(e), func(s Stop) bool { return s.By.Solid && !s.Hidden && w.SideOf(s.Normal) == Below })
}
