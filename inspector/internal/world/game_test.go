package world

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A game writes a trace as an adapter would, at 60 frames a second. Single quotes stand for double ones.
type game struct{ lines []string }

func newGame() *game {
	return &game{[]string{`{'trace':1,'tickRate':60,'adapter':{'name':'love','version':2}}`}}
}

// spawn adds a box whose id is its label. More is components, each after a comma.
func (g *game) spawn(frame int, label string, x, y, w, h float64, identity, more string) *game {
	return g.line(frame, "Spawn", `'set':{'%s':{'DebugType':{'label':'%[1]s'},'Identity':{%s},'Transform':{'position':[%v,%v]},'Collider':{'size':[%v,%v]%s}%s}}`,
		label, identity, x, y, w, h, map[bool]string{true: `,'sensor':true`}[more == sensor], strings.TrimPrefix(more, sensor))
}

const (
	sensor = "sensor"
	solid  = `,'Solid':{}`
	found  = `'found':true`
)

func (g *game) line(frame int, system, format string, args ...any) *game {
	g.lines = append(g.lines, fmt.Sprintf(`{'frame':%d,'system':'%s',%s}`, frame, system, fmt.Sprintf(format, args...)))
	return g
}

func (g *game) move(frame int, system, id string, x, y float64) *game {
	return g.line(frame, system, `'set':{'%s':{'Transform':{'position':[%v,%v]}}}`, id, x, y)
}

func (g *game) vars(frame int, system, id, vars string) *game {
	return g.line(frame, system, `'vars':{'%s':{%s}}`, id, vars)
}

func (g *game) record(t *testing.T) *tape.Recording {
	t.Helper()
	file, err := source.OpenBytes(t.Context(), "game", []byte(strings.ReplaceAll(strings.Join(g.lines, "\n"), "'", `"`)+"\n"), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file.Recording
}

// at returns the world at the end of a frame, as after a seek.
func at(t *testing.T, r *tape.Recording, frame int64) *World {
	t.Helper()
	w := Open(r.Cursor())
	if err := w.Cursor.Seek(tape.EndOf(frame)); err != nil {
		t.Fatal(err)
	}
	w.CatchUp()
	return w
}

// inferences words all that is inferred in a run, and requires that a seek to each frame infers the same.
func inferences(t *testing.T, r *tape.Recording) string {
	t.Helper()
	word := func(w *World) (words []string) {
		for _, i := range w.Inferred(InferredKinds...) {
			words = append(words, fmt.Sprintf("%d %v %s", w.Frame, i.Kind, strings.ReplaceAll(string(i.Fields.AppendJSON(nil)), `"`, "")))
		}
		for e := range w.Knocked() {
			words = append(words, fmt.Sprintf("%d %v flies", w.Frame, e.ID))
		}
		return words
	}
	var all []string
	for w := Open(r.Cursor()); w.Cursor.Next(); {
		w.Advance()
		if !w.Cursor.EndsFrame() {
			continue
		}
		played := word(w)
		if sought := word(at(t, r, w.Frame)); fmt.Sprint(played) != fmt.Sprint(sought) {
			t.Errorf("playing infers %q, and a seek %q", played, sought)
		}
		all = append(all, played...)
	}
	return strings.Join(all, "; ")
}

func expectInferences(t *testing.T, g *game, want string) {
	t.Helper()
	if got := inferences(t, g.record(t)); got != want {
		t.Errorf("inferred\n%s\nand not\n%s", got, want)
	}
}
