package view

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/plane"
)

func shaped(t testing.TB, header, components string) *Stage {
	s, _ := stageAt(t, "0", `{"roles": {`+header+`}}`, `{"frame": 0, "set": {"1": {"Transform": {"position": [0, 0]}, `+components+`}}}`)
	return s
}

// isFilled reports whether any fill but the background covers a pixel.
func isFilled(list *List, pixel vec) bool {
	for _, item := range list.Items {
		inside := item.Kind == Polygon || item.Kind == Circle && item.Width == 0 && widen(item.At).Sub(pixel).Len() < float64(item.Radius)
		for i, p := range item.Points {
			inside = inside && widen(item.Points[(i+1)%len(item.Points)]).Sub(widen(p)).Cross(pixel.Sub(widen(p))) >= 0
		}
		for _, q := range item.Quads {
			inside = inside || q.Color != backgroundColor && rect(widen(q.Min), widen(q.Max)).Holds(spot(pixel))
		}
		if inside {
			return true
		}
	}
	return false
}

func TestEveryShapeIsDrawnAndPickedWhereItIs(t *testing.T) {
	for _, c := range []struct {
		components      string
		inside, outside vec
	}{
		{`"Collider": {"size": [4, 2], "offset": [6, 3]}`, xy(7.5, 3.5), xy(0, 0)},
		{`"Collider": {"polygon": [0, 0, 8, 0, 8, 8]}`, xy(6, 2), xy(2, 6)},
		{`"Collider": {"shapes": [{"polygon": [[0, 0], [9, 0], [9, 9], [6, 9], [6, 3], [0, 3]]}]}`, xy(7, 8), xy(4, 5)},
		{`"Collider": {"shapes": [{"capsule": [[0, 0], [0, 5]], "radius": 3}]}`, xy(0, 7.7), xy(2.8, 7.8)},
		{`"Collider": {"shapes": [{"chain": [[0, 0], [9, 0], [9, 9]], "loop": true, "radius": 0.5}]}`, xy(4, 4), xy(6, 3)},
		{`"Collider": {"shapes": [{"circle": 2, "offset": [-5, 4]}, {"box": [2, 2], "offset": [5, 4]}]}`, xy(-5, 5.5), xy(0, 4)},
		{`"TileMap": {"rows": ["#.", "#/"], "tileSize": 4, "kinds": {"#": [{"box": [4, 4]}], "/": [{"polygon": [-2, 2, 2, 2, 2, -2]}]}}`, xy(7, 7), xy(5, 5)},
	} {
		for _, up := range []string{"-y", "+y"} {
			s, lens := shaped(t, `"up": "`+up+`"`, c.components), camera(0, 0, 20)
			lens.YUp = s.YUp()
			list := draw(t, s, lens, only(Colliders))
			for at, want := range map[vec]bool{c.inside: true, c.outside: false} {
				pixel := xy(450+20*at.X, 250+20*at.Y*map[string]float64{"-y": 1, "+y": -1}[up])
				if _, picked := s.Pick(lens, pixel); picked != want || isFilled(list, pixel) != want {
					t.Errorf("%s, up %s: %v is picked: %v, and filled: %v", c.components, up, at, picked, isFilled(list, pixel))
				}
			}
		}
	}
}

func TestSensorsAndOneWaySidesStandOut(t *testing.T) {
	for _, up := range []string{"-y", "+y"} {
		s, lens := shaped(t, `"up": "`+up+`"`, `"Solid": {}, "Collider": {"shapes": [{"box": [10, 2], "oneWay": true}, {"circle": 1, "offset": [9, 0], "sensor": true}]}`), camera(0, 0, 20)
		lens.YUp = s.YUp()
		list := draw(t, s, lens, only(Colliders))
		if got := inked(list, oneWayColor); !near(got, rect(xy(350, 225.5), xy(550, 230)), 1) {
			t.Errorf("up %s: the side that blocks is drawn over %v", up, got)
		}
		if got := inked(list, sensorColor); !near(got, around(xy(630, 250), xy(20, 20)), 2) {
			t.Errorf("up %s: the sensor is drawn over %v", up, got)
		}
	}
}

func TestATileMapCostsOnlyWhatIsInView(t *testing.T) {
	rows := strings.Repeat(`"`+strings.Repeat("#", 600)+`",`, 600)
	s := shaped(t, ``, `"TileMap": {"rows": [`+rows+`""], "tileSize": 16}`+named("level"))
	for _, zoom := range []float64{4, 0.5, 0.05} {
		list := draw(t, s, camera(4800, 4800, zoom), only(Colliders|Labels))
		if n := len(list.Items) + len(list.quads); n > 3000 || strings.Count(wording(list), "level") > 1 || !isFilled(list, xy(455, 255)) {
			t.Errorf("at zoom %v there are %d things, and the words %q", zoom, n, wording(list))
		}
	}
}

func TestAHeapPaintsTheViewOnlyAFewTimes(t *testing.T) {
	var bodies []string
	for i := range 10000 {
		bodies = append(bodies, fmt.Sprintf(`"%d": %s`, i, box(0, 0, 20, 20, "")))
	}
	s, _ := stageAt(t, "0", `{"frame": 0, "set": {`+strings.Join(bodies, ",")+`}}`)
	list, painted := draw(t, s, camera(0, 0, 20), DefaultOptions()), 0.0
	for _, q := range list.quads {
		painted += float64((q.Max.X - q.Min.X) * (q.Max.Y - q.Min.Y))
	}
	if wantText(t, list, "Too many bodies lie on each other"); painted > (maxCoats+2)*900*500 {
		t.Errorf("the view is painted %.0f times", painted/900/500)
	}
}

func pictureEvent(t *testing.T) string {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewRGBA(image.Rect(0, 0, 4, 2))); err != nil {
		t.Fatal(err)
	}
	return `{"type": "Picture", "min": [0, 0], "max": [90, 10], "png": "` + base64.StdEncoding.EncodeToString(file.Bytes()) + `"}`
}

func TestWhatTheGameSaysIsShownFromItsStepToTheEndOfTheFrame(t *testing.T) {
	s, c := stageAt(t, "1:Early", `{"frame": 0, "set": {"1": `+box(0, 0, 10, 10, named("hero"))+`, "2": `+box(0, 10, 40, 10, named("floor")+`, "Solid": {}`)+`}}`,
		`{"frame": 1, "system": "Early"}`, `{"frame": 1, "system": "Say", "events": [`+pictureEvent(t)+`,
			{"type": "Contact", "a": 2, "b": 1, "normal": [0, 1], "point": [2, 5], "source": "hero.gd:9"},
			{"type": "Ray", "entity": 1, "from": [0, 0], "to": [20, 0], "name": "eye"}, {"type": "Log", "message": "50% done"},
			{"type": "Draw", "text": "here", "at": [-20, -10]}, {"type": "Draw", "shapes": [{"polygon": [0, 0, 9, 0, 0, 9]}], "color": "#ffeedd"},
			{"type": "Draw", "space": "screen", "text": "Score 7", "at": [0.5, 0.1], "align": "center"}]}`, `{"frame": 2, "system": "Early"}`)
	says := map[Overlays]string{Contacts: "contact with floor", Rays: "eye: no hit", Logs: "50% done", Drawings: "here"}
	words := func(overlays Overlays) string {
		options := only(overlays)
		options.Selected = 1
		return wording(draw(t, s, camera(0, 0, 10), options))
	}
	for _, pos := range []string{"1:Early", "1", "2"} {
		seek(t, s, c, pos)
		for overlay, want := range says {
			if strings.Contains(words(overlay), want) != (pos == "1") || strings.Contains(words(DefaultOverlays()&^overlay), want) {
				t.Errorf("at %s, %q is wrongly there or missing in:\n%s", pos, want, words(overlay))
			}
		}
	}
	wantText(t, draw(t, s, camera(0, 0, 10), only(Pictures)), "The picture is from frame 1")

	seek(t, s, c, "1")
	if !strings.Contains(words(Contacts|Sources), "hero.gd:9") || strings.Contains(words(Contacts), "hero.gd:9") {
		t.Error("the source does not follow its switch")
	}
	list := draw(t, s, camera(0, 0, 10), only(Drawings|Pictures))
	if wantText(t, list, "Score 7"); inked(list, rgb(0xFFEEDD)) != (plane.Bounds{Min: xy(450, 250), Max: xy(540, 340)}) {
		t.Errorf("the triangle is drawn over %v", inked(list, rgb(0xFFEEDD)))
	}
	if list.Items[1].Kind != Image || list.Image.Rect.Dx() != 4 || list.ImagePart != [2]Point{{0, 0}, {0.5, 1}} {
		t.Errorf("the picture is %+v, cut to %v", list.Items[1], list.ImagePart)
	}
}

func BenchmarkPlayAmongStillWalls(b *testing.B) {
	for _, walls := range []int{100, 10000} {
		b.Run(fmt.Sprint(walls), func(b *testing.B) {
			var set []string
			for i := range walls {
				set = append(set, fmt.Sprintf(`"w%d": %s`, i, box(float64(i%10*90), float64(i/10*50), 40, 10, `, "Solid": {}`)))
			}
			lines := []string{`{"frame": 0, "set": {` + strings.Join(set, ",") + `}}`}
			for frame := 1; frame <= 200; frame++ {
				set = set[:0]
				for i := range 50 {
					set = append(set, fmt.Sprintf(`"%d": %s`, i, box(float64(frame+i*12), float64(i%9*50+25), 8, 8, "")))
				}
				lines = append(lines, fmt.Sprintf(`{"frame": %d, "set": {%s}}`, frame, strings.Join(set, ",")))
			}
			s, c := stageAt(b, "1", lines...)
			list := new(List)
			for b.Loop() {
				if !c.Next() {
					b.StopTimer()
					seek(b, s, c, "1")
					s.Draw(list, camera(450, 220, 1), DefaultOptions())
					b.StartTimer()
				}
				s.Draw(list, camera(450, 220, 1), DefaultOptions())
			}
		})
	}
}
