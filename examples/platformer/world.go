package main

import (
	"image"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/replay"
)

const (
	dt = 1.0 / 60

	gravity      = 1800
	runSpeed     = 137
	acceleration = 900
	jumpSpeed    = 460
	slimeSpeed   = 30
	// slimeSight is how far beyond itself a slime looks for something to turn back from.
	slimeSight = 6
)

// A body is the hero, a slime or a coin.
type body struct {
	Name      string
	Pos, Size vec
	Vel       vec
	Tags      []string
	Color     uint32

	world    *world
	grounded bool
	// lastFeet is how low it reached before this frame's move.
	lastFeet float64
	hit      knockback
}

func (b *body) box() box           { return box{b.Pos, b.Size} }
func (b *body) feet() float64      { return b.Pos.Y + b.Size.Y }
func (b *body) is(tag string) bool { return slices.Contains(b.Tags, tag) }

type knockback struct {
	by   *body
	vel  vec
	left float64
}

type controls struct {
	Run  float64
	Jump bool
}

type world struct {
	level    *level
	bodies   []*body
	hero     *body
	controls controls
	// scenery is the level as it is painted, and screen adds the bodies.
	scenery, screen *image.RGBA
	// fixed switches on the fix. It is not recorded, so that the two runs start alike.
	fixed bool `hitstop:"-"`
	// rec may be nil, and then records nothing.
	rec *replay.Recorder
}

func newWorld(fixed bool) *world {
	w := &world{level: newLevel(), fixed: fixed}
	w.hero = &body{Name: "hero", Pos: vec{32, 144}, Size: vec{12, 16}, Color: 0x2f6fed, world: w}
	w.bodies = []*body{
		w.hero,
		{Name: "slime", Pos: vec{420, 148}, Size: vec{14, 12}, Vel: vec{slimeSpeed, 0}, Tags: []string{"enemy"}, Color: 0xb04fd6, world: w},
		{Name: "coin", Pos: vec{308, 98}, Size: vec{8, 8}, Tags: []string{"pickup"}, Color: 0xffc53d, world: w},
	}
	w.scenery = paintLevel(w.level)
	w.screen = image.NewRGBA(w.scenery.Rect)
	return w
}

// remove lets the inspector take a slime or a coin away.
func (w *world) remove(id replay.ID) {
	w.bodies = slices.DeleteFunc(w.bodies, func(b *body) bool { return b != w.hero && w.rec.ID(b) == id })
}

func (w *world) update(c controls) {
	c = controls{Run: w.rec.Axis("run", c.Run), Jump: w.rec.Button("jump", c.Jump)}
	w.rec.System("Steer")
	w.controls = c
	for _, b := range w.bodies {
		b.steer()
	}
	w.rec.System("Move")
	for _, b := range w.bodies {
		b.move()
	}
	w.rec.System("Meet")
	w.bodies = slices.DeleteFunc(w.bodies, w.hero.meet)
	w.rec.System("Tiles")
	w.hero.collideWithTiles()

	w.paint()
	w.rec.Picture(w.screen, w.level.Pos, vec{float64(w.screen.Rect.Dx()), float64(w.screen.Rect.Dy())})
	w.rec.EndFrame()
}

func (b *body) steer() {
	switch w := b.world; {
	case b.is("enemy") && b.seesWall():
		b.Vel.X = -b.Vel.X
	case b == w.hero && b.hit.left == 0:
		b.Vel.X += max(-acceleration*dt, min(w.controls.Run*runSpeed-b.Vel.X, acceleration*dt))
		if w.controls.Jump && b.grounded {
			b.Vel.Y = -jumpSpeed
		}
	}
}

// seesWall looks a little way ahead.
func (b *body) seesWall() bool {
	w, facing := b.world, math.Copysign(1, b.Vel.X)
	eye := vec{b.Pos.X + b.Size.X/2, b.Pos.Y + b.Size.Y/2}
	end := vec{eye.X + facing*(b.Size.X/2+slimeSight), eye.Y}
	for t := range w.level.under(box{Pos: end}) {
		if t.kind != " " {
			w.rec.RayHit(w.rec.ID(b), eye, end, w.rec.ID(w.level), vec{t.Pos.X + half - facing*half, eye.Y}, vec{-facing, 0})
			return true
		}
	}
	w.rec.Ray(w.rec.ID(b), eye, end)
	return false
}

func (b *body) move() {
	if b == b.world.hero && b.hit.left == 0 {
		b.Vel.Y = min(b.Vel.Y+gravity*dt, jumpSpeed)
	}
	vel := b.Vel
	if b.hit.left > 0 {
		vel, b.hit.left = b.hit.vel, max(b.hit.left-dt, 0)
	}
	b.lastFeet = b.feet()
	b.Pos = vec{b.Pos.X + vel.X*dt, b.Pos.Y + vel.Y*dt}
}

// meet deals with another body that this one may touch, and reports whether that is used up.
func (b *body) meet(other *body) bool {
	rec := b.world.rec
	switch {
	case other == b || area(b.box(), other.box()) == 0:
		return false
	case other.is("pickup"):
		rec.Log(rec.ID(b), "took the %s", other.Name)
		return true
	}
	mtv := wayOut(b.box(), other.box())
	rec.Contact(rec.ID(b), rec.ID(other), mtv.X, mtv.Y)
	b.Pos = vec{b.Pos.X + mtv.X, b.Pos.Y + mtv.Y}
	if b.hit.left == 0 {
		b.Vel, b.hit = vec{}, knockback{other, vec{math.Copysign(150, b.Pos.X-other.Pos.X), -60}, 0.2}
	}
	return false
}
