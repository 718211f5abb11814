package checks

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/systems"
)

// open reads a trace, or records a scene.
func open(t testing.TB, data []byte) *tape.Recording {
	t.Helper()
	file, err := source.OpenBytes(t.Context(), "input", data, source.Options{RunScene: live.New(systems.Game()).RunScene})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := file.Close(); err != nil {
			t.Error(err)
		}
	})
	return file.Recording
}

func run(t testing.TB, rec *tape.Recording, options Options) Report {
	t.Helper()
	report, err := Run(t.Context(), rec, options, nil)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// bugsIn returns the findings and then the hints, with symptoms folded into their causes.
func bugsIn(t testing.TB, rec *tape.Recording) []Finding {
	t.Helper()
	return leadsIn(run(t, rec, Options{}))
}

func leadsIn(r Report) []Finding {
	findings, hints := byTier(Leads(slices.Concat(r.Findings, r.Hints)))
	return append(findings, hints...)
}

// summary writes findings as "check frame:system entity", joined by semicolons.
func summary(findings []Finding) string {
	lines := make([]string, len(findings))
	for i, f := range findings {
		lines[i] = fmt.Sprintf("%s %d:%s", f.Check, f.Pos.Frame, f.System)
		if len(f.Entities) > 0 {
			lines[i] += " " + f.Entities[0].String()
		}
	}
	return strings.Join(lines, "; ")
}

func checksIn(findings []Finding) (names []string) {
	for _, f := range findings {
		names = append(names, f.Check)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A story builds a trace from parts, each a piece of JSON.
type story struct{ lines []string }

func begin(entities ...string) *story {
	s := &story{lines: []string{`{"trace": 1, "tickRate": 60}`}}
	return s.then(0, "", set(entities...))
}

func (s *story) then(frame int, system string, parts ...string) *story {
	head := []string{fmt.Sprintf(`"frame": %d`, frame)}
	if system != "" {
		head = append(head, fmt.Sprintf(`"system": %q`, system))
	}
	s.lines = append(s.lines, "{"+strings.Join(append(head, parts...), ", ")+"}")
	return s
}

// each calls add for the frames from first to last.
func (s *story) each(first, last int, add func(s *story, frame int)) *story {
	for frame := first; frame <= last; frame++ {
		add(s, frame)
	}
	return s
}

// idle adds frames in which nothing happens.
func (s *story) idle(first, last int) *story {
	return s.each(first, last, func(s *story, frame int) { s.then(frame, "Idle") })
}

func (s *story) bytes() []byte { return []byte(strings.Join(s.lines, "\n") + "\n") }

func set(entities ...string) string  { return `"set": {` + strings.Join(entities, ", ") + "}" }
func events(list ...string) string   { return `"events": [` + strings.Join(list, ", ") + "]" }
func destroy(id int) string          { return fmt.Sprintf(`"destroy": [%d]`, id) }
func to(id int, x, y float64) string { return with(id, at(x, y)) }

func with(id int, components ...string) string {
	return fmt.Sprintf(`"%d": {%s}`, id, strings.Join(components, ", "))
}

func at(x, y float64) string    { return fmt.Sprintf(`"Transform": {"position": [%v, %v]}`, x, y) }
func box(w, h float64) string   { return fmt.Sprintf(`"Collider": {"size": [%v, %v]}`, w, h) }
func circle(r float64) string   { return fmt.Sprintf(`"Collider": {"radius": %v}`, r) }
func going(x, y float64) string { return fmt.Sprintf(`"Velocity": {"linear": [%v, %v]}`, x, y) }

func grounded(is bool) string { return fmt.Sprintf(`"Body": {"grounded": %v}`, is) }

func knocked(x, y, left float64) string {
	return fmt.Sprintf(`"Knockback": {"velocity": [%v, %v], "remainingTime": %v}`, x, y, left)
}

const (
	isSolid = `"Solid": {}`
	isShot  = `"Projectile": {}`
)

func mover(id int, x, y float64) string      { return with(id, at(x, y), box(10, 10), going(0, 0)) }
func wall(id int, x, y, w, h float64) string { return with(id, at(x, y), box(w, h), isSolid) }

func collision(a, b int, x, y float64, more ...string) string {
	return fmt.Sprintf(`{"type": "Collision", "a": %d, "b": %d, %s}`, a, b, strings.Join(append(more, fmt.Sprintf(`"mtv": [%v, %v]`, x, y)), ", "))
}

func damaged(entity, source int) string {
	return fmt.Sprintf(`{"type": "Damaged", "entity": %d, "source": %d}`, entity, source)
}

func teleported(id int) string { return fmt.Sprintf(`{"type": "Teleported", "entity": %d}`, id) }

// A tale is a trace and the summary of what must be found in it.
type tale struct {
	name  string
	story *story
	want  string
}

const excusedPrefix = "excused as "

// excused is what a tale wants if one excuse, and nothing else, keeps it from being a finding.
func excused(name string) string { return excusedPrefix + name }

func wantExcused(t *testing.T, rec *tape.Recording, name string) {
	t.Helper()
	report := run(t, rec, Options{})
	if !slices.ContainsFunc(report.Excused, func(x Excused) bool { return x.Name == name && x.Count > 0 }) {
		t.Errorf("%s is not among the excuses given: %+v", name, report.Excused)
	}
	if len(leadsIn(run(t, rec, Options{Refuse: []string{name}}))) <= len(leadsIn(report)) {
		t.Errorf("found no more with %s switched off", name)
	}
}

func tell(t *testing.T, tales []tale) {
	t.Helper()
	for _, tale := range tales {
		t.Run(tale.name, func(t *testing.T) {
			rec := open(t, tale.story.bytes())
			found, want := bugsIn(t, rec), tale.want
			if rest, is := strings.CutPrefix(want, excusedPrefix); is {
				var name string
				name, want, _ = strings.Cut(rest, "; ")
				wantExcused(t, rec, name)
			}
			if got := summary(found); got != want {
				t.Errorf("found %q, want %q\n%+v", got, want, found)
			}
		})
	}
}
