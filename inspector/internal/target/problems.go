package target

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// ProblemEvent is the type of event by which an adapter says that it could not do its job.
const ProblemEvent = "AdapterProblem"

const (
	// mostProblems bounds each severity's list, for a game that reports a new problem in every frame.
	mostProblems   = 20
	longestMessage = 600
)

// A Problem is a crash, or something that an adapter could not read or do.
type Problem struct {
	Frame int64
	// Message says what happened, and Fix, which may be empty, what to do about it.
	Message, Fix string
	// Entity is value.None if the problem is about no one entity.
	Entity value.ID
	// IsError means that the run cannot be trusted. It is set for every crash.
	IsError, IsCrash bool
}

// ReadProblem returns the problem that an event reports, if it is of such a type.
func ReadProblem(frame int64, eventType string, fields value.Value) (Problem, bool) {
	if !isProblem(eventType) {
		return Problem{}, false
	}
	p := Problem{Frame: frame, Entity: value.None, IsCrash: strings.EqualFold(eventType, roles.PanicEvent)}
	p.Message, _ = fields.Member("message").Text()
	p.Fix, _ = fields.Member("fix").Text()
	if id, ok := fields.Member("entity").ID(); ok {
		p.Entity = id
	}
	severity, _ := fields.Member("severity").Text()
	p.IsError = p.IsCrash || strings.EqualFold(severity, "error")
	return p, true
}

func isProblem(eventType string) bool {
	return strings.EqualFold(eventType, ProblemEvent) || strings.EqualFold(eventType, roles.PanicEvent)
}

// String is safe to print, and has no full stop at its end.
func (p Problem) String() string {
	tidy := func(s string) string {
		return text.Shorten(text.Clean(strings.TrimSuffix(strings.Join(strings.Fields(s), " "), ".")), longestMessage)
	}
	opening := "the adapter reported a problem"
	if p.IsCrash {
		opening = "the game crashed"
	} else if p.IsError {
		opening = "the adapter reported an error"
	}
	said := fmt.Sprintf("%s in frame %d: %s", opening, p.Frame, cmp.Or(tidy(p.Message), "it gave no message"))
	if p.Fix != "" {
		said += ". Fix: " + tidy(p.Fix)
	}
	return said
}

// AddProblem appends a problem unless the list has its message already, or is full.
func AddProblem(list []Problem, p Problem) []Problem {
	asSevere := 0
	for _, known := range list {
		if known.IsError != p.IsError {
			continue
		}
		if known.Message == p.Message {
			return list
		}
		asSevere++
	}
	if asSevere >= mostProblems {
		return list
	}
	return append(list, p)
}

// ProblemsOf lists a recording's crashes and its adapter's problems, in the order in which they came.
func ProblemsOf(ctx context.Context, r *tape.Recording) (problems []Problem, err error) {
	if !slices.ContainsFunc(r.Layouts(), func(l *value.Layout) bool { return l.IsEvent && isProblem(l.Name) }) {
		return nil, nil
	}
	c := r.Cursor()
	for c.Next() && ctx.Err() == nil {
		for event := range c.Events().All() {
			if isProblem(event.Layout.Name) {
				p, _ := ReadProblem(c.Pos().Frame, event.Layout.Name, event.Fields())
				problems = AddProblem(problems, p)
			}
		}
	}
	return problems, cmp.Or(ctx.Err(), c.Err())
}

// A Reporter is a run whose game can report problems and carry on.
type Reporter interface {
	// Problems lists those of the current recording.
	Problems() []Problem
}

// Untrusted is a run that went on after a crash or an adapter's error. Its recording is whole, but proves nothing.
type Untrusted struct{ Problems []Problem }

func (u *Untrusted) Error() string {
	lines := make([]string, len(u.Problems))
	for i, p := range u.Problems {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Distrust returns an *Untrusted if the run has reported an error or a crash, and otherwise nil.
func Distrust(run Run) error {
	reporter, ok := run.(Reporter)
	if !ok {
		return nil
	}
	failures := slices.DeleteFunc(reporter.Problems(), func(p Problem) bool { return !p.IsError })
	if len(failures) == 0 {
		return nil
	}
	return &Untrusted{failures}
}
