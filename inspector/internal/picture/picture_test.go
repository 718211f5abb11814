package picture

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/systems"
)

// duel has a player and an enemy that overlap by 3 in frame 1.
func duel(t *testing.T, rules string) *tape.Cursor {
	t.Helper()
	scene := `{"frames": 12, "rules": {` + rules + `}, "entities": [
		{"Transform": {}, "Collider": {"size": [20, 20]}, "Velocity": {}, "Player": {}},
		{"Transform": {"position": [17, 0]}, "Collider": {"size": [20, 20]}, "Velocity": {}, "Enemy": {}, "Mass": {"value": 5}}]}`
	file, err := source.OpenBytes(t.Context(), "duel.json", []byte(scene), source.Options{RunScene: live.New(systems.Game()).RunScene})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := file.Close(); err != nil {
			t.Error(err)
		}
	})
	c := file.Cursor()
	if err := c.Seek(tape.EndOf(1)); err != nil {
		t.Fatal(err)
	}
	return c
}

func count(picture image.Image, want color.RGBA) (n int) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == want {
				n++
			}
		}
	}
	return n
}

var amber, pink = color.RGBA{0xFF, 0xCB, 0x3D, 0xFF}, color.RGBA{0xF7, 0x9A, 0xE0, 0xFF}

func TestPNGShowsTheArrowsThatAreSwitchedOn(t *testing.T) {
	c := duel(t, "")
	for _, overlays := range []view.Overlays{view.DefaultOverlays(), view.MTVs, view.Knockbacks, 0} {
		var out bytes.Buffer
		if err := PNG(&out, c, Options{Width: 500, Height: 300, Overlays: &overlays, NoLegend: true, Entities: []value.ID{1}}); err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(&out)
		if err != nil {
			t.Fatal(err)
		}
		mtv, knockback := count(picture, amber), count(picture, pink)
		if picture.Bounds().Size() != image.Pt(500, 300) || (mtv > 40) != overlays.Has(view.MTVs) || (knockback > 40) != overlays.Has(view.Knockbacks) {
			t.Errorf("overlays %b: %v with %d MTV and %d knockback pixels", overlays, picture.Bounds(), mtv, knockback)
		}
	}
}

func TestPromisedKnockbackIsWhatTheGameThenDoes(t *testing.T) {
	for rules, want := range map[string]string{"": "17.5", `"clampKnockback": true`: "15"} {
		c := duel(t, rules)
		var list view.List
		stage := &view.Stage{}
		stage.Update(c)
		stage.Draw(&list, view.Camera{Zoom: 5, Width: 900, Height: 500}, view.DefaultOptions())
		from, _ := stage.BoundsOf(1)
		if err := c.Seek(tape.EndOf(12)); err != nil {
			t.Fatal(err)
		}
		to, _ := stage.BoundsOf(1)
		promised := slices.ContainsFunc(list.Items, func(item view.Item) bool { return strings.HasSuffix(item.Text, " "+want+" to go") })
		if went := from.Min.Sub(to.Min).String(); !promised || went != "("+want+", 0)" {
			t.Errorf("rules {%s}: promised %s = %v, and it went %s", rules, want, promised, went)
		}
	}
}

func TestCanvasCoversTheRightArea(t *testing.T) {
	ink, middle := color.NRGBA{A: 0xFF}, view.Point{X: 20, Y: 20}
	for name, test := range map[string]struct {
		item view.Item
		area float64
	}{
		"triangle":    {view.Item{Kind: view.Polygon, Points: []view.Point{{X: 1, Y: 1}, {X: 21.5, Y: 1}, {X: 1, Y: 11}}}, 102.5},
		"line":        {view.Item{Kind: view.Polyline, Width: 2, Points: []view.Point{{X: 5, Y: 5}, {X: 17, Y: 21}}}, 40},
		"corner":      {view.Item{Kind: view.Polyline, Width: 2, Points: []view.Point{{X: 5, Y: 5}, {X: 25, Y: 5}, {X: 25, Y: 25}}}, 80},
		"ring":        {view.Item{Kind: view.Circle, At: middle, Radius: 10, Width: 2}, 40 * math.Pi},
		"cut by edge": {view.Item{Kind: view.Circle, Radius: 20}, 100 * math.Pi},
	} {
		c := canvas{image: image.NewRGBA(image.Rect(0, 0, 40, 40))}
		test.item.Color = ink
		c.draw(&view.List{Items: []view.Item{test.item}})
		area := 0.0
		for i := 3; i < len(c.image.Pix); i += 4 {
			area += float64(c.image.Pix[i]) / 0xFF
		}
		if math.Abs(area/test.area-1) > 0.02 {
			t.Errorf("%s covers %.1f pixels, want %.1f", name, area, test.area)
		}
	}
}

func TestGIFKeepsEveryFrameOfAShortRangeAndItsColours(t *testing.T) {
	var out bytes.Buffer
	var done, total int64
	options := Options{Width: 400, Height: 240, NoLegend: true}
	err := GIF(t.Context(), &out, duel(t, "").Recording(), tape.AllFrames, options, func(d, n int64) { done, total = d, n })
	if err != nil {
		t.Fatal(err)
	}
	film, err := gif.DecodeAll(&out)
	if err != nil {
		t.Fatal(err)
	}
	if len(film.Image) != 13 || slices.Min(film.Delay) < minDelay || done == 0 || done != total {
		t.Fatalf("%d images, delays %v, progress %d of %d", len(film.Image), film.Delay, done, total)
	}
	screen := image.NewRGBA(film.Image[0].Rect)
	for frame, part := range film.Image {
		draw.Draw(screen, part.Rect, part, part.Rect.Min, draw.Over)
		if (count(screen, amber) > 10) != (frame == 1) || (count(screen, pink) > 10) != (frame >= 1 && frame < 8) || !screen.Opaque() {
			t.Errorf("frame %d has %d MTV and %d knockback pixels", frame, count(screen, amber), count(screen, pink))
		}
	}
}

func TestPace(t *testing.T) {
	for _, test := range []struct {
		frames int64
		rate   float64
		says   string
	}{
		{20, 60, "0.167× speed"}, {150, 60, "0.833× speed"}, {600, 60, "1 frame in 2"}, {600, 240, "1 frame in 5"},
		{200, 30, ""}, {10, 1, ""}, {180000, 60, "100× speed, 1 frame in 600"},
	} {
		p := paceOf(test.frames, test.rate, DefaultWidth*DefaultHeight)
		images, shown := int(test.frames/p.stride), 0
		for i := range images {
			shown += p.delayOf(i)
		}
		want := 100 * float64(test.frames) / test.rate / p.speed
		if p.String() != test.says || p.delay < minDelay || images > maxImages || math.Abs(float64(shown)-want) > 1 {
			t.Errorf("%+v: %q, %d images that last %d, want %v", test, p, images, shown, want)
		}
	}
}

func TestErrors(t *testing.T) {
	c := duel(t, "")
	if err := PNG(io.Discard, c, Options{Width: -3}); err == nil || !strings.Contains(err.Error(), "-3x600") {
		t.Errorf("bad size: %v", err)
	}
	if err := GIF(t.Context(), io.Discard, c.Recording(), tape.Range{From: 50, To: 60}, Options{}, nil); err == nil || !strings.Contains(err.Error(), "50 to 60") {
		t.Errorf("bad range: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := GIF(ctx, io.Discard, c.Recording(), tape.AllFrames, Options{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
