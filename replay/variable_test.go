package replay_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/replay"
)

type thing interface{ x() int }

type slime struct{ X int }

func (s *slime) x() int { return s.X }

type spike struct{ X int }

func (s spike) x() int { return s.X }

func TestVariablesOfEveryShape(t *testing.T) {
	expect(t, record(t, replay.Options{}, func(r *replay.Recorder) {
		first := &slime{1}
		player, things, byName := slime{9}, []thing{first, nil, (*slime)(nil), spike{2}, first}, map[string]spike{"b": {4}, "a": {3}}
		var boss *slime
		replay.TrackVar(r, "Player", &player)
		replay.TrackVar(r, "Thing", &things)
		replay.TrackVar(r, "Trap", &byName)
		replay.TrackVar(r, "Boss", &boss)
		player.X, things[3], byName["b"], boss = 8, spike{5}, spike{6}, first
		r.EndFrame()
		things, byName, boss = []thing{&slime{7}}, nil, nil
		r.EndFrame()
	}), `
0:(start) #Player{Player: {X: 9}} #Thing-1{Thing: {X: 1}, slime: {}} #Thing-2{Thing: {X: 2}, spike: {}} #Trap-1{Trap: {X: 3}} #Trap-2{Trap: {X: 4}}
1:(frame) #Player{Player: {X: 8}} #Thing-1{Thing: {X: 1}, slime: {}, Boss: {X: 1}} #Thing-2{Thing: {X: 5}, spike: {}} #Trap-1{Trap: {X: 3}} #Trap-2{Trap: {X: 6}}
2:(frame) #Player{Player: {X: 8}} #Thing-3{Thing: {X: 7}, slime: {}}`)
}

func TestNewLevelIsFollowed(t *testing.T) {
	type stage struct{ walls map[*slime]bool }
	for _, static := range [][]string{nil, {"Enemy", "Wall", "Coin"}} {
		expect(t, record(t, replay.Options{Static: static}, func(r *replay.Recorder) {
			enemies, coins, current := map[int]slime{1: {1}}, []spike{{5}}, &stage{map[*slime]bool{{2}: true, {0}: false}}
			replay.TrackMap(r, "Enemy", &enemies)
			replay.TrackSlice(r, "Coin", &coins, spike.x)
			replay.TrackFunc(r, "Wall", func() map[*slime]bool { return current.walls })
			enemies, coins, current = map[int]slime{2: {3}}, []spike{{6}}, &stage{map[*slime]bool{{4}: true}}
			r.EndFrame()
		}), `
0:(start) #1{Enemy: {X: 1}} #5{Coin: {X: 5}} #Wall-1{Wall: {X: 2}}
1:(frame) #2{Enemy: {X: 3}} #6{Coin: {X: 6}} #Wall-2{Wall: {X: 4}}`)
	}
}

func TestIDOfAPointer(t *testing.T) {
	type enemy struct {
		HP int
		slime
	}
	record(t, replay.Options{}, func(r *replay.Recorder) {
		enemies, crates := []*enemy{{}}, []Crate{{ID: 4}, {ID: 5}}
		replay.TrackVar(r, "Enemy", &enemies)
		replay.TrackSlice(r, "Crate", &crates, func(c Crate) int { return c.ID })
		r.System("Spawn")
		enemies = append(enemies, new(enemy))
		newborn := r.ID(enemies[1])
		r.EndFrame()
		got := fmt.Sprint(r.ID(enemies[0]), r.ID(thing(&enemies[0].slime)), newborn, r.ID(enemies[1]), r.ID(&crates[1]), r.ID(new(slime)), r.ID(nil), r.ID(3))
		if want := "Enemy-1 Enemy-1 Enemy-2 Enemy-2 5 none none none"; got != want {
			t.Errorf("the ids are %s, want %s", got, want)
		}
	})
}

// Bullets move, bounce, die and are born within one step, and have no id that the recorder can use.
func TestValuesKeepTheirIdentity(t *testing.T) {
	type bullet struct {
		X, Y, VX, VY float64
		Serial       string
	}
	for name, remove := range map[string]func([]bullet, int) []bullet{
		"in order":          func(all []bullet, i int) []bullet { return slices.Delete(all, i, i+1) },
		"the last fills in": func(all []bullet, i int) []bullet { all[i] = all[len(all)-1]; return all[:len(all)-1] },
	} {
		random, serial := rand.New(rand.NewPCG(5, 6)), 0
		c := (*replay.Recording)(record(t, replay.Options{Budget: -1}, func(r *replay.Recorder) {
			var all []bullet
			replay.TrackVar(r, "Bullet", &all)
			for range 300 {
				for i := len(all) - 1; i >= 0; i-- {
					b := &all[i]
					if b.X, b.Y = b.X+b.VX, b.Y+b.VY; b.X < 0 || b.X > 640 {
						b.VX = -b.VX
					}
					if random.IntN(40) == 0 {
						all = remove(all, i)
					}
				}
				for range random.IntN(3) {
					serial++
					all = append(all, bullet{640 * random.Float64(), 480 * random.Float64(), 5 * random.NormFloat64(), 5 * random.NormFloat64(), fmt.Sprint(serial)})
				}
				r.EndFrame()
			}
		})).Cursor()
		serials, mixedUp := map[replay.ID]string{}, 0
		for c.Next() {
			for _, id := range c.Moment().Entities() {
				now, _ := c.Moment().Get(id, "Bullet.Serial").Text()
				if was, known := serials[id]; known && was != now {
					mixedUp++
				}
				serials[id] = now
			}
		}
		// When in doubt the recorder starts a new entity, which can raise no false alarm.
		if mixedUp > serial/100 || len(serials) > serial+serial/10 {
			t.Errorf("%s: %d bullets got %d ids, and %d ids passed from one to another", name, serial, len(serials), mixedUp)
		}
	}
}

func TestClashingIDsAreReported(t *testing.T) {
	type place struct{ X, Y float64 }
	type body struct{ At place }
	one := func() map[int]*body { return map[int]*body{7: {}} }
	for name, c := range map[string]struct {
		clashes bool
		track   func(*replay.Recorder)
	}{
		"one component": {true, func(r *replay.Recorder) { replay.TrackMap(r, "A", new(one())); replay.TrackMap(r, "A", new(one())) }},
		"two positions": {true, func(r *replay.Recorder) { replay.TrackMap(r, "A", new(one())); replay.TrackMap(r, "B", new(one())) }},
		"two id fields": {true, func(r *replay.Recorder) {
			replay.TrackSlice(r, "A", &[]Crate{{ID: 7}}, func(c Crate) int { return c.ID })
			replay.TrackSlice(r, "B", &[]Crate{{ID: 7}}, func(c Crate) int { return c.ID })
		}},
		"one thing in two lists": {false, func(r *replay.Recorder) { m := one(); replay.TrackMap(r, "A", &m); replay.TrackMap(r, "A", &m) }},
		"an ECS": {false, func(r *replay.Recorder) {
			replay.TrackMap(r, "A", new(one()))
			replay.Track(r, "Health", maps.All(map[int]int{7: 1}))
		}},
	} {
		_, warnings := last(t, replay.Options{Roles: replay.Roles{Position: "*.At"}}, func(r *replay.Recorder) { c.track(r); r.EndFrame() })
		if len(warnings) > 1 || c.clashes != strings.Contains(fmt.Sprint(warnings), "both use the id 7") {
			t.Errorf("%s: the warnings are %q", name, warnings)
		}
	}
}

func TestStaticDataIsReadOnlyWhenAsked(t *testing.T) {
	tiles, reads := []int{1, 1, 1}, 0
	var warnings []string
	options := replay.Options{Static: []string{"tiles"}, Budget: -1, OnWarning: func(w string) { warnings = append(warnings, w) }}
	c := (*replay.Recording)(record(t, options, func(r *replay.Recorder) {
		replay.Track(r, "Tiles", func(yield func(int, []int) bool) { reads++; yield(1, tiles) })
		for frame := 1; frame <= 250; frame++ {
			r.System("Dig")
			switch frame {
			case 10:
				tiles[0] = 0
				r.Reread("Tiles")
			case 130:
				tiles[1] = 0
			}
			r.EndFrame()
		}
	})).Cursor()
	for at, want := range map[string]string{"9": "[1, 1, 1]", "10:Dig": "[0, 1, 1]", "239": "[0, 1, 1]", "240": "[0, 0, 1]"} {
		if check(t, c.Seek(at)); c.Moment().Get(1, "Tiles").String() != want {
			t.Errorf("at %s the tiles are %v, want %s", at, c.Moment().Get(1, "Tiles"), want)
		}
	}
	if reads != 4 || len(warnings) != 1 || !strings.Contains(warnings[0], `Call Reread("Tiles")`) {
		t.Errorf("the tiles were read %d times, with the warnings %q", reads, warnings)
	}
}
