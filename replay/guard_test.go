package replay_test

import (
	"bytes"
	"errors"
	"image"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/replay"
)

func useEverything(r *replay.Recorder) {
	replay.TrackVar(r, "Crate", new(Crate))
	r.Button("jump", r.Axis("run", r.Dt(0.1)) > float64(r.Seed(0)))
	r.System("Move")
	r.Contact(r.ID(new(Crate)), 2, 0, 0)
	r.Log(replay.NoID, "hello")
	r.Picture(image.NewGray(image.Rect(0, 0, 1, 1)), replay.Vec{}, replay.Vec{})
	r.EndFrame()
}

func TestBadArgumentsStopOnlyTheRecorder(t *testing.T) {
	id := func(c *Crate) int { return c.ID }
	for want, mistake := range map[string]func(*replay.Recorder){
		"component A has a nil iterator":             func(r *replay.Recorder) { replay.Track[int, int](r, "A", nil) },
		"component A is a nil pointer to a slice":    func(r *replay.Recorder) { replay.TrackSlice(r, "A", nil, id) },
		"component A has a nil id function":          func(r *replay.Recorder) { replay.TrackSlice[int](r, "A", &[]int{1}, nil) },
		"component A is a nil pointer to a map":      func(r *replay.Recorder) { replay.TrackMap[map[int]int](r, "A", nil) },
		"component A is a nil pointer to a variable": func(r *replay.Recorder) { replay.TrackVar[int](r, "A", nil) },
		"component A has a nil function":             func(r *replay.Recorder) { replay.TrackFunc[int](r, "A", nil) },
		"reading component A panicked: no level":     func(r *replay.Recorder) { replay.TrackFunc(r, "A", func() int { panic("no level") }) },
		"there is no tracked Tiles to reread":        func(r *replay.Recorder) { r.Reread("Tiles") },
		"the picture is a nil image":                 func(r *replay.Recorder) { r.Picture(nil, replay.Vec{}, replay.Vec{}) },
		"reading the picture panicked":               func(r *replay.Recorder) { r.Picture((*image.RGBA)(nil), replay.Vec{}, replay.Vec{}) },
		"id function called the recorder":            func(r *replay.Recorder) { replay.TrackFunc(r, "A", func() int { r.EndFrame(); return 0 }) },
	} {
		var r *replay.Recorder
		var reported []error
		// A handler may use the recorder.
		r = replay.New(io.Discard, replay.Options{PictureEvery: 1, OnError: func(error) { reported = append(reported, r.Close()) }})
		mistake(r)
		useEverything(r)
		if err := r.Close(); len(reported) != 1 || !errors.Is(reported[0], err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v and the reports %v, want %s", err, reported, want)
		}
	}
}

func TestBadRecordersSaySo(t *testing.T) {
	quiet := replay.Options{OnError: func(error) {}}
	for want, r := range map[string]*replay.Recorder{
		"is a zero value":                       new(replay.Recorder),
		"the writer is nil":                     replay.New(nil, quiet),
		"the writer, a *bytes.Buffer, panicked": replay.New((*bytes.Buffer)(nil), quiet),
	} {
		useEverything(r)
		if r.Save(filepath.Join(t.TempDir(), "run.hsr")) == nil {
			t.Errorf("%s, and yet it saves", want)
		}
		if err := r.Close(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %s", err, want)
		}
	}
}

func TestAnyGoroutineMayCall(t *testing.T) {
	const workers, calls = 4, 300
	path, listings := filepath.Join(t.TempDir(), "run.hsr"), 0
	r := replay.NewFlight(time.Hour, replay.Options{Budget: -1})
	replay.Track(r, "A", func(yield func(int, int) bool) {
		listings++
		r.Log(1, "from within a listing")
		yield(1, listings)
	})
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for i := range calls {
				r.Contact(1, 2, 0, 0)
				if r.System("Work"); i%10 == 0 {
					r.EndFrame()
				}
			}
			if err := r.Save(path); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	r.EndFrame()
	check(t, errors.Join(r.Save(path), r.Close()))
	recording, err := replay.Open(path)
	check(t, err)
	counts, ids := map[string]int{}, map[replay.EventID]bool{}
	for c := recording.Cursor(); c.Next(); {
		for _, e := range c.Moment().Events() {
			counts[e.Type]++
			ids[e.ID] = true
		}
	}
	if check(t, recording.Close()); counts["Collision"] != workers*calls || counts["Log"] != listings || len(ids) != workers*calls+listings {
		t.Errorf("the events are %v, with %d ids, after %d listings", counts, len(ids), listings)
	}
}
