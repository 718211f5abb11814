package bench

import (
	"bytes"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
	"github.com/hitstop-go/hitstop/systems"
)

// BenchmarkStillWalls loads and records a minute of 50 movers among 10,000 walls, and among 100.
func BenchmarkStillWalls(b *testing.B) {
	among := func(walls int) func(*testing.B) {
		scene := bytes.Replace(workload.Walled(walls), []byte("{"), []byte(`{"frames": 3600,`), 1)
		return func(b *testing.B) {
			var file bytes.Buffer
			for b.Loop() {
				file.Reset()
				check(b, live.New(systems.Game()).RunScene(b.Context(), "walled", scene, tape.ToFile(&file), nil))
			}
			b.ReportMetric(float64(file.Len()), "file-B")
		}
	}
	b.Run("10000", func(b *testing.B) {
		b.Run("ours", among(10_000))
		b.Run("baseline", among(100))
	})
}
