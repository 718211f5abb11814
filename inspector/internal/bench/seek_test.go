package bench

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// BenchmarkRecording holds the measurements that share one take, which is slow to make.
func BenchmarkRecording(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		t := newTake(b, n, measured(n))
		r := open(b, t.file)
		b.Run("size", func(b *testing.B) {
			b.Run("ours", func(b *testing.B) { b.ReportMetric(float64(r.Size())/float64(len(t.raw)), "B/frame") })
			b.Run("baseline", func(b *testing.B) { b.ReportMetric(float64(t.rawSize())/float64(len(t.raw)), "B/frame") })
		})
		b.Run("seek", func(b *testing.B) {
			b.Run("ours", func(b *testing.B) { seekCold(b, func() *tape.Recording { return r }) })
			b.Run("baseline", func(b *testing.B) { inflate(b, t.raw) })
		})
		frames, _ := r.Frames()
		b.Run("back", func(b *testing.B) {
			b.Run("ours", func(b *testing.B) { scrub(b, r, frames.To, -1, len(t.raw)) })
			b.Run("baseline", func(b *testing.B) { scrub(b, r, frames.From+1, 1, len(t.raw)) })
		})
	})
}

func TestRecordingIsUnderHalfOfRawZstd(t *testing.T) {
	taken := newTake(t, 5000, 96)
	if size := open(t, taken.file).Size(); 2*size > taken.rawSize() {
		t.Errorf("the recording takes %d bytes, and raw frames through zstd %d", size, taken.rawSize())
	}
}

// seekCold takes new cursors to random steps, and reads the frame's events there.
func seekCold(b *testing.B, recording func() *tape.Recording) {
	const seeks = 48 // the same ones in every round, so that their mean does not depend on the clock
	before := memoryNow().TotalAlloc
	for b.Loop() {
		random := rand.New(rand.NewPCG(1, 2))
		for range seeks {
			r := recording()
			frames, _ := r.Frames()
			c, frame := r.Cursor(), frames.From+1+random.Int64N(frames.To-frames.From)
			check(b, c.Seek(tape.Pos{Frame: frame, Step: random.IntN(max(len(r.Meta().Systems), 1))}))
			c.FrameEvents()
			check(b, c.Err())
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*seeks), "ns/op")
	b.ReportMetric(float64(memoryNow().TotalAlloc-before)/float64(b.N*seeks), "B/seek")
}

// inflate decompresses random frames into a buffer that is reused.
func inflate(b *testing.B, frames [][]byte) {
	decoder, err := zstd.NewReader(nil)
	check(b, err)
	defer decoder.Close()
	random := rand.New(rand.NewPCG(1, 2))
	var raw []byte
	for b.Loop() {
		raw, err = decoder.DecodeAll(frames[random.IntN(len(frames))], raw[:0])
		check(b, err)
	}
}

// scrub visits the end of one frame after another, and reads its events.
func scrub(b *testing.B, r *tape.Recording, from, direction int64, frames int) {
	c := r.Cursor()
	for b.Loop() {
		for i := range int64(frames) {
			check(b, c.Seek(tape.EndOf(from+i*direction)))
			c.FrameEvents()
			check(b, c.Err())
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*frames), "ns/op")
}

// BenchmarkLong opens a file and seeks in it, for one recording and for one ten times as
// long. They are of a flock, since a crowd packs tighter and its later frames are heavier.
func BenchmarkLong(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		openAndSeek := func(frames int) func(*testing.B) {
			return func(b *testing.B) {
				file := recordFlock(b, n, frames)
				seekCold(b, func() *tape.Recording { return open(b, file) })
			}
		}
		b.Run("ours", openAndSeek(10*measured(n)))
		b.Run("baseline", openAndSeek(measured(n)))
	})
}

func recordFlock(tb testing.TB, n, frames int) *os.File {
	f, file := warmFlock(n), create(tb)
	r := recordBodies(file, &f.bodies)
	for range frames {
		f.step()
		r.EndFrame()
	}
	check(tb, r.Close())
	return file
}
