package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/replay"
)

const (
	dt       = 1.0 / 60
	tileSize = 16

	gravity      = 1800
	runSpeed     = 137
	acceleration = 900
	jumpSpeed    = 430
)

var level = []string{
	"#..................#",
	"#..................#",
	"#..................#",
	"#.......####.......#",
	"#..................#",
	"#...........###....#",
	"#..................#",
	"#......h.......s...#",
	"####################",
}

type vec struct{ X, Y float64 }

// A body is the hero, the slime or a tile. Pos is its top-left corner.
type body struct {
	ID             replay.ID
	Name           string
	Pos, Size, Vel vec
	Color          uint32
	Tile           bool
	grounded       bool
	hit            knockback
}

type knockback struct {
	vel  vec
	left float64
}

type controls struct {
	Run  float64
	Jump bool
}

type world struct {
	bodies      []*body
	hero, slime *body
	controls    controls
	// fixed switches on the cure.
	fixed bool
	// rec may be nil, and then records nothing.
	rec *replay.Recorder
}

func newWorld(fixed bool) *world {
	w := &world{fixed: fixed}
	add := func(b body) *body {
		b.ID = replay.ID(len(w.bodies) + 1)
		w.bodies = append(w.bodies, &b)
		return &b
	}
	for row, line := range level {
		for column, symbol := range line {
			at := vec{float64(column) * tileSize, float64(row) * tileSize}
			switch symbol {
			case '#':
				add(body{Pos: at, Size: vec{tileSize, tileSize}, Color: 0x5c677d, Tile: true})
			case 'h':
				w.hero = add(body{Name: "hero", Pos: at, Size: vec{12, 16}, Color: 0x4cc9f0})
			case 's':
				w.slime = add(body{Name: "slime", Pos: vec{at.X, at.Y + 4}, Size: vec{14, 12}, Color: 0x80ed99})
			}
		}
	}
	return w
}

func (w *world) update(c controls) {
	w.rec.System("Steer")
	w.controls = c
	w.steer()
	w.rec.System("Move")
	w.move()
	w.rec.System("Fight")
	w.fight()
	w.rec.System("Tiles")
	w.collideWithTiles()
	w.rec.EndFrame()
}

func (w *world) steer() {
	h := w.hero
	if h.hit.left > 0 {
		return
	}
	h.Vel.X += max(-acceleration*dt, min(w.controls.Run*runSpeed-h.Vel.X, acceleration*dt))
	if w.controls.Jump && h.grounded {
		h.Vel.Y = -jumpSpeed
	}
}

func (w *world) move() {
	h := w.hero
	vel := h.hit.vel
	if h.hit.left > 0 {
		h.hit.left = max(h.hit.left-dt, 0)
	} else {
		h.Vel.Y = min(h.Vel.Y+gravity*dt, jumpSpeed)
		vel = h.Vel
	}
	h.Pos = vec{h.Pos.X + vel.X*dt, h.Pos.Y + vel.Y*dt}
}

func (w *world) fight() {
	h := w.hero
	if mtv, hit := w.separate(h, w.slime); hit && h.hit.left == 0 {
		away := math.Copysign(150, h.Pos.X-w.slime.Pos.X)
		h.Vel, h.hit = vec{}, knockback{vec{away, -60}, 0.2}
		if mtv.Y < 0 {
			h.hit.vel.Y = -200
		}
	}
}

func (w *world) collideWithTiles() {
	h := w.hero
	tiles := slices.DeleteFunc(slices.Clone(w.bodies), func(b *body) bool { return !b.Tile || area(h, b) == 0 })
	if w.fixed {
		// The tile that the hero mostly stands on lifts it clear of the others.
		slices.SortStableFunc(tiles, func(a, b *body) int { return cmp.Compare(area(h, b), area(h, a)) })
	}
	h.grounded = false
	for _, tile := range tiles {
		if mtv, hit := w.separate(h, tile); hit && mtv.X != 0 {
			h.Vel.X = 0
		} else if hit {
			h.Vel.Y, h.grounded = 0, mtv.Y < 0
		}
	}
}

// separate moves a out of b by the shortest way, and reports the contact.
func (w *world) separate(a, b *body) (mtv vec, hit bool) {
	if area(a, b) == 0 {
		return vec{}, false
	}
	mtv = vec{wayOut(a.Pos.X, a.Size.X, b.Pos.X, b.Size.X), wayOut(a.Pos.Y, a.Size.Y, b.Pos.Y, b.Size.Y)}
	if math.Abs(mtv.X) <= math.Abs(mtv.Y) {
		mtv.Y = 0
	} else {
		mtv.X = 0
	}
	w.rec.ContactAt(a.ID, b.ID, [2]float64{mtv.X, mtv.Y}, [2]float64{a.Pos.X, a.Pos.Y}, [2]float64{b.Pos.X, b.Pos.Y})
	a.Pos = vec{a.Pos.X + mtv.X, a.Pos.Y + mtv.Y}
	return mtv, true
}

// wayOut is the shortest move along one axis that parts two spans.
func wayOut(a, aSize, b, bSize float64) float64 {
	back, forward := b-(a+aSize), b+bSize-a
	if -back < forward {
		return back
	}
	return forward
}

// area is how much two bodies overlap.
func area(a, b *body) float64 {
	width := min(a.Pos.X+a.Size.X, b.Pos.X+b.Size.X) - max(a.Pos.X, b.Pos.X)
	height := min(a.Pos.Y+a.Size.Y, b.Pos.Y+b.Size.Y) - max(a.Pos.Y, b.Pos.Y)
	return max(width, 0) * max(height, 0)
}
