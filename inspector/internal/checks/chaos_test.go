package checks

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// nonsense is a trace in which anything may happen to a few entities, in any order.
func nonsense(random *rand.Rand) *story {
	id := func() int { return 1 + random.IntN(6) }
	n := func() float64 { return float64(random.IntN(61) - 30) }
	odd := func() string { return []string{"nan", "inf", "1e300", "-1", "0", "1e-40"}[random.IntN(6)] }
	deeds := []func() string{
		func() string { return set(to(id(), n(), n())) },
		func() string { return set(mover(id(), n(), n())) },
		func() string { return set(wall(id(), n(), n(), n(), 20)) },
		func() string { return set(with(id(), at(n(), n()), circle(n()/4), isShot, going(60*n(), 0))) },
		func() string { return set(with(id(), at(n(), 0), knocked(60*n(), 0, n()/100))) },
		func() string {
			return set(with(id(), fmt.Sprintf(`"Transform": {"position": [%s, 0], "rotation": %s}`, odd(), odd())))
		},
		func() string { return set(with(id(), fmt.Sprintf(`"Collider": {"size": [%s, 5]}`, odd()))) },
		func() string {
			return fmt.Sprintf(`"remove": {"%d": [%q]}`, id(), []string{"Solid", "Transform", "Collider", "Knockback"}[random.IntN(4)])
		},
		func() string { return destroy(id()) },
		func() string { return set(with(id(), drawn(n(), n(), 10, 10), hp(n()), grounded(n() > 0))) },
		func() string { return set(with(id(), hiddenArt, partOf(id()))) },
		func() string { return set(with(id(), sensor(20, 20), `"Listens": {"signals": ["body_entered"]}`)) },
		func() string {
			return set(with(id(), `"TileMap": {"rows": ["..", "#b"], "tileSize": 20, "kinds": {"#": [{"box": [20, 20]}]}, "drawn": ["b"]}`))
		},
		func() string { return events(fmt.Sprintf(`{"type": "Handled", "a": %d, "b": %d}`, id(), id())) },
		func() string { return events(collision(id(), id(), n(), 0), damaged(id(), id())) },
		func() string { return events(collision(id(), id(), 0, n(), `"toi": 0.5`), teleported(id())) },
	}
	systems := []string{"", "A", "A", "B", "C", tape.StepEdit, tape.StepOutside}
	s, frame := &story{}, 0
	for range 450 {
		frame += random.IntN(8) / 6 * (1 + random.IntN(8)/7)
		s.then(frame, systems[random.IntN(len(systems))], deeds[random.IntN(len(deeds))]())
	}
	return s
}

func TestNonsenseBlamesOnlyRealSteps(t *testing.T) {
	fired := map[string]bool{}
	for seed := range 2 * *seeds {
		rec := open(t, nonsense(rand.New(rand.NewPCG(seed, 1))).bytes())
		c := rec.Cursor()
		report := run(t, rec, Options{})
		for _, f := range append(report.Findings, report.Hints...) {
			fired[f.Check] = true
			// A body can be inside a wall from the start.
			mayStart := f.Check == spawnInSolid.Name || f.Check == penetration.Name
			if err := c.Seek(f.Pos); err != nil {
				t.Fatal(err)
			}
			if step := c.Step(); step.Pos != f.Pos || step.System != f.System || step.IsFresh() && !mayStart || step.System == tape.StepEdit {
				t.Errorf("seed %d: %+v blames %s", seed, f, step.Text())
			}
		}
	}
	for _, c := range []check{tunnelling, penetration, phantomContact, nonFinite, knockbackReset, doubleHit, staleEntity, spawnInSolid} {
		if !fired[c.Name] {
			t.Errorf("no nonsense set off %s, so its blame went untested", c.Name)
		}
	}
}
