package tape_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
)

func TestCursorsOnGrowingRecording(t *testing.T) {
	file, game := tapetest.Record(t, tapetest.Options{Seed: 4, Frames: 200, Crowd: 10, Flushes: 0.3})
	spool := tape.NewSpool()
	r := spool.Recording()
	var done atomic.Bool
	var readers sync.WaitGroup
	repeat := func(read func() error) {
		readers.Go(func() {
			for last := false; !last; runtime.Gosched() {
				last = done.Load()
				if err := read(); err != nil && !errors.Is(err, tape.ErrEmpty) {
					t.Error(err)
					return
				}
			}
		})
	}
	follower, followed := r.Cursor(), []tapetest.Step(nil)
	repeat(func() error {
		for follower.Next() {
			followed = append(followed, tapetest.Observe(follower))
		}
		return follower.Err()
	})
	for _, back := range []int64{0, 70} {
		c := r.Cursor()
		repeat(func() error {
			frames, _ := r.Frames()
			if err := c.SeekNear(tape.EndOf(frames.To - back)); err != nil {
				return err
			}
			c.Prev()
			if got := tapetest.Observe(c); got != game.Steps[game.Index(got.Pos)] {
				return fmt.Errorf("the step at %v is wrong", got.Pos)
			}
			return c.Err()
		})
	}
	repeat(func() error {
		var saved bytes.Buffer
		if err := tape.Save(t.Context(), &saved, r, nil); err != nil {
			return err
		}
		whole, err := tapetest.TryOpen(saved.Bytes())
		if err != nil {
			return err
		}
		return game.Match(whole, tape.Range{From: 1, To: 0})
	})
	for piece := range slices.Chunk(file, 997) {
		if _, err := spool.Write(piece); err != nil {
			t.Error(err)
		}
		runtime.Gosched()
	}
	done.Store(true)
	readers.Wait()
	if !slices.Equal(followed, game.Steps) || r.Damage().Any() {
		t.Errorf("followed %d steps of %d, with the damage %+v", len(followed), len(game.Steps), r.Damage())
	}
}

func TestGrowingRecordingStepsOverDamage(t *testing.T) {
	file, game := threeChunks(t)
	spans := tape.Spans(file)
	for _, s := range spans {
		for _, at := range []int{s.Start + 2, s.End - 1} {
			damaged := slices.Clone(file)
			damaged[at] ^= 1
			spool := tape.NewSpool()
			for piece := range slices.Chunk(damaged, 7) {
				_, err := spool.Write(piece)
				check(t, err)
			}
			// Until more comes, nothing says that damage in the last chunk has cost anything.
			if want := lostBy(file, damaged); s.To < 120 && !slices.Equal(spool.Recording().Damage().Frames, want) {
				t.Fatalf("with byte %d damaged, the loss is %v, want %v", at, spool.Recording().Damage().Frames, want)
			}
			check(t, game.Match(spool.Recording(), tape.Range{From: 0, To: 119}))
		}
	}
}

func TestSpoolMovesToDisk(t *testing.T) {
	spool := tape.NewSpool()
	file, game := threeChunks(t)
	for _, piece := range [][]byte{file, make([]byte, 9<<20)} {
		_, err := spool.Write(piece)
		check(t, err)
	}
	check(t, game.Match(spool.Recording(), tape.AllFrames))
	check(t, spool.Close())
	if c := spool.Recording().Cursor(); c.Next() || c.Err() == nil {
		t.Error("a closed spool can still be read, so it was not in a file")
	}
}
