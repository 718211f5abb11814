package bench

import (
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// BenchmarkFrame runs the same frames with every system recorded to a file, and unrecorded.
// The two games take turns, so that a machine whose speed drifts treats them alike.
func BenchmarkFrame(b *testing.B) {
	const turn = 24 // frames
	eachSize(b, func(b *testing.B, n int) {
		empty := heapInUse()
		recorded, unrecorded := &timedCrowd{crowd: warmCrowd(b, n)}, &timedCrowd{crowd: warmCrowd(b, n)}
		// This is how the window records: to a file that can be read as it grows.
		recorded.recordTo(b, tape.ToFile(tape.SpoolTo(create(b))))
		runtime.GC()
		for range measured(n) / turn {
			recorded.time(b, turn)
			unrecorded.time(b, turn)
		}
		both := heapInUse()
		unrecorded.crowd = nil
		one := heapInUse()
		recorded.heap, unrecorded.heap = one-empty, both-one
		check(b, recorded.Close())
		b.Run("ours", recorded.report)
		b.Run("baseline", unrecorded.report)
	})
}

type timedCrowd struct {
	*crowd
	frames            int
	took              time.Duration
	allocations, heap uint64
}

// time stops the clock only once the encoder, if there is one, has written the last frame.
func (c *timedCrowd) time(tb testing.TB, frames int) {
	before, began := memoryNow().Mallocs, time.Now()
	c.run(tb, frames)
	check(tb, c.Sync())
	c.took += time.Since(began)
	c.frames += frames
	c.allocations += memoryNow().Mallocs - before
}

func (c *timedCrowd) report(b *testing.B) {
	b.ReportMetric(float64(c.took)/float64(c.frames), "ns/op")
	b.ReportMetric(float64(c.allocations)/float64(c.frames), "allocs/frame")
	b.ReportMetric(float64(c.heap), "heap-B")
}

func memoryNow() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}

func heapInUse() uint64 {
	runtime.GC()
	return memoryNow().HeapAlloc
}

func TestSteadyFramesAllocateNothingPerEntity(t *testing.T) {
	const (
		entities, settling, frames = 3000, 100, 50
		// Buffers still grow now and then, as the crowd packs tighter.
		mostPerFrame = 30
	)
	c := warmCrowd(t, entities)
	c.recordTo(t, tape.ToFile(io.Discard))
	c.run(t, settling)
	check(t, c.Sync())
	before := memoryNow().Mallocs
	c.run(t, frames)
	check(t, c.Sync())
	if perFrame := (memoryNow().Mallocs - before) / frames; perFrame > mostPerFrame {
		t.Errorf("a recorded frame of %d entities allocates %d times", entities, perFrame)
	}
	check(t, c.Close())
}

func TestLiveRecordingDoesNotGrowWithTime(t *testing.T) {
	const entities, lap, slack = 1000, 1000, 512 << 10
	f, spool := warmFlock(entities), tape.SpoolTo(create(t))
	r := recordBodies(spool, &f.bodies)
	heapAfter := func(frames int) uint64 {
		for range frames {
			f.step()
			r.EndFrame()
		}
		return heapInUse()
	}
	early := heapAfter(lap)
	late := heapAfter(3 * lap)
	check(t, r.Close())
	if size := spool.Recording().Size(); late > early+slack || size < 10*slack {
		t.Errorf("the heap went from %d to %d bytes while the file grew to %d", early, late, size)
	}
}
