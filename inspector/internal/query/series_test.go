package query

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

func plotted(t *testing.T, s *Series) string {
	t.Helper()
	check(t, s.Extend(t.Context(), nil))
	var samples []string
	for _, b := range s.Buckets(tape.AllFrames.From, tape.AllFrames.To, 100) {
		if b.Present {
			samples = append(samples, fmt.Sprintf("%d:%v", b.To.Frame, b.Axes[0].Last.Value))
		} else {
			samples = append(samples, fmt.Sprintf("%d:gap", b.To.Frame))
		}
	}
	return strings.Join(samples, " ")
}

func TestSeriesByFrameAndByStep(t *testing.T) {
	r, position := foreign(t), Field{2, "Transform.position"}
	expect(t, "by frame", plotted(t, FieldSeries(r, position, SeriesOptions{})), "10:8 11:10 12:20 13:gap 20:gap 5000:gap")
	some := &tape.Range{From: 12, To: 13}
	expect(t, "by step", plotted(t, FieldSeries(r, position, SeriesOptions{ByStep: true, Frames: some})), "12:20 13:30 13:gap")
	expect(t, "depth", plotted(t, DepthSeries(r, 1, 2, SeriesOptions{Frames: &tape.Range{From: 0, To: 13}})), "10:2 11:0 12:0 13:gap")
}

func TestLongSeriesKeepsItsSpikeWhileItGrows(t *testing.T) {
	const frames, spike = 2*mostCells + 100, 12345
	spool := tape.NewSpool()
	pipe := tape.NewPipeline(tape.ToFile(spool), tape.Meta{})
	layout, err := pipe.Layout("Heat", false, value.StoreF64.Shape())
	check(t, err)
	s, row := FieldSeries(spool.Recording(), Field{value.World, "heat"}, SeriesOptions{}), layout.NewRow()
	check(t, s.Extend(t.Context(), nil))

	var extending sync.WaitGroup
	for frame := range int64(frames) {
		heat := float64(frame % 7)
		if frame == spike {
			heat = 99
		}
		layout.Pack(value.OfFloat64(heat), row)
		pipe.Column(layout).Set(tape.WorldSlot, row)
		pipe.Commit(frame, "Burn", 0)
		if pipe.EndFrame(); frame%20000 == 0 {
			check(t, pipe.Sync())
			extending.Go(func() { expect(t, "Extend", s.Extend(t.Context(), nil), nil) })
			s.Buckets(0, frames, 50)
		}
	}
	check(t, pipe.Close())
	extending.Wait()
	check(t, s.Extend(t.Context(), nil))

	expect(t, "info", s.Info(), SeriesInfo{Axes: 1, Steps: 1, Resolution: 4, Through: tape.Pos{Frame: frames - 1}})
	buckets, highest := s.Buckets(0, frames-1, 50), Point{}
	expect(t, "buckets", len(buckets), 50)
	for _, b := range buckets {
		if expect(t, "lowest", b.Axes[0].Min.Value, 0); b.Axes[0].Max.Value > highest.Value {
			highest = b.Axes[0].Max
		}
	}
	expect(t, "spike", highest, Point{tape.Pos{Frame: spike}, 99})
	check(t, spool.Close())
}

func TestMarksCountByRole(t *testing.T) {
	marks := NewMarks(foreign(t))
	for range 2 {
		check(t, marks.Extend(t.Context(), nil))
	}
	want := Mark{Span{tape.Pos{Frame: 11}, tape.Pos{Frame: 11, Step: 1}}, 1, 0, 1, 0}
	expect(t, "marks", fmt.Sprint(marks.Buckets(0, tape.MaxFrame, 10)), fmt.Sprint([]Mark{want}))
	expect(t, "later", len(marks.Buckets(12, 5000, 10)), 0)
}

func TestSparseFramesStayBounded(t *testing.T) {
	const n = 3 * mostCells
	marks := track[Mark]{width: 1}
	for i := range int64(n) {
		pos := tape.Pos{Frame: (i - n/2) << 30}
		marks.add(Mark{Span: Span{pos, pos}, Contacts: 1})
	}
	expect(t, "bounded", len(marks.cells) <= mostCells, true)
	all := reduce(-tape.MaxFrame, tape.MaxFrame, 1, marks.cells)
	expect(t, "buckets", len(all), 1)
	expect(t, "contacts", all[0].Contacts, n)
}
