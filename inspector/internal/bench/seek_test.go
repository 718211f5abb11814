package bench

import (
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// BenchmarkSeek takes a new cursor to a random step and reads the frame's events,
// against decompressing a random one of rawFrames into a buffer that is reused.
func BenchmarkSeek(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		b.Run("ours", func(b *testing.B) {
			r := open(b, recordCrowd(b, n, measured))
			random := rand.New(rand.NewPCG(1, 2))
			for b.Loop() {
				seekAnywhere(b, r, random)
			}
			check(b, r.Close())
		})
		b.Run("baseline", func(b *testing.B) {
			frames := rawFrames(b, n, measured)
			decoder, err := zstd.NewReader(nil)
			check(b, err)
			defer decoder.Close()
			random := rand.New(rand.NewPCG(1, 2))
			var raw []byte
			for b.Loop() {
				raw, err = decoder.DecodeAll(frames[random.IntN(len(frames))], raw[:0])
				check(b, err)
			}
		})
	})
}

func seekAnywhere(tb testing.TB, r *tape.Recording, random *rand.Rand) {
	frames, _ := r.Frames()
	c := r.Cursor()
	check(tb, c.Seek(tape.Pos{Frame: frames.From + 1 + random.Int64N(frames.To-frames.From), Step: random.IntN(len(r.Meta().Systems))}))
	c.FrameEvents()
	check(tb, c.Err())
}

// BenchmarkStepBack visits the end of every frame and reads its events: from the
// last frame to the first, against from the first to the last.
func BenchmarkStepBack(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		r := open(b, recordCrowd(b, n, measured))
		frames, _ := r.Frames()
		b.Run("ours", func(b *testing.B) { scrub(b, r, frames.To, -1) })
		b.Run("baseline", func(b *testing.B) { scrub(b, r, frames.From+1, 1) })
		check(b, r.Close())
	})
}

func scrub(b *testing.B, r *tape.Recording, from, direction int64) {
	c := r.Cursor()
	for b.Loop() {
		for i := range int64(measured) {
			check(b, c.Seek(tape.EndOf(from+i*direction)))
			c.FrameEvents()
			check(b, c.Err())
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*measured), "ns/op")
}
