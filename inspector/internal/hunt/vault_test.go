package hunt

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/link"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/replay"
)

const vaultFlag = "-vault"

func TestMain(m *testing.M) {
	switch args := append(os.Args, "", ""); args[1] {
	case vaultFlag:
		playVault(fault(args[2]))
	case castleFlag:
		playCastle(twist(args[2]))
	case paddleFlag:
		playPaddle()
	case fencerFlag:
		playFencer(args[2] == "spent")
	case lostFlag:
		playLost()
	case flyerFlag:
		playFlyer()
	default:
		os.Exit(m.Run())
	}
}

type fault string

const (
	healthy fault = "none"
	// dashes go through the one thin wall.
	dashes fault = "dash"
	// crashes when the door is opened.
	crashes fault = "crash"
	// onceOnly has the fault of dashes until a file, which it then makes, exists.
	onceOnly fault = "once"
)

// vault is a game in a process of its own, which can only start over. It has a title screen, a key that quits,
// a hero with momentum, a camera that follows, a drone that does not, and a door to unlock.
func vault(tb testing.TB, f fault, file ...string) target.Target {
	launcher := &link.Launcher{Command: append([]string{os.Args[0], vaultFlag, string(f)}, file...)}
	tb.Cleanup(launcher.Close)
	return launcher
}

var vaultRows = []string{
	"##############################",
	"#h.....#..........#..........#",
	"#.........####....#...|......#",
	"#..#...#.....#....#...|......#",
	"#..#...####..#....#...|......#",
	"#..#.........#....#..........#",
	"#..###########....######..####",
	"#......#.....#....#..........#",
	"#####..#..#.......D..........#",
	"#k........#..#....D..........#",
	"##############################",
}

type xy struct{ X, Y float64 }

type thing struct {
	Name           string
	Pos, Size, Vel xy
	Solid, Sensor  bool
}

var thingRoles = replay.Roles{
	Label: "Thing.Name", Position: "Thing.Pos", Size: "Thing.Size", Velocity: "Thing.Vel", Solid: "Thing.Solid", Sensor: "Thing.Sensor",
}

func (a *thing) overlaps(b *thing) bool {
	return math.Abs(a.Pos.X-b.Pos.X) < (a.Size.X+b.Size.X)/2 && math.Abs(a.Pos.Y-b.Pos.Y) < (a.Size.Y+b.Size.Y)/2
}

type vaultGame struct {
	fault                    fault
	rec                      *replay.Recorder
	things                   []*thing
	hero, key, drone, camera *thing
	frame, dashedAt          int
}

func playVault(f fault) {
	if _, err := os.Stat(os.Args[len(os.Args)-1]); f == onceOnly && err == nil {
		f = healthy
	}
	g := &vaultGame{fault: f, dashedAt: math.MinInt32}
	g.rec = replay.Connect(replay.Options{TickRate: 60, Roles: thingRoles})
	replay.TrackVar(g.rec, "Thing", &g.things)
	for g.rec != nil && !g.rec.Button("q", false) {
		if g.hero != nil {
			g.update()
		} else if g.rec.Button("start", false) {
			g.load()
		}
		g.rec.EndFrame()
	}
}

func (g *vaultGame) load() {
	const tile = 24
	add := func(t thing) *thing { g.things = append(g.things, &t); return &t }
	g.camera, g.drone = add(thing{Name: "camera"}), add(thing{Name: "drone", Size: xy{6, 6}, Sensor: true})
	for y, row := range vaultRows {
		for x, symbol := range row {
			switch at := (xy{float64(x * tile), float64(y * tile)}); symbol {
			case '#':
				add(thing{Name: "rock", Pos: at, Size: xy{tile, tile}, Solid: true})
			case 'D':
				add(thing{Name: "door", Pos: at, Size: xy{tile, tile}, Solid: true})
			case '|':
				add(thing{Name: "screen", Pos: at, Size: xy{2, tile}, Solid: true})
			case 'k':
				g.key = add(thing{Name: "key", Pos: at, Size: xy{8, 8}, Sensor: true})
			case 'h':
				g.hero = add(thing{Name: "ada", Pos: at, Size: xy{12, 12}})
			}
		}
	}
}

func (g *vaultGame) update() {
	const walk, grip, dash, rest = 120, 0.2, 1200, 30
	g.frame++
	axis := func(less, more string) (way float64) {
		if g.rec.Button(less, false) {
			way--
		}
		if g.rec.Button(more, false) {
			way++
		}
		return way
	}
	hero, way := g.hero, xy{axis("left", "right"), axis("up", "down")}
	g.rec.System("Steer")
	speed := walk / max(math.Hypot(way.X, way.Y), 1)
	hero.Vel = xy{hero.Vel.X + grip*(speed*way.X-hero.Vel.X), hero.Vel.Y + grip*(speed*way.Y-hero.Vel.Y)}
	usual := hero.Vel
	dashing := g.rec.Button("dash", false) && g.frame > g.dashedAt+rest
	if dashing {
		g.dashedAt, hero.Vel = g.frame, xy{dash * way.X, 0}
	}
	g.rec.System("Move")
	from := *hero
	if g.slide(&hero.Pos.X, &hero.Vel.X); g.fault == onceOnly && slices.ContainsFunc(g.things, func(t *thing) bool {
		return t.Name == "screen" && math.Abs(t.Pos.Y-hero.Pos.Y) < t.Size.Y/2 && (t.Pos.X < from.Pos.X) != (t.Pos.X < hero.Pos.X)
	}) {
		_ = os.WriteFile(os.Args[3], nil, 0o600) // the test fails without it
	}
	g.slide(&hero.Pos.Y, &hero.Vel.Y)
	g.rec.System("World")
	if dashing {
		hero.Vel = usual
	}
	g.camera.Pos, g.drone.Pos = hero.Pos, xy{60 + 20*math.Cos(float64(g.frame)/30), 40 + 20*math.Sin(float64(g.frame)/30)}
	if g.key != nil && hero.overlaps(g.key) {
		if g.fault == crashes {
			panic("the key does not fit")
		}
		g.things, g.key = slices.DeleteFunc(g.things, func(t *thing) bool { return t == g.key || t.Name == "door" }), nil
	}
}

// slide looks only at where a move ends, unless the game is healthy.
func (g *vaultGame) slide(at, speed *float64) {
	parts := 1
	if g.fault == healthy {
		parts = 4
	}
	for range parts {
		from := *at
		*at += *speed / 60 / float64(parts)
		if slices.ContainsFunc(g.things, func(t *thing) bool { return t.Solid && g.hero.overlaps(t) }) {
			*at, *speed = from, 0
		}
	}
}
