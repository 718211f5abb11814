//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/asserts"
	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An assertDialog makes an assert, and shows where it fails in this run while it is being written.
type assertDialog struct {
	name, after, rule, within string
	// expects is set if the rule must hold, and otherwise it must never.
	expects bool
	problem error
	trial   debugger.Query[debugger.Assert, checks.Report]
}

// askToAssert starts from a condition that must never come true.
func (w *window) askToAssert(never string) {
	w.dialogs.open(&assertDialog{name: fmt.Sprint("assert-", len(w.Settings.Asserts)+1), rule: never})
}

// conditionOn returns one that is true of the entity's kind when a field has the value that it has now, for the user to alter.
func conditionOn(w *window, field query.Field, current value.Value) string {
	test := fmt.Sprintf("changed(%q)", field.Path)
	path := field.Path
	if strings.ContainsFunc(path, func(r rune) bool { return r != '.' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		path = fmt.Sprintf("field(%q)", path)
	}
	if _, y, isVector := current.Vector(); isVector {
		test = fmt.Sprintf("%s.y >= %v", path, math.Floor(y))
	} else if !current.IsNested() && current.Kind() != value.Entity {
		test = path + " == " + string(current.AppendJSON(nil))
	}
	slot, alive := w.Cursor().State().Slot(field.Entity)
	if !alive || field.Entity == value.World || w.Lens().Label(w.Cursor().State(), slot) == "" {
		return test
	}
	return fmt.Sprintf("label == %q && %s", w.Lens().Label(w.Cursor().State(), slot), test)
}

func (*assertDialog) heading() string { return "Make an assert" }

func (d *assertDialog) assert() (debugger.Assert, error) {
	a := debugger.Assert{Name: strings.TrimSpace(d.name), After: strings.TrimSpace(d.after), Never: d.rule, Within: asserts.Forever}
	if d.expects {
		a.Never, a.Expect = "", d.rule
	}
	if strings.TrimSpace(d.within) == "" {
		return a, a.Validate()
	}
	frames, err := strconv.ParseUint(strings.TrimSpace(d.within), 10, 31)
	if err != nil {
		return a, errors.New("within must be a whole number of frames")
	}
	a.Within = int64(frames)
	return a, a.Validate()
}

func (d *assertDialog) draw(w *window) bool {
	paragraph(ui.Dim, "An assert is a check of your own. It fails check, test and hunt, and is kept in "+cmp.Or(w.Settings.Path, "this session only")+".")
	entered, width := false, ui.Em(28)
	ui.Table("assert", 0, []float32{ui.Em(5.5), width}, func() {
		row := func(words, hint string, content *string) {
			imgui.TableNextColumn()
			imgui.AlignTextToFramePadding()
			ui.Text(ui.Plain, words)
			imgui.TableNextColumn()
			entered = ui.Field(words+" of the assert", hint, content, width) || entered
		}
		row("Name", "", &d.name)
		row("After", `Optional, such as pressed("z")`, &d.after)
		row(map[bool]string{false: "Never", true: "Expect"}[d.expects], "A condition", &d.rule)
		row("Within", "Frames from After", &d.within)
	})
	ui.Checkbox("The condition must hold, in place of never holding", &d.expects)
	a, err := d.assert()
	d.drawTrial(w, a, cmp.Or(err, d.problem))
	if ui.ButtonIf(err, "Save", "Save the assert  (Enter)") || entered && err == nil {
		d.problem = w.AddAssert(a)
		if d.problem == nil {
			w.dock.show(findingsPanel)
		}
		return d.problem == nil
	}
	return cancelButton()
}

func (d *assertDialog) drawTrial(w *window, a debugger.Assert, problem error) {
	if a != d.trial.For {
		d.problem = nil
	}
	if problem != nil {
		paragraph(ui.Bad, ui.Sentence(problem))
		return
	}
	answers := w.Ask()
	isReady := d.trial.Ask(w.Session, a, "", func(ctx context.Context, progress tape.Progress) (checks.Report, error) {
		return answers.TryAssert(ctx, a, progress)
	})
	switch report := d.trial.Answer; {
	case !isReady:
		paragraph(ui.Dim, "Trying it on this run…")
	case d.trial.Err != nil:
		paragraph(ui.Bad, ui.Sentence(d.trial.Err))
	case len(report.Skipped) > 0:
		paragraph(ui.Bad, "This run has no "+text.Clean(report.Skipped[0].Lacks)+".")
	case len(report.Findings) == 0:
		paragraph(ui.Good, "It holds all through this run.")
	default:
		first := report.Findings[0]
		paragraph(ui.Changed, fmt.Sprintf("It fails %s in this run, first in frame %d: %s", text.Count(len(report.Findings), "time"), first.Pos.Frame, first.Message))
	}
}
