package view

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/value"
)

// busy has something for every overlay.
func busy() []string {
	const pushed = `, "Velocity": {"linear": [0, 90]}, "Knockback": {"velocity": [-150, 0], "remainingTime": 0.1}`
	lines := hit(separated + `, {"type": "KnockbackIgnored", "entity": 1, "velocity": [0, -150]}`)
	lines[0] = strings.Replace(lines[0], named("hero"), named("hero")+pushed, 1)
	return lines
}

func TestEveryOverlayCanBeSwitchedOffAndIsInTheLegend(t *testing.T) {
	s, c := stageAt(t, "0", busy()...)
	seek(t, s, c, "1:Respond")
	if list := draw(t, s, camera(0, 0, 6), only(0)); len(list.Items) != 1 || len(list.Items[0].Quads) != 1 {
		t.Errorf("with everything off there is more than the background: %+v", list.Items)
	}
	says := map[Overlays]string{
		Grid: "10 units", Colliders: "collider", Labels: "hero", Overlaps: "overlap", MTVs: "MTV\n", Knockbacks: "where it ends",
		IgnoredKnockbacks: "ignored\n", Velocities: "velocity", Trails: "trail",
	}
	for _, overlay := range AllOverlays() {
		options := only(overlay.Bit)
		options.Legend = true
		got := wording(draw(t, s, camera(0, 0, 6), options)) + "\n"
		for bit, word := range says {
			if named := bit == Labels && overlay.Bit == MTVs; !named && strings.Contains(got, word) != (bit == overlay.Bit) {
				t.Errorf("with only %s on, %q is wrongly there or missing in:\n%s", overlay.Name, word, got)
			}
		}
	}
}

func TestLegendHoldsStillDuringPlay(t *testing.T) {
	s, c := stageAt(t, "1", append(hit(separated), `{"frame": 50}`)...)
	options := DefaultOptions()
	options.Playing = true
	for _, pos := range []string{"1", "2", "50"} {
		seek(t, s, c, pos)
		if got := wording(draw(t, s, camera(0, 0, 6), options)); strings.Contains(got, "overlap") == (pos == "50") {
			t.Errorf("at %s the picture says:\n%s", pos, got)
		}
	}
}

func TestAPausedLegendListsOnlyWhatIsDrawn(t *testing.T) {
	s, c := stageAt(t, "1", hit(separated)...)
	wantText(t, draw(t, s, camera(0, 0, 6), DefaultOptions()), "overlap")
	seek(t, s, c, "2")
	if got := wording(draw(t, s, camera(0, 0, 6), DefaultOptions())); strings.Contains(got, "overlap") {
		t.Errorf("a frame after the contact, the picture says:\n%s", got)
	}
}

func TestTextStaysOutOfTheControls(t *testing.T) {
	s, _ := stageAt(t, "0", `{"frame": 0, "set": {"1": `+box(400, -225, 60, 30, named("coin"))+`, "2": `+at(1e300, 0)+`}}`)
	options := only(Labels)
	options.Controls = xy(200, 36)
	list := draw(t, s, camera(0, 0, 1), options)
	wantText(t, list, "not drawn")
	for _, item := range list.Items {
		if item.Kind == Text && float64(item.At.Y) < options.Controls.Y {
			t.Errorf("%q is at %v, under the controls", item.Text, item.At)
		}
	}
}

func TestASweptKnockbackEndsAtTheWall(t *testing.T) {
	for _, c := range []struct {
		sweep bool
		x     float64
		want  string
	}{{false, 0, "100 to go"}, {true, 0, "30 to go, against a solid"}, {true, 30, "held by a solid"}} {
		s, _ := stageAt(t, "0", fmt.Sprintf(`{"frame": 0, "resources": {"Setup": {"rules": {"sweep": %t}}}, "set": {"1": %s, "2": %s}}`, c.sweep,
			box(c.x, 0, 20, 20, `, "Knockback": {"velocity": [6000, 0], "remainingTime": 0.01}`), box(44, 0, 8, 200, `, "Solid": {}`)))
		wantText(t, draw(t, s, camera(50, 0, 4), only(Knockbacks)), c.want)
	}
}

func TestLabels(t *testing.T) {
	bodies := []string{
		`"1": ` + box(0, 0, 20, 20, named(`100%s\n\u001b[2J\u202e`)),
		`"2": ` + box(0, 40, 20, 20, named(strings.Repeat("long", 5000))),
		`"3": ` + box(0, -40, 20, 20, `, "Slime": {}`),
	}
	for i := range 8 {
		bodies = append(bodies, fmt.Sprintf(`"%d": %s`, 10+i, box(20*float64(i), 75, 20, 20, named("tile")+`, "Solid": {}`)))
	}
	s, _ := stageAt(t, "0", `{"frame": 0, "set": {`+strings.Join(bodies, ",")+`}}`)
	options := only(Labels)
	options.Hovered = 12
	list := draw(t, s, camera(0, 0, 2.5), options)
	wantText(t, list, `100%s\n\x1b[2J\u202e`, "longlon…", "~slime box")
	if n := strings.Count(wording(list), "tile"); n != 1 {
		t.Errorf("%d tiles are labelled, want only the hovered one", n)
	}
}

func TestAdviceWhenNoPositionIsKnown(t *testing.T) {
	s, c := stageAt(t, "0", `{"frame": 0, "set": {"1": {"Pos": [3, 4]}}}`)
	wantText(t, draw(t, s, camera(0, 0, 1), only(0)), "--role position=Component.field")
	c.Recording().SetRoles(map[string]string{"position": "Pos"})
	if b, ok := s.Bounds(); !ok || b != spot(xy(3, 4)) {
		t.Errorf("with the role set, the bounds are %v, %v", b, ok)
	}
}

// The checks are those that draw makes of every list.
func TestWildValuesGiveASoundPicture(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	wild := []float64{0, 1e-300, -1e-9, 1e9, 9e14, -1e30, 1.7e308, math.Inf(1), math.NaN()}
	number := func() float64 {
		if random.IntN(6) == 0 {
			return wild[random.IntN(len(wild))]
		}
		return random.Float64()*200 - 50
	}
	json := func() string { return strings.NewReplacer("+Inf", "inf", "NaN", "nan").Replace(fmt.Sprint(number())) }
	pair := func() string { return "[" + json() + "," + json() + "]" }
	place := func() vec { return xy(number(), number()) }
	for range 30 {
		var bodies, events []string
		for i := range 12 {
			collider := [...]string{`"size": ` + pair(), `"radius": ` + json()}[i%2]
			bodies = append(bodies, fmt.Sprintf(`"%d": {"Transform": {"position": %s, "rotation": %s}, "Collider": {%s}, "Velocity": {"linear": %s}, `+
				`"Knockback": {"velocity": %s, "remainingTime": %s}, "%s": {}}`, i, pair(), json(), collider, pair(), pair(), json(), [...]string{"Solid", "Projectile", "Orc"}[i%3]))
			events = append(events, fmt.Sprintf(`{"type": "Collision", "a": %d, "b": %d, "mtv": %s}, {"type": "KnockbackIgnored", "entity": %[1]d, "velocity": %[3]s}`, i, random.IntN(14), pair()))
		}
		start := `{"frame": 0, "set": {` + strings.Join(bodies, ",") + `}}`
		s, _ := stageAt(t, "1", start, `{"frame": 1, "events": [`+strings.Join(events[:random.IntN(2)*len(events)], ",")+`]}`)
		options := DefaultOptions()
		options.Ghost, _ = stageAt(t, "0", hit("")...)
		options.Selected, options.Hovered, options.Title = 1, 2, "title"
		for range 12 {
			options.Scale = 1 + float64(random.IntN(3))/2
			options.Legs = []Leg{{"one", "", place(), place()}, {"two", "", place(), place()}}
			options.Evidence = &checks.Evidence{
				Path: []vec{place(), place()}, Outlines: []world.Body{world.Dot(place(), place().X)},
				Arrows: []checks.Arrow{{From: place(), By: place(), Label: "arrow"}},
			}
			c := Camera{place(), math.Pow(10, 8*random.Float64()-3), 100 + 900*random.Float64(), 100 + 500*random.Float64(), random.IntN(2) == 0}
			if list := draw(t, s, c, options); len(list.Items) > 30000 {
				t.Fatalf("%d items for 12 bodies", len(list.Items))
			}
		}
	}
}

func TestGhostIsLinkedToItsTwin(t *testing.T) {
	s, _ := stageAt(t, "0", hit("")...)
	options, c := only(0), camera(0, 0, 4)
	options.Ghost, _ = stageAt(t, "1:Move", hit("")...)
	list := draw(t, s, c, options)
	if got := inked(list, ghostColor); !near(got, c.boundsToScreen(around(vec{}, xy(10, 10))), 1.5) {
		t.Errorf("the ghost covers %v", got)
	}
	if got := inked(list, faded(ghostColor, 0.7)); !near(got, c.boundsToScreen(rect(xy(-5, 0), vec{})), 0.01) {
		t.Errorf("the link covers %v", got)
	}
}

func TestShortLegsAreMagnifiedAlike(t *testing.T) {
	s, _ := stageAt(t, "0", hit("")...)
	options := only(0)
	options.Legs = []Leg{{"Move", "", vec{}, xy(2, 0)}, {"Push", "", xy(2, 0), xy(0, 1)}}
	list := draw(t, s, camera(0, 0, 1), options)
	wantText(t, list, "Move", "Push")
	if got := inked(list, white); got.Max.Y != 250+36 || math.Abs(got.Max.X-450-72) > 6 || !s.painter.shown.has(stretchedKey) {
		t.Errorf("the legs cover %v, want a marked chain that goes 72 right and 36 down", got)
	}
}

// field has n boxes in rows, 30 apart. Each fourth is in a contact and under knockback.
func field(t testing.TB, n int) *Stage {
	side := int(math.Sqrt(float64(n)))
	var bodies, events []string
	for i := range n {
		x, y, more := 30*float64(i%side), 30*float64(i/side), ""
		if i%side%2 == 0 && i/side%2 == 0 {
			x, more = x+12, `, "Knockback": {"velocity": [0, 50], "remainingTime": 0.1}`
			events = append(events, fmt.Sprintf(`{"type": "Collision", "a": %d, "b": %d, "mtv": [-2, 0]}`, i, i+1))
		}
		bodies = append(bodies, fmt.Sprintf(`"%d": %s`, i, box(x, y, 20, 20, more)))
	}
	s, _ := stageAt(t, "1", `{"frame": 0, "set": {`+strings.Join(bodies, ",")+`}}`, `{"frame": 1, "events": [`+strings.Join(events, ",")+`]}`)
	return s
}

func TestRedrawingGivesTheSamePictureWithoutAllocating(t *testing.T) {
	s, c, options := field(t, 1000), camera(300, 300, 2), DefaultOptions()
	options.Selected, options.Title = value.ID(320), "title"
	var first, again List
	s.Draw(&first, c, options)
	for range 20 { // by now the indexes have grids
		s.Draw(&again, c, options)
	}
	if !reflect.DeepEqual(first.Items, again.Items) {
		t.Error("the picture changed")
	}
	if n := testing.AllocsPerRun(5, func() { s.Draw(&again, c, options) }); n > 0 {
		t.Errorf("%v allocations for each picture", n)
	}
}

func TestAMultitudeIsDrawnWithLessDetail(t *testing.T) {
	list := draw(t, field(t, maxPlainBodies+1000), camera(2000, 2000, 0.03), DefaultOptions())
	wantText(t, list, "21000 bodies in view: zoom in")
	if len(list.Items) > 5000 || len(list.quads) > 5000 {
		t.Errorf("%d items and %d quads for a patch of 130 pixels", len(list.Items), len(list.quads))
	}
}

func BenchmarkDrawPaused(b *testing.B) {
	for _, n := range []int{1000, 100000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s, list, options := field(b, n), new(List), DefaultOptions()
			for range 10 {
				s.Draw(list, camera(300, 300, 2), options)
			}
			b.ReportAllocs()
			for b.Loop() {
				s.Draw(list, camera(300, 300, 2), options)
			}
		})
	}
}

func BenchmarkDrawAll100000(b *testing.B) {
	s, list, options := field(b, 100000), new(List), DefaultOptions()
	for b.Loop() {
		s.Draw(list, camera(4700, 4700, 0.05), options)
	}
}

func BenchmarkUpdate100000(b *testing.B) {
	s := field(b, 100000)
	for b.Loop() {
		s.moment = moment{}
		s.Update(s.cursor)
	}
}
