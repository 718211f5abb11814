package scene_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/internal/testkit/mutate"
)

type (
	vec       struct{ X, Y float32 }
	debugType struct{ Label string }
	transform struct {
		Position vec `json:"position"`
	}
	body struct {
		Mass   float32    `json:"mass"`
		Layer  uint8      `json:"layer"`
		Friend ecs.Entity `json:"friend"`
	}
	bag struct {
		Items  []vec
		Counts map[string]int16
		Owners map[ecs.Entity]bool
		Next   *bag
		Pair   [2]float64
		Call   func()
		secret uint64
	}
	bounds struct{ Min, Max vec }
)

func (b body) Validate() error {
	if b.Mass <= 0 {
		return errors.New("mass must be above 0")
	}
	return nil
}

var game = ecs.Game{Setup: func(w *ecs.World) {
	ecs.RegisterComponent(w, "DebugType", debugType{})
	ecs.RegisterComponent(w, "Transform", transform{})
	ecs.RegisterComponent(w, "Body", body{Mass: 10})
	ecs.RegisterComponent(w, "Bag", bag{})
	ecs.RegisterResource(w, "Bounds", bounds{})
	w.AddRule("sweep")
	w.AddSystem(ecs.System{Name: "Drift", Run: func(*ecs.World) {}})
	w.AddSystem(ecs.System{Name: "Draw", Run: func(*ecs.World) {}})
}}

const rich = `{
  "about": "All of it", "tickRate": 59.94, "frames": 9, "seed": 18446744073709551615,
  "rules": {"sweep": true}, "disable": ["draw"], "bounds": {"max": [64, 48]},
  "prefabs": {"heavy": {"prefab": "thing", "Body": {"mass": 50}}, "thing": {"Body": {"layer": 2}, "Bag": {"Items": [[1, 2]]}}},
  "entities": [
    {"prefab": "heavy", "Body": {"friend": "Ünï"}, "Bag": null},
    {"DebugType": {"label": "Ünï"}, "Transform": {"position": {"x": -0, "y": "NaN"}}, "Body": {"friend": "1"},
     "Bag": {"Counts": {"b": -2, "a\n": 1}, "Owners": {"2": true}, "Next": {"secret": 7}, "Pair": [1e300, "-Inf"]}}
  ],
  "tiles": {"size": 10, "origin": [100, 0], "legend": {"#": "thing", "é": {"prefab": "heavy"}}, "rows": ["#.é", " #"]},
  "crowds": [{"prefab": "thing", "count": 20, "area": {"min": [-5, 10], "max": [5, 20]}}],
  "inputs": [{"from": 1, "to": 5, "move": [1, 0]}, {"from": 3, "fire": true}, {"from": 5, "to": 6, "move": [0, -0.5]}]
}`

func parse(t *testing.T, source string) *scene.Scene {
	t.Helper()
	s, err := scene.Parse(game, "s.json", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func format(t *testing.T, s *scene.Scene) string {
	t.Helper()
	script := scene.Script{About: s.About, Frames: s.Frames}
	for frame := range min(s.Frames, 50) {
		script.Inputs = append(script.Inputs, s.Input(frame+1))
	}
	data, err := scene.Format(s.World, script)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func get[T any](s *scene.Scene, e ecs.Entity) T {
	value, _ := ecs.StoreOf[T](s.World).Read(e)
	return value
}

func TestEveryFeatureLoads(t *testing.T) {
	loaded := parse(t, rich)
	for _, s := range []*scene.Scene{loaded, parse(t, format(t, loaded))} {
		w := s.World
		ecs.StoreOf[bag](w).Get(6).Items[0].X = 99
		for name, holds := range map[string]bool{
			"header":     s.About == "All of it" && s.Frames == 9 && w.TickRate() == 59.94 && w.Seed() == math.MaxUint64,
			"switches":   w.Rules()[0].On() && w.SystemEnabled("Drift") && !w.SystemEnabled("Draw"),
			"bounds":     ecs.ResourceOf[bounds](w).Max == vec{64, 48},
			"prefabs":    get[body](s, 1) == body{50, 2, 2} && !ecs.StoreOf[bag](w).Has(1),
			"defaults":   get[body](s, 2) == body{10, 0, 1},
			"float bits": math.Signbit(float64(get[transform](s, 2).Position.X)) && math.IsNaN(float64(get[transform](s, 2).Position.Y)),
			"containers": reflect.DeepEqual(get[bag](s, 2), bag{
				Counts: map[string]int16{"a\n": 1, "b": -2}, Owners: map[ecs.Entity]bool{2: true}, Next: &bag{secret: 7}, Pair: [2]float64{1e300, math.Inf(-1)},
			}),
			"tiles":      get[transform](s, 4).Position == vec{125, 5} && get[body](s, 4).Mass == 50 && get[transform](s, 5).Position == vec{115, 15},
			"crowd":      w.Len() == 25 && get[transform](s, 25).Position.Y >= 10 && get[transform](s, 25) != get[transform](s, 24),
			"own slices": get[bag](s, 7).Items[0].X == 1,
			"inputs":     s.Input(3) == ecs.Input{Move: [2]float32{1, 0}, Fire: true} && s.Input(5).Move[1] == -0.5 && s.Input(7) == ecs.Input{},
		} {
			if !holds {
				t.Errorf("%s went wrong", name)
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+rich)))
	if err != nil {
		t.Fatal(err)
	}
	want := format(t, parse(t, rich))
	for name, source := range map[string]string{
		"byte-order mark": "\ufeff" + rich,
		"CRLF":            strings.ReplaceAll(rich, "\n", "\r\n\r\n"),
		"UTF-16":          string(wide),
		"comments":        "// top\n" + strings.ReplaceAll(rich, "]}", "], /* more */}"),
		"letter case":     strings.NewReplacer("Body", "BODY", "mass", "Mass", "entities", "Entities", "sweep", "Sweep", `: "thing"`, `: "Thing"`).Replace(rich),
	} {
		if format(t, parse(t, source)) != want {
			t.Errorf("%s changes the scene", name)
		}
	}
}

var badScenes = map[string]string{
	``:                                   `1:1: the scene is empty`,
	`[]`:                                 `1:1: scene must be an object`,
	`{}`:                                 `1:1: the scene has no "entities"`,
	"{\n\"entities\": [}":                `2:14: expected a value`,
	`{"entitys": []}`:                    `1:2: unknown key "entitys" (did you mean "entities"?)`,
	`{"entities": [], "Entities": []}`:   `1:18: "Entities" is given twice`,
	`{"entities": {}}`:                   `entities must be a list, not an object`,
	`{"entities": [3]}`:                  `an entity must be an object, not 3`,
	`{"entities": [{"Bdoy": {}}]}`:       `1:16: unknown component "Bdoy" (did you mean "Body"?)`,
	`{"entities": [{"Body": 1}]}`:        `Body must be an object, not 1`,
	`{"entities": [], "tickRate": 0}`:    `1:30: tickRate must be from`,
	`{"entities": [], "frames": 1e12}`:   `frames must be from 0`,
	`{"entities": [], "frames": 1.5}`:    `frames must be a whole number, not`,
	`{"entities": [{"id": 9999999}]}`:    `last seven digits`,
	`{"entities": [{}, {"id": 1}]}`:      `entity 1 already exists`,
	`{"entities": [{"prefab": "none"}]}`: `unknown prefab "none"`,

	"{\"entities\": [{\"Body\": {\n\"layer\": 1,\n\"mass\": 0}}]}":                                           `3:9: Body: mass must be above 0`,
	"{\"prefabs\": {\"p\": {\"Body\": {\"mass\": -1}}},\n\"entities\": [{\"prefab\": \"p\", \"Body\": {}}]}": `1:37: Body: mass`,
	`{"entities": [{"Body": {"mass": "heavy\u001b"}}]}`:                                                      `Body.mass must be a number, not the string "heavy\x1b"`,
	`{"entities": [{"Body": {"mass": 1e39}}]}`:                                                               `too large for a float32`,
	`{"entities": [{"Body": {"mass": 1, "MASS": 2}}]}`:                                                       `"MASS" is given twice`,
	`{"entities": [{"Body": {"layer": 256}}]}`:                                                               `from 0 to 255, not 256`,
	`{"entities": [{"Body": {"friend": 2}}]}`:                                                                `1:35: there is no entity 2`,
	`{"entities": [{"DebugType": {"label": "anna"}, "Body": {"friend": "ana"}}]}`:                            `(did you mean "anna"?)`,
	`{"entities": [{"DebugType": {"label": "a"}, "Body": {"friend": "a"}}, {"DebugType": {"label": "a"}}]}`:  `several entities`,
	`{"entities": [{"Transform": {"position": [1, 2, 3]}}]}`:                                                 `Transform.position must be [x, y], not a list of 3`,
	`{"entities": [{"Bag": {"Call": 1}}]}`:                                                                   `which a scene cannot set`,
	`{"entities": [], "rules": {"swep": true}}`:                                                              `unknown rule "swep" (did you mean "sweep"?)`,
	`{"entities": [], "rules": {"sweep": 1}}`:                                                                `sweep must be true or false`,
	`{"entities": [], "disable": ["Drfit"]}`:                                                                 `(did you mean "Drift"?)`,
	`{"entities": [], "bounds": {}, "resources": {"Bounds": {}}}`:                                            `given twice`,
	`{"entities": [{}, {}], "lastEntity": 1}`:                                                                `entity 2 exists`,
	`{"entities": [], "prefabs": {"a": {"prefab": "b"}, "b": {"prefab": "a"}}}`:                              `builds on itself`,
	`{"entities": [], "prefabs": {"unused": {"Body": {"mas": 1}}}}`:                                          `unknown Body field "mas"`,
	`{"entities": [], "inputs": [{"from": 5, "to": 4}]}`:                                                     `to must be a frame from 5`,
	`{"entities": [], "inputs": [{"fire": true}]}`:                                                           `an input needs "from"`,
	`{"crowds": [{"count": 600000, "area": {}}, {"count": 600000, "area": {}}]}`:                             `1:54: the scene has more than the limit`,
	`{"crowds": [{"count": 1, "area": {"min": [1, 1]}}]}`:                                                    `max no lower than min`,
	`{"tiles": {"legend": {}, "rows": ["..", ".x"]}}`:                                                        `1:41: the tile "x" is not in the legend`,
	`{"tiles": {"legend": {"ab": {}}, "rows": []}}`:                                                          `one character`,
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for source, want := range badScenes {
		if _, err := scene.Parse(game, "s.json", []byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestFormatKeepsIDsAndCounters(t *testing.T) {
	s := parse(t, `{"frames": 0, "entities": [{}, {"Body": {"friend": 1}}, {"id": 10000009, "Body": {"mass": 0.1}}, {}], "lastEvent": 4}`)
	s.World.Destroy(1)
	s.World.Destroy(10000010)
	const want = `{
  "tickRate": 60, "frames": 0, "seed": 1,
  "rules": {"sweep": false},
  "lastEntity": 10000010,
  "lastEvent": 4,
  "entities": [
    {"id": 2, "Body": {"friend": 1}},
    {"id": 10000009, "Body": {"mass": 0.1}}
  ]
}
`
	if got := format(t, s); got != want {
		t.Fatalf("got\n%s", got)
	}
	if again := parse(t, want).World; again.Counters() != s.World.Counters() || again.Spawn() != s.World.Spawn() {
		t.Errorf("reloaded at %+v, want %+v", again.Counters(), s.World.Counters())
	}
}

func TestFormatRefusesWhatWouldNotReload(t *testing.T) {
	loop := new(bag)
	loop.Next = loop
	for want, spoil := range map[string]func(*ecs.World){
		"entity 1: Body: mass must be": func(w *ecs.World) { ecs.StoreOf[body](w).Set(1, body{}) },
		"cannot hold a func()":         func(w *ecs.World) { ecs.StoreOf[bag](w).Set(1, bag{Call: func() {}}) },
		"refers to itself":             func(w *ecs.World) { ecs.StoreOf[bag](w).Set(1, *loop) },
		"in the middle":                func(w *ecs.World) { w.Step() },
	} {
		w := parse(t, `{"entities": [{}]}`).World
		spoil(w)
		if _, err := scene.Format(w, scene.Script{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheLastOfOverlappingInputsWins(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var spans []string
		var want [40]float32
		for i := range r.IntN(12) {
			from := r.IntN(20)
			to := from + r.IntN(15)
			spans = append(spans, fmt.Sprintf(`{"from": %d, "to": %d, "move": [%d, 0]}`, from, to, i+1))
			copy(want[from:], slices.Repeat([]float32{float32(i + 1)}, to-from+1))
		}
		s := parse(t, `{"entities": [], "inputs": [`+strings.Join(spans, ",")+`]}`)
		for frame, x := range want {
			if got := s.Input(int64(frame)).Move[0]; got != x {
				t.Fatalf("%v: frame %d moves by %v, want %v", spans, frame, got, x)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	mutate.Add(f, []byte(rich))
	for _, source := range slices.Sorted(maps.Keys(badScenes)) {
		f.Add([]byte(source))
	}
	place := regexp.MustCompile(`^s\.json:\d+:\d+: [^\x00-\x1f]+$`)
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := scene.Parse(game, "s.json", data)
		if err != nil {
			if !place.MatchString(err.Error()) {
				t.Fatalf("the error is not one line that starts with its place: %q", err)
			}
			return
		}
		if s.World.Len() > 1000 {
			return
		}
		if first := format(t, s); format(t, parse(t, first)) != first {
			t.Fatalf("the scene changes on reloading:\n%s", first)
		}
	})
}
