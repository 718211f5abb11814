package bench

import (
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
	var allocations uint64
	for b.Loop() {
		b.StopTimer()
		c := warmCrowd(b, n)
		if recorded {
			check(b, c.Record(tape.ToFile(create(b)), c.Frame(), ""))
			check(b, c.Sync())
		}
		runtime.GC()
		before := memoryNow().Mallocs
		b.StartTimer()
		c.run(b, measured)
		check(b, c.Close())
		allocations += memoryNow().Mallocs - before
	}
	frames := float64(b.N * measured)
	b.ReportMetric(float64(b.Elapsed())/frames, "ns/op")
	b.ReportMetric(float64(allocations)/frames, "allocs/frame")
}

func memoryNow() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}

// BenchmarkSize reports the bytes that a frame takes in a recording, and in rawFrames.
func BenchmarkSize(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		b.Run("ours", func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(sizeOf(b, recordCrowd(b, n, measured)))/measured, "B/frame")
			}
		})
		b.Run("baseline", func(b *testing.B) {
			for b.Loop() {
				size := 0
				for _, frame := range rawFrames(b, n, measured) {
					size += len(frame)
				}
				b.ReportMetric(float64(size)/measured, "B/frame")
			}
		})
	})
}
