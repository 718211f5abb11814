package bench

import (
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/replay"
)

// A town is a game whose entities point at their world, their cell, their sprite and each other.
type town struct {
	Tiles     [][]uint8
	Cells     [][]townCell
	Villagers []*villager
	Frame     int
}

type townCell struct{ Villagers []*villager }

type spriteSheet struct {
	Name   string
	Pixels []byte
}

// villagerState is what a flat copy would hold.
type villagerState struct {
	ID             int
	Name           string
	Pos, Vel, Size replay.Vec
	Health, Frame  int
	Grounded       bool
}

type villager struct {
	villagerState
	Tags   []string
	Target *villager
	town   *town
	cell   *townCell
	sprite *spriteSheet
}

const townSide, tileSide, cellSide = 256, 16, 8

func newTown(n int) *town {
	t, random := new(town), rand.New(rand.NewPCG(1, 2))
	for range townSide {
		t.Tiles = append(t.Tiles, make([]uint8, townSide))
	}
	for range townSide / cellSide {
		t.Cells = append(t.Cells, make([]townCell, townSide/cellSide))
	}
	sheet := &spriteSheet{"villager", make([]byte, 64*64*4)}
	for i := range n {
		v := &villager{Tags: []string{"npc"}, town: t, sprite: sheet, villagerState: villagerState{
			ID: i, Name: "villager", Size: replay.Vec{X: 12, Y: 16}, Health: 100,
			Pos: replay.Vec{X: random.Float64() * townSide * tileSide, Y: random.Float64() * townSide * tileSide},
		}}
		v.cell = &t.Cells[int(v.Pos.Y)/tileSide/cellSide][int(v.Pos.X)/tileSide/cellSide]
		v.cell.Villagers, t.Villagers = append(v.cell.Villagers, v), append(t.Villagers, v)
	}
	for _, v := range t.Villagers {
		v.Target = t.Villagers[random.IntN(n)]
	}
	return t
}

// townSystems each write to every villager.
var townSystems = []struct {
	name string
	run  func(*villager)
}{
	{"Steer", func(v *villager) { v.Vel.X += (v.Target.Pos.X - v.Pos.X) / 1e4 }},
	{"Fall", func(v *villager) { v.Vel.Y += 0.3 }},
	{"Move", func(v *villager) { v.Pos.X, v.Pos.Y = v.Pos.X+v.Vel.X/60, v.Pos.Y+v.Vel.Y/60 }},
	{"Collide", func(v *villager) { v.Pos.Y, v.Vel.Y, v.Grounded = v.Pos.Y-v.Vel.Y/60, 0, true }},
	{"Animate", func(v *villager) { v.Frame++ }},
}

// play times the game with its recording, until the encoder has finished.
func (t *town) play(b *testing.B, r *replay.Recorder) {
	frame := func() {
		for _, system := range townSystems {
			r.System(system.name)
			for _, v := range t.Villagers {
				system.run(v)
			}
		}
		t.Frame++
		r.EndFrame()
	}
	frame()
	b.ResetTimer()
	for range b.N {
		frame()
	}
	check(b, r.Close())
}

// BenchmarkTangled records villagers as they are, against copies of their flat fields.
func BenchmarkTangled(b *testing.B) {
	b.Run("1000", func(b *testing.B) {
		b.Run("ours", func(b *testing.B) {
			t, r := newTown(1000), replay.New(io.Discard, replay.Options{Budget: -1})
			replay.TrackVar(r, "Villager", &t.Villagers)
			t.play(b, r)
		})
		b.Run("baseline", func(b *testing.B) {
			t, r := newTown(1000), replay.New(io.Discard, replay.Options{Budget: -1})
			replay.Track(r, "Villager", func(yield func(int, villagerState) bool) {
				for _, v := range t.Villagers {
					if !yield(v.ID, v.villagerState) {
						return
					}
				}
			})
			t.play(b, r)
		})
	})
}

// BenchmarkLevel records 200 villagers and their map, against the time that a frame may take.
func BenchmarkLevel(b *testing.B) {
	b.Run("200", func(b *testing.B) {
		b.Run("ours", func(b *testing.B) {
			t, r := newTown(200), replay.New(io.Discard, replay.Options{Budget: -1, Static: []string{"Map"}, Roles: replay.Roles{Tiles: "Map"}})
			replay.TrackVar(r, "Map", &t.Tiles)
			replay.TrackVar(r, "Villager", &t.Villagers)
			t.play(b, r)
		})
		b.Run("baseline", func(b *testing.B) { b.ReportMetric(float64(time.Second/60), "ns/op") })
	})
}
