package replay_test

import (
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"runtime"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/replay"
)

func TestAnnotationsKnowTheirLines(t *testing.T) {
	type point struct{ X, Y float64 } // a game's own
	a, b, line := point{1, 2}, point{3, 4}, 0
	now, _ := last(t, replay.Options{}, func(r *replay.Recorder) {
		_, _, line, _ = runtime.Caller(0)
		r.System("Look")
		r.Touch(1, 2, a)
		r.TouchAt(1, 2, a, b, 0.5)
		r.Ray(replay.NoID, a, b)
		r.RayHit(1, a, b, 2, b, a)
		r.Draw(0xff, replay.Shape{Circle: 2, Offset: a}, replay.Shape{Chain: []replay.Vec{a, b}, Loop: true})
		r.DrawArrow(0, a, b)
		r.DrawText(a, "hp %d", 3)
		r.Log(1, "landed at %v", 7)
	})
	if want := fmt.Sprint("annotate_test.go:", line+1); !strings.HasSuffix(now.Source(), want) {
		t.Errorf("the system is at %s, want %s", now.Source(), want)
	}
	want := []string{
		`Contact{a: #1, b: #2, normal: (1, 2)`,
		`Contact{a: #1, b: #2, normal: (1, 2), point: (3, 4), depth: 0.5`,
		`Ray{entity: none, from: (1, 2), to: (3, 4)`,
		`Ray{entity: #1, from: (1, 2), to: (3, 4), hit: #2, point: (3, 4), normal: (1, 2)`,
		`Draw{shapes: [{circle: 2, offset: (1, 2)}, {chain: [(1, 2), (3, 4)], loop: true}], color: 255`,
		`Draw{arrow: [(1, 2), (3, 4)], color: 0`,
		`Draw{text: "hp 3", at: (1, 2)`,
		`Log{message: "landed at 7", entity: #1`,
	}
	if len(now.Events()) != len(want) {
		t.Fatalf("the events are %v", now.Events())
	}
	for i, e := range now.Events() {
		if got := e.Type + e.Fields.String(); !strings.HasPrefix(got, want[i]+", source: ") || !strings.HasSuffix(got, fmt.Sprintf(`annotate_test.go:%d"}`, line+2+i)) {
			t.Errorf("got %s, want %s", got, want[i])
		}
	}
}

// A texture gives its pixels only all at once, as one on a graphics card should be asked to.
type texture struct{ *image.RGBA }

func (texture) At(int, int) color.Color    { panic("one pixel at a time") }
func (t texture) ReadPixels(pixels []byte) { copy(pixels, t.Pix) }

func TestPictures(t *testing.T) {
	bounds, red := image.Rect(10, 10, 1930, 1090), color.RGBA{R: 255, A: 255}
	rgba, other := image.NewRGBA(bounds), image.NewNRGBA(bounds)
	for every, c := range map[int]struct {
		shown  image.Image
		canvas draw.Image
		frames string
	}{0: {rgba, rgba, "[]"}, 2: {rgba, rgba, "[1 3]"}, 3: {other, other, "[1 4]"}, 4: {texture{rgba}, rgba, "[1]"}} {
		var frames []int64
		cursor := (*replay.Recording)(record(t, replay.Options{PictureEvery: every}, func(r *replay.Recorder) {
			for range 4 {
				r.System("Draw")
				draw.Draw(c.canvas, image.Rect(970, 10, 1930, 550), image.NewUniform(red), image.Point{}, draw.Src)
				r.Picture(c.shown, replay.Vec{X: -1}, replay.Vec{X: 15, Y: 9})
				draw.Draw(c.canvas, bounds, image.Black, image.Point{}, draw.Src)
				r.EndFrame()
			}
		})).Cursor()
		for cursor.Next() {
			for _, e := range cursor.Moment().Events() {
				frames = append(frames, cursor.Moment().Frame())
				text, _ := e.Fields.Get("png").Text()
				img, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
				check(t, err)
				isRed := func(x, y int) bool { return color.RGBAModel.Convert(img.At(x, y)) == red }
				if got := fmt.Sprint(img.Bounds(), e.Fields.Get("min"), e.Fields.Get("max"), isRed(240, 134), isRed(239, 134), isRed(240, 135)); got != "(0,0)-(480,270) (-1, 0) (15, 9) true false false" {
					t.Errorf("every %d: the picture is %s", every, got)
				}
			}
		}
		if fmt.Sprint(frames) != c.frames {
			t.Errorf("every %d: there are pictures in the frames %v", every, frames)
		}
	}
}

func TestALatePictureIsPointedOutOnce(t *testing.T) {
	for late, want := range map[bool]int{false: 0, true: 1} {
		_, warnings := last(t, replay.Options{PictureEvery: 1}, func(r *replay.Recorder) {
			for range 3 {
				if r.System("Move"); late {
					r.EndFrame()
				}
				if r.Picture(image.NewRGBA(image.Rect(0, 0, 2, 2)), replay.Vec{}, replay.Vec{X: 1, Y: 1}); !late {
					r.EndFrame()
				}
			}
		})
		if len(warnings) != want {
			t.Errorf("late is %v, and the warnings are %q", late, warnings)
		}
	}
}

func TestValueGivesLengthKeysAndExactIntegers(t *testing.T) {
	now, _ := last(t, replay.Options{}, func(r *replay.Recorder) {
		replay.TrackResource(r, "R", &struct {
			Big, Negative int64
			Huge          uint64
			Half          float64
			List          []string
		}{1<<62 + 1, -3, 1<<64 - 1, 0.5, []string{"a", "b", "c"}})
	})
	v, got := now.Resource("R"), ""
	for i := range 4 {
		n, isInt := v.Index(i).Int()
		u, isUint := v.Index(i).Uint()
		got += fmt.Sprintln(v.Keys()[i], n, isInt, u, isUint)
	}
	got += fmt.Sprintln(v.Len(), v.Get("List").Len(), v.Get("List").Index(2), v.Get("List").Keys(), v.Index(5).Exists(), v.Index(-1).Exists())
	if want := `Big 4611686018427387905 true 4611686018427387905 true
Negative -3 true 0 false
Huge 0 false 18446744073709551615 true
Half 0 false 0 false
5 3 "c" [] false false
`; got != want {
		t.Errorf("got\n%s", got)
	}
}
