package replay

import "fmt"

// Vec is a point or a direction. A game's own struct{ X, Y float64 } can be passed as it is.
type Vec = struct{ X, Y float64 }

// A Shape is one of a box, a circle, a capsule, a polygon and a chain. A list of
// them can be drawn, or be a body's Roles.Shapes, or a kind of tile.
// A field that is zero is not recorded, so that the body's own setting holds.
type Shape struct {
	// Box is a full width and height, centred on Offset.
	Box Vec `json:"box"`
	// Circle is a radius.
	Circle float64 `json:"circle"`
	// Capsule is the two ends of a segment, and takes in all within Radius of it.
	Capsule []Vec `json:"capsule"`
	// Polygon may be concave, and wind either way.
	Polygon []Vec `json:"polygon"`
	// Chain is segments with no thickness, closed if Loop is set.
	Chain []Vec `json:"chain"`
	Loop  bool  `json:"loop"`
	// Radius rounds any shape outwards.
	Radius float64 `json:"radius"`

	Offset Vec `json:"offset"`
	// Rotation is in radians, about Offset.
	Rotation float64 `json:"rotation"`
	Name     string  `json:"name"`

	Sensor bool `json:"sensor"`
	// OneWay is set if it blocks only from above.
	OneWay bool `json:"oneWay"`
	// OneSided is "left" or "right" for a chain that blocks only from that side.
	OneSided string `json:"oneSided"`
	Layer    uint64 `json:"layer"`
	Mask     uint64 `json:"mask"`
	Group    int    `json:"group"`
	Disabled bool   `json:"disabled"`
}

// Each of these events ends with the line of code that made it, which emit fills in.
type (
	touch struct {
		A      ID     `json:"a"`
		B      ID     `json:"b"`
		Normal Vec    `json:"normal"`
		Source string `json:"source"`
	}
	placedTouch struct {
		A      ID      `json:"a"`
		B      ID      `json:"b"`
		Normal Vec     `json:"normal"`
		Point  Vec     `json:"point"`
		Depth  float64 `json:"depth"`
		Source string  `json:"source"`
	}
	ray struct {
		Entity ID     `json:"entity"`
		From   Vec    `json:"from"`
		To     Vec    `json:"to"`
		Source string `json:"source"`
	}
	rayHit struct {
		Entity ID     `json:"entity"`
		From   Vec    `json:"from"`
		To     Vec    `json:"to"`
		Hit    ID     `json:"hit"`
		Point  Vec    `json:"point"`
		Normal Vec    `json:"normal"`
		Source string `json:"source"`
	}
	drawnShapes struct {
		Shapes []Shape `json:"shapes" hitstop:"keep"`
		Color  uint32  `json:"color"`
		Source string  `json:"source"`
	}
	drawnArrow struct {
		Arrow  [2]Vec `json:"arrow"`
		Color  uint32 `json:"color"`
		Source string `json:"source"`
	}
	drawnText struct {
		Text   string `json:"text"`
		At     Vec    `json:"at"`
		Source string `json:"source"`
	}
	logLine struct {
		Message string `json:"message"`
		Entity  ID     `json:"entity"`
		Source  string `json:"source"`
	}
)

// Touch records a physics engine's own contact: a and b touch or are about to, and normal is the
// direction that moves a off b. Unlike [Recorder.Contact], it does not claim to know the MTV.
func (r *Recorder) Touch(a, b ID, normal Vec) EventID {
	if r == nil {
		return 0
	}
	return emit(r, "Contact", 0, caller(), touch{A: a, B: b, Normal: normal})
}

// TouchAt is Touch with the point of contact and the depth of the overlap.
func (r *Recorder) TouchAt(a, b ID, normal, point Vec, depth float64) EventID {
	if r == nil {
		return 0
	}
	return emit(r, "Contact", 0, caller(), placedTouch{A: a, B: b, Normal: normal, Point: point, Depth: depth})
}

// Ray records a cast that hit nothing. The caster may be NoID.
func (r *Recorder) Ray(caster ID, from, to Vec) EventID {
	if r == nil {
		return 0
	}
	return emit(r, "Ray", 0, caller(), ray{Entity: caster, From: from, To: to})
}

// RayHit records a cast, with what it hit, where, and the normal there.
func (r *Recorder) RayHit(caster ID, from, to Vec, hit ID, point, normal Vec) EventID {
	if r == nil {
		return 0
	}
	return emit(r, "Ray", 0, caller(), rayHit{Entity: caster, From: from, To: to, Hit: hit, Point: point, Normal: normal})
}

// Draw shows shapes, in world coordinates, from this system to the end of the frame. The color is 0xRRGGBB, or 0 for the usual one.
func (r *Recorder) Draw(color uint32, shapes ...Shape) {
	if r != nil {
		// The copy spares a game that does not record from putting its shapes on the heap.
		emit(r, "Draw", 0, caller(), drawnShapes{Shapes: append([]Shape{}, shapes...), Color: color})
	}
}

// DrawArrow is Draw for an arrow.
func (r *Recorder) DrawArrow(color uint32, from, to Vec) {
	if r != nil {
		emit(r, "Draw", 0, caller(), drawnArrow{Arrow: [2]Vec{from, to}, Color: color})
	}
}

// DrawText is Draw for text, which is formatted as by fmt.Sprintf.
func (r *Recorder) DrawText(at Vec, format string, args ...any) {
	if r != nil {
		emit(r, "Draw", 0, caller(), drawnText{Text: fmt.Sprintf(format, args...), At: at})
	}
}

// Log puts a line on the timeline, formatted as by fmt.Sprintf. The entity may be NoID.
func (r *Recorder) Log(entity ID, format string, args ...any) {
	if r != nil {
		emit(r, "Log", 0, caller(), logLine{Message: fmt.Sprintf(format, args...), Entity: entity})
	}
}
