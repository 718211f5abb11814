package debugger

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/doctor"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// Doctor says what is seen in the file, what was guessed, and what cannot be read.
func (f *File) Doctor(ctx context.Context, progress tape.Progress) (doctor.Report, error) {
	return doctor.Examine(ctx, f.Recording, f.Guesses(), nil, progress)
}

// Doctor plays a script, headless, and reports on that run. A crash is one of the problems in the report, and no error.
func (g *Game) Doctor(ctx context.Context, script target.Script, progress tape.Progress) (doctor.Report, error) {
	var data bytes.Buffer
	run, err := g.Target.Start(ctx, target.Start{}, &data)
	if err != nil {
		return doctor.Report{}, err
	}
	err = target.PlayScript(ctx, run, script, progress)
	controls := run.Controls()
	if err = target.Finish(run, err); err != nil && !target.Ended(err) {
		return doctor.Report{}, err
	}
	f, err := OpenFile(ctx, g.program, Source{Path: "the game", Example: program.Example{Data: data.Bytes()}, settings: &g.Settings}, g.roles, nil)
	if err != nil {
		return doctor.Report{}, err
	}
	report, err := doctor.Examine(ctx, f.Recording, f.Guesses(), slices.Concat(controls.Buttons, controls.Axes), nil)
	return report, errors.Join(err, f.Close())
}
