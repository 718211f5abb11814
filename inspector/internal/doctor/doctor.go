// Package doctor says what Hitstop sees in a game, what it guessed, what it cannot read, and how to fix each.
package doctor

import (
	"cmp"
	"context"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// A Report is what was seen in one run. Its JSON is that of the doctor command. Its sentences are safe to print.
type Report struct {
	// Engine is what the adapter ran in, or "" if the run does not say.
	Engine   string   `json:"engine"`
	Frames   int64    `json:"frames"`
	Kinds    []*Kind  `json:"kinds"`
	Inputs   []string `json:"inputs"`
	Guesses  []Remark `json:"guesses"`
	Problems []Remark `json:"problems"`
	// Blind is set if the checks can see nothing, or what they see cannot be trusted.
	Blind bool `json:"blind"`

	adapter string
}

// A Remark is a guess or a problem, and the line or setting that overrules or fixes it.
type Remark struct {
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// Examine reads a run through. Guessed are the roles that were guessed for it, and named the inputs that its game has named.
func Examine(ctx context.Context, r *tape.Recording, guessed map[string]string, named []string, progress tape.Progress) (Report, error) {
	census := census{world: world.Open(r.Cursor()), kinds: map[string]*Kind{}}
	if err := census.take(ctx, progress); err != nil {
		return Report{}, err
	}
	w := census.world
	frames, _ := r.Frames()
	report := Report{Frames: frames.To - frames.From, Kinds: census.sorted(), Guesses: []Remark{}, Problems: []Remark{}}
	report.Engine, _ = w.Cursor.Get(value.World, derive.AdapterResource+".engine").Text()
	report.adapter, _ = w.Cursor.Get(value.World, derive.AdapterResource+".name").Text()

	// A run with no recorded input has no script, which is one of the things to report.
	script, _ := lab.InputsOf(ctx, r)
	report.Inputs = append([]string{}, named...)
	if script.Input != nil {
		report.Inputs = append(report.Inputs, lab.Used(script)...)
	}
	report.Inputs = slices.DeleteFunc(report.Inputs, wire.IsBookkeeping)
	for i, name := range report.Inputs {
		report.Inputs[i] = wire.ButtonOf(name)
	}
	slices.Sort(report.Inputs)
	report.Inputs = slices.Compact(report.Inputs)

	problems, err := target.ProblemsOf(ctx, r)
	report.noteAdapterProblems(problems)
	report.noteBlindSpots(w)
	report.noteUnreadable()
	report.noteGuesses(guessed)
	return report, cmp.Or(err, ctx.Err())
}
