package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/hunt"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/source"
)

type huntFlags struct {
	output, from string
	frames       frameFlag
	checks       checkFlags
	options      hunt.Options
}

func (in *invocation) huntCommand() *cobra.Command {
	var flags huntFlags
	cmd := &cobra.Command{
		Use:   "hunt SCENE -o DIR",
		Short: "Play a scene or a game, to find the bugs that nobody has hit yet",
		Long: `Explore a scene, or a game in place of SCENE, by inputs alone. Each bug that the
checks see is written to DIR at once, as a recording on which the command test
fails until the bug is fixed, and is shrunk when the search is over. DIR also
gets ` + huntPicture + `, a picture of what was reached and where each bug is.
If you have a file of that name, the picture gets another.

Ctrl-C keeps what has been found. The exit status is 1 if there are findings, or if
the hunt never got to play the game.`,
		Example: in.examples("hunt demo -o bugs --frames 2000", "hunt -o bugs --time 10m --jobs 4 -- love .",
			"hunt -o bugs --from level3.hsr --time 2m -- love .",
			`hunt level.json -o out --until "label == 'player' && Transform.position.y > 600"`),
		PreRunE: needs("output"),
	}
	in.runsGame(cmd, "SCENE", func(ctx context.Context, game *debugger.Game, args []string) error {
		if err := flags.validate(cmd); err != nil {
			return usageError(cmd, err)
		}
		var scene debugger.Source
		if !game.Linked() {
			if _, err := in.useScene(game, args[0]); err != nil {
				return err
			}
			scene.Path = args[0]
			scene.Example, _ = in.builtIn(args[0]) // useScene has met any error
		}
		if err := game.FindSettings(scene); err != nil {
			return err
		}
		if flags.from == "" {
			return in.hunt(ctx, game, flags)
		}
		return in.huntFrom(ctx, game, flags)
	})
	set := cmd.Flags()
	set.StringVarP(&flags.output, "output", "o", "", "write the recordings and the picture into the folder `DIR`")
	set.Var(&flags.frames, "frames", fmt.Sprintf("search for `N` frames; %d if there is no --time", hunt.DefaultFrames))
	set.DurationVar(&flags.options.Time, "time", 0, "end within this `TIME`, such as 10m; up to a quarter of it goes on shrinking")
	set.Int64Var(&flags.options.Seed, "seed", 0, "use `N` as the random seed, for the inputs and for a COMMAND")
	set.IntVar(&flags.options.Jobs, "jobs", 1, "run `N` games at once; only with one is a hunt deterministic")
	set.StringVar(&flags.options.Until, "until", "", "stop at the first way found to make `CONDITION` true")
	set.StringVar(&flags.options.Player, "player", "", "steer `ENTITY`, an id or a label, in place of what answers to input")
	set.StringVar(&flags.from, "from", "", "start where the recording or inputs `FILE` ends, past a menu or in a later level")
	set.StringSliceVar(&flags.options.Avoid, "avoid", nil, "never press these `INPUTS`, or buttons on the screen")
	set.StringVar(&flags.checks.junit, "junit", "", "also write a JUnit XML report to `FILE`")
	flags.checks.addReport(cmd)
	flags.checks.addChoice(in, cmd)
	complete(cmd, "output", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	cmd.ValidArgsFunction = in.completeFiles("json")
	return cmd
}

func (f *huntFlags) validate(cmd *cobra.Command) error {
	switch {
	case f.frames.given && f.frames.frame <= 0:
		return errors.New("--frames must be above 0")
	case cmd.Flags().Changed("time") && f.options.Time <= 0:
		return errors.New("--time must be above 0")
	case f.options.Jobs < 1 || f.options.Jobs > hunt.MostJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", hunt.MostJobs)
	case cmd.Flags().Changed("until") && strings.TrimSpace(f.options.Until) == "":
		return errors.New("--until needs a condition")
	}
	return nil
}

// huntFrom begins each run with the inputs of a file, and gives a linked game that recording's seed and saves.
func (in *invocation) huntFrom(ctx context.Context, game *debugger.Game, flags huntFlags) error {
	opening, recorded, err := in.readInputs(ctx, flags.from)
	if err != nil {
		return err
	}
	flags.options.Opening = opening
	if recorded == nil {
		return in.hunt(ctx, game, flags)
	}
	defer in.close(recorded)
	if err := game.Target.CanRun(recorded.Recording); err != nil {
		return recorded.wrap(err)
	}
	if game.Linked() {
		flags.options.From = recorded.Recording
	}
	return in.hunt(ctx, game, flags)
}

func (in *invocation) hunt(ctx context.Context, game *debugger.Game, flags huntFlags) (err error) {
	options := flags.options
	options.Frames, options.Checks = flags.frames.frame, flags.checks.options(in)
	options.Found = func(b hunt.Bug) error { return writeBug(flags.output, b) }
	options.Numbered = lastBugIn(flags.output)
	h, err := game.Hunt(options)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(flags.output, 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", flags.output, errors.Unwrap(err))
	}
	firstBug := bugFile(flags.output, hunt.Bug{Number: options.Numbered + 1})
	if err := cmp.Or(outfile.Prepare(firstBug), in.mayWrite(flags.checks.junit, source.Report), in.prepareReport(flags.checks.report)); err != nil {
		return err
	}
	restoreCores := func() {}
	if game.Linked() {
		restoreCores = leaveCores(options.Jobs)
	}
	err = in.watchHunt(ctx, h)
	restoreCores()
	status := h.Status()
	if err := in.writeHuntOutcome(context.WithoutCancel(ctx), flags, status, err); err != nil {
		return err
	}
	for _, problem := range status.Problems {
		if !problem.IsError {
			in.tell("warning: " + problem.String())
		}
	}
	for _, warning := range status.Warnings {
		in.tell("warning: " + warning)
	}
	if notPlayed, ok := errors.AsType[*hunt.NotPlayed](err); ok {
		defer in.tell(notPlayed.Error())
		in.found()
		err = nil
	}
	if len(status.Bugs) > 0 {
		in.found()
	} else if err != nil && (ctx.Err() == nil || status.Frames == 0) {
		return err
	}
	picture := ""
	if status.Frames > 0 {
		var failure error
		picture, failure = writeHuntPicture(flags.output, h)
		err = errors.Join(err, failure)
	}
	if in.json {
		return errors.Join(err, printJSON(in.out, huntReportOf(status, h.Covered(), flags.output, picture)))
	}
	in.printHunt(status, h.Covered(), flags, picture)
	return err
}

// leaveCores keeps the inspector's threads from competing with so many games, until restore is called.
// A hunt waits for its game after every move, so a game that has to wait for a core holds everything up.
func leaveCores(games int) (restore func()) {
	cores := runtime.GOMAXPROCS(0)
	// Reading what a game sends can take a core too.
	runtime.GOMAXPROCS(max(cores-games, min(games, cores)))
	// The collector now shares the hunt's core, and on a small heap runs every few megabytes.
	// These bytes space that out. They are never touched, so they take no real memory.
	ballast := make([]byte, 32<<20)
	return func() {
		runtime.KeepAlive(ballast)
		runtime.GOMAXPROCS(cores)
	}
}

func bugFile(dir string, b hunt.Bug) string { return filepath.Join(dir, b.Name()+".hsr") }

// writeBug removes only what this same hunt wrote, for a bug that has turned out to be none.
func writeBug(dir string, b hunt.Bug) error {
	if !b.Withdrawn {
		return outfile.WriteBytes(bugFile(dir, b), b.Data)
	}
	if err := os.Remove(bugFile(dir, b)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

// lastBugIn lets a hunt number its recordings after those of earlier hunts, which are somebody's tests by now.
func lastBugIn(dir string) (last int) {
	entries, _ := os.ReadDir(dir) // it need not exist yet
	for _, entry := range entries {
		digits, _, _ := strings.Cut(entry.Name(), "-")
		if number, err := strconv.ParseUint(digits, 10, 30); err == nil && extension(entry.Name()) == ".hsr" {
			last = max(last, int(number))
		}
	}
	return last
}

// watchHunt runs a hunt, and shows how it goes: on one line of a terminal, and otherwise in a line now and then.
func (in *invocation) watchHunt(ctx context.Context, h *hunt.Hunt) error {
	const onTerminal, inLog = 200 * time.Millisecond, 15 * time.Second
	told, logged := 0, time.Now()
	return h.Watch(ctx, onTerminal, func(status hunt.Status) {
		for _, b := range status.Bugs {
			if b.Number > told && in.bar.terminal != nil {
				told = b.Number
				in.tell("found " + b.Name())
			}
		}
		isShown := in.bar.say(status.String())
		if !isShown && time.Since(logged) >= inLog {
			logged = time.Now()
			in.tell(status.String())
		}
	})
}
