package bench

import (
	"bytes"
	"encoding/gob"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/replay"
)

type vector struct{ X, Y float32 }

// A body is the flat struct, 48 bytes long, of a game that knows nothing of package ecs.
type body struct {
	ID                 uint32
	Position, Velocity vector
	Size               vector
	Mass, Speed        float32
	Health, Kind, Team int32
}

// A flock chases a point that circles the floor. Every body turns and moves in
// every frame, and one in a thousand is replaced by a new one.
type flock struct {
	bodies []body
	random *rand.Rand
	side   float32
	frame  int
	lastID uint32
}

func warmFlock(n int) *flock {
	f := &flock{bodies: make([]body, n), random: rand.New(rand.NewPCG(1, 2)), side: 32 * float32(math.Sqrt(float64(n)))}
	for i := range f.bodies {
		f.bodies[i] = f.spawn()
	}
	for range warmUp {
		f.step()
	}
	return f
}

func (f *flock) spawn() body {
	f.lastID++
	kind := f.random.Int32N(6)
	size := float32(8 + 3*kind)
	return body{
		ID: f.lastID, Position: vector{f.side * f.random.Float32(), f.side * f.random.Float32()}, Size: vector{size, size},
		Mass: size * size / 20, Speed: float32(60 - 5*kind), Health: 100, Kind: kind, Team: 1 + kind%2,
	}
}

func (f *flock) step() {
	const dt, agility = 1.0 / 60, 0.1
	f.frame++
	sin, cos := math.Sincos(float64(f.frame) * dt / 4)
	target := vector{f.side/2 + 300*float32(cos), f.side/2 + 300*float32(sin)}
	for i := range f.bodies {
		b := &f.bodies[i]
		x, y := target.X-b.Position.X, target.Y-b.Position.Y
		scale := b.Speed / float32(math.Sqrt(float64(x*x+y*y+1)))
		b.Velocity.X += (x*scale - b.Velocity.X) * agility
		b.Velocity.Y += (y*scale - b.Velocity.Y) * agility
		b.Position.X += b.Velocity.X * dt
		b.Position.Y += b.Velocity.Y * dt
	}
	for range len(f.bodies) / 1000 {
		f.bodies[f.random.IntN(len(f.bodies))] = f.spawn()
	}
}

func recordBodies(out io.Writer, bodies *[]body) *replay.Recorder {
	r := replay.New(out, replay.Options{Budget: -1})
	replay.TrackSlice(r, "Body", bodies, func(b body) uint32 { return b.ID })
	return r
}

// BenchmarkForeign records a flock through package replay, against a gob encoder that
// is reused. The frames are worked out beforehand, so that the encoder's goroutine
// cannot hide behind the game, and the clock stops only once it has finished.
func BenchmarkForeign(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		f := warmFlock(n)
		frames := make([][]body, measured(n))
		for i := range frames {
			f.step()
			frames[i] = append(frames[i], f.bodies...)
		}
		b.Run("ours", func(b *testing.B) {
			var bodies []body
			r := recordBodies(io.Discard, &bodies)
			playFrames(b, frames, func(frame []body) { bodies = frame; r.EndFrame() }, r.Close)
		})
		b.Run("baseline", func(b *testing.B) {
			encoder := gob.NewEncoder(io.Discard)
			playFrames(b, frames, func(frame []body) { check(b, encoder.Encode(frame)) }, func() error { return nil })
		})
	})
}

// playFrames goes round and round the frames.
func playFrames(b *testing.B, frames [][]body, record func([]body), finish func() error) {
	b.ResetTimer()
	for i := range b.N {
		record(frames[i%len(frames)])
	}
	check(b, finish())
}

func TestFlockIsRecordedExactly(t *testing.T) {
	const entities, frames = 2000, 70
	c, f := open(t, recordFlock(t, entities, frames)).Cursor(), warmFlock(entities)
	for c.Next() {
		if c.Frame() > 0 {
			f.step()
		}
		state := c.State()
		for i := range f.bodies {
			slot, alive := state.Slot(value.ID(f.bodies[i].ID))
			if !alive || !bytes.Equal(memoryOf(reflect.ValueOf(state.Tables[0].Row(slot).Words)), memoryOf(reflect.ValueOf(f.bodies[i:i+1]))) {
				t.Fatalf("frame %d does not hold %+v", c.Frame(), f.bodies[i])
			}
		}
	}
	if check(t, c.Err()); c.Frame() != frames || c.State().Len() != entities {
		t.Errorf("the recording ends in frame %d with %d entities", c.Frame(), c.State().Len())
	}
}
