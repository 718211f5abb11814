package checks

import (
	"bytes"
	"flag"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
	"github.com/hitstop-go/hitstop/internal/value"
)

var seeds = flag.Uint64("seeds", 40, "how many healthy scenes to check")

// Sweeping leaves a game free to jitter and to wedge a body, so those findings
// must be borne out by the state. Nothing else can be right in these scenes.
func TestHealthyScenesRaiseNoFalseAlarm(t *testing.T) {
	const retoldOneIn = 20
	for seed := range *seeds {
		t.Run("", func(t *testing.T) {
			rec := open(t, workload.Healthy(seed))
			confirmAll(t, rec, seed, "as recorded")
			for _, d := range slices.Concat(faithful, lossy) {
				if seed%retoldOneIn == 0 {
					confirmAll(t, open(t, retell(t, rec, d)), seed, d.name)
				}
			}
		})
	}
}

// A crowd without sweeping has the deep, tangled contacts that the small scenes lack.
func TestCrowdRaisesNoFalseAlarm(t *testing.T) {
	rec := open(t, bytes.Replace(workload.Crowd(40), []byte("{"), []byte(`{"frames": 100,`), 1))
	confirmAll(t, rec, 1, "as recorded")
	for _, d := range lossy {
		confirmAll(t, open(t, retell(t, rec, d)), 1, d.name)
	}
}

func confirmAll(t *testing.T, rec *tape.Recording, seed uint64, dialect string) {
	t.Helper()
	for _, f := range run(t, rec, Options{}).Findings {
		confirmed := false
		switch f.Check {
		case jitter.Name:
			confirmed = reverses(bodiesFrom(t, rec, f.Pos.Frame-2, 8), f.Entities[0])
		case penetration.Name:
			confirmed = staysInside(bodiesFrom(t, rec, f.Pos.Frame, 3), f.Entities[0])
		}
		if !confirmed {
			t.Errorf("seed %d, %s: %s at %v: %s", seed, dialect, f.Check, f.Pos, f.Message)
		} else if f.Check != jitter.Name {
			t.Logf("seed %d, %s: confirmed %s at %v: %s", seed, dialect, f.Check, f.Pos, f.Message)
		}
	}
}

// bodiesFrom reads every body at the end of some frames, with none of the checks' bookkeeping.
func bodiesFrom(t *testing.T, rec *tape.Recording, first, count int64) (frames []map[value.ID]world.Body) {
	t.Helper()
	c, reader := rec.Cursor(), world.Reader{Lens: roles.NewLens(rec)}
	for frame := first; frame < first+count; frame++ {
		if err := c.Seek(tape.EndOf(frame)); err != nil {
			t.Fatal(err)
		}
		bodies := map[value.ID]world.Body{}
		for _, s := range c.State().Entities() {
			if b, ok := reader.Body(c.State(), s); ok {
				bodies[b.ID] = b
			}
		}
		frames = append(frames, bodies)
	}
	return frames
}

func reverses(frames []map[value.ID]world.Body, id value.ID) bool {
	for i := 2; i < len(frames); i++ {
		a, b, c := frames[i-2][id].Position, frames[i-1][id].Position, frames[i][id].Position
		if b.Sub(a).Dot(c.Sub(b)) >= 0 {
			return false
		}
	}
	return true
}

func staysInside(frames []map[value.ID]world.Body, id value.ID) bool {
	for _, bodies := range frames {
		body, inside := bodies[id], false
		for _, other := range bodies {
			gap, _ := world.Nearest(&body, &other, 0, world.Both.Meet)
			inside = inside || other.Solid && gap.Depth() > body.Side/10
		}
		if !inside {
			return false
		}
	}
	return true
}
