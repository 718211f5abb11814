//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
)

// closeUpOn opens some frames of a scene, zoomed in so that a world of any size has as many bodies in view.
func closeUpOn(b *testing.B, scene []byte, frames int) *driver {
	scene = bytes.Replace(scene, []byte("{"), fmt.Appendf(nil, `{"frames": %d,`, frames), 1)
	d := launch(b, bundled(), program.WindowRequest{Path: writeFile(b, "scene.json", string(scene)), At: "end", Entity: "player"}, privateFolders(b))
	ui.SetReader(nil)
	d.w.viewport.camera.Zoom, d.w.viewport.aimed = 2, nil
	return d
}

// BenchmarkWindowFrame builds a frame of the paused window.
func BenchmarkWindowFrame(b *testing.B) {
	paused := func(n int) func(*testing.B) {
		return func(b *testing.B) {
			for d := closeUpOn(b, workload.Level(n), 20); b.Loop(); {
				d.Frame()
			}
		}
	}
	b.Run("100000/ours", paused(100_000))
	b.Run("100000/baseline", paused(1000))
}

// BenchmarkWindowWalls plays 50 movers among still walls, one frame of the game to each of the window's.
func BenchmarkWindowWalls(b *testing.B) {
	const frames = 600
	among := func(walls int) func(*testing.B) {
		return func(b *testing.B) {
			d := closeUpOn(b, workload.Walled(walls), frames)
			for b.Loop() {
				d.w.JumpToStart()
				for d.w.TogglePlay(); d.w.Cursor().Frame() < frames; {
					d.w.Tick(time.Second/60, d.w.steering())
					d.Frame()
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*frames), "ns/op")
		}
	}
	b.Run("10000/ours", among(10_000))
	b.Run("10000/baseline", among(100))
}

// BenchmarkWindowSeek sets the longest frame of the window during a seek beside the time until the new moment shows.
func BenchmarkWindowSeek(b *testing.B) {
	b.Run("100000", func(b *testing.B) {
		d, targets := closeUpOn(b, workload.Level(100_000), 20), []int64{5, 17, 9, 19, 2, 14, 7, 1}
		var longest, whole time.Duration
		for _, frame := range targets {
			d.rest()
			var worst time.Duration
			began := time.Now()
			for d.w.Jump(tape.EndOf(frame)); d.w.Seeking(); time.Sleep(time.Millisecond) {
				before := time.Now()
				d.Frame()
				worst = max(worst, time.Since(before))
			}
			longest, whole = longest+worst, whole+time.Since(began)
		}
		mean := func(sum time.Duration) func(*testing.B) {
			return func(b *testing.B) { b.ReportMetric(float64(sum)/float64(len(targets)), "ns/op") }
		}
		b.Run("ours", mean(longest))
		b.Run("baseline", mean(whole))
	})
}
