package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// checkFlags are those that check and test share.
type checkFlags struct {
	tolerances      toleranceFlags
	enable, disable []string
	junit, report   string
}

func (f *checkFlags) add(in *invocation, cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.junit, "junit", "", "also write a JUnit XML report to `FILE`")
	f.addReport(cmd)
	cmd.Flags().BoolVar(&in.showMuted, "muted", false, "also list the findings that the settings mute")
	cmd.Flags().BoolVar(&in.showExcused, "excused", false, "also list what was let pass as the game's design, and why")
	f.addChoice(in, cmd)
}

func (f *checkFlags) addReport(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.report, "report", "", "also write an index, a Markdown summary and a page that plays each failure into the folder `DIR`")
}

func (f *checkFlags) options(in *invocation) checks.Options {
	options := f.tolerances.options(in.Checks)
	options.Enable, options.Disable = f.enable, f.disable
	return options
}

// addChoice adds the flags that choose the checks and their tolerances.
func (f *checkFlags) addChoice(in *invocation, cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.enable, "enable", nil, "run only the check `NAME` (repeatable)")
	cmd.Flags().StringSliceVar(&f.disable, "disable", nil, "leave out the check `NAME` (repeatable)")
	f.tolerances.add(cmd)
	complete(cmd, "enable", completeWords(in.checkNames))
	complete(cmd, "disable", completeWords(in.checkNames))
	in.readsFiles(cmd)
}

func (in *invocation) checkCommand() *cobra.Command {
	var flags checkFlags
	var list bool
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Look for collision and knockback bugs",
		Long: `Run the checks over some files. A bug is one finding, at its first frame, with
a count of its repeats and what other checks saw of it as symptoms. A hint is something that a game
might do on purpose; it counts as a finding only if --enable or the settings name its check.
A check that a file cannot settle is listed as skipped, with what it lacked.

The exit status is 1 if there are findings, damage, a crash or an adapter's error,
and 2 if a file could not be read; the others are still checked.`,
		Example: in.examples("check demo", "check --list", "check runs/*.hsr --disable jitter --junit report.xml",
			"check game.jsonl --enable penetration --penetration 0.25 --json"),
		Args: func(cmd *cobra.Command, args []string) error {
			if list {
				return nil
			}
			return takes("FILE...")(cmd, args)
		},
		RunE: interruptible(func(ctx context.Context, args []string) error {
			if list {
				return in.listChecks()
			}
			return in.check(ctx, expandWildcards(args), flags, in.checkFile)
		}),
	}
	cmd.Flags().BoolVar(&list, "list", false, "list the checks, and run none")
	flags.add(in, cmd)
	return cmd
}

func (in *invocation) allChecks() []checks.Info {
	all := slices.Clone(checks.All())
	for _, custom := range in.Checks {
		all = append(all, custom.Info)
	}
	return all
}

func (in *invocation) checkNames() (names []string) {
	for _, info := range in.allChecks() {
		names = append(names, info.Name)
	}
	return names
}

func (in *invocation) listChecks() error {
	var rows table
	var items []value.Value
	for _, info := range in.allChecks() {
		if info.Hint {
			rows.add(info.Name, "(hint) "+info.Finds)
		} else {
			rows.add(info.Name, info.Finds)
		}
		items = append(items, value.OfObject(member("check", value.OfString(info.Name)),
			member("finds", value.OfString(info.Finds)), member("cure", value.OfString(info.Cure)), member("hint", value.OfBool(info.Hint))))
	}
	if in.json {
		return printJSON(in.out, value.OfObject(member("checks", value.OfList(items...))))
	}
	rows.print(in.out, "")
	return nil
}

// A checkedFile is the outcome for one FILE, or for one run of a FILE that has several.
type checkedFile struct {
	name string
	run  int
	took time.Duration
	settings.Report
	damaged []tape.Range
	// fault says why the file was not checked in full, if it was not.
	fault string
	// doubts are the other reasons why it does not pass.
	doubts []doubt
	// reportDir is where to write a page if it fails, and page is the name of the one written.
	reportDir, page string
}

// A doubt is a reason why a lack of findings would prove nothing. In JUnit, those of one name are a test case.
type doubt struct{ name, message string }

// The names of doubts.
const (
	crashDoubt   = "crash"
	adapterDoubt = "adapter"
	replayDoubt  = "replay"
	assertDoubt  = "assert"
)

func doubtOf(problem target.Problem) doubt {
	if problem.IsCrash {
		return doubt{crashDoubt, problem.String()}
	}
	return doubt{adapterDoubt, problem.String()}
}

// failure is all that fails the file other than findings.
func (f *checkedFile) failure() string {
	reasons := []string{f.fault}
	for _, d := range f.doubts {
		reasons = append(reasons, d.message)
	}
	return strings.TrimPrefix(strings.Join(reasons, "; "), "; ")
}

func (f *checkedFile) title() string {
	if f.run > 0 {
		return fmt.Sprintf("%s, run %d", text.Clean(f.name), f.run)
	}
	return text.Clean(f.name)
}

// An examiner fills in the outcome for a file.
type examiner func(context.Context, *input, checks.Options, *checkedFile) error

func (in *invocation) check(ctx context.Context, names []string, flags checkFlags, examine examiner) error {
	options, junit := flags.options(in), flags.junit
	// The names of checks are known only with each file's settings.
	if err := flags.tolerances.options(in.Checks).Validate(); err != nil {
		return err
	}
	if err := cmp.Or(in.mayWrite(junit, source.Report), in.prepareReport(flags.report)); err != nil {
		return err
	}
	var files []checkedFile
	for _, name := range names {
		if err := refuseToReplace(name, junit); err != nil {
			return err
		}
		files = append(files, in.checkRuns(ctx, name, options, flags.report, examine)...)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	in.failMistakenAsserts(files)
	// One unreadable file gets only its message, as from every other command.
	if in.json && (len(files) > 1 || in.status != statusFailed) {
		if err := printJSON(in.out, checkReportOf(files)); err != nil {
			return err
		}
	}
	return in.writeOutcomes(flags, files)
}

// writeOutcomes writes the JUnit file and the report, if they were asked for.
func (in *invocation) writeOutcomes(flags checkFlags, files []checkedFile) (err error) {
	if flags.junit != "" {
		err = writeJUnit(flags.junit, files)
	}
	if flags.report != "" {
		err = errors.Join(err, in.writeReport(flags.report, files))
	}
	return err
}

// failMistakenAsserts fails for an assert that names something which no file has. One about a boss need not apply to every level.
func (in *invocation) failMistakenAsserts(files []checkedFile) {
	for i := range files {
		for _, skip := range files[i].Skipped {
			appliesTo := func(f checkedFile) bool {
				return slices.Contains(f.Checks, skip.Check) && !slices.ContainsFunc(f.Skipped, func(s checks.Skip) bool { return s.Check == skip.Check && s.IsMistake })
			}
			if skip.IsMistake && !slices.ContainsFunc(files, appliesTo) {
				files[i].doubts = append(files[i].doubts, doubt{assertDoubt, skip.Mistake()})
				in.fail(fmt.Errorf("%s: %s", files[i].name, skip.Mistake()))
			}
		}
	}
}

// checkRuns gives an outcome for each run in a file. One that fails does not stop the others.
func (in *invocation) checkRuns(ctx context.Context, name string, options checks.Options, reportDir string, examine examiner) (files []checkedFile) {
	started := time.Now()
	finish := func(file checkedFile, err error) {
		switch {
		case ctx.Err() != nil:
		case err != nil:
			file.fault = err.Error()
			in.fail(err)
		case len(file.Findings) > 0 || file.failure() != "" || file.Omitted > 0 && len(file.Muted) > 0:
			in.found()
		}
		file.took, started = time.Since(started), time.Now()
		files = append(files, file)
	}
	f, err := in.openRuns(ctx, name)
	if err != nil {
		finish(checkedFile{name: name}, err)
		return files
	}
	defer in.close(f)
	for _, run := range f.EachRun() {
		file := checkedFile{name: name, reportDir: reportDir}
		if run.Count > 1 {
			file.run = run.Number
		}
		err := run.Settings.Options(settings.WithUntil(options, run.Recording)).Validate()
		if err == nil {
			err = examine(ctx, &input{run}, options, &file)
		}
		finish(file, f.wrap(err))
	}
	return files
}

func (in *invocation) checkFile(ctx context.Context, f *input, options checks.Options, file *checkedFile) error {
	if err := in.examine(ctx, f, options, file); err != nil {
		return err
	}
	in.printChecked(file, len(options.Enable) > 0)
	return in.addPage(ctx, f.File, file)
}

// examine runs the checks, and looks for all else that is wrong with a file.
func (in *invocation) examine(ctx context.Context, f *input, options checks.Options, file *checkedFile) (err error) {
	if file.Report, err = f.Check(ctx, options, in.bar.start("Checking "+f.Name)); err != nil {
		return err
	}
	if damage := f.Damage(); damage.Any() {
		file.damaged, file.fault = damage.Frames, strings.TrimSuffix("the file is damaged: "+rangesText(damage.Frames), ": ")
	} else if f.Crash != nil && f.Kind == source.Scene {
		file.fault = f.Crash.Error()
		return nil
	}
	problems, err := target.ProblemsOf(ctx, f.Recording)
	for _, problem := range problems {
		if problem.IsError {
			file.doubts = append(file.doubts, doubtOf(problem))
		} else {
			file.Warnings = append(file.Warnings, problem.String())
		}
	}
	return err
}

// firstFinding runs one check, and returns its first finding that names one of the entities, or any if none is given.
func (in *invocation) firstFinding(ctx context.Context, f *input, options checks.Options, check string, entities []string) (checks.Finding, error) {
	finding, err := f.FirstFinding(ctx, options, check, entities, in.bar.start("Checking"))
	if errors.Is(err, debugger.ErrNoFinding) {
		err = fmt.Errorf("%w; %s lists those there are", err, in.commandLine("check", f.Name))
	}
	return finding, err
}
