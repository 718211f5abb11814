package tape_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
)

// threeChunks has frames 0 to 129, and keys at 0, 60 and 120.
func threeChunks(t testing.TB) ([]byte, *tapetest.Game) {
	return tapetest.Record(t, tapetest.Options{Seed: 3, Frames: 130, Crowd: 1, Calm: true, Flushes: 0.08})
}

// stride thins the exhaustive tests under the race detector, which makes them ten times slower and has nothing to find in them.
func stride() int {
	if info, ok := debug.ReadBuildInfo(); testing.Short() || ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return 13
	}
	return 1
}

// lostBy works out which frames damage takes: from each record that it hit to the end of that chunk.
func lostBy(file, damaged []byte) (lost []tape.Range) {
	losing := false
	for _, s := range tape.Spans(file) {
		if s.Kind != tape.KeyRecord && s.Kind != tape.RunRecord {
			continue
		}
		losing = losing && s.Kind == tape.RunRecord || !bytes.Contains(damaged, file[s.Start:s.End])
		if n := len(lost) - 1; losing && n >= 0 && s.From <= lost[n].To+1 {
			lost[n].To = s.To
		} else if losing {
			lost = append(lost, s.Range)
		}
	}
	return lost
}

// checkLoss reads a damaged file twice: once finding the damage on the way, and once verifying it first.
func checkLoss(file, damaged []byte, game *tapetest.Game) error {
	want := lostBy(file, damaged)
	for _, verify := range []bool{false, true} {
		r, err := tapetest.TryOpen(damaged)
		if err == nil && verify {
			err = r.Verify()
		}
		if err != nil {
			return err
		}
		if damage := r.Damage(); verify && (!damage.Any() || !slices.Equal(damage.Frames, want)) {
			return fmt.Errorf("Verify finds %+v, want the loss of %v", damage, want)
		}
		if err := game.Match(r, tape.AllFrames); err != nil {
			return err
		}
		if got := r.Damage().Frames; !slices.Equal(got, want) {
			return fmt.Errorf("reading finds the loss of %v, want %v", got, want)
		}
	}
	return nil
}

func TestCutAtEveryByte(t *testing.T) {
	file, game := tapetest.Record(t, tapetest.Options{Seed: 6, Frames: 64, Crowd: 1, Flushes: 0.1})
	spans := tape.Spans(file)
	for size := 0; size < len(file); size += stride() {
		whole, atBoundary := int64(-1), false
		for _, s := range spans {
			if atBoundary = atBoundary || s.End == size; s.Kind == tape.RunRecord && s.End <= size {
				whole = s.To
			}
		}
		r, err := tapetest.TryOpen(file[:size])
		if (err != nil) != (whole < 0) {
			t.Fatalf("cut at %d with frames up to %d whole, Open gives %v", size, whole, err)
		} else if err != nil {
			continue
		}
		got, err := tapetest.Walk(r)
		if err != nil || !slices.Equal(got, game.Steps[:len(got)]) || got[len(got)-1].Frame != whole {
			t.Fatalf("cut at %d, the steps are not the game's up to frame %d (%v)", size, whole, err)
		}
		damage := r.Damage()
		if damage.Any() == atBoundary {
			t.Fatalf("cut at %d, the damage is %+v", size, damage)
		}
		if len(got) < len(game.Steps) && !atBoundary && (len(damage.Frames) != 1 || damage.Frames[0].From > game.Steps[len(got)].Frame || damage.Frames[0].From < whole) {
			t.Fatalf("cut at %d after frame %d, the lost frames are %v", size, whole, damage.Frames)
		}
	}
}

func TestFlippedBitsAnywhere(t *testing.T) {
	file, game := threeChunks(t)
	spans := tape.Spans(file)
	var places []int
	for at := range tape.PreambleSize {
		places = append(places, at)
	}
	for _, s := range spans {
		// Every byte of a header, and of the sizes after it, has its own meaning; the rest are sampled.
		for at := s.Start; at < s.End; at++ {
			if at < s.Start+tape.HeaderSize+8 || at >= s.End-8 || at%29 == 0 {
				places = append(places, at)
			}
		}
	}
	for i := 0; i < len(places); i += stride() {
		at := places[i]
		flipped := slices.Clone(file)
		flipped[at] ^= 1 << (at % 8)
		if err := checkLoss(file, flipped, game); err != nil {
			t.Fatalf("with a bit of byte %d flipped: %v", at, err)
		}
	}
}

func TestSpoiltStretches(t *testing.T) {
	file, game := threeChunks(t)
	spans, random := tape.Spans(file), rand.New(rand.NewPCG(1, 1))
	finalCatalog := spans[len(spans)-2].Start
	for name, spoil := range map[string]func(start, end int) []byte{
		"zeroed":  func(start, end int) []byte { return slices.Concat(file[:start], make([]byte, end-start), file[end:]) },
		"deleted": func(start, end int) []byte { return slices.Concat(file[:start], file[end:]) },
		"replaced": func(start, end int) []byte {
			return slices.Concat(file[:start], bytes.Repeat([]byte("\xA7HsR"), 99), file[end:])
		},
	} {
		var stretches [][2]int
		for start := 0; start+512 < finalCatalog; start += 512 {
			stretches = append(stretches, [2]int{start, start + 512})
		}
		for _, s := range spans[:len(spans)-2] {
			start := s.Start + random.IntN(s.End-s.Start-8)
			stretches = append(stretches, [2]int{start, min(start+8+random.IntN(900), finalCatalog)})
			if s.Kind != tape.CatalogRecord {
				stretches = append(stretches, [2]int{s.Start, s.End})
			}
		}
		for _, s := range stretches {
			if err := checkLoss(file, spoil(s[0], s[1]), game); err != nil {
				t.Fatalf("with bytes %d to %d %s: %v", s[0], s[1], name, err)
			}
		}
	}
}

func TestInsertedBytes(t *testing.T) {
	file, game := threeChunks(t)
	spans := tape.Spans(file)
	places := []int{0, 5}
	for _, s := range spans {
		places = append(places, s.Start, s.Start+9, s.Start+tape.HeaderSize, s.End-3)
	}
	for _, at := range places {
		for _, junk := range []string{"\r", string(make([]byte, 3000))} {
			if err := checkLoss(file, slices.Concat(file[:at], []byte(junk), file[at:]), game); err != nil {
				t.Fatalf("with %d bytes put in at %d: %v", len(junk), at, err)
			}
		}
	}
}

func TestSalvage(t *testing.T) {
	file, game := tapetest.Record(t, tapetest.Options{Seed: 9, Frames: 250, Crowd: 4, Flushes: 0.05})
	for i, s := range tape.Spans(file) {
		damaged := slices.Clone(file)
		damaged[(s.Start+s.End)/2] ^= 4
		r := tapetest.Open(t, damaged)
		var salvage bytes.Buffer
		if i%2 == 0 {
			check(t, tape.Save(t.Context(), &salvage, r, nil))
		} else {
			check(t, tape.Copy(t.Context(), &salvage, r, tape.AllFrames, nil))
		}
		salvaged := tapetest.Open(t, salvage.Bytes())
		check(t, salvaged.Verify())
		frames, _ := salvaged.Frames()
		if err := game.Match(salvaged, frames); err != nil || salvaged.Damage().Any() {
			t.Fatalf("salvaged from the loss of %v in record %d: %v, %+v", r.Missing(), i, err, salvaged.Damage())
		}
		for frame := game.Frames().From; frame <= game.Frames().To; frame++ {
			has := func(lost tape.Range) bool { return lost.Has(frame) }
			if slices.ContainsFunc(r.Missing(), has) != (!frames.Has(frame) || slices.ContainsFunc(salvaged.Missing(), has)) {
				t.Fatalf("the damage took %v, but the salvage has %v less %v", r.Missing(), frames, salvaged.Missing())
			}
		}
		// A trim that starts in the gap must not begin with the state from before it.
		for _, lost := range salvaged.Missing() {
			var trim bytes.Buffer
			check(t, tape.Copy(t.Context(), &trim, salvaged, tape.Range{From: lost.To, To: lost.To + 3}, nil))
			check(t, game.Match(tapetest.Open(t, trim.Bytes()), tape.Range{From: lost.To + 1, To: lost.To + 3}))
		}
	}
}

// After a crash there is no spare catalog at the end, so frames that need the damaged one are lost too.
func TestDamagedCatalogOfUnfinishedFile(t *testing.T) {
	file, game := threeChunks(t)
	spans := tape.Spans(file)
	file, spans = file[:spans[len(spans)-2].Start], spans[:len(spans)-2]
	last := slices.IndexFunc(spans, func(s tape.Span) bool { return s.Kind == tape.CatalogRecord && s.To > 20 })
	for _, s := range spans[last:] {
		if s.Kind == tape.CatalogRecord {
			file[s.End-1] ^= 1
		}
	}
	r := tapetest.Open(t, file)
	check(t, r.Verify())
	named := r.Damage().Frames
	check(t, game.Match(r, tape.AllFrames))
	if len(named) == 0 || !slices.Equal(named, r.Damage().Frames) {
		t.Fatalf("Verify names %v as lost, and reading finds %v", named, r.Damage().Frames)
	}
	check(t, tape.Copy(t.Context(), new(bytes.Buffer), tapetest.Open(t, file), tape.AllFrames, nil))
}

func TestCursorGoesBackOverDamage(t *testing.T) {
	file, game := threeChunks(t)
	spans := tape.Spans(file)
	for _, s := range spans {
		damaged := slices.Clone(file)
		damaged[s.End-1] ^= 1
		r := tapetest.Open(t, damaged)
		c := r.Cursor()
		check(t, c.SeekNear(tape.EndOf(game.Frames().To)))
		back := []tapetest.Step{tapetest.Observe(c)}
		for c.Prev() {
			back = append(back, tapetest.Observe(c))
		}
		forward, err := tapetest.Walk(r)
		check(t, errors.Join(err, c.Err()))
		if slices.Reverse(back); !slices.Equal(back, forward) {
			t.Fatalf("with damage at byte %d, going back gives %d steps and going forward %d", s.End-1, len(back), len(forward))
		}
	}
}

func TestAppendedRecordingIsNotMixedIn(t *testing.T) {
	first, game := threeChunks(t)
	second, _ := tapetest.Record(t, tapetest.Options{Seed: 12, Frames: 300, Crowd: 2})
	for _, size := range []int{len(first), len(first) * 2 / 3} {
		r := tapetest.Open(t, slices.Concat(first[:size], second))
		frames, _ := r.Frames()
		check(t, game.Match(r, frames))
		if at, ok := r.Sequel(); !ok || at != int64(size) || !r.Damage().Any() {
			t.Errorf("the second recording is found at %d, want %d; the damage is %+v", at, size, r.Damage())
		}
	}
}

func TestNewerVersionSaysSo(t *testing.T) {
	file, _ := threeChunks(t)
	copy(file, tape.Preamble(tape.Version+1))
	_, err := tapetest.TryOpen(file)
	wantError(t, err, "format version 2, newer than the version 1")
	_, err = tape.NewSpool().Write(file)
	wantError(t, err, "format version 2")
}

func TestIsRecordingDespiteDamagedStart(t *testing.T) {
	file, _ := threeChunks(t)
	for _, start := range [][]byte{file[:3], file, file[7:], slices.Concat(make([]byte, 512), file[512:])} {
		if !tape.IsRecording(start) {
			t.Errorf("%.20q is not known as a recording", start)
		}
	}
	for _, start := range []string{"", "\x89PNG\r\n\x1a\n", `{"frame": 0, "system": "` + "\xA7HsR" + `", "set": {"1": {"Solid": {}}, "2": {}}}`} {
		if tape.IsRecording([]byte(start)) {
			t.Errorf("%q is taken for a recording", start)
		}
	}
}

func TestFailedSeekLeavesCursorInPlace(t *testing.T) {
	file, game := threeChunks(t)
	spans := tape.Spans(file)
	file[spans[slices.IndexFunc(spans, func(s tape.Span) bool { return s.Kind == tape.KeyRecord && s.From == 60 })].End-1] ^= 1
	c, want := tapetest.Open(t, file).Cursor(), game.Steps[game.Index(tape.EndOf(20))]
	check(t, c.Seek(want.Pos))
	wantError(t, c.Seek(tape.EndOf(70)), "lost frames 60 to 119")
	if got := tapetest.Observe(c); got != want {
		t.Errorf("the cursor has %+v, want %+v", got, want)
	}
}
