package view

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
)

func box(x, y, w, h float64, more string) string {
	return fmt.Sprintf(`{"Transform": {"position": [%v, %v]}, "Collider": {"size": [%v, %v]}%s}`, x, y, w, h, more)
}

func at(x, y float64) string { return fmt.Sprintf(`{"Transform": {"position": [%v, %v]}}`, x, y) }

func named(label string) string { return `, "DebugType": {"label": "` + label + `"}` }

// stageAt reads a trace, given as lines, and stages a position in it.
func stageAt(t testing.TB, pos string, lines ...string) (*Stage, *tape.Cursor) {
	t.Helper()
	file, err := source.OpenBytes(t.Context(), "test.jsonl", []byte(strings.Join(lines, "\n")+"\n"), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := file.Close(); err != nil {
			t.Error(err)
		}
	})
	s, c := &Stage{}, file.Cursor()
	seek(t, s, c, pos)
	return s, c
}

func seek(t testing.TB, s *Stage, c *tape.Cursor, pos string) {
	t.Helper()
	if err := c.SeekText(pos); err != nil {
		t.Fatal(err)
	}
	before := c.Pos()
	if s.Update(c); c.Pos() != before {
		t.Fatalf("Update moved the cursor from %v to %v", before, c.Pos())
	}
}

// hit has two boxes that overlap by 4 in frame 1, and are parted 1 to 3.
func hit(separated string) []string {
	return []string{
		`{"frame": 0, "set": {"1": ` + box(-5, 0, 20, 20, named("hero")) + `, "2": ` + box(16, 0, 20, 20, named("bat")) + `}}`,
		`{"frame": 1, "system": "Move", "set": {"1": ` + at(0, 0) + `}}`,
		`{"frame": 1, "system": "Detect", "events": [{"id": 7, "type": "Collision", "a": 1, "b": 2, "mtv": [-4, 0]}]}`,
		`{"frame": 1, "system": "Respond", "set": {"1": ` + at(-1, 0) + `, "2": ` + at(19, 0) + `}, "events": [` + separated + `]}`,
		`{"frame": 1, "system": "Reap", "destroy": [2]}`,
		`{"frame": 2, "system": "Move", "set": {"1": ` + at(-2, 0) + `}}`,
	}
}

const separated = `{"type": "Separated", "cause": 7, "a": 2, "b": 1, "mtv": [4, 0], "share": 0.75}`

func camera(x, y, zoom float64) Camera {
	return Camera{Center: xy(x, y), Zoom: zoom, Width: 900, Height: 500}
}

func around(center, half vec) plane.Bounds { return rect(center.Sub(half), center.Add(half)) }

func only(overlays Overlays) Options {
	o := DefaultOptions()
	o.Overlays, o.Legend = overlays, false
	return o
}

func textWidth(s string, size float64) float64 {
	return 0.55 * size * float64(utf8.RuneCountInString(s))
}

// draw also checks what every list promises.
func draw(t testing.TB, s *Stage, c Camera, o Options) *List {
	t.Helper()
	list := new(List)
	o.MeasureText = textWidth
	s.Draw(list, c, o)
	view := plane.Bounds{Max: xy(c.Width, c.Height)}
	var texts []plane.Bounds
	for _, item := range list.Items {
		points := append(slices.Clone(item.Points), item.At)
		for _, q := range item.Quads {
			points = append(points, q.Min, q.Max)
		}
		for _, p := range points {
			if !view.Grown(400).Holds(spot(widen(p))) || !(item.Radius <= 400) {
				t.Fatalf("%+v is far outside the view", item)
			}
		}
		if item.Kind != Text {
			continue
		}
		size := float64(item.Size)
		b := rect(widen(item.At), widen(item.At).Add(xy(textWidth(item.Text, size), size)))
		if !view.Holds(b) || slices.ContainsFunc(texts, b.Grown(-0.5).Touches) {
			t.Fatalf("%q at %v leaves the view or overlaps other text", item.Text, b)
		}
		texts = append(texts, b)
	}
	return list
}

func widen(p Point) vec { return xy(float64(p.X), float64(p.Y)) }

func wording(list *List) string {
	var lines []string
	for _, item := range list.Items {
		if item.Kind == Text {
			lines = append(lines, item.Text)
		}
	}
	return strings.Join(lines, "\n")
}

func wantText(t *testing.T, list *List, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(wording(list), want) {
			t.Errorf("no %q in:\n%s", want, wording(list))
		}
	}
}

// inked returns the part of the screen that holds the polygons and lines of a colour.
func inked(list *List, c color.NRGBA) plane.Bounds {
	all := plane.Nowhere
	for _, item := range list.Items {
		for _, p := range item.Points {
			if item.Color == c {
				all = all.Union(spot(widen(p)))
			}
		}
	}
	return all
}

func near(a, b plane.Bounds, tolerance float64) bool {
	return math.Max(a.Min.Sub(b.Min).Len(), a.Max.Sub(b.Max).Len()) <= tolerance
}
