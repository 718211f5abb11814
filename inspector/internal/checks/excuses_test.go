package checks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// played begins a story as a linked game does, whose habits nobody has described.
func played(entities ...string) *story {
	s := &story{lines: []string{`{"trace": 1, "tickRate": 60}`}}
	return s.then(0, "", set(entities...), `"resources": {"Setup": {"seed": 1}}`)
}

func label(name string) string { return fmt.Sprintf(`"DebugType": {"label": %q}`, name) }

func holding(buttons ...string) string {
	return fmt.Sprintf(`"resources": {"Controls": {"hold": %s}}`, strings.ReplaceAll(fmt.Sprintf("%q", buttons), `" "`, `", "`))
}

// walk moves an entity through some points, one a frame, from a frame on.
func (s *story) walk(id, first int, points ...vec) *story {
	for i, p := range points {
		s.then(first+i, "Move", set(to(id, p.X, p.Y)))
	}
	return s
}

// line gives the points of a steady move, the last included.
func line(from, by vec, count int) (points []vec) {
	for i := 1; i <= count; i++ {
		points = append(points, from.Add(by.Scale(float64(i))))
	}
	return points
}

func TestAnInsetIsLearntFromAWholeKind(t *testing.T) {
	snails := func(depths ...float64) *story {
		all := []string{ground()}
		for i, depth := range depths {
			all = append(all, with(i+1, label("snail"), at(float64(40*i), depth), box(10, 10), going(30, 0)))
		}
		return played(all...).each(1, 30, func(s *story, f int) {
			for i, depth := range depths {
				s.then(f, "Crawl", set(to(i+1, float64(40*i)+float64(f)/2, depth)))
			}
		})
	}
	tell(t, []tale{
		{"all as deep", snails(2, 2, 2), excused("inset")},
		{"one deeper than the rest", snails(2, 2, 2, 6), "spawn-in-solid 0:(start) 4"},
	})
	learnt := run(t, open(t, snails(2, 2, 2).bytes()), Options{}).Excused
	if len(learnt) != 1 || learnt[0].Count != 3 || learnt[0].Roles["inset:snail"] != "0 0 0 2" {
		t.Errorf("excused %+v, want three snails, and their inset to save", learnt)
	}
	thin := run(t, open(t, snails(2).bytes()), Options{})
	if len(thin.Findings) != 0 || len(thin.Hints) != 1 {
		t.Errorf("one snail gave %q and the hints %q, want one hint", summary(thin.Findings), summary(thin.Hints))
	}
}

func TestWaysIntoASolidThatAreMeant(t *testing.T) {
	smoke := played(wall(9, 0, -30, 400, 20), with(1, label("smoke"), at(0, 0), box(4, 4)), with(2, label("smoke"), at(20, 0), box(4, 4)), with(3, label("smoke"), at(40, 0), box(4, 4))).
		each(1, 50, func(s *story, f int) {
			s.then(f, "Rise", set(to(1, 0, float64(-f)), to(2, 20, float64(-f)), to(3, 40, float64(-f))))
		})
	sinks := func(hp int) *story {
		return played(ground(), with(1, at(0, 0), box(10, 10), going(0, 0), fmt.Sprintf(`"Health": {"hp": %d}`, hp))).walk(1, 1, vec{X: 1}, vec{X: 2, Y: 9}).idle(3, 8)
	}
	var fall []vec
	for i := range 12 {
		fall = append(fall, vec{Y: -0.5 * float64(11*11-i*i)})
	}
	ladder := played(ground(), with(1, at(0, -61), box(10, 10))).walk(1, 1, fall...).idle(13, 14).walk(1, 15, line(vec{}, vec{Y: 0.5}, 60)...)
	hop := []vec{{Y: -3}, {Y: -5}, {Y: -6}, {Y: -5}, {Y: -3}, {Y: 0.5}, {Y: 5}, {Y: 10}, {Y: 16}, {Y: 23}}
	dies := played(wall(9, 0, 55, 400, 100), mover(1, -2, 0), mover(2, 10, 0)).walk(1, 1, vec{X: -1}, vec{}).walk(1, 3, hop...)
	inZone := played(wall(9, 0, 55, 400, 100), mover(1, -2, 0), with(2, at(0, 0), sensor(200, 50))).walk(1, 1, vec{X: -1}, vec{}).walk(1, 3, hop...)
	topSpeed := played(wall(9, 0, 55, 400, 100), mover(1, 0, -30)).each(1, 40, func(s *story, f int) {
		s.then(f, "Move", set(to(1, 0, float64(min(f, 10)*min(f, 10))/10+2*float64(max(f-10, 0))-30)))
	})
	ledge := with(9, at(0, 7), `"Collider": {"size": [400, 4], "oneWay": true}`, isSolid)
	tell(t, []tale{
		{"smoke", smoke, excused("never-blocked")},
		{"a player whom nothing stops", begin(wall(9, 0, -30, 400, 20), mover(1, 0, 0)).walk(1, 1, slices.Concat(
			line(vec{}, vec{Y: -1}, 50), line(vec{Y: -50}, vec{Y: 1}, 50), line(vec{}, vec{Y: -1}, 30))...), "penetration 17:Move 1; penetration 57:Move 1; penetration 117:Move 1"},
		{"a corpse", sinks(0), excused("dead")},
		{"the living", sinks(3), "penetration 2:Move 1"},
		{"a ladder", ladder, excused("climbing")},
		{"falling at its top speed", topSpeed, "penetration 21:Move 1"},
		{"a jump in a large trigger", inZone, "penetration 9:Move 1"},
		{"a death", dies, excused("death-fall")},
		{"down from a ledge", begin(ledge, mover(1, 0, 0)).idle(1, 2).walk(1, 3, vec{Y: 16}), excused("drop-through")},
		{"a respawn", played(wall(2, 30, 0, 4, 40), mover(1, 0, 0)).walk(1, 1, vec{Y: 30}, vec{X: 25, Y: 30}, vec{X: 50, Y: 30}, vec{X: 50}, vec{X: 51}, vec{}).idle(7, 8), excused("teleport")},
	})
}

func TestOtherDesigns(t *testing.T) {
	wiggles := func(input func(frame int) string) *story {
		return begin(mover(1, 0, 0)).each(1, 12, func(s *story, f int) { s.then(f, "Input", input(f)).then(f, "Move", set(to(1, float64(2*(f%2)), 0))) })
	}
	trembles := func(collider string, by float64) *story {
		return played(with(1, at(0, 0), `"Collider": {"size": [6, 6]`+collider+`}`)).each(1, 12, func(s *story, f int) { s.then(f, "Move", set(to(1, by*float64(f%2), 0))) })
	}
	shotInWall := func(visible bool) *story {
		art := fmt.Sprintf(`"Art": {"visible": %v}`, visible)
		return begin(with(1, at(0, 0), box(10, 10), going(600, 0)), wall(2, 30, 0, 40, 40)).then(1, "Hit", set(with(1, at(10, 0), going(0, 0), art))).idle(2, 4)
	}
	keys := func(f int) string { return holding([]string{"left", "right"}[f%2]) }
	mouse := func(f int) string { return fmt.Sprintf(`"resources": {"Controls": {"axes": {"mouseX": %d}}}`, f*f) }
	pressed := begin(ground(), with(1, at(0, 0), box(10, 10), going(0, 0)), wall(2, 0, -15, 40, 20)).each(1, 2, func(s *story, f int) {
		s.then(f, "Press", set(to(2, 0, -15+3*float64(f))))
	}).then(3, "Crush", destroy(1))
	fades := played(with(1, at(0, 0), box(10, 10), going(0, 60))).each(1, 8, func(s *story, f int) {
		speed := 400 - 10*f
		s.then(f, "Knock", set(with(1, at(float64(6*f), float64(f-1)), fmt.Sprintf(`"Knockback": {"velocity": [%d, 0]}`, speed))))
		s.then(f, "Walk", set(to(1, float64(6*f), float64(f))))
	})
	stunned := begin(mover(1, 0, 0), mover(2, 0, 50)).walk(1, 1, line(vec{}, vec{X: 3}, 4)...).then(5, "Move", destroy(2), events(damaged(1, 2))).walk(1, 6, vec{X: 15})
	chased := begin(with(1, at(0, 0), box(2, 2), isShot), mover(2, 20, 0), wall(9, 0, 90, 9, 9)).then(1, "Shots", set(to(1, 40, 0))).then(1, "Run", set(to(2, 20, 40)))
	onFloor := begin(ground(), with(1, at(0, 0), box(10, 10), going(60, 60))).each(1, 8, func(s *story, f int) { s.then(f, "Run", set(with(1, going(float64(60+f%2), 60)))) })
	caught := begin(mover(1, 0, 0), mover(2, 9, 0)).then(1, "Divide", set(with(1, `"Velocity": {"linear": ["NaN", 0]}`))).
		then(2, "Bounce", set(with(2, `"Velocity": {"linear": ["NaN", 0]}`)), events(collision(1, 2, -1, 0)))
	tell(t, []tale{
		{"steered to and fro", wiggles(keys), excused("follows-input")},
		{"shaking while the mouse moves", wiggles(mouse), "jitter 2:Move 1"},
		{"debris that trembles", trembles(`, "sensor": true`, 0.125), excused("sub-pixel")},
		{"debris that shakes", trembles(`, "sensor": true`, 0.5), "jitter 2:Move 1"},
		{"a body that trembles", trembles(``, 0.125), "jitter 2:Move 1"},
		{"a shot that waits in its pool", shotInWall(false), excused("put-away")},
		{"a shot that is left to be seen", shotInWall(true), "penetration 1:Hit 1"},
		{"killed by a press", pressed, excused("harmed")},
		{"a fading knockback on top of a walk", fades, excused("blended")},
		{"stunned as its foe dies", stunned, excused("in-the-fight")},
		{"a target that moved on", chased, excused("outran")},
		{"held by friction", onFloor, excused("friction")},
		{"a NaN that is passed on", caught, excused("spread") + "; non-finite 1:Divide 1"},
	})
}

func TestContactsThatNeedNoReport(t *testing.T) {
	reporter := func(more ...string) *story {
		return begin(append(more, mover(8, 100, 0), mover(9, 109, 0))...)
	}
	told := events(collision(8, 9, -1, 0))
	shot := func(id int, x float64) string { return with(id, at(x, 0), box(4, 4), going(0, 0), isShot) }
	fired := reporter(mover(1, 0, 0), mover(5, 50, 0), shot(6, 56)).then(1, "Collide", events(collision(8, 9, -1, 0), collision(5, 6, -1, 0))).
		then(2, "Fire", set(shot(2, 0)), destroy(6)).then(2, "Collide", told).then(3, "Collide", told)
	substeps := reporter(mover(1, 0, 0), mover(2, 20, 0)).then(1, "Collide", told).
		then(2, "Move", set(to(1, 12, 0))).then(2, "Collide", told).then(2, "Move", set(to(1, 13, 0))).then(2, "Collide", events(collision(8, 9, -1, 0)))
	tell(t, []tale{
		{"a shot in its owner", fired, excused("just-fired")},
		{"substeps", substeps, excused("parted-between")},
	})
}

// An excuse that no test needs is not worth having.
func TestEveryExcuseIsNeededByATale(t *testing.T) {
	files, err := filepath.Glob("*_test.go")
	if err != nil {
		t.Fatal(err)
	}
	var tests strings.Builder
	for _, file := range files {
		tests.WriteString(readFile(t, file))
	}
	for _, name := range ExcuseNames() {
		if !strings.Contains(name, "/") && !strings.Contains(tests.String(), fmt.Sprintf("excused(%q)", name)) {
			t.Errorf("no tale needs the excuse %s", name)
		}
	}
}

func TestTheManualListsEveryCheckAndExcuse(t *testing.T) {
	manual := readFile(t, "../../../docs/checks.md")
	var order []Excuse
	users := map[Excuse][]string{}
	for _, info := range All() {
		if !strings.Contains(manual, "| `"+info.Name+"`") {
			t.Errorf("the manual has no row for %s", info.Name)
		}
		for _, x := range excusesOf(info.Name) {
			order = append(order, x)
			users[x] = append(users[x], "`"+info.Name+"`")
		}
	}
	slices.SortFunc(order, func(a, b Excuse) int { return strings.Compare(a.Name, b.Name) })
	table := "| Excuse | Checks | Why the body is let pass |\n|---|---|---|\n"
	for _, x := range slices.Compact(order) {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", x.Name, strings.Join(users[x], ", "), x.Says)
	}
	if !strings.Contains(manual, table+"\n") {
		t.Errorf("the manual's table of excuses should be:\n%s", table)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestOneBugIsOneRow(t *testing.T) {
	shakers := begin(with(1, label("bat1"), at(0, 0), box(10, 10)), with(2, label("bat2"), at(50, 0), box(10, 10)), with(3, label("rat"), at(90, 0), box(10, 10)))
	shakers.each(1, 30, func(s *story, f int) {
		id := (f + 9) / 10
		s.then(f, "Chase", set(to(id, float64(50*id+f%2), 0)))
	})
	report := run(t, open(t, shakers.bytes()), Options{})
	rows, _ := report.Bugs()
	if len(report.Findings) != 3 || len(rows) != 2 || len(rows[0].Repeats) != 1 || len(rows[1].Repeats) != 0 {
		t.Fatalf("found %q, in the rows %q; want the two bats in one", summary(report.Findings), summary(rows))
	}
	if again := report.Findings[1].RepeatOf; again == nil || *again != report.Findings[0].Pos.Frame || report.Findings[2].RepeatOf != nil {
		t.Errorf("the second bat repeats %v, want the first one's frame", again)
	}
}

// excusesOf lists those of a built-in check.
func excusesOf(check string) (all []Excuse) {
	for _, c := range builtIn {
		for _, x := range c.excuses {
			if c.Name == check {
				all = append(all, *x)
			}
		}
	}
	return all
}
