package checks

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/value"
)

func shaped(id int, x float64, collider string, more ...string) string {
	return with(id, append(more, at(x, 0), `"Collider": {`+collider+`}`)...)
}

func TestRealShapes(t *testing.T) {
	const found = "tunnelling 1:Move 1"
	plank := shaped(2, 0, `"size": [80, 4], "oneWay": true`, isSolid)
	ramp := shaped(2, 0, `"polygon": [[0, 0], [100, -100], [100, 0]]`, isSolid)
	cup := shaped(2, 0, `"polygon": [[-30, -30], [-20, -30], [-20, 10], [20, 10], [20, -30], [30, -30], [30, 20], [-30, 20]]`, isSolid)
	tiles := with(2, at(0, 0), `"TileMap": {"rows": ["....", "####"], "tileSize": 16}`)
	leap := func(solid string, x, from, until float64) *story {
		return begin(solid, mover(1, x, from)).then(1, "Move", set(to(1, x, until))).idle(2, 5)
	}
	tell(t, []tale{
		{"down through a one-way plank", leap(plank, 0, -20, 20), found},
		{"up through it", leap(plank, 0, 20, -20), ""},
		{"waiting half way up it", leap(plank, 0, 20, 0), ""},
		{"above a ramp, inside its bounds", leap(ramp, 20, -90, -40), ""},
		{"into a ramp", leap(ramp, 50, -90, -45), "penetration 1:Move 1"},
		{"inside a cup", leap(cup, 0, -60, 4), ""},
		{"through its bottom", leap(cup, 0, -5, 40), found},
		{"through a sensor", leap(shaped(2, 0, `"size": [80, 4], "sensor": true`, isSolid), 0, -20, 20), ""},
		{"through an edge", leap(shaped(2, 0, `"shapes": [{"chain": [[-40, 0], [40, 0]]}]`, isSolid), 0, -20, 20), found},
		{"through two tiles", leap(tiles, 32, 0, 50), found},
		{"onto them", leap(tiles, 32, 0, 11), ""},
		{"ignored", leap(shaped(2, 0, `"size": [80, 4], "ignores": [1]`, isSolid), 0, -20, 20), ""},
		{"with a hitbox that changes", begin(wall(2, 0, 0, 80, 4), mover(1, 0, -20)).then(1, "Move", set(with(1, at(0, 20), box(12, 9)))), found},
		{"inside for one frame", begin(wall(2, 0, 0, 80, 10), mover(1, 0, -22)).then(1, "Move", set(to(1, 0, 1))).then(2, "Move", set(to(1, 0, 22))), found},
	})
}

func TestShots(t *testing.T) {
	flies := func(shot, target string, more ...string) *story {
		return begin(shaped(1, -30, shot, isShot), target).then(1, "Move", append(more, set(to(1, 30, 0)))...)
	}
	const found, masked = "tunnelling 1:Move 1", `"radius": 2, "layer": 1, "mask": 3`
	tell(t, []tale{
		{"through a body", flies(masked, mover(2, 0, 0)), found},
		{"a sensor through a wall", flies(`"radius": 2, "sensor": true`, wall(2, 0, 0, 4, 40)), found},
		{"that it is known to hit", flies(masked, mover(2, 0, 0), events(damaged(2, 1))), ""},
		{"past a friend", flies(masked, shaped(2, 0, `"size": [10, 10], "layer": 4`)), ""},
	})
}

func TestBlindChecksSaySo(t *testing.T) {
	oneSided := []string{shaped(1, 0, `"size": [10, 10], "layer": 2, "mask": 1`), shaped(2, 20, `"size": [4, 40], "layer": 1, "mask": 1`, isSolid)}
	for want, entities := range map[string][]string{
		"filter":    oneSided,
		"solids":    {mover(1, 0, 0)},
		"positions": {with(1, box(10, 10))},
	} {
		report := run(t, open(t, begin(entities...).idle(1, 2).bytes()), Options{})
		skipped := slices.ContainsFunc(report.Skipped, func(s Skip) bool { return s.Check == tunnelling.Name })
		if !skipped || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], want) {
			t.Errorf("warned %q and skipped %v, want a word on %s", report.Warnings, report.Skipped, want)
		}
	}
	if report := run(t, open(t, begin(mover(1, 0, 0), ground()).idle(1, 2).bytes()), Options{}); len(report.Warnings) > 0 {
		t.Errorf("warned %q of a plain level", report.Warnings)
	}
}

func TestFindingInALongFrameSaysSo(t *testing.T) {
	dt := func(seconds float64) string { return fmt.Sprintf(`"resources": {"Time": {"dt": %v}}`, seconds) }
	for seconds, want := range map[float64]bool{0.25: true, 0.02: false} {
		s := begin(wall(2, 0, 0, 80, 4), mover(1, 0, -20)).then(1, "Clock", dt(0.016)).idle(2, 5).then(6, "Move", dt(seconds), set(to(1, 0, 20)))
		if found := bugsIn(t, open(t, s.bytes())); len(found) != 1 || strings.Contains(found[0].Message, "unusually long") != want {
			t.Errorf("in a frame of %v s, found %+v", seconds, found)
		}
	}
}

func TestSymptomsFollowTheirCause(t *testing.T) {
	rec := open(t, begin(wall(2, 0, 0, 40, 40), mover(3, 40, 0)).then(1, "Spawn", set(mover(1, 12, 0))).then(1, "Move", set(to(3, 18, 9))).idle(2, 6).bytes())
	report := run(t, rec, Options{})
	bugs, _ := report.Bugs()
	if got := summary(bugs); got != "spawn-in-solid 1:Spawn 1; penetration 1:Move 3" || summary(bugs[0].Symptoms) != "penetration 1:Spawn 1" {
		t.Fatalf("the bugs are %q, and the first has the symptoms %+v", got, bugs[0].Symptoms)
	}
	if i := slices.IndexFunc(report.Findings, func(f Finding) bool { return f.SymptomOf == spawnInSolid.Name }); len(report.Findings) != 3 || i < 0 {
		t.Errorf("the report lists %+v, want all three with the symptom marked", report.Findings)
	}
	names, _ := Options{}.names()
	for i, rule := range symptomsOf {
		for _, name := range append(rule.symptoms, rule.cause) {
			if !slices.Contains(names, name) {
				t.Errorf("there is no check %s", name)
			}
		}
		for _, earlier := range symptomsOf[:i] {
			if slices.Contains(rule.symptoms, earlier.cause) {
				t.Errorf("%s is listed after its symptom %s", rule.cause, earlier.cause)
			}
		}
	}
}

func TestNamingAHintMakesItAFinding(t *testing.T) {
	rec := open(t, begin(mover(1, 0, 0), mover(2, 9, 0)).then(1, "Hit", set(with(1, knocked(200, 0, 0.2))), events(damaged(1, 2))).bytes())
	named := []string{knockbackInward.Name}
	for findings, options := range [...]Options{0: {}, 1: {Raise: named}} {
		if r := run(t, rec, options); len(r.Findings) != findings || len(r.Hints) != 1-findings {
			t.Errorf("with %+v, found %d and hinted %d", options, len(r.Findings), len(r.Hints))
		}
	}
}

func TestPileIsOneFinding(t *testing.T) {
	heap := make([]string, 2000)
	for i := range heap {
		if heap[i] = mover(i+1, 0, 0); i%2 == 0 {
			heap[i] = wall(i+1, 0, 0, 10, 10)
		}
	}
	for _, frames := range []int{0, 5} {
		found := run(t, open(t, begin(heap...).idle(1, frames).bytes()), Options{}).Findings
		if len(found) != 1 || found[0].Check != pile.Name || !strings.Contains(found[0].Message, "2000 colliders") {
			t.Errorf("in %d frames, found %.200q", frames, summary(found))
		}
	}
}

func TestAGamesOwnCheckKeepsItsName(t *testing.T) {
	own := Custom{Info: Info{Name: "Snap"}, New: func() func(*world.World, func(string, ...value.ID)) {
		return func(_ *world.World, report func(string, ...value.ID)) { report("mine", 1) }
	}}
	report := run(t, open(t, begin(mover(1, 0, 0)).idle(1, 2).bytes()), Options{Custom: []Custom{own}, Enable: []string{snap.Name}})
	if got := summary(report.Findings); got != "Snap 1:Idle 1" || len(report.Checks) != 1 {
		t.Errorf("ran %v, and found %q", report.Checks, got)
	}
}
