package tape_test

import (
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
	"github.com/hitstop-go/hitstop/internal/testkit/mutate"
)

// exercise reads a file in every way. Whatever it holds, going back must give what going forward gave.
func exercise(t *testing.T, file []byte) {
	r, err := tapetest.TryOpen(file)
	if err != nil {
		return
	}
	// The first pass finds the damage, which changes what the steps are.
	if _, err := tapetest.Walk(r); err != nil {
		return
	}
	forward, err := tapetest.Walk(r)
	if err != nil || len(forward) == 0 {
		return
	}
	c := r.Cursor()
	for c.Next() {
		c.FrameSteps()
	}
	for _, slot := range c.State().Entities() {
		if c.State().Components(slot).String() == "" {
			t.Fatal("an entity cannot be shown")
		}
	}
	chunkStart := forward[len(forward)-1].Frame - 1
	for _, want := range slices.Backward(forward) {
		// Only within a chunk: a forged key need not agree with the chunk before it.
		if got := tapetest.Observe(c); got.Pos != want.Pos || want.Frame > chunkStart && got != want {
			t.Fatalf("going back gives %+v, and going forward gave %+v", got, want)
		}
		c.Prev()
	}
	_ = tape.Copy(t.Context(), io.Discard, r, tape.AllFrames, nil) // it may fail, but not panic
}

func FuzzRecording(f *testing.F) {
	file, _ := tapetest.Record(f, tapetest.Options{Seed: 1, Frames: 8, Crowd: 2, Flushes: 0.5})
	mutate.Add(f, file)
	f.Add(file[:len(file)/2])
	f.Add(tape.Preamble(tape.Version))
	f.Fuzz(exercise)
}

func forgeable(t testing.TB) [][]tape.Plain {
	small, _ := tapetest.Record(t, tapetest.Options{Seed: 1, Frames: 66, Crowd: 2, Flushes: 0.05})
	wide, _ := tapetest.Record(t, tapetest.Options{Seed: 5, Frames: 6, Crowd: 300})
	return [][]tape.Plain{tape.Unseal(small), tape.Unseal(wide)}
}

// forge replaces part of one record, and makes the checksums hold again, so that the decoder is really reached.
func forge(records []tape.Plain, which, at, cut int, patch []byte) []byte {
	records = slices.Clone(records)
	r := &records[which%len(records)]
	stream := &r.Control
	if at %= len(r.Control) + len(r.Bulk)/8; at >= len(r.Control) {
		stream, at = &r.Bulk, (at-len(r.Control))*8
	}
	*stream = slices.Concat((*stream)[:at], patch, (*stream)[min(at+cut, len(*stream)):])
	return tape.Seal(records)
}

func FuzzForgedRecord(f *testing.F) {
	files := forgeable(f)
	random := rand.New(rand.NewPCG(1, 1))
	anyByte := func() uint8 { return uint8(random.Uint32()) }
	for range mutate.Mutants {
		f.Add(anyByte(), anyByte(), uint16(random.Uint32()), anyByte()%3, []byte{anyByte() >> random.IntN(8)})
	}
	f.Fuzz(func(t *testing.T, file, which uint8, at uint16, cut uint8, patch []byte) {
		exercise(t, forge(files[int(file)%len(files)], int(which), int(at), int(cut), patch))
	})
}

func FuzzForgedHeader(f *testing.F) {
	records := forgeable(f)[0]
	f.Add(uint8(2), uint8(3), uint8(1), int64(0), int64(70))
	f.Add(uint8(1), uint8(2), uint8(6), int64(-5), int64(1<<52))
	f.Fuzz(func(t *testing.T, which, kind, flags uint8, first, last int64) {
		forged := slices.Clone(records)
		r := &forged[int(which)%len(forged)]
		r.Kind, r.Flags, r.First, r.Last = records[int(kind)%len(records)].Kind, flags, first, last
		exercise(t, tape.Seal(forged))
	})
}

func TestForgedRecords(t *testing.T) {
	files, random := forgeable(t), rand.New(rand.NewPCG(7, 7))
	for i := range 800 / stride() {
		patch := []byte{byte(random.IntN(9))}
		if i%3 == 0 {
			patch[0] = byte(random.Uint32())
		}
		exercise(t, forge(files[i%5/4], random.Int(), random.Int(), 1, patch))
	}
}
