package world

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// play reads a trace to its end.
func play(t *testing.T, lines ...string) *World {
	t.Helper()
	return playWith(t, lines, func(w *World) { w.Encounters() })
}

// playWith also looks at the end of each frame.
func playWith(t *testing.T, lines []string, look func(*World)) *World {
	t.Helper()
	file, err := source.OpenBytes(t.Context(), "input", []byte(strings.Join(lines, "\n")+"\n"), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	w := Open(file.Cursor())
	w.Hooks.EndFrame = func() { look(w) }
	for w.Cursor.Next() {
		w.Advance()
	}
	return w
}

func (w *World) named(id string) *Entity { return w.Entity(value.ParseID(id)) }

func TestEveryShapeHoldsWhatItShould(t *testing.T) {
	for _, test := range []struct {
		roles, components string
		inside, outside   Vec
	}{
		{``, `"Collider": {"size": [4, 2], "offset": [10, 0]}`, Vec{X: 11.9}, Vec{X: 7.9}},
		{`"anchor": "min"`, `"Collider": {"size": [4, 2]}`, plane.XY(3.9, 1.9), Vec{X: -0.1}},
		{`"anchor": "min", "rotation": "=1.5707963"`, `"Collider": {"size": [4, 2]}`, plane.XY(2, -0.9), plane.XY(0.5, 1)},
		{`"anchor": "min"`, `"Collider": {"radius": 2, "size": [9, 9]}`, Vec{X: -1.9}, plane.XY(1.5, 1.5)},
		{``, `"Collider": {"polygon": [0, 0, 8, 0, 8, 8], "radius": 30}`, plane.XY(6, 2), plane.XY(2, 6)},
		{``, `"Collider": {"shapes": [{"polygon": [[0, 0], [9, 0], [9, 9], [6, 9], [6, 3], [0, 3]]}]}`, plane.XY(7, 8), plane.XY(4, 5)},
		{``, `"Collider": {"shapes": [{"capsule": [[0, -5], [0, 5]], "radius": 2}], "size": [99, 99]}`, Vec{Y: 6.9}, plane.XY(1.9, 6.9)},
		{``, `"Collider": {"shapes": [{"chain": [[0, 0], [9, 0], [9, 9]], "loop": true, "radius": 0.5}]}`, plane.XY(4, 4), plane.XY(6, 3)},
		{``, `"Collider": {"shapes": [{"box": [8, 2], "offset": [5, 0], "rotation": 1.5707963}]}`, plane.XY(5, 3.9), Vec{X: 3.9}},
		{`"rotation": "=1.5707963"`, `"Collider": {"shapes": [{"circle": 1, "offset": [5, 0]}]}`, Vec{Y: 5}, Vec{X: 5}},
		{``, `"Collider": {"shapes": [{"box": [2, 2], "radius": 1}]}`, Vec{X: 1.9}, plane.XY(1.9, 1.9)},
		{``, `"TileMap": {"rows": ["#0", ". #"], "tileSize": 10}`, plane.XY(25, 15), plane.XY(15, 5)},
		{``, `"TileMap": {"rows": [[0, -1], [null, 3]], "tileSize": [10, 5]}`, plane.XY(15, 9), plane.XY(5, 9)},
		{``, `"TileMap": {"rows": [0, 0, 0, 1, 0, 0], "columns": 3, "tileSize": 10}`, plane.XY(5, 15), plane.XY(35, 5)},
		{``, `"TileMap": {"rows": ["Aa"], "tileSize": 10, "kinds": {"a": [{"circle": 2}]}}`, plane.XY(15, 6), plane.XY(5, 5)},
		{``, `"TileMap": {"rows": [[1, 0]], "tileSize": 10, "kinds": {"0": [{"polygon": [-5, 5, 5, 5, 5, -5]}]}}`, plane.XY(18, 8), plane.XY(12, 2)},
		{`"rotation": "=1.5707963"`, `"TileMap": {"rows": [".#"], "tileSize": 10}`, plane.XY(-5, 15), plane.XY(15, 5)},
	} {
		for _, origin := range []Vec{{}, {X: 1e9, Y: -1e9}} {
			w := play(t, `{"roles": {`+test.roles+`}}`,
				fmt.Sprintf(`{"frame": 0, "set": {"a": {"Transform": {"position": [%f, %f]}, %s}}}`, origin.X, origin.Y, test.components))
			in, out, e := Dot(origin.Add(test.inside), 0), Dot(origin.Add(test.outside), 0), w.named("a")
			if Depth(&in, &e.Body) == 0 || Depth(&out, &e.Body) > 0 || len(w.Problems) > 0 || len(w.In(in.Area(), nil)) != 1 {
				t.Errorf("%s at %v: depths %v and %v; %q", test.components, origin, Depth(&in, &e.Body), Depth(&out, &e.Body), w.Problems)
			}
		}
	}
}

func TestUnreadableColliderIsExplained(t *testing.T) {
	for components, want := range map[string]string{
		`"Collider": {"shapes": [{"circle": 1}, {"ellipse": [1, 2]}]}`:        "shape 1 is not a box",
		`"Collider": {"shapes": [{"capsule": [0, 0, 1, 1, 2, 2]}]}`:           "needs 2 points",
		`"Collider": {"shapes": [{"chain": [0, 0, 1, 1], "oneSided": true}]}`: `"left" or "right"`,
		`"Collider": {"polygon": [0, 0, 1, 1, 2]}`:                            "where a point should be",
		`"TileMap": {"rows": [1, 0, 1, 1, 1], "tileSize": 4}`:                 "tileColumns",
		`"TileMap": {"rows": ["##"]}`:                                         "tileSize",
	} {
		w := play(t, `{"frame": 0, "set": {"a": {"Transform": {"position": [0, 0]}, `+components+`}}}`)
		if len(w.Problems) != 1 || !strings.Contains(w.Problems[0], want) || !strings.Contains(w.Problems[0], "#a") {
			t.Errorf("%s: got %q, want %q", components, w.Problems, want)
		}
	}
}

func TestWhoMeetsWhom(t *testing.T) {
	for _, test := range []struct {
		rule, hero, wall string
		want             Exclusion
	}{
		{"both", `"layer": 2, "mask": 1`, `"layer": 1, "mask": 1`, Masked},
		{"both", `"layer": 2, "mask": -1`, `"layer": 1, "mask": 2`, NotExcluded},
		{"either", `"layer": 2, "mask": 0`, `"layer": 1, "mask": 2`, NotExcluded},
		{"mover", `"layer": 2, "mask": 0`, `"layer": 1, "mask": 2`, Masked},
		{"mover", `"layer": 2, "mask": 1`, `"layer": 1, "mask": 0`, NotExcluded},
		{"mover", `"layer": 2, "mask": 0`, `"mask": 2, "sensor": true`, NotExcluded},
		{"both", `"group": -3`, `"group": -3`, Grouped},
		{"both", `"group": -3`, `"group": -4`, NotExcluded},
		{"both", `"group": 3, "mask": 0`, `"group": 3`, NotExcluded},
		{"both", `"group": 3`, `"group": 3, "ignores": ["hero"]`, Ignored},
		{"both", `"meets": []`, `"mask": -1`, Unlisted},
		{"both", `"meets": []`, `"meets": ["hero"]`, NotExcluded},
		{"both", `"mask": 0, "shapes": [{"circle": 1, "mask": 1}]`, `"layer": 1`, NotExcluded},
		{"both", `"shapes": [{"circle": 1, "disabled": true}]`, `"layer": 1`, Disabled},
	} {
		const body = `{"Transform": {"position": [0, 0]}, "Collider": {"size": 4, %s}`
		w := play(t, `{"roles": {"filter": "`+test.rule+`"}}`,
			fmt.Sprintf(`{"frame": 0, "set": {"hero": `+body+`}, "wall": `+body+`, "Solid": {}}}}`, test.hero, test.wall))
		a, b := &w.named("hero").Body, &w.named("wall").Body
		if got, back := w.Rule.Excludes(a, a.Main.Shape, b, b.Main.Shape), w.Rule.Excludes(b, b.Main.Shape, a, a.Main.Shape); got != test.want || back != got {
			t.Errorf("%+v: got %v and %v", test, got, back)
		}
	}
}

func TestOneWayBlocksOnlyFromItsSide(t *testing.T) {
	for _, test := range []struct {
		up, ledge string
		heights   []float64
		open      bool
	}{
		{"-y", `"size": [40, 4], "oneWay": true`, []float64{-9, -4}, false},
		{"-y", `"size": [40, 4], "oneWay": true`, []float64{9, 4, -4, -3}, true},
		{"-y", `"size": [40, 4], "oneWay": true`, []float64{9, -4, -8, -4, -3}, false},
		{"+y", `"size": [40, 4], "oneWay": true`, []float64{-9, -4}, true},
		{"-y", `"size": [40, 4], "oneWay": [0, 1]`, []float64{9, 4}, false},
		{"-y", `"shapes": [{"chain": [-20, 0, 20, 0], "oneSided": "right"}]`, []float64{-9, -4}, false},
		{"-y", `"shapes": [{"chain": [-20, 0, 20, 0], "oneSided": "left"}]`, []float64{-9, -4}, true},
		{"-y", `"shapes": [{"chain": [-20, 9, 20, -9]}], "oneWay": true`, []float64{-9, -4}, false},
	} {
		lines := []string{`{"roles": {"up": "` + test.up + `"}}`,
			`{"frame": 0, "set": {"hero": {"Collider": {"size": 10}}, "ledge": {"Solid": {}, "Transform": {"position": [0, 0]}, "Collider": {` + test.ledge + `}}}}`}
		for frame, y := range test.heights {
			lines = append(lines, fmt.Sprintf(`{"frame": %d, "set": {"hero": {"Transform": {"position": [0, %v]}}}}`, frame, y))
		}
		w := play(t, lines...)
		if walls := w.EncounterOf(w.named("hero")).Walls; len(walls) != 1 || walls[0].Open != test.open {
			t.Errorf("%+v: got %+v", test, walls)
		}
	}
}

// summary is what must not depend on how a world came to its step.
func summary(w *World) string {
	var out strings.Builder
	for e := range w.All() {
		touching := slices.DeleteFunc(w.In(e.Area(), nil), func(o *Entity) bool { return !o.Area().Touches(e.Area()) })
		fmt.Fprintln(&out, e.ID, e.Area(), e.Moves, e.Velocity, e.Solid, len(touching))
	}
	fmt.Fprintln(&out, len(w.Contacts), len(w.Steps), len(w.Died))
	return out.String()
}

func TestCatchingUpGivesWhatAdvancingDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	lines := []string{`{"frame": 0}`}
	for i := range 900 {
		id, n := random.IntN(8), float64(random.IntN(40))
		deed := []string{
			fmt.Sprintf(`"set": {"%d": {"Transform": {"position": [%v, 0], "rotation": %v}}}`, id, n, math.Mod(n, 2)),
			fmt.Sprintf(`"set": {"%d": {"Collider": {"size": [%v, 3]}, "Velocity": {"linear": [%v, 0]}}}`, id, n, n),
			fmt.Sprintf(`"set": {"%d": {"Solid": {}}}, "events": [{"type": "Contact", "a": %d, "b": 1}]`, id, id),
			fmt.Sprintf(`"destroy": [%d]`, random.IntN(30)),
		}[random.IntN(4)]
		lines = append(lines, fmt.Sprintf(`{"frame": %d, "system": "S%d", %s}`, 1+i/3, i%3, deed))
	}
	rec := play(t, lines...).Cursor.Recording()
	w, want := Open(rec.Cursor()), map[tape.Pos]string{}
	var all []tape.Pos
	for w.Cursor.Next() {
		w.Advance()
		want[w.Cursor.Pos()], all = summary(w), append(all, w.Cursor.Pos())
	}
	for at, trial := 0, 0; trial < 500; trial++ {
		at = max(at+random.IntN(40)-15, 0) % len(all)
		if err := w.Cursor.Seek(all[at]); err != nil {
			t.Fatal(err)
		}
		if w.CatchUp(); summary(w) != want[all[at]] || w.Cursor.Pos() != all[at] {
			t.Fatalf("at %v got\n%swant\n%s", all[at], summary(w), want[all[at]])
		}
	}
}

func TestPileIsLeftOutOfThePairs(t *testing.T) {
	var bodies []string
	for id := range PileSize + 2 {
		bodies = append(bodies, fmt.Sprintf(`"%d": {"Transform": {"position": [%d, 0]}, "Collider": {"size": 10}}`, id, id/PileSize*100))
	}
	w, overlaps := play(t, `{"frame": 0, "set": {`+strings.Join(bodies, ", ")+`}}`), 0
	for range w.NearPairs() {
		overlaps++
	}
	if piles := w.Piles(); len(piles) != 1 || len(piles[0]) != PileSize || overlaps != 1 {
		t.Errorf("got %d piles and %d overlaps", len(piles), overlaps)
	}
}
