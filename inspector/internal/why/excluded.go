package why

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

// shapeName names a body, or one of its shapes if it has several.
func shapeName(w *world.World, e *world.Entity, s *world.Shape) string {
	switch {
	case len(e.Shapes) < 2:
		return w.Name(e.ID)
	case s.Name != "":
		return "the shape " + text.Quote(s.Name) + " of " + w.Name(e.ID)
	}
	return "shape " + strconv.Itoa(s.Index) + " of " + w.Name(e.ID)
}

// excluded says, as a clause, why the nearest two shapes never meet.
func (p pair) excluded(near *world.Approach) Verdict {
	a, b, sa, sb := p.a, p.b, near.A.Shape, near.B.Shape
	exclusion := p.Rule.Excludes(&a.Body, sa, &b.Body, sb)
	if exclusion == world.Disabled && !sa.Disabled || exclusion == world.Ignored && !slices.Contains(a.Ignores, b.ID) {
		a, b, sa, sb = b, a, sb, sa
	}
	switch exclusion {
	case world.Disabled:
		return verdict(Disabled, "%s is disabled", shapeName(p.World, a, sa))
	case world.BothSolid:
		return verdict(Filtered, "both are solids, which are not tested against each other")
	case world.OtherSpace:
		return verdict(Filtered, "they are in separate physics worlds")
	case world.Waived:
		return verdict(Filtered, "the game's own callback disabled the contact")
	case world.Ignored:
		return verdict(Filtered, "%s ignores %s", p.Name(a.ID), p.Name(b.ID))
	case world.Unlisted:
		return verdict(Filtered, "the game tests only listed pairs, and this is not one")
	case world.Grouped:
		return verdict(Filtered, "both are in group %d, and the members of a negative group never meet", sa.Group)
	}
	lacks := func(e *world.Entity, s *world.Shape, other *world.Entity, its *world.Shape) string {
		return fmt.Sprintf("the mask of %s, %s, has no bit of the layer of %s, %s", shapeName(p.World, e, s), p.Layers(s.Mask), shapeName(p.World, other, its), p.Layers(its.Layer))
	}
	words := lacks(a, sa, b, sb) + ", and " + lacks(b, sb, a, sa)
	if sa.Mask&sb.Layer != 0 {
		words = lacks(b, sb, a, sa)
	} else if sb.Mask&sa.Layer != 0 {
		words = lacks(a, sa, b, sb)
	}
	return verdict(Filtered, "%s (the filter is %q)", words, p.Rule)
}
