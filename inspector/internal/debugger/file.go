package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A File is an open recording, trace or scene. A session makes a branch of it; a command asks it one question.
type File struct {
	*source.File
	// Crash is the panic that ended the recording, if one did.
	Crash    *target.Panic
	Settings settings.Settings

	guessesByRun map[*tape.Recording]map[string]string
}

// OpenFile is the one way to open a source. The roles, in canonical spelling, are laid over the settings' and its own.
func OpenFile(ctx context.Context, p program.Program, from Source, given map[string]string, progress tape.Progress) (*File, error) {
	found, err := from.findSettings(p.SettingsFile)
	if err != nil {
		return nil, err
	}
	f := &File{Settings: found}
	options := source.Options{Roles: found.RolesUnder(given), Run: from.Run, Private: from.private, RunScene: target.SceneRunner(p.Game), Progress: progress}
	if from.Example.Data != nil {
		f.File, err = source.OpenBytes(ctx, cmp.Or(from.Path, from.Example.Name), from.Example.Data, options)
	} else {
		f.File, err = source.Open(ctx, from.Path, options)
	}
	if err != nil {
		return nil, err
	}
	for _, run := range f.File.EachRun() {
		run.SetTolerances(found.Tolerances())
	}
	if !from.private { // a session guesses in the background, and goes on as a run grows
		if err := f.applyGuesses(ctx); err != nil {
			return nil, errors.Join(err, f.Close())
		}
		f.keepKinds()
	}
	lens := roles.NewLens(f.Recording)
	if from.settings == nil {
		f.Warnings = append(f.Warnings, found.Warnings...)
	}
	f.warnOfUnusedRoles(lens, given)
	f.findCrash(lens)
	return f, nil
}

// EachRun returns a view of the file for each of its runs. Close the file, and not these.
func (f *File) EachRun() (runs []*File) {
	for _, view := range f.File.EachRun() {
		run := *f
		run.File, run.Crash = view, nil
		run.findCrash(roles.NewLens(view.Recording))
		runs = append(runs, &run)
	}
	return runs
}

// warnOfUnusedRoles catches a misspelt path, which would otherwise quietly switch checks off.
// A file's own role may name a component that never came up, such as a knockback in a quiet run.
func (f *File) warnOfUnusedRoles(lens *roles.Lens, given map[string]string) {
	for role := range roles.Count {
		path, whose := f.Meta().Roles[role.String()], ""
		holdsPath := func(l *value.Layout) bool { _, ok := tape.CutComponent(path, l.Name); return ok && !l.IsEvent }
		switch {
		case path == "" || lens.Knows(role):
		case given[role.String()] != "":
			whose = "--role"
		case f.Settings.Roles[role.String()] != "" && (role == roles.Position || slices.ContainsFunc(f.Layouts(), holdsPath)):
			whose = f.Settings.Path + "'s role"
		case role == roles.Position || slices.ContainsFunc(f.Layouts(), holdsPath):
			whose = "its role"
		}
		if whose != "" {
			f.Warnings = append(f.Warnings, fmt.Sprintf("%s %s: no component has a fitting field %s", whose, role, text.Quote(path)))
		}
	}
}

func (f *File) findCrash(lens *roles.Lens) {
	frames, _ := f.Frames()
	c := f.Cursor()
	if !lens.KnowsEvent(roles.Panic) || c.SeekNear(tape.EndOf(frames.To)) != nil {
		return
	}
	for system, event := range query.EventsSoFar(c) {
		if lens.Kind(event) == roles.Panic {
			message, _ := event.Fields().Member("message").Text()
			f.Crash = &target.Panic{Frame: c.Frame(), System: system, Message: message}
		}
	}
}

// DamagedIn reports whether damage has been found that bears on some frames.
func (f *File) DamagedIn(frames tape.Range) bool {
	damage := f.Damage()
	if all, _ := f.Frames(); frames.Has(all.From) && frames.Has(all.To) {
		return damage.Any()
	}
	return slices.ContainsFunc(damage.Frames, func(lost tape.Range) bool { return lost.From <= frames.To && frames.From <= lost.To })
}

// Seek returns a cursor at a position as people write it.
func (f *File) Seek(position string) (*tape.Cursor, error) {
	c := f.Cursor()
	return c, c.SeekText(position)
}

// EverNamed returns the entities that some ids or labels mean at any time. An empty name is passed over.
func (f *File) EverNamed(ctx context.Context, names ...string) (all []value.ID, err error) {
	for _, name := range names {
		if name == "" {
			continue
		}
		ids, err := query.EverNamed(ctx, f.Recording, name)
		if err != nil {
			return nil, err
		}
		all = append(all, ids...)
	}
	return all, nil
}

// Watch hands over the matches as they come, since there may be millions, until take returns false.
func (f *File) Watch(ctx context.Context, watcher *condition.Watcher, frames tape.Range, take func(condition.Match) bool, progress tape.Progress) error {
	c := f.Cursor()
	if err := c.SeekNear(tape.Pos{Frame: frames.From, Step: -1}); err != nil {
		return err
	}
	for more := true; more && c.Pos().Frame <= frames.To; more = c.Next() {
		if c.Pos().Frame < frames.From {
			continue
		}
		for _, match := range watcher.Check(c) {
			if !take(match) {
				return nil
			}
		}
		if err := errors.Join(ctx.Err(), c.Err()); err != nil {
			return err
		}
		progress.Report(c.Pos().Frame-frames.From, frames.To-frames.From)
	}
	return c.Err()
}

// Check runs the checks under the settings, and tests every checksum so that Damage is complete.
func (f *File) Check(ctx context.Context, options checks.Options, progress tape.Progress) (settings.Report, error) {
	report, err := f.Settings.Check(ctx, f.Recording, options, progress)
	if err != nil {
		return report, err
	}
	return report, f.Verify()
}

// ErrNoFinding is FirstFinding's error when the check ran and found nothing at all.
var ErrNoFinding = errors.New("there is no finding")

// FirstFinding runs one check, and returns its first finding that names one of the entities, or any if none is given.
func (f *File) FirstFinding(ctx context.Context, options checks.Options, check string, entities []string, progress tape.Progress) (checks.Finding, error) {
	wanted, err := f.EverNamed(ctx, entities...)
	if err != nil {
		return checks.Finding{}, err
	}
	options.Enable, options.Disable = []string{check}, nil
	report, err := f.Settings.Check(ctx, f.Recording, options, progress)
	if err != nil {
		return checks.Finding{}, err
	}
	for _, finding := range report.Findings {
		if len(wanted) == 0 || slices.ContainsFunc(finding.Entities, func(id value.ID) bool { return slices.Contains(wanted, id) }) {
			return finding, nil
		}
	}
	switch {
	case len(report.Skipped) > 0:
		err = fmt.Errorf("the check %s cannot run: the recording has no %s", check, report.Skipped[0].Lacks)
	case len(report.Muted) > 0 && len(report.Findings) == 0:
		err = fmt.Errorf("every finding of %s is muted in %s; --settings %s leaves that aside", check, f.Settings.Path, settings.None)
	case len(report.Findings) > 0:
		err = fmt.Errorf("no finding of %s names %s", check, text.Quote(strings.Join(entities, ", ")))
	default:
		err = fmt.Errorf("%w of %s", ErrNoFinding, check)
	}
	return checks.Finding{}, err
}
