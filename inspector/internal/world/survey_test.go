package world

import (
	"maps"
	"testing"
)

func surveyed(t *testing.T, g *game) map[string]string {
	t.Helper()
	s := NewSurvey(g.record(t))
	if err := s.Extend(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s.Guesses()
}

func TestFoundKindsAreKnownByHowTheyBehave(t *testing.T) {
	// No name gives anything away. The imp walks over the slab, through the fern and into the crate, while fumes rise through the slab.
	g := newGame().
		spawn(0, "slab", 0, 18, 400, 20, found, "").spawn(0, "fern", 30, 0, 16, 16, found, "").spawn(0, "crate", 76, 0, 16, 16, found, "").
		spawn(0, "imp", 0, 0, 16, 16, found, "").spawn(0, "fumes", 0, 60, 4, 4, found, "").spawn(0, "arrow", 0, -90, 4, 4, found, "").
		spawn(0, "gate", 300, 0, 16, 16, found, "").vars(0, "Spawn", "gate", `'solid':true`).
		spawn(0, "wall", 400, 0, 16, 16, found, "")
	for frame := 1; frame <= 40; frame++ {
		g.move(frame, "Walk", "imp", float64(min(2*frame, 60)), 0).move(frame, "Rise", "fumes", 0, float64(60-2*frame))
	}
	want := map[string]string{
		"kind:slab": "solid", "kind:crate": "solid", "kind:wall": "solid", "kind:imp": "body",
		"kind:fern": "sensor", "kind:fumes": "sensor", "kind:arrow": "projectile",
	}
	if got := surveyed(t, g); !maps.Equal(got, want) {
		t.Errorf("the guesses are %v", got)
	}

	r := g.record(t)
	r.SetRoles(map[string]string{"kind:crate": "solid", "kind:wall": "ignored", "kind:fern": "one-way"})
	w := at(t, r, 1)
	if !w.named("crate").Solid || !w.named("gate").Solid || w.named("wall").Collider != nil || w.named("fern").Main.OneWay != w.Up || !w.named("imp").IsSensor() {
		t.Error("the roles about kinds were not applied")
	}
}

func TestAWallStaysAWallThoughABugLetABodyIn(t *testing.T) {
	g := newGame().spawn(0, "slab", 0, 18, 400, 20, found, "").spawn(0, "imp", 0, 0, 16, 16, found, "")
	for frame := 1; frame <= 200; frame++ {
		sunk := 0.0
		if frame > 20 {
			sunk = 12
		}
		g.move(frame, "Walk", "imp", float64(frame)/2, sunk)
	}
	if got := surveyed(t, g); got["kind:slab"] != "solid" || got["kind:imp"] != "body" {
		t.Errorf("the guesses are %v", got)
	}
}

func TestTheCellsThatBlockAreLearnt(t *testing.T) {
	// It walks on the 3s and through the 5s, under a row of 7s that it only goes by.
	g := newGame().spawn(0, "imp", 8, 24, 16, 16, found, "").line(0, "Spawn", `'set':{'map':{'DebugType':{'label':'map'},'Identity':{'found':true},
		'Transform':{'position':[0,0]},'TileMap':{'tileSize':16,'rows':[[7,7,7,7,7,0],[5,5,5,5,5,5],[3,3,3,3,3,3]]}}}`)
	for frame := 1; frame <= 30; frame++ {
		g.move(frame, "Walk", "imp", float64(8+2*frame), 24)
	}
	guesses := surveyed(t, g)
	if want := (map[string]string{"tiles:map": "3", "kind:imp": "body"}); !maps.Equal(guesses, want) {
		t.Errorf("the guesses are %v", guesses)
	}
	r := g.record(t)
	r.SetRoles(guesses)
	if tiles := at(t, r, 1).named("map").Tiles; tiles.At(0, 1) != nil || tiles.At(0, 2) == nil || tiles.At(0, 2).IsSensor() {
		t.Error("the map does not block by the guess")
	}
}

func TestSceneryAtWhichABodyHappensToHaltDoesNotBlock(t *testing.T) {
	// It walks on the 3s through much scenery, waits before the 19, and then goes through that too.
	g := newGame().spawn(0, "imp", 8, 8, 16, 16, found, "").line(0, "Spawn", `'set':{'map':{'DebugType':{'label':'map'},'Identity':{'found':true},
		'Transform':{'position':[0,0]},'TileMap':{'tileSize':16,'rows':[[10,11,12,13,14,15,16,17,18,19,10],[3,3,3,3,3,3,3,3,3,3,3]]}}}`)
	for frame := 1; frame <= 100; frame++ {
		x := 8 + 2*min(frame, 64) + 2*max(frame-84, 0)
		g.move(frame, "Walk", "imp", float64(x), 8+float64(frame%2)/1000)
	}
	if got := surveyed(t, g)["tiles:map"]; got != "3" {
		t.Errorf("these cells are taken to block: %s", got)
	}
}

func TestSceneryInWhichABodySlowsToAStopDoesNotBlock(t *testing.T) {
	// It walks through much scenery, and comes to rest at the edge of the 19 or 3 into it.
	for last, want := range map[int]string{136: "19 3", 139: "3"} {
		g := newGame().spawn(0, "imp", 8, 8, 16, 16, found, "").line(0, "Spawn", `'set':{'map':{'DebugType':{'label':'map'},'Identity':{'found':true},
			'Transform':{'position':[0,0]},'TileMap':{'tileSize':16,'rows':[[10,11,12,13,14,15,16,17,18,19,10],[3,3,3,3,3,3,3,3,3,3,3]]}}}`)
		for frame := 1; frame <= 150; frame++ {
			g.move(frame, "Walk", "imp", float64(min(8+frame, last)), 8+float64(frame%2)/1000)
		}
		if got := surveyed(t, g)["tiles:map"]; got != want {
			t.Errorf("stopping at %d, these cells are taken to block: %s", last, got)
		}
	}
}

func TestDebrisIsOnlyToBeSeen(t *testing.T) {
	g := newGame().spawn(0, "floor", 0, 18, 400, 20, found, "").spawn(0, "debris", 0, 0, 16, 16, found, "")
	for frame := 1; frame <= 20; frame++ {
		g.move(frame, "Slide", "debris", float64(frame), 0)
	}
	if got := surveyed(t, g)["kind:debris"]; got != "sensor" {
		t.Errorf("it is guessed to be %q", got)
	}
}

func TestAPlatformThatIsOnlyLandedOnIsOneWay(t *testing.T) {
	g := newGame().spawn(0, "platform", 0, 18, 80, 20, found, "").spawn(0, "platform2", 90, 0, 60, 20, found, "").spawn(0, "hero", 0, 0, 16, 16, found, "")
	for frame := 1; frame <= 40; frame++ {
		g.move(frame, "Walk", "hero", float64(2*frame), 0)
	}
	if got := surveyed(t, g)["kind:platform"]; got != "one-way" {
		t.Errorf("it is guessed to be %q", got)
	}
}

func TestAPlatformIsOneWayUnlessItsSideStopsBodiesAsOftenAsItLetsThemIn(t *testing.T) {
	for passes, want := range map[int]string{1: "solid", 2: "one-way"} {
		g := newGame().spawn(0, "platform", 0, 18, 400, 20, found, "").spawn(0, "platform2", 70, -4, 20, 16, found, "").spawn(0, "hero", 0, 0, 16, 16, found, "")
		frame := 0
		walk := func(from, to, by int) {
			for x := from; x != to; x += by {
				frame++
				g.move(frame, "Walk", "hero", float64(x), 0)
			}
		}
		walk(2, 54, 2)
		frame++
		g.move(frame, "Walk", "hero", 52, 0) // against the side
		walk(52, 40, -2)
		walk(40, 100, 2)
		if passes == 2 {
			walk(100, 40, -2)
		}
		if got := surveyed(t, g)["kind:platform"]; got != want {
			t.Errorf("after %d passes it is guessed to be %q, want %q", passes, got, want)
		}
	}
}

func TestSmokeMakesNoPlatformOneWay(t *testing.T) {
	g := newGame().spawn(0, "platform", 0, 18, 400, 20, found, "").spawn(0, "hero", 0, 0, 16, 16, found, "").spawn(0, "smoke", -100, 60, 4, 4, found, "")
	for frame := 1; frame <= 40; frame++ {
		g.move(frame, "Walk", "hero", float64(frame), 0).move(frame, "Rise", "smoke", -100, float64(60-2*frame))
	}
	if got := surveyed(t, g)["kind:platform"]; got != "solid" {
		t.Errorf("it is guessed to be %q", got)
	}
}
