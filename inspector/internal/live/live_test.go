package live_test

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/systems"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func record(t *testing.T, g ecs.Game, data []byte) *tape.Recording {
	t.Helper()
	file, err := source.OpenBytes(t.Context(), "scene.json", data, source.Options{RunScene: live.New(g).RunScene})
	check(t, err)
	t.Cleanup(func() { check(t, file.Close()) })
	return file.Recording
}

// worldHash reads the running game by reflection, a path that shares nothing with the recorder's.
func worldHash(w *ecs.World) (sum uint64) {
	for _, column := range w.Columns() {
		for slot, e := range w.Slots() {
			if e != 0 && column.Has(e) {
				sum += hash(value.ID(e), column.Name(), capture.ValueOf(column.Values().Index(slot)))
			}
		}
	}
	for _, res := range w.Resources() {
		v := capture.ValueOf(res.Value())
		if res.Name() == target.ControlsResource {
			v = value.OfObject(v.Fields()[:2]...) // pause is recorded only while it is down
		}
		sum += hash(value.World, res.Name(), v)
	}
	for _, ref := range w.EventOrder() {
		q := w.Queues()[ref.Queue]
		sum += hash(value.ID(q.IDs()[ref.Index]<<32+q.Causes()[ref.Index]), q.Name(), capture.ValueOf(q.Values().Index(int(ref.Index))))
	}
	return sum
}

func cursorHash(c *tape.Cursor) (sum uint64) {
	for slot, id := range c.State().IDs {
		for _, f := range c.State().Components(tape.Slot(slot)).Fields() {
			if f.Name != target.SetupResource && f.Name != target.CountersResource {
				sum += hash(id, f.Name, f.Value)
			}
		}
	}
	for e := range c.FrameEvents().All() {
		sum += hash(value.ID(e.ID()<<32+e.Cause()), e.Layout.Name, e.Fields())
	}
	return sum
}

var seed = maphash.MakeSeed()

func hash(id value.ID, name string, v value.Value) uint64 {
	return maphash.Bytes(seed, v.AppendBlob(value.OfUint(uint64(id)).AppendBlob([]byte(name))))
}

func TestSeekingAnywhereGivesTheStateOfTheLiveRun(t *testing.T) {
	const frames = 130
	for name, data := range map[string][]byte{"arena": systems.Arena(), "crowd": workload.Crowd(300)} {
		t.Run(name, func(t *testing.T) {
			s, err := scene.Parse(systems.Game(), name, data)
			check(t, err)
			type moment struct {
				position string
				hash     uint64
			}
			var moments []moment
			random := rand.New(rand.NewPCG(1, 2))
			for frame := int64(1); frame <= frames; frame++ {
				*s.World.Input() = s.Input(frame)
				for _, system := range s.World.Systems() {
					if s.World.Step(); random.IntN(12) == 0 {
						moments = append(moments, moment{fmt.Sprintf("%d:%s", frame, system.Name), worldHash(s.World)})
					}
				}
			}
			c := record(t, systems.Game(), data).Cursor()
			for _, i := range random.Perm(len(moments)) {
				if check(t, c.SeekText(moments[i].position)); cursorHash(c) != moments[i].hash {
					t.Fatalf("the state at %s differs from the live run's", moments[i].position)
				}
			}
		})
	}
}

func TestRestoringAtAnyStepAndRunningOnEqualsTheWholeRun(t *testing.T) {
	g, random := live.New(systems.Game()), rand.New(rand.NewPCG(3, 4))
	for _, data := range [][]byte{systems.Arena(), workload.Crowd(100), workload.Healthy(1), workload.Healthy(2)} {
		whole := record(t, systems.Game(), data)
		frames, _ := whole.Frames()
		for range 15 {
			c := whole.Cursor()
			check(t, c.Seek(tape.Pos{Frame: random.Int64N(frames.To - 10), Step: random.IntN(20)}))
			from := c.Step().Text()
			w, err := g.Restore(c)
			check(t, err)
			spool := tape.NewSpool()
			check(t, w.Fork(context.Background(), tape.ToFile(spool), c))
			for last := c.Frame() + 10; w.Frame() < last || !w.BetweenFrames(); {
				check(t, c.Seek(tape.EndOf(min(w.Frame()+1, last))))
				check(t, w.Step(target.InputAt(c)))
			}
			check(t, w.Close())
			fork := spool.Recording().Cursor()
			check(t, fork.SeekText("end"))
			for range 300 {
				if fork.Pos() != c.Pos() || cursorHash(fork) != cursorHash(c) {
					t.Fatalf("restored at %s, the run differs at %s", from, c.Step().Text())
				}
				fork.Prev()
				c.Prev()
			}
			check(t, spool.Close())
		}
	}
}

func TestAPanicIsRecordedOnItsSystem(t *testing.T) {
	g := ecs.Game{Name: "test", Setup: func(w *ecs.World) {
		systems.Setup(w)
		w.AddSystem(ecs.System{Name: "Fragile", Priority: 25, Run: func(w *ecs.World) {
			if w.Frame() == 3 {
				panic("100% broken")
			}
		}})
	}}
	w, script, err := live.New(g).Load("arena", systems.Arena())
	check(t, err)
	spool := tape.NewSpool()
	var p *target.Panic
	if err := target.RunScript(t.Context(), w, script, tape.ToFile(spool), nil); !errors.As(err, &p) || *p != (target.Panic{Frame: 3, System: "Fragile", Message: "100% broken"}) {
		t.Fatalf("got %v", err)
	}
	c := spool.Recording().Cursor()
	check(t, c.SeekText("end"))
	if stack, _ := c.Events().At(0).Fields().Member("stack").Text(); c.Step().Text() != "3:Fragile" || !strings.Contains(stack, "live_test.go") {
		t.Errorf("the recording ends at %s with the stack %q", c.Step().Text(), stack)
	}
}

func TestAWriteThroughAKeptPointerIsNotLost(t *testing.T) {
	g := ecs.Game{Setup: func(w *ecs.World) {
		healths := ecs.RegisterComponent(w, "Health", systems.Health{})
		var kept *systems.Health
		w.AddSystem(ecs.System{Name: "Keep", Run: func(*ecs.World) { kept = healths.Get(1) }})
		w.AddSystem(ecs.System{Name: "Write", Run: func(*ecs.World) { kept.HP++ }})
	}}
	c := record(t, g, []byte(`{"frames": 2, "entities": [{"Health": {"hp": 1}}]}`)).Cursor()
	check(t, c.SeekText("2"))
	if got := c.Get(1, "Health.hp").String(); got != "3" || c.Step().System != tape.StepOutside {
		t.Errorf("hp is %s after %s", got, c.Step().System)
	}
}

func TestEditsRefuseWhatASceneWould(t *testing.T) {
	for want, edit := range map[string]target.Edit{
		"above 0":             target.Set{Entity: 1, Path: "Mass.value", Value: value.OfFloat64(0)},
		`did you mean "Mass"`: target.Set{Entity: 1, Path: "Mas", Value: value.OfObject()},
		"does not fit":        target.Set{Entity: 1, Path: "Transform.position", Value: value.OfString("left")},
		"does not exist":      target.Set{Entity: 999, Path: "Mass.value", Value: value.OfFloat64(1)},
	} {
		w, _, err := live.New(systems.Game()).Load("arena", systems.Arena())
		check(t, err)
		if err := w.Edit(edit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", edit, err, want)
		}
	}
}
