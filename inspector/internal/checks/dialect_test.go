package checks

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A dialect is one of the ways in which another game might have traced the same play.
type dialect struct {
	name string
	// scale and shift change the units and the origin, and format is how numbers are printed.
	scale, shift float64
	format       string
	corner       bool // positions are top-left corners
	swapped      bool // pairs come in the other order
	lineAnEvent  bool
	// flipped has y point up, turned has the whole level on its side, and pace multiplies the tick rate.
	flipped, turned bool
	pace            float64
	noisy           bool // the mouse moves in every frame
	// The rest lose information, so that some faults can no longer be found.
	oneStep, unnamed, silent bool
	every                    int64 // only every so many frames are printed
}

var faithful = []dialect{
	{name: "metres", scale: 1.0 / 32},
	{name: "hundredths", scale: 0.01},
	{name: "far out", shift: 1e6},
	{name: "two decimals", format: "%.2f"},
	{name: "corners", corner: true},
	{name: "y up", flipped: true},
	{name: "on its side", turned: true},
	{name: "144 a second", pace: 2.4},
	{name: "a moving mouse", noisy: true},
	{name: "swapped", swapped: true, lineAnEvent: true},
}

var lossy = []dialect{
	{name: "coarse metres", scale: 1.0 / 32, format: "%.2f"},
	{name: "one decimal", format: "%.1f"},
	{name: "no systems", oneStep: true},
	{name: "unnamed systems", unnamed: true},
	{name: "no events", silent: true},
	{name: "sampled", oneStep: true, every: 5},
}

// A reteller writes what roles can see of a recording as a trace in a dialect.
type reteller struct {
	dialect
	lens    *roles.Lens
	out     strings.Builder
	printed map[string]string // by id
	solids  map[string]vec
	events  []string
}

func retell(t testing.TB, rec *tape.Recording, d dialect) []byte {
	t.Helper()
	r := &reteller{dialect: d, lens: roles.NewLens(rec), printed: map[string]string{}, solids: map[string]vec{}}
	r.pace = cmp.Or(r.pace, 1)
	up := map[bool]string{false: "-y", true: "+y"}[d.flipped]
	anchor := map[bool]string{false: "center", true: "min"}[d.corner]
	fmt.Fprintf(&r.out, `{"trace": 1, "tickRate": %v, "roles": {"anchor": %q, "up": %q}}`+"\n", rec.Meta().Rate()*r.pace, anchor, up)
	c := rec.Cursor()
	for c.Next() {
		if d.every > 0 && c.Frame()%d.every != 0 {
			continue
		}
		r.gatherEvents(c)
		if !d.oneStep || c.EndsFrame() {
			r.writeStep(c)
		}
	}
	if err := c.Err(); err != nil {
		t.Fatal(err)
	}
	return []byte(r.out.String())
}

func (r *reteller) number(x float64) string {
	if r.format == "" {
		return strings.ToLower(fmt.Sprintf("%f", x))
	}
	return strings.ToLower(fmt.Sprintf(r.format, x))
}

func (r *reteller) length(x float64) float64 {
	if r.scale != 0 {
		return x * r.scale
	}
	return x
}

func (r *reteller) vector(v vec) string {
	if r.flipped {
		v.Y = -v.Y
	}
	if r.turned {
		v = vec{X: -v.Y, Y: v.X}
	}
	return r.size(v)
}

func (r *reteller) size(v vec) string {
	return "[" + r.number(r.length(v.X)) + ", " + r.number(r.length(v.Y)) + "]"
}

func (r *reteller) angle(a float64) string {
	if r.flipped {
		a = -a
	}
	return r.number(a)
}

func (r *reteller) gatherEvents(c *tape.Cursor) {
	for e := range c.Events().All() {
		switch kind := r.lens.Kind(e); {
		case r.silent:
		case kind == roles.Damaged:
			r.events = append(r.events, fmt.Sprintf(`{"type": "Damaged", "entity": "%v", "source": "%v"}`, r.lens.Subject(e), r.lens.Source(e)))
		case kind == roles.Collision:
			k, _ := r.lens.Contact(e)
			if r.swapped {
				k.A, k.B, k.MTV = k.B, k.A, k.MTV.Scale(-1)
			}
			toi := map[bool]string{true: `, "toi": 0.5`}[k.IsSwept]
			r.events = append(r.events, fmt.Sprintf(`{"type": "Collision", "a": "%v", "b": "%v", "mtv": %s%s}`, k.A, k.B, r.vector(k.MTV), toi))
		}
	}
}

func (r *reteller) writeStep(c *tape.Cursor) {
	head := fmt.Sprintf(`{"frame": %d`, c.Frame())
	if system := c.Step().System; tape.IsSystem(system) && !r.oneStep && !r.unnamed {
		head += fmt.Sprintf(`, "system": %q`, system)
	}
	if r.noisy {
		head += fmt.Sprintf(`, "resources": {"Controls": {"axes": {"mouseX": %d}}}`, c.Frame()*c.Frame()%97)
	}
	for ; r.lineAnEvent && len(r.events) > 0; r.events = r.events[1:] {
		fmt.Fprintf(&r.out, "%s, %s}\n", head, events(r.events[0]))
	}
	var changed, dead []string
	state := c.State()
	for id := range r.printed {
		if !isAlive(state, id) {
			dead = append(dead, `"`+id+`"`)
			delete(r.printed, id)
		}
	}
	for _, s := range state.Entities() {
		id := state.IDs[s].String()
		position, _ := r.lens.Vector(roles.Position, state, s)
		if last, known := r.solids[id]; known && last == position {
			continue // few of them move, and there are many
		} else if r.lens.Is(roles.Solid, state, s) {
			r.solids[id] = position
		}
		if now := r.components(state, s); now != r.printed[id] {
			changed, r.printed[id] = append(changed, fmt.Sprintf(`%q: {%s}`, id, now)), now
		}
	}
	fmt.Fprintf(&r.out, `%s, %s, "destroy": [%s], %s}`+"\n", head, set(changed...), strings.Join(dead, ", "), events(r.events...))
	r.events = nil
}

func isAlive(state *tape.State, id string) bool {
	_, alive := state.Slot(value.ParseID(id))
	return alive
}

func (r *reteller) components(state *tape.State, s tape.Slot) string {
	position, _ := r.lens.Vector(roles.Position, state, s)
	size, _ := r.lens.Vector(roles.Size, state, s)
	offset, _ := r.lens.Vector(roles.Offset, state, s)
	radius, _ := r.lens.Number(roles.Radius, state, s)
	rotation, _ := r.lens.Number(roles.Rotation, state, s)
	if size.IsZero() && radius == 0 {
		return ""
	}
	if position = position.Add(vec{X: r.shift, Y: -r.shift}); r.corner && radius == 0 {
		position = position.Sub(size.Scale(0.5))
	}
	k, running := r.lens.Knockback(state, s)
	if !running {
		k = roles.Knockback{} // the timer is kept, at zero
	}
	if r.turned {
		size = vec{X: size.Y, Y: size.X}
	}
	timer := map[bool]string{true: "%.2f", false: "%f"}[r.pace == 1]
	parts := []string{
		fmt.Sprintf(`"Transform": {"position": %s, "rotation": %s}`, r.vector(position), r.angle(rotation)),
		fmt.Sprintf(`"Collider": {"size": %s, "offset": %s, "radius": %s, "layer": %d, "mask": %d}`, r.size(size), r.vector(offset), r.number(r.length(radius)),
			uint32(r.lens.Bits(roles.Layer, state, s)), uint32(r.lens.Bits(roles.Mask, state, s))),
		fmt.Sprintf(`"Knockback": {"velocity": %s, "remainingTime": %s}`, r.vector(k.Velocity.Scale(r.pace)), strings.ToLower(fmt.Sprintf(timer, k.Left/r.pace))),
	}
	if v, ok := r.lens.Vector(roles.Velocity, state, s); ok {
		parts = append(parts, fmt.Sprintf(`"Velocity": {"linear": %s}`, r.vector(v.Scale(r.pace))))
	}
	if r.lens.Value(roles.Grounded, state, s).Exists() {
		parts = append(parts, grounded(r.lens.Is(roles.Grounded, state, s)))
	}
	if hp, ok := r.lens.Number(roles.Health, state, s); ok && r.lens.Value(roles.Invulnerable, state, s).Exists() {
		parts = append(parts, fmt.Sprintf(`"Health": {"hp": %v, "invulnerable": %v}`, hp, r.lens.Is(roles.Invulnerable, state, s)))
	}
	if r.lens.Is(roles.Solid, state, s) {
		parts = append(parts, isSolid)
	}
	if r.lens.Is(roles.Projectile, state, s) {
		parts = append(parts, isShot)
	}
	return strings.Join(parts, ", ")
}
