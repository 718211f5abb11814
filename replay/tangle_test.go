package replay_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/replay"
)

// last records a game, and returns its last moment and the warnings.
func last(t *testing.T, options replay.Options, play func(*replay.Recorder)) (now *replay.Moment, warnings []string) {
	t.Helper()
	options.OnWarning = func(warning string) { warnings = append(warnings, warning) }
	if options.Budget == 0 {
		options.Budget = -1
	}
	c := (*replay.Recording)(record(t, options, play)).Cursor()
	check(t, c.Seek("end"))
	return c.Moment(), warnings
}

// reads checks that each path of an entity is shown as something that starts with the given text.
func reads(t *testing.T, now *replay.Moment, entity string, want map[string]string) {
	t.Helper()
	for path, start := range want {
		if got := now.Get(replay.IDOf(entity), path).String(); !strings.HasPrefix(got, start) {
			t.Errorf("%s of %s is %.200s, want %s", path, entity, got, start)
		}
	}
}

func grid(side int) [][]int {
	rows := make([][]int, side)
	for i := range rows {
		rows[i] = make([]int, side)
	}
	return rows
}

func TestPointersToEntitiesAreLinks(t *testing.T) {
	type Base struct{ HP int }
	type tuning struct{ Gravity int }
	type unit struct {
		Name string
		Base
		Target *unit
		Healer *Base
		Holds  any
		Tuning *tuning
	}
	type chest struct{ Name string }
	now, _ := last(t, replay.Options{}, func(r *replay.Recorder) {
		units, box, rules := []unit{{Name: "a"}, {Name: "b", Base: Base{7}}, {Name: "c"}}, chest{"box"}, tuning{9}
		units[0] = unit{"a", Base{1}, &units[1], &units[1].Base, &box, &rules}
		units[1].Target = &units[2]
		replay.TrackSlice(r, "Unit", &units, func(u unit) string { return u.Name })
		r.EndFrame()
		replay.TrackVar(r, "Chest", &box)
		replay.TrackResource(r, "Rules", &rules)
		r.EndFrame()
	})
	reads(t, now, "a", map[string]string{
		"Unit.Target": "#b", "Unit.Target.Name": `"b"`, "Unit.Target.Target.Name": `"c"`, "Unit.Target.Nothing": "(absent)",
		"Unit.Healer": "#b", "Unit.Healer.HP": "7", "Unit.Holds": "#Chest", "Unit.Holds.Name": `"box"`,
		"Unit.Tuning": "the resource Rules", "Unit.Tuning.Gravity": "9",
	})
}

func TestLinkEndsWithItsEntity(t *testing.T) {
	now, _ := last(t, replay.Options{}, func(r *replay.Recorder) {
		prey := &actor{name: "prey"}
		actors := []*actor{{name: "hunter", Target: prey}, prey}
		replay.TrackSlice(r, "Actor", &actors, func(a *actor) string { return a.name })
		r.EndFrame()
		actors = actors[:1]
		r.EndFrame()
	})
	reads(t, now, "hunter", map[string]string{"Actor.Target": `{name: "prey"`})
}

type level struct {
	Tiles    [][]int
	Settlers []*settler
	Frame    int
}

type species struct {
	Speed  int
	Frames []int
}

type settler struct {
	X       float64
	World   *level
	Species *species
	Path    []int
	Seen    []*settler
}

func settle(n int) *level {
	l, kind := &level{Tiles: grid(100)}, &species{Speed: 3, Frames: make([]int, 500)}
	for i := range n {
		l.Settlers = append(l.Settlers, &settler{X: float64(i), World: l, Species: kind, Path: slices.Repeat([]int{i}, 5000)})
	}
	l.Settlers[0].Seen = slices.Clone(l.Settlers[1:])
	return l
}

func recordSettlers(t *testing.T, n int, options replay.Options) (*replay.Moment, []string) {
	t.Helper()
	return last(t, options, func(r *replay.Recorder) {
		l := settle(n)
		replay.TrackVar(r, "Settler", &l.Settlers)
		l.Frame++
		r.EndFrame()
	})
}

func TestWhatIsSharedIsLeftOut(t *testing.T) {
	now, _ := recordSettlers(t, 40, replay.Options{})
	for _, entity := range []string{"Settler-1", "Settler-40"} {
		reads(t, now, entity, map[string]string{
			"Settler.World":          `<left out: this *replay_test.level is shared. To record it, add "Settler.World" to Options.Keep>`,
			"Settler.Species.Frames": `<left out: this []int is shared. To record it, add "Settler.Species.Frames"`, "Settler.Species.Speed": "3",
		})
	}
	reads(t, now, "Settler-1", map[string]string{"Settler.Path.4999": "0", "Settler.Seen.38": "#Settler-40"})
	if changed := now.Changed("Settler"); len(changed) > 0 {
		t.Errorf("a change to the world counts as one to %v", changed)
	}
}

func TestLoneEntityDoesNotRecordItsLevel(t *testing.T) {
	now, _ := recordSettlers(t, 1, replay.Options{})
	reads(t, now, "Settler-1", map[string]string{"Settler.World.Tiles": "<left out: this [][]int", "Settler.World.Frame": "1", "Settler.Species.Frames.499": "0"})
}

func TestWhatIsLeftOutCanBeAskedFor(t *testing.T) {
	for _, options := range []replay.Options{
		{Keep: []string{"Settler.World"}}, {Keep: []string{"*.world.tiles"}}, {Keep: []string{"settler.World"}},
		{Keep: []string{"replay_test.level"}}, {Roles: replay.Roles{Tiles: "Settler.World.Tiles"}},
	} {
		now, warnings := recordSettlers(t, 3, options)
		reads(t, now, "Settler-3", map[string]string{"Settler.World.Tiles.99.99": "0", "Settler.Species.Frames": "<"})
		if len(warnings) > 0 {
			t.Errorf("%+v gives %q", options, warnings)
		}
	}
}

// A physics library's body holds locks or pools, as a texture does, but the roles are in it.
func TestMachineryIsReadOnlyWhenNamed(t *testing.T) {
	type sprite struct{ Mask, Sheet, Icon *image.RGBA }
	now, _ := last(t, replay.Options{Keep: []string{"Sprite.Sheet"}, Roles: replay.Roles{Size: "Sprite.Mask.Rect.Max"}}, func(r *replay.Recorder) {
		img := image.NewRGBA(image.Rect(0, 0, 2, 3))
		replay.TrackVar(r, "Sprite", &sprite{img, img, img})
	})
	reads(t, now, "Sprite", map[string]string{"Sprite.Mask.Rect.Max.Y": "3", "Sprite.Sheet.Stride": "8", "Sprite.Icon": "<*image.RGBA>"})
}

func TestFieldsCanBeOmitted(t *testing.T) {
	type inner struct {
		A, B   int
		Secret int `hitstop:"-"`
	}
	type outer struct {
		Flat   inner
		Deep   []*inner
		Level  *level
		Secret string `hitstop:"-"`
		Kept   []int  `hitstop:"keep"`
	}
	now, warnings := last(t, replay.Options{Omit: []string{"inner.A", "replay_test.level", "Thing.Deep.B", "Thing.Typo"}}, func(r *replay.Recorder) {
		one := outer{inner{1, 2, 3}, []*inner{{4, 5, 6}}, new(level), "x", make([]int, 1000)}
		replay.TrackVar(r, "Thing", &[]outer{one, one})
	})
	reads(t, now, "Thing-2", map[string]string{"Thing": "{Flat: {B: 2}, Deep: [{}], Kept: [0, 0, "})
	if len(warnings) != 1 || !strings.HasSuffix(warnings[0], ": Thing.Typo") {
		t.Errorf("the warnings are %q", warnings)
	}
}

// A space is laid out as collision libraries are: objects know their cells, which know their objects.
type space struct{ Cells [][]*cell }

type cell struct {
	X, Y    int
	Objects []*object
}

type object struct {
	Touching []*cell
	Space    *space
	X, Y     float64
	Data     any
	ignores  map[*object]bool
	tags     []string
}

func (s *space) add(x, y int, data any) *object {
	o := &object{Space: s, X: float64(x), Y: float64(y), Data: data, ignores: map[*object]bool{}, tags: []string{"solid"}}
	for _, c := range slices.Concat(s.Cells[y][x:x+2], s.Cells[y+1][x:x+2]) {
		o.Touching, c.Objects = append(o.Touching, c), append(c.Objects, o)
	}
	return o
}

func TestBodyInAGridOfUntrackedWalls(t *testing.T) {
	type player struct{ Obj *object }
	for _, players := range []int{1, 5} {
		now, _ := last(t, replay.Options{}, func(r *replay.Recorder) {
			const side = 40
			s := newSpace(side)
			for i := range (side - 1) * (side - 1) {
				s.add(i%(side-1), i/(side-1), nil)
			}
			all := make([]*player, players)
			for i := range all {
				all[i] = new(player)
				all[i].Obj = s.add(5+i, 5, all[i])
			}
			replay.TrackVar(r, "Player", &all)
			all[0].Obj.X = 5.5
			r.EndFrame()
		})
		reads(t, now, "Player-1", map[string]string{
			"Player.Obj.X": "5.5", "Player.Obj.tags": `["solid"]`, "Player.Obj.Data": "#Player-1", "Player.Obj.Space": "<", "Player.Obj.Touching": "<",
		})
	}
}

func newSpace(side int) *space {
	s := &space{make([][]*cell, side)}
	for i := range side * side {
		s.Cells[i/side] = append(s.Cells[i/side], &cell{X: i % side, Y: i / side})
	}
	return s
}

func TestGridOfOtherEntitiesIsLeftOut(t *testing.T) {
	type player struct {
		Space *space
		Floor *object
	}
	now, _ := last(t, replay.Options{Roles: replay.Roles{Grounded: "Player.Floor"}}, func(r *replay.Recorder) {
		s := newSpace(40)
		walls := []*object{s.add(30, 30, nil), s.add(33, 30, nil)}
		replay.TrackVar(r, "Wall", &walls)
		replay.TrackVar(r, "Player", &player{s, walls[1]})
	})
	reads(t, now, "Player", map[string]string{"Player.Space.Cells": "<left out", "Player.Floor": "#Wall-2"})
}

func TestAChangeToStaticDataIsNamed(t *testing.T) {
	_, warnings := last(t, replay.Options{Static: []string{"Wall"}}, func(r *replay.Recorder) {
		s := newSpace(4)
		replay.TrackVar(r, "Wall", &[]*object{s.add(0, 0, nil)})
		s.add(1, 1, nil)
		for range 130 {
			r.EndFrame()
		}
	})
	if len(warnings) != 1 || !strings.Contains(warnings[0], `add "Wall.Touching" to Options.Omit`) {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestEndlessValueIsCutShort(t *testing.T) {
	type node struct{ Left, Right *node }
	var tree *node
	for range 200 {
		tree = &node{tree, tree}
	}
	now, _ := last(t, replay.Options{}, func(r *replay.Recorder) {
		replay.TrackVar(r, "Holder", &struct{ Tree *node }{tree})
		r.EndFrame()
	})
	if got := now.Get(replay.IDOf("Holder"), "Holder").String(); len(got) > 8<<20 || !strings.Contains(got, "too much to record") {
		t.Errorf("a tree of 2^200 paths is %d bytes: %.200s", len(got), got)
	}
}

// The recorder skips a field whose memory has not changed, so every way of changing one must be noticed.
func TestEveryChangeIsSeen(t *testing.T) {
	type leaf struct {
		On   bool
		N    float64
		Name string
	}
	type deep struct {
		Leaves []leaf
		Next   *leaf
		Any    any
		Counts map[string]int
		Long   [20]int8
		Func   func()
	}
	type holder struct{ Deep *deep }
	random, h := rand.New(rand.NewPCG(3, 4)), holder{&deep{Leaves: make([]leaf, 1), Next: new(leaf), Counts: map[string]int{}}}
	changes := []func(d *deep, n int){
		func(*deep, int) {},
		func(d *deep, n int) { d.Leaves[n%len(d.Leaves)].N = float64(n) },
		func(d *deep, n int) { d.Leaves[n%len(d.Leaves)].Name = fmt.Sprint(n % 10) },
		func(d *deep, n int) { d.Leaves = append(d.Leaves[:n%len(d.Leaves)], leaf{}, leaf{On: true}) },
		func(d *deep, _ int) { d.Next.On = !d.Next.On },
		func(d *deep, n int) { d.Next = &leaf{N: float64(n)} },
		func(d *deep, n int) { d.Any = []any{n, leaf{N: float64(n)}, d.Next, d.Leaves, nil}[n%5] },
		func(d *deep, n int) { d.Counts[fmt.Sprint(n%2)]++ },
		func(d *deep, _ int) { clear(d.Counts) },
		func(d *deep, _ int) { clear(d.Counts) },
		func(d *deep, n int) { d.Long[n%20]++ },
		func(d *deep, n int) { d.Func = []func(){nil, func() {}}[n%2] },
		func(d *deep, _ int) { h.Deep = new(*d) },
	}
	var want []string
	c := (*replay.Recording)(record(t, replay.Options{Budget: -1}, func(r *replay.Recorder) {
		replay.TrackResource(r, "H", &h)
		for range 2000 {
			changes[random.IntN(len(changes))](h.Deep, random.IntN(1000))
			r.EndFrame()
			want = append(want, capture.ValueOf(reflect.ValueOf(&h).Elem()).String())
		}
	})).Cursor()
	c.Next()
	for _, text := range want {
		if c.Next(); c.Moment().Resource("H").String() != text {
			t.Fatalf("frame %d holds\n%v, want\n%s", c.Moment().Frame(), c.Moment().Resource("H"), text)
		}
	}
}

func TestCostOfPicturesIsExplained(t *testing.T) {
	_, warnings := last(t, replay.Options{Budget: 1e-9, PictureEvery: 1}, func(r *replay.Recorder) {
		for range 60 {
			r.Picture(image.NewRGBA(image.Rect(0, 0, 64, 64)), replay.Vec{}, replay.Vec{X: 1, Y: 1})
			r.EndFrame()
		}
	})
	if len(warnings) != 1 || !strings.HasSuffix(warnings[0], "raise Options.PictureEvery") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestCostIsExplainedOnce(t *testing.T) {
	type trail struct{ Points []float64 }
	type comet struct {
		Name  string
		Tags  []string
		Trail *trail
	}
	// No machine can meet this budget, so the test does not depend on the speed of this one.
	_, warnings := last(t, replay.Options{Budget: 1e-9}, func(r *replay.Recorder) {
		c := comet{Tags: []string{"icy"}, Trail: &trail{make([]float64, 20_000)}}
		replay.TrackVar(r, "Comet", &c)
		for range 60 {
			c.Trail.Points[0]++
			r.EndFrame()
		}
	})
	if len(warnings) != 1 || !strings.Contains(warnings[0], `The cause is the field Comet.Trail.Points: tag it `) {
		t.Errorf("the warnings are %q", warnings)
	}
	_, warnings = last(t, replay.Options{Budget: 1e-9}, func(r *replay.Recorder) {
		replay.TrackVar(r, "Wall", new(make([]Crate, 300)))
		for range 60 {
			r.EndFrame()
		}
	})
	if len(warnings) != 1 || !strings.Contains(warnings[0], `component Wall, with 300 entities. If Wall does not change, add "Wall" to Options.Static`) {
		t.Errorf("the warnings are %q", warnings)
	}
}
