package bench

import (
	"io"
	"runtime"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// BenchmarkFrame runs the same frames with every system recorded to a file, and unrecorded.
// The clock stops only once the encoder has written the last of them.
func BenchmarkFrame(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		b.Run("ours", func(b *testing.B) { timeFrames(b, n, true) })
		b.Run("baseline", func(b *testing.B) { timeFrames(b, n, false) })
	})
}

func timeFrames(b *testing.B, n int, recorded bool) {
	var allocations, held uint64
	for b.Loop() {
		b.StopTimer()
		empty := heapInUse()
		c := warmCrowd(b, n)
		if recorded {
			// This is how the window records: to a file that can be read as it grows.
			c.recordTo(b, tape.ToFile(tape.SpoolTo(create(b))))
		}
		runtime.GC()
		before := memoryNow().Mallocs
		b.StartTimer()
		c.run(b, measured(n))
		check(b, c.Sync())
		b.StopTimer()
		allocations, held = memoryNow().Mallocs-before, heapInUse()-empty
		check(b, c.Close())
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*measured(n)), "ns/op")
	b.ReportMetric(float64(allocations)/float64(measured(n)), "allocs/frame")
	b.ReportMetric(float64(held), "heap-B")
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
