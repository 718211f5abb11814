package link

import (
	"bytes"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

var problemMarks = [][]byte{[]byte(`"` + target.ProblemEvent + `"`), []byte(`"` + roles.PanicEvent + `"`)}

// noteProblems picks the problems out of a line of the trace, so that a command need not read its recording back.
func (r *recorder) noteProblems(line []byte) {
	if !slices.ContainsFunc(problemMarks, func(mark []byte) bool { return bytes.Contains(line, mark) }) {
		return
	}
	step, err := value.Parse(string(line))
	if err != nil {
		return // the importer has its own words for that
	}
	frame, _ := step.Member("frame").Integer()
	for _, event := range step.Member("events").Fields() {
		eventType, _ := event.Value.Member("type").Text()
		if problem, ok := target.ReadProblem(int64(frame), eventType, event.Value); ok {
			r.problems = target.AddProblem(r.problems, problem)
		}
	}
}

// Problems implements target.Reporter.
func (r *run) Problems() []target.Problem {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.problems)
}
