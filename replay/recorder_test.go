package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
	"github.com/hitstop-go/hitstop/internal/trace"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/replay"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, file []byte) *tape.Recording {
	t.Helper()
	opened, err := source.OpenBytes(t.Context(), "test", file, source.Options{})
	check(t, err)
	t.Cleanup(func() { check(t, opened.Close()) })
	return opened.Recording
}

func record(t *testing.T, options replay.Options, play func(*replay.Recorder)) *tape.Recording {
	t.Helper()
	var file bytes.Buffer
	r := replay.New(&file, options)
	play(r)
	check(t, r.Close())
	return open(t, file.Bytes())
}

// story writes each step on a line, with the whole state after it and its events.
func story(t *testing.T, r *tape.Recording, show func(value.Value) string) string {
	t.Helper()
	var b strings.Builder
	c := r.Cursor()
	for c.Next() {
		b.WriteString("\n" + c.Step().Text())
		state := c.State()
		if resources := state.Components(tape.WorldSlot); len(resources.Fields()) > 0 {
			b.WriteString(" world" + show(resources))
		}
		for _, slot := range state.Entities() {
			fmt.Fprintf(&b, " #%v%s", state.IDs[slot], show(state.Components(slot)))
		}
		for e := range c.Events().All() {
			if e.Layout.Name != "Source" {
				fmt.Fprintf(&b, " %v<%v %s%s", e.ID(), e.Cause(), e.Layout.Name, show(e.Fields()))
			}
		}
	}
	check(t, c.Err())
	return b.String()
}

// expect also checks that the recording says the same after a trip through a trace.
func expect(t *testing.T, r *tape.Recording, want string) {
	t.Helper()
	if got := story(t, r, value.Value.String); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
	var text bytes.Buffer
	check(t, trace.Export(t.Context(), &text, r, tape.AllFrames, nil))
	asJSON := func(v value.Value) string { return string(v.AppendJSON(nil)) }
	if got, want := story(t, open(t, text.Bytes()), asJSON), story(t, r, asJSON); got != want {
		t.Errorf("through a trace, got%s\nwant%s", got, want)
	}
}

func TestStepsFollowTheMarks(t *testing.T) {
	expect(t, record(t, replay.Options{}, func(r *replay.Recorder) {
		hp, score := map[int]int{}, 0
		replay.Track(r, "HP", maps.All(hp))
		replay.TrackResource(r, "Score", &score)
		hp[0], hp[-1] = 3, 4
		r.System("Fight")
		hit := r.Contact(0, replay.IDOf(-1), 0.5, 0)
		r.System("Damage")
		replay.Emit(r, "Damaged", hit, struct{ Entity, Source, Type int }{0, -1, 2})
		hp[0]--
		r.EndFrame()
		delete(hp, -1)
		r.System("Idle")
		r.EndFrame()
		score++
		r.EndFrame()
		r.System("Unfinished")
		hp[5] = 1
	}), `
0:(start) world{Score: 0} #0{HP: 3} #-1{HP: 4}
1:Fight world{Score: 0} #0{HP: 3} #-1{HP: 4} 1<0 Collision{a: #0, b: #-1, mtv: (0.5, 0)}
1:Damage world{Score: 0} #0{HP: 2} #-1{HP: 4} 2<1 Damaged{Entity: 0, Source: -1, Type_: 2}
2:(outside) world{Score: 0} #0{HP: 2}
2:Idle world{Score: 0} #0{HP: 2}
3:(frame) world{Score: 1} #0{HP: 2}
4:Unfinished world{Score: 1} #0{HP: 2} #5{HP: 1}`)
}

type brain interface{ think() }

type chase struct{ speed float64 }

func (*chase) think() {}

type actor struct {
	name   string
	Cell   image.Point
	Stats  struct{ Mana uint8 }
	Bag    []string
	Buffs  map[string]float32
	Home   *[2]float64
	Brain  brain
	Target *actor
	OnHit  func()
}

func TestForeignStructs(t *testing.T) {
	expect(t, record(t, replay.Options{}, func(r *replay.Recorder) {
		hero := &actor{name: "hero", Cell: image.Pt(-3, 4), Bag: []string{"key"}, Buffs: map[string]float32{"haste": 0.1}, Home: &[2]float64{0.1, 1e300}, Brain: &chase{2}}
		hero.Target = hero
		actors := []*actor{nil, hero}
		replay.TrackSlice(r, "Actor", &actors, func(a *actor) string { return a.name })
		// None of these changes the struct's own bytes.
		hero.Bag[0], hero.Buffs["slow"], hero.Home[1], hero.Brain.(*chase).speed = "map", 2, math.NaN(), 3
		r.EndFrame()
		imp := &actor{name: "imp", Target: &actor{name: "untracked"}, OnHit: func() {}}
		imp.Target.Target, actors = imp, []*actor{imp}
		r.EndFrame()
	}), `
0:(start) #hero{Actor: {name: "hero", Cell: (-3, 4), Stats: {Mana: 0}, Bag: ["key"], Buffs: {haste: 0.1}, Home: (0.1, 1e+300), Brain: {speed: 2}, Target: #hero, OnHit: none}}
1:(frame) #hero{Actor: {name: "hero", Cell: (-3, 4), Stats: {Mana: 0}, Bag: ["map"], Buffs: {haste: 0.1, slow: 2}, Home: (0.1, NaN), Brain: {speed: 3}, Target: #hero, OnHit: none}}
2:(frame) #imp{Actor: {name: "imp", Cell: (0, 0), Stats: {Mana: 0}, Bag: none, Buffs: none, Home: none, Brain: none, Target: `+
		`{name: "untracked", Cell: (0, 0), Stats: {Mana: 0}, Bag: none, Buffs: none, Home: none, Brain: none, Target: #imp, OnHit: none}, OnHit: <func()>}}`)
}

func TestComponentsComeAndGo(t *testing.T) {
	type body struct{ ID, X int16 }
	id := func(b body) int16 { return b.ID }
	expect(t, record(t, replay.Options{}, func(r *replay.Recorder) {
		awake, asleep, frozen := []body{{1, 10}, {2, 20}}, []body(nil), map[uint8]struct{}{2: {}, 3: {}}
		var path []int
		replay.TrackSlice(r, "Body", &awake, id)
		replay.TrackSlice(r, "Body", &asleep, id)
		awake, asleep = awake[1:], awake[:1]
		r.EndFrame()
		replay.Track(r, "Frozen", maps.All(frozen))
		replay.TrackResource(r, "Path", &path)
		r.EndFrame()
		awake, asleep = asleep, nil
		delete(frozen, 3)
		r.EndFrame()
	}), `
0:(start) #1{Body: {ID: 1, X: 10}} #2{Body: {ID: 2, X: 20}}
1:(frame) #1{Body: {ID: 1, X: 10}} #2{Body: {ID: 2, X: 20}}
2:(frame) world{Path: none} #1{Body: {ID: 1, X: 10}} #2{Body: {ID: 2, X: 20}, Frozen: {}} #3{Frozen: {}}
3:(frame) world{Path: none} #1{Body: {ID: 1, X: 10}} #2{Frozen: {}}`)
}

// Lists are shuffled, cut and grown, which defeats the recorder's guess that an item stays where it was.
func TestChurningSlices(t *testing.T) {
	type flat struct {
		ID   uint32
		X, Y float32
	}
	type mixed struct {
		ID   uint32
		On   bool
		Name string
	}
	random := rand.New(rand.NewPCG(1, 1))
	var want []string
	recording := record(t, replay.Options{OnWarning: func(string) {}}, func(r *replay.Recorder) {
		var flats []flat
		var mixeds []mixed
		replay.TrackSlice(r, "Flat", &flats, func(f flat) uint32 { return f.ID })
		replay.TrackSlice(r, "Mixed", &mixeds, func(m mixed) uint32 { return m.ID })
		for frame := range 70 {
			flats = slices.DeleteFunc(flats, func(flat) bool { return frame%3 == 0 && random.IntN(20) == 0 })
			for range random.IntN(40) {
				if id := random.Uint32N(400); !slices.ContainsFunc(flats, func(f flat) bool { return f.ID == id }) {
					flats = append(flats, flat{id, random.Float32(), 0})
				}
			}
			if frame%10 == 0 {
				random.Shuffle(len(flats), func(i, j int) { flats[i], flats[j] = flats[j], flats[i] })
			}
			mixeds = mixeds[:0]
			entities := map[uint32]string{}
			for i := range flats {
				f := &flats[i]
				f.Y += float32(random.IntN(4) / 3)
				if entities[f.ID] = fmt.Sprint(f.Y, " (absent)"); f.ID%3 == uint32(frame/9%3) {
					mixeds = append(mixeds, mixed{f.ID, true, fmt.Sprint(frame / 4)})
					entities[f.ID] = fmt.Sprintf(`%v "%d"`, f.Y, frame/4)
				}
			}
			r.EndFrame()
			want = append(want, fmt.Sprint(entities))
		}
	})
	c := (*replay.Recording)(recording).Cursor()
	for i := range want {
		check(t, c.Seek(fmt.Sprint(i+1)))
		entities := map[uint32]string{}
		for _, id := range c.Moment().Entities() {
			entities[uint32(id)] = c.Moment().Get(id, "Flat.Y").String() + " " + c.Moment().Get(id, "Mixed.Name").String()
		}
		if got := fmt.Sprint(entities); got != want[i] {
			t.Fatalf("frame %d is\n%s, want\n%s", i+1, got, want[i])
		}
	}
}

func TestRolesOnPlainStructs(t *testing.T) {
	type rect struct{ X, Y, W, H int }
	type wall struct {
		Box   rect
		Solid bool
	}
	type ball struct {
		Pos struct{ X, Y float64 }
		R   float64
	}
	recording := record(t, replay.Options{Roles: replay.Roles{
		Position: "*.box | Ball.pos", Size: "*.Box", Radius: "Ball.R", Solid: "*.solid", Anchor: "min",
	}}, func(r *replay.Recorder) {
		replay.Track(r, "Wall", maps.All(map[int]wall{1: {rect{10, 20, 4, 6}, true}}))
		replay.Track(r, "Ball", maps.All(map[int]ball{2: {struct{ X, Y float64 }{1e9 + 0.5, 2}, 3}}))
	})
	c, lens := recording.Cursor(), roles.NewLens(recording)
	c.Next()
	var got string
	for _, slot := range c.State().Entities() {
		position, _ := lens.Vector(roles.Position, c.State(), slot)
		size, _ := lens.Vector(roles.Size, c.State(), slot)
		radius, _ := lens.Number(roles.Radius, c.State(), slot)
		got += fmt.Sprintln(position, size, radius, lens.Is(roles.Solid, c.State(), slot), lens.Setting(roles.Anchor))
	}
	if want := "(10, 20) (4, 6) 0 true min\n(1000000000.5, 2) (0, 0) 3 false min\n"; got != want {
		t.Errorf("the bodies are\n%s", got)
	}
}

func TestNilRecorderDoesNothing(t *testing.T) {
	var r *replay.Recorder
	replay.Track(r, "A", func(func(int, int) bool) { t.Error("a component was listed") })
	replay.TrackSlice(r, "B", new([]int{1}), func(int) int { t.Error("an id was asked for"); return 0 })
	replay.TrackResource(r, "C", new(1))
	allocations := testing.AllocsPerRun(10, func() {
		defer r.SaveOnPanic("unused")
		r.System("Move")
		replay.Emit(r, "Hit", r.Contact(1, 2, 0, 0)+r.ContactAt(1, 2, [2]float64{}, [2]float64{}, [2]float64{}), actor{})
		r.RayHit(r.ID(nil), replay.Vec{}, replay.Vec{}, 2, replay.Vec{}, replay.Vec{})
		r.Draw(0, replay.Shape{Circle: 1})
		r.Log(1, "hello")
		r.EndFrame()
	})
	if err := errors.Join(r.Err(), r.Save("unused"), r.Close()); err != nil || allocations != 0 {
		t.Errorf("got the error %v and %v allocations", err, allocations)
	}
}

func TestFullDiskDoesNotStopTheGame(t *testing.T) {
	var reports []error
	d, frame := &tapetest.Disk{Room: 5000}, 0
	r := replay.New(d, replay.Options{OnError: func(err error) { reports = append(reports, err) }})
	replay.TrackResource(r, "Frame", &frame)
	for frame = 1; frame <= 20_000; frame++ {
		r.System("Count")
		r.Contact(1, 2, 0, 0)
		r.EndFrame()
	}
	if len(reports) != 1 {
		t.Fatalf("while the game ran, the reports were %v", reports)
	}
	if err := errors.Join(r.Close(), r.Close()); len(reports) != 1 || !errors.Is(reports[0], tapetest.ErrDiskFull) || !errors.Is(err, tapetest.ErrDiskFull) {
		t.Fatalf("the reports are %v, and Close gives %v", reports, err)
	}
	c := open(t, d.File).Cursor()
	for c.Next() {
		if got, _ := c.Get(value.World, "Frame").Float(); c.Frame() > 1 && c.EndsFrame() && got != float64(c.Frame()) {
			t.Fatalf("frame %d holds %v", c.Frame(), got)
		}
	}
	if c.Err() != nil || c.Frame() < 59 {
		t.Errorf("the file reads up to frame %d (%v)", c.Frame(), c.Err())
	}
}

func TestMistakesAreReportedNotFatal(t *testing.T) {
	quiet := func(error) {}
	for want, c := range map[string]struct {
		options replay.Options
		track   func(*replay.Recorder)
	}{
		"the tick rate cannot be NaN": {replay.Options{TickRate: math.NaN()}, func(*replay.Recorder) {}},
		`the anchor must be "center"`: {replay.Options{Roles: replay.Roles{Anchor: "top"}}, func(*replay.Recorder) {}},
		"component A lists entity 7 twice": {track: func(r *replay.Recorder) {
			replay.TrackSlice(r, "A", &[]int{7, 8, 7}, func(id int) int { return id })
		}},
		"resource R is a nil pointer": {track: func(r *replay.Recorder) { replay.TrackResource[int](r, "R", nil) }},
	} {
		c.options.OnError = quiet
		r := replay.New(io.Discard, c.options)
		c.track(r)
		r.System("Move")
		r.EndFrame()
		if err := r.Close(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %s", err, want)
		}
	}
}

func TestCreateFailsCleanly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "run.hsr")
	if r, err := replay.Create(path, replay.Options{}); r != nil || !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("an unwritable path gives %v, %v", r, err)
	}
	path = filepath.Join(t.TempDir(), "run.hsr")
	check(t, os.WriteFile(path, []byte("earlier"), 0o666))
	_, err := replay.Create(path, replay.Options{TickRate: -1})
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != "earlier" {
		t.Errorf("bad options give the error %v, and leave %q", err, kept)
	}
}
