package tape_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
	"github.com/hitstop-go/hitstop/internal/value"
)

// underCap fails if f allocates more than so many MiB in all.
func underCap(t *testing.T, mebibytes uint64, f func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > mebibytes {
		t.Errorf("it took %d MiB, more than %d", used, mebibytes)
	}
}

func TestHugeNumbersCostNothing(t *testing.T) {
	underCap(t, 32, func() {
		spool := tape.NewSpool()
		p := tape.NewPipeline(tape.ToFile(spool), tape.Meta{})
		l, err := p.Layout("X", false, value.StoreF64.Shape())
		check(t, err)
		row := l.NewRow()
		l.Pack(value.OfFloat64(math.MaxFloat64), row)
		p.Commit(-tape.MaxFrame, tape.StepStart, 0)
		p.Column(l).Set(p.Entity(math.MaxUint64), row)
		p.Commit(0, "Far", math.MaxInt64)
		p.Commit(tape.MaxFrame, "Far", 0)
		check(t, p.Close())
		c := spool.Recording().Cursor()
		check(t, c.Seek(tape.EndOf(1<<50)))
		if x, _ := c.Get(math.MaxUint64, "X").Float(); x != math.MaxFloat64 || !c.Next() || c.Frame() != tape.MaxFrame {
			t.Errorf("read %v, then frame %d", x, c.Frame())
		}
		check(t, tape.Copy(t.Context(), io.Discard, spool.Recording(), tape.Range{From: 5, To: tape.MaxFrame - 1}, nil))
	})
}

func TestWritingBeyondLimits(t *testing.T) {
	for want, write := range map[string]func(*tape.Pipeline){
		"frame 1 cannot follow frame 2": func(p *tape.Pipeline) { p.Commit(2, "A", 0); p.Commit(1, "A", 0) },
		"frame 9007199254740992":        func(p *tape.Pipeline) { p.Commit(tape.MaxFrame+1, "A", 0) },
		"limit of 65536 steps": func(p *tape.Pipeline) {
			for range tape.MaxStepsInFrame + 1 {
				p.Commit(0, "A", 0)
			}
		},
		"limit of 4096 systems": func(p *tape.Pipeline) {
			for i := range tape.MaxSystems + 1 {
				p.Commit(0, fmt.Sprint(i), 0)
			}
		},
		"limit of 4096 component and event types": func(p *tape.Pipeline) {
			for i := range tape.MaxLayouts + 1 {
				_, err := p.Layout(fmt.Sprint(i), false, value.OfObject())
				p.Fail(err)
			}
		},
		"limit of 4194304 entities": func(p *tape.Pipeline) {
			p.Place = func(value.ID) tape.Slot { return tape.MaxEntities + 1 }
			p.Entity(1)
		},
	} {
		underCap(t, 64, func() {
			p := tape.NewPipeline(tape.ToFile(io.Discard), tape.Meta{})
			write(p)
			wantError(t, p.Close(), want)
		})
	}
}

// Each file has valid checksums, and claims far more than it holds.
func TestReadingBeyondLimits(t *testing.T) {
	catalog := tape.Plain{Kind: tape.CatalogRecord, Control: []byte(`{"layouts":[]}`)}
	key := tape.Plain{Kind: tape.KeyRecord, Control: tape.Varints(0, 0, 0, 0, 0, 0)}
	withRun := func(numbers ...uint64) []byte {
		return tape.Seal([]tape.Plain{catalog, key, {Kind: tape.RunRecord, Control: tape.Varints(numbers...)}})
	}
	claiming := func(size uint32) []byte {
		payload := append(binary.LittleEndian.AppendUint32(nil, size), 1, 0, 0, 0, 0)
		return tape.SealPayload(tape.Seal([]tape.Plain{catalog, key}), tape.RunRecord, 1, payload)
	}
	oneStep := []uint64{1, 0, 0, 0}
	if steps, err := tapetest.Walk(tapetest.Open(t, withRun(append(oneStep, 0, 0, 0, 0, 0, 0)...))); err != nil || len(steps) != 1 {
		t.Fatalf("the honest file gives %d steps and the error %v", len(steps), err)
	}
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"a record over the limit":  {claiming(math.MaxUint32), "limit of 256 MiB in one decoded record"},
		"a record under the limit": {claiming(200 << 20), "malformed"},
		"steps":                    {withRun(1 << 40), "malformed"},
		"births":                   {withRun(slices.Concat(oneStep, []uint64{0, 0, 1 << 40})...), "malformed"},
		"a slot":                   {withRun(slices.Concat(oneStep, []uint64{0, 0, 1, 8, 127})...), "malformed"},
		"events":                   {withRun(slices.Concat(oneStep, []uint64{0, 0, 0, 0, 6, 1 << 40, 0})...), "malformed"},
	} {
		t.Run(name, func(t *testing.T) {
			underCap(t, 8, func() {
				r, err := tapetest.TryOpen(c.file)
				if err == nil {
					_, err = tapetest.Walk(r)
				}
				wantError(t, err, c.want)
			})
		})
	}
}

func TestFullDiskKeepsWhatWasWritten(t *testing.T) {
	file, game := threeChunks(t)
	for _, room := range []int{len(file) / 2, len(file) - 20} {
		for _, write := range []func(io.Writer) error{
			func(out io.Writer) error { return tape.Save(t.Context(), out, tapetest.Open(t, file), nil) },
			func(out io.Writer) error {
				_, err := tapetest.Play(out, tapetest.Options{Seed: 3, Frames: 130, Crowd: 1, Calm: true, Flushes: 0.08})
				return err
			},
		} {
			whole := tapetest.Disk{Room: math.MaxInt}
			check(t, write(&whole))
			d := &tapetest.Disk{Room: room * len(whole.File) / len(file)}
			if err := write(d); !errors.Is(err, tapetest.ErrDiskFull) {
				t.Fatalf("got the error %v", err)
			}
			check(t, game.Match(tapetest.Open(t, d.File), tape.Range{From: 0, To: 30}))
		}
	}
}

func TestRingGivesUpFramesToStayWithinItsBytes(t *testing.T) {
	const most = 8 << 10
	file, game := tapetest.Record(t, tapetest.Options{Seed: 3, Frames: 600, Crowd: 2})
	c, ring := tapetest.Open(t, file).Cursor(), tape.NewRing(tape.MaxFrame, most)
	check(t, c.SeekText("end"))
	slots := map[value.ID]tape.Slot{}
	p, err := tape.Fork(t.Context(), ring, c, func(id value.ID) tape.Slot {
		slots[id] = cmp.Or(slots[id], tape.Slot(len(slots)+1))
		return slots[id]
	})
	check(t, errors.Join(err, p.Close()))
	var saved bytes.Buffer
	check(t, ring.Snapshot()(&saved))
	r := tapetest.Open(t, saved.Bytes())
	frames, _ := r.Frames()
	check(t, game.Match(r, frames))
	if frames.To != game.Frames().To || len(file) < 3*most || saved.Len() > 2*most {
		t.Errorf("of %d bytes the ring keeps %d, with %v", len(file), saved.Len(), frames)
	}
}
