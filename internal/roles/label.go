package roles

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Label returns an entity's label, or "". A part's is "Owner/Part".
func (l *Lens) Label(s *tape.State, slot tape.Slot) string {
	own := l.OwnLabel(s, slot)
	if own == "" {
		return l.playerTag(s, slot)
	}
	owner, isPart := l.OwnerOf(s, slot)
	if !isPart {
		return own
	}
	if prefix := l.OwnLabel(s, owner); prefix != "" {
		return prefix + text.PartSeparator + own
	}
	return own
}

// playerTag names an entity of an ECS, which has no labels, after a component such as Player. Otherwise it returns "".
func (l *Lens) playerTag(s *tape.State, slot tape.Slot) (tag string) {
	components := 0
	for t := range s.TablesOf(slot) {
		components++
		if strings.EqualFold(t.Layout.Name, "player") || strings.EqualFold(t.Layout.Name, "hero") {
			tag = strings.ToLower(t.Layout.Name)
		}
	}
	// A plain struct is the only component of its entity, whose id says as much already.
	if components < 2 || slot == tape.WorldSlot {
		return ""
	}
	return tag
}

// OwnerOf returns the living entity that another is a part of. For a part of a part, that is the outermost.
func (l *Lens) OwnerOf(s *tape.State, slot tape.Slot) (owner tape.Slot, isPart bool) {
	const deepest = 4 // also ends a ring of owners
	owner = slot
	for range deepest {
		id, named := l.Value(Owner, s, owner).ID()
		if !named {
			break
		}
		next, alive := s.Slot(id)
		if !alive || next == tape.WorldSlot {
			break
		}
		if next == slot {
			return slot, false
		}
		owner = next
	}
	return owner, owner != slot
}

// OwnLabel returns the label that the game gave an entity, exactly as it is, or "".
func (l *Lens) OwnLabel(s *tape.State, slot tape.Slot) string {
	v := l.Value(Label, s, slot)
	if label, ok := v.Text(); ok {
		return label
	}
	if _, ok := v.Float(); ok {
		return v.String()
	}
	return ""
}

// Describe infers a few words for an entity from its components, such as
// "enemy circle" or "solid box". They are safe to print.
func (l *Lens) Describe(s *tape.State, slot tape.Slot) string {
	var words []string
	for _, r := range []Role{Solid, Projectile} {
		if l.Is(r, s, slot) {
			words = append(words, r.String())
		}
	}
	if name := l.mostTelling(s, slot); name != "" && (len(words) == 0 || !l.Is(Projectile, s, slot)) {
		words = append(words, strings.ToLower(name))
	}
	has := func(r Role) bool { return len(l.Value(r, s, slot).Fields()) > 0 }
	_, placed := l.Vector(Position, s, slot)
	radius, _ := l.Number(Radius, s, slot)
	switch size, _ := l.Vector(Size, s, slot); {
	case has(Tiles):
		words = append(words, "tile map")
	case has(Shapes), has(Polygon):
		words = append(words, "shape")
	case placed && radius > 0:
		words = append(words, "circle")
	case placed && size.X > 0 && size.Y > 0:
		words = append(words, "box")
	case len(words) == 0 && placed:
		words = append(words, "point")
	case len(words) == 0:
		words = append(words, "empty")
	}
	return text.Clean(text.Shorten(strings.Join(words, " "), 40))
}

// commonplace lists components that say how a thing behaves rather than what it is.
var commonplace = []string{"health", "mass", "physics", "input", "sprite", "animation"}

// mostTelling picks the component that best says what an entity is: one with no role, and the shortest name.
func (l *Lens) mostTelling(s *tape.State, slot tape.Slot) (best string) {
	bestRank, count := 0, 0
	for t := range s.TablesOf(slot) {
		name, rank := t.Layout.Name, 3
		if l.PlayedBy(t.Layout) != 0 {
			rank = 1
		} else if slices.Contains(commonplace, strings.ToLower(name)) {
			rank = 2
		}
		count++
		if rank > bestRank || rank == bestRank && len(name) < len(best) {
			best, bestRank = name, rank
		}
	}
	// In a game of plain structs, the one component is the entity's type.
	if bestRank == 1 && (count > 1 || !slices.ContainsFunc(l.fields[Size], func(f field) bool { return f.layout.Name == best })) {
		return ""
	}
	return best
}

// Name is how a sentence refers to an entity: "player (#1)", or "#7". It is safe to print.
func (l *Lens) Name(s *tape.State, id value.ID) string {
	number := "#" + text.Clean(text.Shorten(id.String(), 40))
	if slot, ok := s.Slot(id); ok {
		if label := l.Label(s, slot); label == id.String() {
			return number[1:]
		} else if label != "" {
			return text.Clean(text.Shorten(label, 40)) + " (" + number + ")"
		}
	}
	return number
}

// RGB reads the color role, which is a number 0xRRGGBB or a string "#rrggbb".
func (l *Lens) RGB(s *tape.State, slot tape.Slot) (uint32, bool) {
	v := l.Value(Color, s, slot)
	if hex, ok := v.Text(); ok {
		n, err := strconv.ParseUint(strings.TrimPrefix(hex, "#"), 16, 24)
		return uint32(n), err == nil
	}
	n, ok := v.Integer()
	return uint32(n), ok && n > 0 && n <= 0xFFFFFF
}
