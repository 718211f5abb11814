package checks

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
)

// BenchmarkChecks compares running every check with only decoding the same recording.
func BenchmarkChecks(b *testing.B) {
	for _, size := range []struct{ bodies, frames int }{{1000, 600}, {10_000, 120}, {100_000, 30}} {
		b.Run(fmt.Sprint(size.bodies), func(b *testing.B) {
			rec := open(b, bytes.Replace(workload.Level(size.bodies), []byte("{"), fmt.Appendf(nil, `{"frames": %d,`, size.frames), 1))
			measure := func(name string, pass func(*testing.B, *tape.Recording)) {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						pass(b, rec)
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size.frames), "ns/frame")
				})
			}
			measure("ours", func(b *testing.B, rec *tape.Recording) { run(b, rec, Options{}) })
			measure("baseline", decodeOnce)
		})
	}
}

// BenchmarkChecksWalls checks a minute of 50 movers among 10,000 still walls, and among 100.
func BenchmarkChecksWalls(b *testing.B) {
	among := func(walls int) func(*testing.B) {
		return func(b *testing.B) {
			for rec := open(b, bytes.Replace(workload.Walled(walls), []byte("{"), []byte(`{"frames": 3600,`), 1)); b.Loop(); {
				run(b, rec, Options{})
			}
		}
	}
	b.Run("10000/ours", among(10_000))
	b.Run("10000/baseline", among(100))
}

func decodeOnce(b *testing.B, rec *tape.Recording) {
	c, events := rec.Cursor(), 0
	for c.Next() {
		events += c.Events().Len()
	}
	if err := c.Err(); err != nil || events == 0 {
		b.Fatalf("read %d events: %v", events, err)
	}
}
