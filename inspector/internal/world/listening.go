package world

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Listening is what an entity has connected to its overlaps, and the switches that bear on them.
type Listening struct {
	Signals []string
	// Monitoring is off if it sees nothing, and Monitorable if nothing sees it.
	Monitoring, Monitorable bool
	// layer and mask are as the game set them, if hasFilter. The collider's are empty while a switch is off.
	layer, mask uint64
	hasFilter   bool
}

func (w *World) readListening(state *tape.State, e *Entity) {
	e.Listens = nil
	v := w.Lens.Value(roles.Listens, state, e.Slot)
	if !v.Member("signals").Exists() {
		return
	}
	isOn := func(name string) bool { return !v.Member(name).Exists() || v.Member(name).Truthy() }
	l := &Listening{Monitoring: isOn("monitoring"), Monitorable: isOn("monitorable")}
	for _, signal := range v.Member("signals").Fields() {
		if name, ok := signal.Value.Text(); ok {
			l.Signals = append(l.Signals, name)
		}
	}
	layer, hasLayer := v.Member("layer").Integer()
	mask, hasMask := v.Member("mask").Integer()
	l.layer, l.mask, l.hasFilter = layer, mask, hasLayer && hasMask
	e.Listens = l
	w.listening.Add(e.Slot)
}

// IsListening reports whether the game has connected anything to the entity's overlaps.
func (e *Entity) IsListening() bool { return e.Listens != nil && len(e.Listens.Signals) > 0 }

// Listeners yields the living entities that are listening.
func (w *World) Listeners() iter.Seq[*Entity] { return w.inSlots(&w.listening, (*Entity).IsListening) }

// filterOf returns the filter of an entity's shape as the game set it, whatever its switches.
func (e *Entity) filterOf(s *Shape) Filter {
	f := s.Filter
	if l := e.Listens; l != nil && l.hasFilter {
		f.Layer, f.Mask = l.layer, l.mask
	}
	return f
}

// A Break is the link that fails between an overlap and the handler that should hear of it.
type Break uint8

// The breaks, in the order in which an engine comes to them.
const (
	Unbroken Break = iota
	// MaskLacks is a filter that keeps the listener from seeing the other.
	MaskLacks
	// WrongSignal is a listener that waits for bodies and meets an area, or the other way round.
	WrongSignal
	MonitoringOff
	NotMonitorable
	// BlindToStatic is a Godot 4 area that is not monitorable, which the engine never tests against static bodies.
	BlindToStatic
)

// BreakBetween says why a listener's shape would not hear of another's, if they overlapped and were enabled.
func (w *World) BreakBetween(listener *Entity, own *Shape, other *Entity, its *Shape) Break {
	switch {
	case !w.sees(listener, own, other, its):
		return MaskLacks
	case !listener.ListensFor(its):
		return WrongSignal
	case !listener.Listens.Monitoring:
		return MonitoringOff
	case other.Listens != nil && !other.Listens.Monitorable:
		return NotMonitorable
	case !listener.Listens.Monitorable && own.Sensor && other.Solid && !its.Sensor && !other.EverMoved && w.isGodot4():
		return BlindToStatic
	}
	return Unbroken
}

// sees reports whether layers, masks and groups admit an overlap in the direction of the side that listens.
func (w *World) sees(listener *Entity, own *Shape, other *Entity, its *Shape) bool {
	a, b := Shape{Filter: listener.filterOf(own)}, Shape{Filter: other.filterOf(its)}
	if w.Rule == Mover {
		return a.Mask&b.Layer != 0
	}
	a.Disabled, b.Disabled = false, false
	x := w.Rule.Excludes(&listener.Body, &a, &other.Body, &b)
	return x != Masked && x != Grouped
}

// ListensFor reports whether a listener has a signal for that sort of shape. Godot has one for areas, and another for bodies.
func (e *Entity) ListensFor(s *Shape) bool {
	wrong := "area_"
	if s.Sensor {
		wrong = "body_"
	}
	return slices.ContainsFunc(e.Listens.Signals, func(name string) bool { return !strings.HasPrefix(name, wrong) })
}

func (w *World) isGodot4() bool {
	engine, _ := w.Cursor.Get(value.World, derive.AdapterResource).Member("engine").Text()
	return strings.HasPrefix(engine, "Godot 4")
}

// AnyShape returns the shape that stands for a collider: its main one, or a tile's. It may be nil.
func (c *Collider) AnyShape() *Shape {
	main := c.Main
	if c.Tiles != nil && len(c.Tiles.Kinds) > 0 {
		main = c.Tiles.Kinds[0].Main
	}
	return cmp.Or(main, &Part{}).Shape
}

// WordBreak gives a break as a clause, for findings and answers alike.
func (w *World) WordBreak(link Break, listener *Entity, own *Shape, other *Entity, its *Shape) string {
	listens := fmt.Sprintf("%s listens to %s", w.Name(listener.ID), text.Clean(strings.Join(listener.Listens.Signals, " and ")))
	ours, theirs, name := listener.filterOf(own), other.filterOf(its), w.Name(other.ID)
	switch {
	case link == MaskLacks && ours.Group == theirs.Group && ours.Group < 0:
		return fmt.Sprintf("%s, but both are in group %d, whose members never meet", listens, ours.Group)
	case link == MaskLacks && ours.Mask&theirs.Layer == 0:
		return fmt.Sprintf("%s, but its mask, %s, lacks the layer of %s, %s", listens, w.Layers(ours.Mask), name, w.Layers(theirs.Layer))
	case link == MaskLacks:
		return fmt.Sprintf("%s, but the mask of %s, %s, lacks its layer, %s", listens, name, w.Layers(theirs.Mask), w.Layers(ours.Layer))
	case link == WrongSignal && its.Sensor:
		return fmt.Sprintf("%s, but %s is an area, for which the signal is area_entered", listens, name)
	case link == WrongSignal:
		return fmt.Sprintf("%s, but %s is a body, for which the signal is body_entered", listens, name)
	case link == MonitoringOff && own.Sensor:
		return listens + ", but its monitoring is off"
	case link == MonitoringOff:
		return listens + ", but its contact_monitor is off, or it reports no contacts"
	case link == NotMonitorable:
		return fmt.Sprintf("%s, but %s is not monitorable", listens, name)
	case link == BlindToStatic:
		return listens + ", but it is not monitorable, and Godot 4 never tests such an area against a static body"
	}
	return listens
}
