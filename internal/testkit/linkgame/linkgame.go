// Package linkgame is a small game for tests to start as a child process, and drive over the link.
//
// Its hero walks to a wall and stops, but dashes straight through. Flags fix that, or add other faults.
package linkgame

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/hitstop-go/hitstop/replay"
)

const marker = "-linkgame"

// Command returns what starts the game, in a test whose TestMain calls RunIfAsked.
func Command(flags ...string) []string {
	self, _ := os.Executable() // starting it says what is wrong
	return append([]string{self, marker}, flags...)
}

// RunIfAsked becomes the game, if this process was started by Command.
func RunIfAsked() {
	if len(os.Args) > 1 && os.Args[1] == marker {
		os.Args = slices.Delete(os.Args, 1, 2)
		Main()
		os.Exit(0)
	}
}

// DashFrame is when the pretended player, who always holds right, dashes through the wall.
const DashFrame = 50

type vec struct{ X, Y float64 }

type body struct {
	Name           string
	Pos, Size, Vel vec
	Solid          bool
	Luck           int64
	Nearest        *body
}

type game struct {
	rec        *replay.Recorder
	bodies     []*body
	hero, wall *body
	random     *rand.Rand
	frame      int

	fixed, clock, measured, rigid         bool
	crash, hang, quit, reseed, bystanders int
	dash, mendedIf, alive                 string
}

func (g *game) parseFlags() {
	flags := flag.NewFlagSet("linkgame", flag.ExitOnError)
	flags.BoolVar(&g.fixed, "fix", false, "stop a dash at the wall")
	flags.StringVar(&g.mendedIf, "fix-if", "", "the same, if this file exists")
	flags.BoolVar(&g.clock, "clock", false, "read the clock from frame 5 on")
	flags.BoolVar(&g.measured, "dt", false, "measure each frame's length")
	flags.BoolVar(&g.rigid, "rigid", false, "refuse to destroy entities")
	flags.IntVar(&g.crash, "crash", 0, "panic in this frame")
	flags.IntVar(&g.hang, "hang", 0, "never finish this frame")
	flags.IntVar(&g.quit, "quit", 0, "quit after this frame")
	flags.IntVar(&g.reseed, "reseed", 0, "draw another seed in this frame")
	flags.IntVar(&g.bystanders, "bystanders", 3, "how many bodies play no part")
	flags.StringVar(&g.dash, "dash", "dash", "the dash button's name")
	flags.StringVar(&g.alive, "child", "", "start a child that never ends, and write both process ids to this file")
	idle := flags.Bool("idle", false, "never connect")
	_ = flags.Parse(os.Args[1:])
	if *idle {
		time.Sleep(time.Minute)
		os.Exit(0)
	}
	_, absent := os.Stat(g.mendedIf)
	g.fixed = g.fixed || absent == nil
}

// Main runs the game, for at most a minute.
func Main() {
	g := &game{hero: &body{Name: "hero", Size: vec{8, 8}}, wall: &body{Name: "wall", Pos: vec{60, 0}, Size: vec{4, 80}, Solid: true}}
	g.parseFlags()
	g.startChild()
	g.bodies, g.hero.Nearest = []*body{g.hero, g.wall}, g.wall
	for i := range g.bystanders {
		g.bodies = append(g.bodies, &body{Name: fmt.Sprint("crate", i), Pos: vec{float64(20 * i), 70}, Size: vec{8, 8}, Solid: true})
	}
	options := replay.Options{TickRate: 60, Roles: replay.Roles{Label: "Body.Name", Position: "Body.Pos", Size: "Body.Size", Velocity: "Body.Vel", Solid: "Body.Solid"}}
	if !g.rigid {
		options.Destroy = func(id replay.ID) {
			g.bodies = slices.DeleteFunc(g.bodies, func(b *body) bool { return b != g.hero && g.rec.ID(b) == id })
		}
	}
	g.rec = replay.Connect(options)
	g.seed()
	replay.TrackVar(g.rec, "Body", &g.bodies)
	for began, last := time.Now(), time.Now(); time.Since(began) < time.Minute && (g.quit == 0 || g.frame < g.quit); {
		seconds := time.Since(last).Seconds()
		last = time.Now()
		if g.frame == 0 {
			seconds = 0
		}
		g.update(seconds)
		if !g.rec.Headless() {
			time.Sleep(2 * time.Millisecond)
		}
	}
	fmt.Println("played", g.frame, "frames")
	_ = g.rec.Close() // the logger has any error
}

func (g *game) seed() {
	g.random = rand.New(rand.NewPCG(uint64(g.rec.Seed(-time.Now().UnixNano())), 0))
}

func (g *game) startChild() {
	if g.alive == "" {
		return
	}
	child := exec.Command(os.Args[0], marker, "-idle")
	err := child.Start()
	if err == nil {
		err = os.WriteFile(g.alive, fmt.Append(nil, os.Getpid(), child.Process.Pid), 0o600)
	}
	if err != nil {
		panic(err)
	}
}

func (g *game) update(seconds float64) {
	const walk, dash = 60, 1800
	g.frame++
	dt, hero := 1.0/60, g.hero
	if g.measured {
		dt = g.rec.Dt(seconds)
	}
	speed := walk * g.rec.Axis("run", 1)
	if g.rec.Button(g.dash, g.frame == DashFrame) {
		speed = dash
	}
	g.rec.System("Steer")
	hero.Vel.X = speed
	g.misbehave()

	g.rec.System("Move")
	was := hero.Pos.X
	hero.Pos.X += hero.Vel.X * dt
	reach := (hero.Size.X + g.wall.Size.X) / 2
	face := g.wall.Pos.X - reach
	if slices.Contains(g.bodies, g.wall) && was <= face && hero.Pos.X > face && (g.fixed || hero.Pos.X < g.wall.Pos.X+reach) {
		hero.Pos.X, hero.Vel.X = face, 0
	}
	g.rec.EndFrame()
}

func (g *game) misbehave() {
	if g.frame == g.reseed {
		g.seed()
	}
	g.hero.Luck = g.random.Int64N(1000)
	if g.clock && g.frame >= 5 {
		g.hero.Luck = time.Now().UnixNano()
	}
	switch g.frame {
	case g.crash:
		panic("out of cheese")
	case g.hang:
		fmt.Println("thinking hard")
		time.Sleep(time.Minute)
	}
}
