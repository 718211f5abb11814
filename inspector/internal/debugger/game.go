package debugger

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/link"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// A Game is the game that a command or a session runs: the built-in one, or one behind the link. It must be closed.
type Game struct {
	Target target.Target
	// Warn is told what does not stop the work, but bears on its result.
	Warn func(string)
	// Settings are those for runs that come from no file.
	Settings settings.Settings

	program program.Program
	// roles are laid over those of each run.
	roles map[string]string
	// launcher is nil for the built-in game.
	launcher *link.Launcher
	// testing is set while a run's problems are left to the checks that will read it.
	testing bool
}

// NewGame returns the linked game if the request names one, and otherwise the program's own.
func NewGame(p program.Program, request program.Link, roles map[string]string) *Game {
	g := &Game{Target: p.Game, Warn: func(string) {}, program: p, roles: roles}
	if request.Wanted() {
		g.launcher = &link.Launcher{Command: request.Command, Timeout: request.Timeout, Output: request.Output, RealSaves: request.RealSaves}
		g.Target = g.launcher
	} else if p.Game == nil {
		g.Target = noGame{}
	}
	return g
}

// CanStart reports whether a COMMAND can start with this word: a program that is there, or a page.
func CanStart(word string) bool {
	_, err := link.ProgramPath(word)
	return err == nil || link.IsPage(word)
}

// ErrNoGame is why a program with no game of its own cannot start one.
var ErrNoGame = errors.New("no game is linked into this program, so it cannot run a scene")

type noGame struct{}

func (noGame) CanRun(r *tape.Recording) error { return target.CanRun(nil, r) }

func (noGame) Start(context.Context, target.Start, io.Writer) (target.Run, error) {
	return nil, ErrNoGame
}

// FindSettings looks for those of the linked game, or else of the built-in game's scene.
func (g *Game) FindSettings(scene Source) (err error) {
	if g.Linked() {
		g.Settings, err = settings.ForCommand(g.program.SettingsFile, g.launcher.Command)
		g.launcher.Inputs = target.Controls{Buttons: g.Settings.Buttons, Axes: g.Settings.Axes}
	} else {
		g.Settings, err = scene.findSettings(g.program.SettingsFile)
	}
	for _, warning := range g.Settings.Warnings {
		g.Warn(warning)
	}
	return err
}

// Linked reports whether the game is behind the link.
func (g *Game) Linked() bool { return g.launcher != nil }

// Close ends any process of the game that is left.
func (g *Game) Close() {
	if g.Linked() {
		g.launcher.Close()
	}
}

// UseScene gives the built-in game a beginning, and returns the scene's own script.
func (g *Game) UseScene(name string, scene []byte) (target.Script, error) {
	if g.program.Game == nil {
		return target.Script{}, ErrNoGame
	}
	g.Target = target.Scene{Game: g.program.Game, File: name, Data: scene}
	_, script, err := g.program.Game.Load(name, scene)
	return script, err
}

// Record plays a script from the beginning, and returns the last frame. A game that quits early is no error.
func (g *Game) Record(ctx context.Context, how target.Start, script target.Script, out io.Writer, progress tape.Progress) (int64, error) {
	run, err := g.Target.Start(ctx, how, out)
	if err != nil {
		return 0, err
	}
	stopSyncing := keepWritten(run)
	err = target.PlayScript(ctx, run, script, progress)
	stopSyncing()
	if stopped, ok := errors.AsType[*target.Stopped](err); ok && stopped.How == target.Quit {
		g.Warn(fmt.Sprintf("%s, of %d", stopped.Summary(), script.Frames))
		err = nil
	}
	// A recording holds every key that was pressed, but a name in a file that someone wrote may be a slip.
	if err == nil && how.From == nil {
		g.warnOfUnknownInputs(run.Controls(), script)
	}
	return g.finish(run, err)
}

func (g *Game) warnOfUnknownInputs(controls target.Controls, script target.Script) {
	known := slices.Concat(controls.Buttons, controls.Axes)
	for _, name := range lab.Used(script) {
		if !slices.Contains(known, wire.ButtonOf(name)) && !wire.IsBookkeeping(name) {
			g.Warn(fmt.Sprintf("the game has not named an input %s; it has %s", text.Quote(name), text.Quote(strings.Join(known, ", "))))
		}
	}
}

// keepWritten has a linked game's frames written out soon after they arrive, so that they outlive a kill.
func keepWritten(run target.Run) (stop func()) {
	const every = 500 * time.Millisecond
	if _, isLinked := run.(target.Playable); !isLinked {
		return func() {}
	}
	stopped := make(chan struct{})
	var syncing sync.WaitGroup
	syncing.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(every):
				_ = run.Sync() // closing the run reports the same error
			}
		}
	})
	return func() {
		close(stopped)
		syncing.Wait()
	}
}

// RecordPlay records a linked game that a person plays, until it quits or ctx ends.
func (g *Game) RecordPlay(ctx context.Context, seed string, out io.Writer) (int64, error) {
	started, err := g.Target.Start(ctx, target.Start{Seed: seed, Audience: target.Player}, out)
	if err != nil {
		return 0, err
	}
	run := started.(target.Playable)
	defer keepWritten(run)()
	watch := silence{limit: g.launcher.AnswerTimeout()}
	for over := false; !over; {
		select {
		case <-ctx.Done():
			over = true
		case <-run.Done():
			over = true
		case <-watch.next():
			if warning := watch.look(run); warning != "" {
				g.Warn(warning)
			}
		}
	}
	return g.finish(run, unlessQuit(run.Err()))
}

func unlessQuit(err error) error {
	if stopped, ok := errors.AsType[*target.Stopped](err); ok && stopped.How == target.Quit {
		return nil
	}
	return err
}

func (g *Game) finish(run target.Run, err error) (int64, error) {
	for _, warning := range run.Warnings() {
		g.Warn(warning)
	}
	if reporter, ok := run.(target.Reporter); ok && !g.testing {
		for _, problem := range reporter.Problems() {
			// An error is in the run's own, unless something worse came of it.
			if !problem.IsError || err != nil && !problem.IsCrash {
				g.Warn(problem.String())
			}
		}
	}
	return run.Frame(), target.Finish(run, err)
}

// rerunOnce is lab.Rerun with the run's warnings.
func (g *Game) rerunOnce(ctx context.Context, r *tape.Recording, switches []target.Edit, out io.Writer, progress tape.Progress) error {
	c, err := lab.Beginning(g.Target, r)
	if err != nil {
		return err
	}
	run, err := g.Target.Start(ctx, target.Start{From: c, Switches: switches}, out)
	if err == nil {
		_, err = g.finish(run, lab.Replay(ctx, run, c, tape.MaxFrame, progress))
	}
	return err
}

// Rerun plays a recording through today's code. A linked game plays it twice, so as not to pass off luck as a fix.
func (g *Game) Rerun(ctx context.Context, r *tape.Recording, switches []target.Edit, out io.Writer, progress tape.Progress) (err error) {
	if !g.Linked() {
		return g.rerunOnce(ctx, r, switches, out, progress)
	}
	again := tape.NewSpool()
	defer func() { err = errors.Join(err, again.Close()) }()
	if err := g.rerunOnce(ctx, r, switches, io.MultiWriter(out, again), progress); err != nil {
		return err
	}
	if err := tookInputs(ctx, r, again.Recording()); err != nil {
		return err
	}
	unsteady, err := lab.Unsteady(ctx, g.Target, again.Recording(), progress)
	g.warnIfUnsteady(unsteady)
	return err
}

// An IgnoredInput is a game that played all the frames, but not all the inputs.
type IgnoredInput struct{ Names []string }

func (e *IgnoredInput) Error() string {
	return "the game never read the input " + text.Quote(strings.Join(e.Names, ", ")) + ", which the recording uses"
}

// tookInputs catches an action that has been renamed, after which a test would pass by doing nothing.
func tookInputs(ctx context.Context, given, played *tape.Recording) error {
	var used [2][]string
	for i, r := range []*tape.Recording{given, played} {
		script, err := lab.InputsOf(ctx, r)
		if err != nil {
			return err
		}
		used[i] = lab.Used(script)
	}
	// A name with a colon says how an input was given, as in "tap:jump", which a fix may change.
	isRead := func(name string) bool { return slices.Contains(used[1], name) || strings.Contains(name, ":") }
	if ignored := slices.DeleteFunc(used[0], isRead); len(ignored) > 0 {
		return &IgnoredInput{ignored}
	}
	return nil
}

func (g *Game) warnIfUnsteady(d *query.Difference) {
	if d != nil {
		g.Warn("the game is not deterministic, so another run may end otherwise. Two runs on the same inputs differ: " + d.Explanation)
	}
}

// Test re-runs a file, and opens the result under the same name. If the game
// did not play all of it, the result is what it did play, and unfinished says why.
func (g *Game) Test(ctx context.Context, f *File, progress tape.Progress) (again *File, unfinished, err error) {
	var data bytes.Buffer
	g.testing = true
	unfinished = g.Rerun(ctx, f.Recording, nil, &data, progress)
	g.testing = false
	if _, ignored := errors.AsType[*IgnoredInput](unfinished); unfinished != nil && !ignored && !target.Ended(unfinished) {
		return nil, nil, unfinished
	}
	again, err = OpenFile(ctx, g.program, Source{Path: f.Name, Example: program.Example{Data: data.Bytes()}, settings: &f.Settings}, g.roles, nil)
	if _, playedAll := errors.AsType[*target.Untrusted](unfinished); playedAll {
		unfinished = nil // the re-run holds the problems, where checking it finds them
	} else if err == nil && again.Crash != nil {
		unfinished = cmp.Or(unfinished, error(again.Crash))
	}
	return again, unfinished, err
}

// KeptSaves lists the save files that the last run's recording holds, which go wherever it is shared.
func (g *Game) KeptSaves() []string {
	if !g.Linked() {
		return nil
	}
	return g.launcher.KeptSaves()
}

// Verify compares a recording with a re-run.
func (g *Game) Verify(ctx context.Context, r *tape.Recording, progress tape.Progress) (lab.Verdict, error) {
	return lab.Verify(ctx, g.Target, r, progress)
}

// Shrink cuts a finding down: to a scene for the built-in game, and to a recording for a linked one.
func (g *Game) Shrink(ctx context.Context, r *tape.Recording, f checks.Finding, options lab.ShrinkOptions, progress tape.Progress) (lab.Shrunk, error) {
	// The roles that showed the finding are the ones to judge by.
	options.Roles = r.Meta().Roles
	if !g.Linked() {
		return lab.ShrinkScene(ctx, g.program.Game, r, f, options, progress)
	}
	shrunk, err := lab.ShrinkRun(ctx, g.Target, r, f, options, progress)
	g.warnIfUnsteady(shrunk.Unsteady)
	if meta := r.Meta(); shrunk.Data != nil && meta.About+meta.Until != "" {
		var failure error
		shrunk.Data, failure = withNotes(context.WithoutCancel(ctx), shrunk.Data, tape.Notes{About: meta.About, Until: meta.Until})
		err = errors.Join(err, failure)
	}
	return shrunk, err
}
