package world

import (
	"image/color"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An Annotation is what a Ray, a Draw and a Log have in common.
type Annotation struct {
	// Step is a place in Steps.
	Step int
	// Entity is whom it is about, or value.None.
	Entity       value.ID
	Name, Source string
}

// A Ray is a cast, and what the game found.
type Ray struct {
	Annotation
	From, To Vec
	// End is the point of the hit if that is given, and otherwise To.
	End, Normal Vec
	// Hit may be value.None though it Struck something.
	Hit    value.ID
	Struck bool
	Mask   uint64
}

// A Drawing is some of a game's own debug drawing: Shapes, an Arrow of two points, or Text.
type Drawing struct {
	Annotation
	Shapes *Collider
	Arrow  []Vec
	Text   string
	At     Vec
	// OnScreen is set if its coordinates run from 0 to 1 across the view.
	OnScreen, Fill bool
	// Align is the part of the text's width that lies before At, and Size its height against the usual.
	Align, Size float64
	// Color is zero for the usual one.
	Color color.NRGBA
}

// A LogLine is a line of the game's log.
type LogLine struct {
	Annotation
	Message, Level string
}

// Annotations are what a game has said about a frame for people to read.
type Annotations struct {
	Rays     []Ray
	Drawings []Drawing
	Logs     []LogLine
}

// Annotations returns the frame's so far, without those that have no place in the world.
func (w *World) Annotations() (all Annotations) {
	if !slices.ContainsFunc([]roles.EventKind{roles.Ray, roles.Draw, roles.Log}, w.Lens.KnowsEvent) || w.Cursor.Pos().Frame != w.Frame {
		return all
	}
	for step, s := range w.Steps {
		for e := range w.Cursor.EventsOf(s.Pos.Step).All() {
			if kind := w.Lens.Kind(e); kind == roles.Ray || kind == roles.Draw || kind == roles.Log {
				v := e.Fields()
				all.add(kind, Annotation{step, w.Lens.Subject(e), textOf(v, "name"), textOf(v, "source")}, v)
			}
		}
	}
	return all
}

func (all *Annotations) add(kind roles.EventKind, a Annotation, v value.Value) {
	switch kind {
	case roles.Ray:
		if r, ok := readRay(a, v); ok {
			all.Rays = append(all.Rays, r)
		}
	case roles.Draw:
		all.Drawings = append(all.Drawings, readDrawing(a, v))
	default:
		all.Logs = append(all.Logs, LogLine{a, textOf(v, "message"), textOf(v, "level")})
	}
}

// textOf reads a member as text, which a number can be too.
func textOf(v value.Value, name string) string {
	v = v.Member(name)
	if s, ok := v.Text(); ok || !v.Exists() || v.Kind() == value.Null {
		return s
	}
	return v.Brief()
}

func pointOf(v value.Value, name string) (Vec, bool) {
	p, ok := vectorOf(v.Member(name))
	return p, ok && InWorld(p)
}

func readRay(a Annotation, v value.Value) (Ray, bool) {
	from, hasFrom := pointOf(v, "from")
	to, hasTo := pointOf(v, "to")
	r := Ray{Annotation: a, From: from, To: to, End: to, Hit: value.None, Mask: math.MaxUint64}
	hit := v.Member("hit")
	if id, named := hit.ID(); named && hit.Kind() != value.Bool {
		r.Hit = id
	}
	point, hasPoint := pointOf(v, "point")
	// A game that has the fields in every ray leaves zeros in those that miss.
	r.Struck = r.Hit != value.None || hit.Kind() == value.Bool && hit.Truthy() || !hit.Exists() && hasPoint
	if r.Struck && hasPoint {
		r.End = point
		r.Normal, _ = pointOf(v, "normal")
	}
	if mask, ok := v.Member("mask").Integer(); ok {
		r.Mask = mask
	}
	return r, hasFrom && hasTo
}

func readDrawing(a Annotation, v value.Value) Drawing {
	d := Drawing{Annotation: a, OnScreen: strings.EqualFold(textOf(v, "space"), "screen"), Fill: v.Member("fill").Truthy(), Size: 1, Color: colorOf(v.Member("color"))}
	d.Shapes, _ = ReadShapes(v.Member("shapes")) // what can be read is still worth showing
	if ends, err := readPoints(v.Member("arrow")); err == nil && len(ends) == 2 && InWorld(ends[0]) && InWorld(ends[1]) {
		d.Arrow = ends
	}
	if at, ok := pointOf(v, "at"); ok {
		d.At, d.Text = at, textOf(v, "text")
	}
	if size, _ := v.Member("size").Float(); size > 0 {
		d.Size = size
	}
	d.Align = 0.5 * float64(slices.Index([]string{"center", "right"}, strings.ToLower(textOf(v, "align")))+1)
	return d
}

// colorOf reads "#rrggbb", "#rrggbbaa" or the number 0xRRGGBB.
func colorOf(v value.Value) color.NRGBA {
	const opaque, withAlpha = 0xFF, len("rrggbbaa")
	n, _ := v.Integer()
	if n > 0 {
		n = n<<8 | opaque
	} else if hex, ok := v.Text(); ok {
		hex = strings.TrimPrefix(hex, "#") + "ff"
		if len(hex) >= withAlpha {
			n, _ = strconv.ParseUint(hex[:withAlpha], 16, 32)
		}
	}
	return color.NRGBA{R: uint8(n >> 24), G: uint8(n >> 16), B: uint8(n >> 8), A: uint8(n)}
}

// A Picture is what the game showed of an Area in a Frame, as a PNG or a JPEG in base64.
type Picture struct {
	Frame   int64
	Encoded string
	Area    plane.Bounds
}

// Picture returns the last of the frame so far, or nil.
func (w *World) Picture() *Picture {
	if !w.Lens.KnowsEvent(roles.Picture) {
		return nil
	}
	for events, i := w.Cursor.FrameEvents(), 1; i <= events.Len(); i++ {
		if e := events.At(events.Len() - i); w.Lens.Kind(e) == roles.Picture {
			v := e.Fields()
			low, hasMin := pointOf(v, "min")
			high, hasMax := pointOf(v, "max")
			if hasMin && hasMax {
				return &Picture{w.Frame, textOf(v, "png") + textOf(v, "jpeg"), plane.Around(low, high)}
			}
		}
	}
	return nil
}

// FunctionMark follows a line of code that is only where a function starts, and not the write itself.
const FunctionMark = " (function)"

// Sources lists the lines of code, among a step's events, that wrote an entity or that stand for the whole step.
func Sources(lens *roles.Lens, events tape.EventList, id value.ID) (sources []string) {
	for e := range events.All() {
		if lens.Kind(e) != roles.Source {
			continue
		}
		v := e.Fields()
		source, entities := textOf(v, "source"), v.Member("entities")
		if source != "" && v.Member("function").Truthy() {
			source += FunctionMark
		}
		if source != "" && (!entities.Exists() || slices.Contains(idsOf(entities), id)) && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	return sources
}

// Layers words a layer or a mask, with the game's names for its bits if it gives any: "5 (world, lifts)".
func (w *World) Layers(set uint64) string {
	const mostNamed = 8
	if set == math.MaxUint64 {
		return "all bits"
	}
	names, named := w.Lens.Value(roles.LayerNames, w.Cursor.State(), tape.WorldSlot).Fields(), false
	var words []string
	for rest := set; rest != 0; rest &= rest - 1 {
		bit, name := bits.TrailingZeros64(rest), ""
		if bit < len(names) {
			name, _ = names[bit].Value.Text()
		}
		named = named || name != ""
		if name == "" {
			name = strconv.FormatUint(1<<bit, 10)
		}
		words = append(words, text.Clean(text.Shorten(name, 40)))
	}
	switch number := strconv.FormatUint(set, 10); {
	case len(words) > mostNamed:
		return "0x" + strconv.FormatUint(set, 16)
	case named:
		return number + " (" + strings.Join(words, ", ") + ")"
	case len(words) > 1:
		return number + " (" + strings.Join(words, " + ") + ")"
	default:
		return number
	}
}
