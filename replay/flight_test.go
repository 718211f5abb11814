package replay_test

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/replay"
)

func openPath(t *testing.T, path string) *replay.Recording {
	t.Helper()
	recording, err := replay.Open(path)
	check(t, err)
	t.Cleanup(func() { check(t, recording.Close()) })
	return recording
}

func TestFlightKeepsExactlyTheLastFrames(t *testing.T) {
	r, frame := replay.NewFlight(2*time.Second, replay.Options{TickRate: 50}), int64(0)
	replay.TrackResource(r, "Frame", &frame)
	for _, last := range []int64{0, 1, 99, 101, 159, 160, 161, 1000} {
		for frame < last {
			r.System("Count")
			frame++
			r.EndFrame()
		}
		path := filepath.Join(t.TempDir(), "flight.hsr")
		check(t, r.Save(path))
		recording := openPath(t, path)
		if from, to := recording.Frames(); from != max(last-99, 0) || to != last {
			t.Fatalf("saved at frame %d, it has the frames %d to %d", last, from, to)
		}
		for c := recording.Cursor(); c.Next(); {
			m := c.Moment()
			if got, _ := m.Resource("Frame").Float(); m.System() == "Count" && got != float64(m.Frame()) {
				t.Fatalf("frame %d holds %v", m.Frame(), got)
			}
		}
	}
	check(t, r.Close())
	check(t, r.Save(filepath.Join(t.TempDir(), "closed.hsr")))
}

func TestFlightMemoryIsBounded(t *testing.T) {
	type noise struct{ ID, A, B, C uint32 }
	bodies, random := make([]noise, 500), rand.New(rand.NewPCG(1, 1))
	for i := range bodies {
		bodies[i].ID = uint32(i)
	}
	r := replay.NewFlight(time.Second, replay.Options{})
	replay.TrackSlice(r, "Noise", &bodies, func(n noise) uint32 { return n.ID })
	heapAfter := func(frames int) int64 {
		for range frames {
			for i := range bodies {
				bodies[i].A, bodies[i].B, bodies[i].C = random.Uint32(), random.Uint32(), random.Uint32()
			}
			r.EndFrame()
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	// Keeping the later frames would take 18 MB, since noise does not compress.
	if early, late := heapAfter(300), heapAfter(3000); late-early > 4<<20 {
		t.Errorf("the heap grew from %d to %d bytes", early, late)
	}
	check(t, r.Close())
}

func TestSaveFailsCleanly(t *testing.T) {
	r, path := replay.NewFlight(time.Second, replay.Options{}), filepath.Join(t.TempDir(), "missing", "flight.hsr")
	r.EndFrame()
	if err := r.Save(path); err == nil || !strings.Contains(err.Error(), "cannot write "+path) {
		t.Errorf("an unwritable path gives the error %v", err)
	}
	check(t, r.Close())
	r = replay.New(io.Discard, replay.Options{})
	if err := r.Save(path); err == nil || !strings.Contains(err.Error(), "only a flight recorder") {
		t.Errorf("a plain recorder gives the error %v", err)
	}
	check(t, r.Close())
}

func TestSaveOnPanic(t *testing.T) {
	log.SetOutput(io.Discard)
	defer log.SetOutput(os.Stderr)
	for _, c := range []struct{ flight, listingPanics bool }{{true, false}, {true, true}, {false, false}} {
		path := filepath.Join(t.TempDir(), "crash.hsr")
		r, err := replay.NewFlight(time.Second, replay.Options{}), error(nil)
		if !c.flight {
			check(t, r.Close())
			r, err = replay.Create(path, replay.Options{})
			check(t, err)
		}
		hp := 200
		replay.Track(r, "HP", func(yield func(int, int) bool) {
			if yield(1, hp); hp == 0 && c.listingPanics {
				panic("the list is broken too")
			}
		})
		update := func() (cause string) {
			defer func() { cause = fmt.Sprint(recover()) }()
			defer r.SaveOnPanic(path)
			r.System("Poison")
			if hp--; hp == 0 {
				panic("no hit points")
			}
			r.EndFrame()
			return ""
		}
		for hp > 1 {
			update()
		}
		if cause := update(); cause != "no hit points" {
			t.Fatalf("%+v: the panic that went on is %s", c, cause)
		}
		cursor := openPath(t, path).Cursor()
		check(t, cursor.Seek("end"))
		m := cursor.Moment()
		event := m.Events()[0]
		got := fmt.Sprintln(m.Frame(), m.System(), m.Get(1, "HP"), event.Type, event.Fields.Get("message"))
		if stack, _ := event.Fields.Get("stack").Text(); got != "200 Poison 0 Panic \"no hit points\"\n" || !strings.Contains(stack, "TestSaveOnPanic") {
			t.Errorf("%+v: the last step is %s with the stack %s", c, got, stack)
		}
		if err := r.Close(); (err != nil) != c.listingPanics {
			t.Errorf("%+v: Close gives %v", c, err)
		}
	}
}
