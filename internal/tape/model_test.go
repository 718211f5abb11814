package tape_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
	"github.com/hitstop-go/hitstop/internal/value"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, want one with %q", err, words)
	}
}

func eachGame(t *testing.T, test func(*testing.T, *tape.Recording, *tapetest.Game, *rand.Rand)) {
	for seed, crowd := range []int{0, 1, 3, 8, 8, 40, 70, 600} {
		t.Run(fmt.Sprintf("seed %d with %d bodies", seed, crowd), func(t *testing.T) {
			file, game := tapetest.Record(t, tapetest.Options{Seed: uint64(seed), Frames: 190 - crowd/10, Crowd: crowd, Flushes: 0.1})
			test(t, tapetest.Open(t, file), game, rand.New(rand.NewPCG(uint64(seed), 2)))
		})
	}
}

func TestCursorAgreesWithModelInAnyOrder(t *testing.T) {
	eachGame(t, func(t *testing.T, r *tape.Recording, game *tapetest.Game, random *rand.Rand) {
		check(t, game.Match(r, tape.AllFrames))
		c, at, frames := r.Cursor(), 0, game.Frames()
		c.Next()
		for range 500 {
			switch move := random.IntN(8); {
			case move == 0:
				pos := tape.Pos{Frame: frames.From + random.Int64N(frames.To-frames.From+1), Step: random.IntN(5) - 1}
				check(t, c.Seek(pos))
				if at = max(game.Index(pos), 0); c.Frame() != game.Steps[at].Frame {
					check(t, c.Seek(game.Steps[at].Pos))
				}
			case move < 4:
				if c.Next() != (at < len(game.Steps)-1) {
					t.Fatalf("Next is wrong at step %d: %v", at, c.Err())
				}
				at = min(at+1, len(game.Steps)-1)
			default:
				if c.Prev() != (at > 0) {
					t.Fatalf("Prev is wrong at step %d: %v", at, c.Err())
				}
				at = max(at-1, 0)
			}
			checkStep(t, c, game, at)
		}
	})
}

func checkStep(t *testing.T, c *tape.Cursor, game *tapetest.Game, at int) {
	t.Helper()
	want := game.Steps[at]
	c.Before(func(s *tape.State) {
		if at > 0 && tapetest.StatePrint(s) != game.Steps[at-1].State {
			t.Fatalf("the state before %v is wrong", want.Pos)
		}
	})
	if got := tapetest.Observe(c); got != want {
		t.Fatalf("read %+v, want %+v", got, want)
	}
	last := game.Steps[game.Index(tape.EndOf(want.Frame))]
	if c.EndsFrame() != (last == want) || len(c.FrameSteps()) != last.Step+1 {
		t.Fatalf("at %v EndsFrame is %v and there are %d steps, but the last is %v", want.Pos, c.EndsFrame(), len(c.FrameSteps()), last.Pos)
	}
	for slot, id := range c.State().IDs {
		if found, ok := c.State().Slot(id); id != value.None && (!ok || found != tape.Slot(slot)) {
			t.Fatalf("at %v entity %v is in slot %d, but is found in %d", want.Pos, id, slot, found)
		}
	}
}

func TestBackwardsEqualsForwards(t *testing.T) {
	eachGame(t, func(t *testing.T, r *tape.Recording, game *tapetest.Game, _ *rand.Rand) {
		c := r.Cursor()
		check(t, c.SeekText("end"))
		for at := range slices.Backward(game.Steps) {
			if got := tapetest.Observe(c); got != game.Steps[at] || c.Prev() != (at > 0) {
				t.Fatalf("read %+v, want %+v", got, game.Steps[at])
			}
		}
	})
}

func TestCopyTrimsToFramesThatStandAlone(t *testing.T) {
	eachGame(t, func(t *testing.T, r *tape.Recording, game *tapetest.Game, random *rand.Rand) {
		ranges := []tape.Range{game.Frames(), {From: game.Frames().To, To: game.Frames().To}}
		for i, step := range game.Steps[1:] {
			if skipped := game.Steps[i].Frame + 1; step.Frame > skipped && len(ranges) < 5 {
				ranges = append(ranges, tape.Range{From: skipped, To: skipped}, tape.Range{From: skipped - 1, To: skipped}, tape.Range{From: skipped, To: step.Frame})
			}
		}
		from := game.Frames().From + random.Int64N(60)
		for _, frames := range append(ranges, tape.Range{From: from, To: from + 65}) {
			var file bytes.Buffer
			check(t, tape.Copy(t.Context(), &file, r, frames, nil))
			trimmed := tapetest.Open(t, file.Bytes())
			if got, _ := trimmed.Frames(); got != frames {
				t.Fatalf("the copy has %v, want %v", got, frames)
			}
			check(t, game.Match(trimmed, frames))
		}
		wantError(t, tape.Copy(t.Context(), new(bytes.Buffer), r, tape.Range{From: 1e9, To: 2e9}, nil), "none of those frames")
	})
}

func TestSaveKeepsEveryStep(t *testing.T) {
	eachGame(t, func(t *testing.T, r *tape.Recording, game *tapetest.Game, _ *rand.Rand) {
		var file bytes.Buffer
		check(t, tape.Save(t.Context(), &file, r, nil))
		saved := tapetest.Open(t, file.Bytes())
		check(t, saved.Verify())
		if damage := saved.Damage(); damage.Any() || damage.Unfinished {
			t.Errorf("the saved file has %+v", damage)
		}
		check(t, game.Match(saved, tape.AllFrames))
	})
}

// A fork copies whole chunks when entities keep their slots, and re-encodes when they do not.
func TestForkGoesOnFromAnyStep(t *testing.T) {
	eachGame(t, func(t *testing.T, r *tape.Recording, game *tapetest.Game, random *rand.Rand) {
		chunkStart := slices.IndexFunc(game.Steps, func(s tapetest.Step) bool { return s.Frame > game.Steps[0].Frame+100 })
		for i, at := range []int{0, chunkStart, random.IntN(len(game.Steps)), len(game.Steps) - 1} {
			c := r.Cursor()
			check(t, c.Seek(game.Steps[at].Pos))
			slots := map[value.ID]tape.Slot{}
			for slot, id := range c.State().IDs {
				slots[id] = tape.Slot(slot + i%2*7)
			}
			next := tape.Slot(len(c.State().IDs) + 7)
			place := func(id value.ID) tape.Slot {
				if _, known := slots[id]; !known {
					slots[id], next = next, next+1
				}
				return slots[id]
			}
			spool := tape.NewSpool()
			p, err := tape.Fork(t.Context(), tape.ToFile(spool), c, place)
			check(t, err)
			for _, slot := range p.State().Entities() {
				if id := p.State().IDs[slot]; slot != slots[id] {
					t.Fatalf("entity %v is in slot %d, want %d", id, slot, slots[id])
				}
			}
			p.Commit(c.Frame(), tape.StepEdit, 0)
			check(t, p.Close())
			got, err := tapetest.Walk(spool.Recording())
			check(t, err)
			edit := tapetest.Step{Pos: tape.Pos{Frame: c.Frame(), Step: c.Pos().Step + 1}, System: tape.StepEdit, State: game.Steps[at].State}
			if !slices.Equal(got, append(slices.Clone(game.Steps[:at+1]), edit)) {
				t.Fatalf("the fork at %v differs from the game", c.Pos())
			}
		}
	})
}

func TestSeekText(t *testing.T) {
	spool := tape.NewSpool()
	p := tape.NewPipeline(tape.ToFile(spool), tape.Meta{})
	for frame, systems := range [][]string{{tape.StepStart}, {"Input", "Move", "Hit"}, {"Move", "Move"}, {}, {"Hit"}} {
		for _, system := range systems {
			p.Commit(int64(frame), system, 0)
		}
	}
	check(t, p.Close())
	c := spool.Recording().Cursor()
	for position, want := range map[string]tape.Pos{
		"start": {}, "END": {Frame: 4}, " 1 ": {Frame: 1, Step: 2}, "1:move": {Frame: 1, Step: 1}, "2:Move": {Frame: 2, Step: 1},
		"2:Hit": {Frame: 2, Step: 1}, "2:Input": {Frame: 1, Step: 2}, "3": {Frame: 2, Step: 1}, "3:Move": {Frame: 2, Step: 1},
	} {
		if err := c.SeekText(position); err != nil || c.Pos() != want {
			t.Errorf("%q goes to %v (%v), want %v", position, c.Pos(), err, want)
		}
	}
	for position, want := range map[string]string{
		"": "is not a position", "1:": "is not a position", "1.5": "is not a position", "5": "no frame 5", "-1": "frames 0 to 4", "1:Mvoe": `did you mean "Move"`,
	} {
		wantError(t, c.SeekText(position), want)
	}
}
