package hunt

import (
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/link"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/replay"
)

// The castle's inputs have names that say nothing of what they do.
const (
	pauseKey, restartKey, quitKey, idleKey, talkKey = "k1", "k2", "k3", "k4", "k5"

	castleFlag = "-castle"
)

// A twist is what one castle has that the plain one has not.
type twist string

const (
	plain twist = "plain"
	// dialogue holds the hero until many lines have been clicked through.
	dialogue twist = "dialogue"
	// password opens the menu only after talkKey has been held for two seconds.
	password twist = "password"
	// hangs stops answering in the second room.
	hangs twist = "hangs"
)

// castle is a game in a process of its own. It has a menu of buttons, a hero with momentum whose
// sword obeys better than it does, spikes that kill it, and two rooms at the same coordinates.
func castle(tb testing.TB, t twist) target.Target {
	launcher := &link.Launcher{Command: []string{os.Args[0], castleFlag, string(t)}}
	tb.Cleanup(launcher.Close)
	return launcher
}

var castleRooms = [][]string{{
	"##########",
	"#h.......#",
	"#....^...#",
	"#.......>#",
	"##########",
}, {
	"############",
	"#h..#......#",
	"#...#..#.###",
	"#......#.#g#",
	"############",
}}

type menuItem struct {
	Name string     `json:"name"`
	At   [2]float64 `json:"at"`
}

type castleGame struct {
	twist                 twist
	rec                   *replay.Recorder
	things                []*thing
	hero, sword           *thing
	menu                  []menuItem
	room, lines, deadLeft int
	heldFrames            int
	isPaused, hasQuit     bool
}

func playCastle(t twist) {
	g := &castleGame{twist: t, room: -1}
	g.rec = replay.Connect(replay.Options{TickRate: 60, Roles: thingRoles})
	replay.TrackVar(g.rec, "Thing", &g.things)
	replay.TrackResource(g.rec, clickableResource, &g.menu)
	for ; g.rec.Headless() && !g.hasQuit; g.rec.EndFrame() {
		if g.room < 0 {
			g.updateMenu()
		} else {
			g.update()
		}
	}
}

func (g *castleGame) updateMenu() {
	g.heldFrames++
	if !g.rec.Button(talkKey, false) {
		g.heldFrames = 0
	}
	if g.twist != password || g.heldFrames > 120 {
		g.menu = []menuItem{{"Fin", [2]float64{0, 0.5}}, {"Jouer", [2]float64{0.25, -0.5}}}
	}
	pointer := [2]float64{g.rec.Axis(pointerX, 0), g.rec.Axis(pointerY, 0)}
	if !g.rec.JustPressed("mouse1", false) {
		return
	}
	switch slices.IndexFunc(g.menu, func(item menuItem) bool { return item.At == pointer }) {
	case 0:
		g.hasQuit = true
	case 1:
		g.menu = nil
		g.load(0)
		if g.twist == dialogue {
			g.lines = 16
		}
	}
}

func (g *castleGame) load(room int) {
	const tile = 24
	g.room, g.things = room, nil
	add := func(t thing) *thing {
		g.things = append(g.things, &t)
		return &t
	}
	g.sword = add(thing{Name: "stick", Size: xy{8, 8}, Sensor: true})
	for y, row := range castleRooms[room] {
		for x, symbol := range row {
			at := xy{float64(x * tile), float64(y * tile)}
			switch symbol {
			case '#':
				add(thing{Name: "rock", Pos: at, Size: xy{tile, tile}, Solid: true})
			case 'h':
				g.hero = add(thing{Name: "ada", Pos: at, Size: xy{12, 12}})
			case '^', '>', 'g':
				add(thing{Name: map[rune]string{'^': "spikes", '>': "stairs", 'g': "gem"}[symbol], Pos: at, Size: xy{8, 8}, Sensor: true})
			}
		}
	}
	g.sword.Pos = g.hero.Pos
}

func (g *castleGame) update() {
	pressed := func(name string) bool { return g.rec.JustPressed(name, false) }
	axis := func(less, more string) (way float64) {
		if g.rec.Button(less, false) {
			way--
		}
		if g.rec.Button(more, false) {
			way++
		}
		return way
	}
	way := xy{axis("west", "east"), axis("north", "south")}
	pressed(idleKey)
	g.hasQuit = pressed(quitKey)
	g.isPaused = g.isPaused != pressed(pauseKey)
	talks, restarts := pressed(talkKey), pressed(restartKey)
	switch {
	case g.isPaused:
	case g.lines > 0:
		if talks {
			g.lines--
		}
	case g.hero == nil:
		g.deadLeft--
		if g.deadLeft <= 0 && talks {
			g.load(0)
		}
	case restarts:
		g.load(0)
	default:
		g.walk(way)
	}
}

func (g *castleGame) walk(way xy) {
	const walk, grip, reach = 120, 0.2, 10
	hero := g.hero
	hero.Vel = xy{hero.Vel.X + grip*(walk*way.X-hero.Vel.X), hero.Vel.Y + grip*(walk*way.Y-hero.Vel.Y)}
	walls := &vaultGame{fault: healthy, things: g.things, hero: hero}
	walls.slide(&hero.Pos.X, &hero.Vel.X)
	walls.slide(&hero.Pos.Y, &hero.Vel.Y)
	g.sword.Pos = xy{hero.Pos.X + reach*way.X, hero.Pos.Y + reach*way.Y}
	for _, t := range g.things {
		switch {
		case !hero.overlaps(t):
		case t.Name == "spikes":
			g.things = slices.DeleteFunc(g.things, func(t *thing) bool { return t == hero || t == g.sword })
			g.hero, g.deadLeft = nil, 30
			return
		case t.Name == "stairs" && g.twist == hangs:
			time.Sleep(time.Hour)
		case t.Name == "stairs":
			g.load(1)
			return
		}
	}
}

const flyerFlag = "-flyer"

// playFlyer is a game of one button, which lifts the flyer and after a crash deals a new course. So the walls answer to it too.
func playFlyer() {
	rec := replay.Connect(replay.Options{TickRate: 60, Roles: thingRoles})
	flyer := &thing{Name: "ada", Size: xy{30, 30}}
	things := []*thing{flyer}
	for i := range 40 {
		things = append(things, &thing{Name: "pipe", Pos: xy{float64(500 + 250*i), 500}, Size: xy{60, 200}, Solid: true})
	}
	replay.TrackVar(rec, "Thing", &things)
	for fall, rest := 0.0, 0; rec.Headless(); rec.EndFrame() {
		pressed := rec.Button("lift", false)
		rest--
		if isOver := flyer.Pos.Y < -150 || flyer.Pos.Y > 150; !isOver {
			fall, rest = min(fall+0.25, 6), 30
			if pressed {
				fall = -6
			}
			flyer.Pos = xy{flyer.Pos.X + 2, flyer.Pos.Y + fall}
		} else if pressed && rest < 0 {
			flyer.Pos = xy{}
			for _, pipe := range things[1:] {
				pipe.Pos.Y += 40
			}
		}
	}
}

const paddleFlag = "-paddle"

// playPaddle is a game whose player is wherever the mouse is. It also reads a key, which is tested first.
func playPaddle() {
	rec := replay.Connect(replay.Options{TickRate: 60, Roles: thingRoles})
	paddle := &thing{Name: "ada", Size: xy{20, 20}}
	replay.TrackVar(rec, "Thing", &paddle)
	for ; rec.Headless(); rec.EndFrame() {
		rec.Button(idleKey, false)
		paddle.Pos = xy{400 * rec.Axis(pointerX, 0), 300 * rec.Axis(pointerY, 0)}
	}
}

const lostFlag = "-lost"

// playLost is a game whose player's position soon stops being a number.
func playLost() {
	rec := replay.Connect(replay.Options{TickRate: 60, Roles: thingRoles})
	hero := &thing{Name: "ada", Size: xy{20, 20}}
	replay.TrackVar(rec, "Thing", &hero)
	for ; rec.Headless(); rec.EndFrame() {
		if rec.Button("east", false) {
			hero.Pos.X = math.NaN()
		}
	}
}

const fencerFlag = "-fencer"

// playFencer is a game whose two attacks each hold the player for most of a second. If it is spent, its health is 0, and it plays on.
func playFencer(isSpent bool) {
	type fencer struct {
		Name      string
		Pos, Size xy
		Health    float64
		HeldFor   int
	}
	rec := replay.Connect(replay.Options{TickRate: 60, Roles: replay.Roles{Label: "Thing.Name", Position: "Thing.Pos", Size: "Thing.Size", Health: "Thing.Health"}})
	hero := &fencer{Name: "player", Size: xy{20, 20}, Health: 3}
	if isSpent {
		hero.Health = 0
	}
	replay.TrackVar(rec, "Thing", &hero)
	ways := []xy{{2, 0}, {-2, 0}, {0, 2}, {0, -2}}
	for ; rec.Headless(); rec.EndFrame() {
		hero.HeldFor = max(hero.HeldFor-1, 0)
		cuts, thrusts := rec.JustPressed("cut", false), rec.JustPressed("thrust", false)
		if (cuts || thrusts) && hero.HeldFor == 0 {
			hero.HeldFor = 45
		}
		for i, name := range []string{"east", "west", "south", "north"} {
			if rec.Button(name, false) && hero.HeldFor == 0 {
				hero.Pos = xy{hero.Pos.X + ways[i].X, hero.Pos.Y + ways[i].Y}
			}
		}
	}
}
