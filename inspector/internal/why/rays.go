package why

import (
	"cmp"
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A RayVerdict says why a ray did or did not hit an entity.
type RayVerdict struct {
	Verdict
	Name   string `json:"name,omitempty"`
	Source string `json:"source,omitempty"`
}

// Link returns the message with its source.
func (v RayVerdict) Link() Link { return Link{Text: v.Message, Sources: sourceList(v.Source)} }

func rayName(r *world.Ray) string {
	name := "ray "
	if r.Name != "" {
		name += text.Quote(r.Name) + " "
	}
	return name + "from " + r.From.String() + " to " + r.To.String()
}

func judgeRays(w *world.World, caster, target *world.Entity) (all []RayVerdict) {
	const most = 32
	for _, r := range w.Annotations().Rays {
		if (r.Entity == caster.ID || r.Entity == value.None) && len(all) < most {
			v := judgeRay(w, &r, target)
			v.Message = "The " + rayName(&r) + " " + v.Message + "."
			all = append(all, RayVerdict{v, r.Name, r.Source})
		}
	}
	return all
}

// rayOutcome says what a ray hit, or else why it did not hit the first body on its line.
func rayOutcome(w *world.World, r *world.Ray) string {
	if r.Hit != value.None {
		return " hit " + w.Name(r.Hit)
	} else if r.Struck {
		return " hit something"
	}
	first, words := math.Inf(1), " hit nothing"
	for _, e := range w.In(plane.Around(r.From, r.To), nil) {
		if pass, crosses := cast(r.From, r.To, e.Before(r.Step), nil); crosses && e.ID != r.Entity && pass.Time < first {
			if v := judgeRay(w, r, e); v.Reason != Apart {
				first, words = pass.Time, " hit nothing: it "+v.Message
			}
		}
	}
	return words
}

func cast(from, to plane.Vec, b world.Body, choose world.Choice) (world.Pass, bool) {
	point := world.Dot(from, 0)
	return world.Sweep(&point, from.Sub(b.Position), to.Sub(b.Position), &b, 0, choose)
}

// judgeRay words its verdict as what follows the ray's name.
func judgeRay(w *world.World, r *world.Ray, e *world.Entity) Verdict {
	name := w.Name(e.ID)
	switch {
	case r.Hit == e.ID:
		return verdict(Collided, "hit %s", name)
	case e.Born == w.Tick && e.BirthStep > r.Step, e.Death != nil && e.Death.Step < r.Step:
		return verdict(Absent, "was cast while %s did not exist", name)
	case e.Collider == nil:
		return verdict(NoCollider, "cannot hit %s, which has no collider", name)
	}
	// If the step also moved the body, the ray may have been cast before that or after.
	var pass world.Pass
	for _, b := range [...]world.Body{e.Before(r.Step + 1), e.Before(r.Step)} {
		var crosses bool
		pass, crosses = cast(r.From, r.To, b, nil)
		if !crosses {
			return rayMiss(r, b, name)
		}
		if seen, ok := cast(r.From, r.To, b, func(_ world.Body, _ *world.Shape, _ world.Body, s *world.Shape) bool {
			return !s.Disabled && !s.Sensor && s.Layer&r.Mask != 0
		}); ok {
			pass = seen
		}
	}
	shape, at := pass.B.Shape, r.From.Lerp(r.To, pass.Time)
	crosses := "crosses " + w.NameOf(e.ID, pass.B) + " at " + at.String()
	switch {
	case r.Struck && r.End.Sub(r.From).Len() <= at.Sub(r.From).Len()+w.Noise(&e.Body):
		return verdict(Apart, "stopped at %s, before it came to %s", cmp.Or(nameIfAny(w, r.Hit), r.End.String()), name)
	case shape.Layer&r.Mask == 0:
		return verdict(Filtered, "%s, but its mask, %s, has no bit of that layer, %s", crosses, w.Layers(r.Mask), w.Layers(shape.Layer))
	case shape.Disabled:
		return verdict(Disabled, "%s, but %s is disabled", crosses, shapeName(w, e, shape))
	case shape.Sensor:
		return verdict(Sensor, "%s, but %s is a sensor, which an engine's rays may pass", crosses, shapeName(w, e, shape))
	case pass.B.OneWay.Dot(r.To.Sub(r.From)) > 0:
		return verdict(OneWay, "%s from behind: that is one-way, and blocks only at its %s", crosses, sideName(pass.B.OneWay, w.Up))
	case pass.Time == 0:
		return verdict(Unreported, "starts inside %s, and most engines do not count that as a hit", w.NameOf(e.ID, pass.B))
	}
	return verdict(Unreported, "%s, and nothing in the recording excuses the miss", crosses)
}

func nameIfAny(w *world.World, id value.ID) string {
	if id == value.None {
		return ""
	}
	return w.Name(id)
}

func rayMiss(r *world.Ray, b world.Body, name string) Verdict {
	point, length := world.Dot(r.From, 0), r.To.Sub(r.From).Len()
	end, _ := world.Nearest(new(point.At(r.To)), &b, math.Inf(1), nil)
	further := r.To.Add(r.To.Sub(r.From).Unit().Scale(max(length, 2*end.Distance)))
	if pass, ahead := cast(r.To, further, b, nil); ahead {
		return verdict(Apart, "ends %s short of %s", text.Number(pass.Time*further.Sub(r.To).Len()), name)
	}
	pass, _ := world.Closest(&point, r.From.Sub(b.Position), r.To.Sub(b.Position), &b, end.Distance*2, nil)
	return verdict(Apart, "misses %s by %s", name, text.Number(min(pass.Distance, end.Distance)))
}
