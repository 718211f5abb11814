package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// The names of what is built in. A real file of the same name comes first.
const (
	demoName      = "demo"
	galleryPrefix = "gallery:"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// builtIn returns the example that a name stands for, or one with no Data if it names a file.
func (in *invocation) builtIn(name string) (program.Example, error) {
	item, inGallery := strings.CutPrefix(name, galleryPrefix)
	switch {
	case name == demoName && !exists(name):
		return in.Demo, nil
	case !inGallery || exists(name):
		return program.Example{}, nil
	}
	var names []string
	for _, example := range in.Gallery {
		names = append(names, example.Name)
	}
	if i := text.Match(item, names); i >= 0 {
		return in.Gallery[i], nil
	}
	return program.Example{}, text.Unknown("gallery item", item, names)
}

func (in *invocation) readScene(name string) ([]byte, error) {
	if example, err := in.builtIn(name); err != nil || example.Data != nil {
		return example.Data, err
	}
	return source.ReadScene(name)
}

// An input is an open FILE.
type input struct{ *debugger.File }

// open is openRuns for a command that reads one run: the last, unless --run picks another.
func (in *invocation) open(ctx context.Context, name string) (*input, error) {
	f, err := in.openRuns(ctx, name)
	if err == nil {
		in.tellOfRuns(f)
	}
	return f, err
}

func (in *invocation) tellOfRuns(f *input) {
	if len(f.Runs) > 1 {
		in.warn(f.Name, fmt.Sprintf("it holds %d runs, and this is the last; --run N picks another", f.Count))
	}
}

// openRuns reads a FILE, and passes on what was odd about it. Call close when done.
func (in *invocation) openRuns(ctx context.Context, name string) (*input, error) {
	example, err := in.builtIn(name)
	if err != nil {
		return nil, err
	}
	file, err := debugger.OpenFile(ctx, in.Program, debugger.Source{Path: name, Example: example, Run: in.runNumber}, in.roles, in.bar.start("Reading "+name))
	if err != nil {
		return nil, err
	}
	f := &input{file}
	for _, warning := range f.Warnings {
		if !slices.Contains(f.Settings.Warnings, warning) {
			in.tell("warning: " + f.named(warning))
		} else if !slices.Contains(in.toldOfSettings, warning) {
			in.toldOfSettings = append(in.toldOfSettings, warning)
			in.tell("warning: " + warning)
		}
	}
	if guesses := f.GuessedFields(); len(guesses) > 0 {
		in.warn(name, "it does not give its roles, so it is read by these guesses: "+roleFlags(guesses))
	}
	if f.Crash != nil && f.Kind == source.Scene {
		in.warn(name, f.Crash.Error()+"; the run ends there")
	}
	return f, nil
}

// close reports the damage that reading came across.
func (in *invocation) close(f *input) {
	for _, run := range f.File.File.EachRun() {
		in.tellOfDamage(run)
	}
	release(f)
}

func (in *invocation) tellOfDamage(f *source.File) {
	for _, note := range f.Unknown() {
		if !slices.Contains(f.Warnings, f.Name+": "+note) { // records are met only by reading
			in.warn(f.Name, note)
		}
	}
	damage := f.Damage()
	for _, problem := range damage.Problems {
		in.warn(f.Name, problem)
	}
	if len(damage.Frames) > 0 {
		in.warn(f.Name, "damaged: "+rangesText(damage.Frames)+" cannot be read")
	}
	if damage.Unfinished && f.Kind == source.Recording {
		in.warn(f.Name, "the recorder has not closed it: the game crashed or is still running, or the file was cut short")
	}
}

// withFile does some work on one run of a FILE, and names the file in its error.
func (in *invocation) withFile(ctx context.Context, name string, work func(*input) error) error {
	return in.withRuns(ctx, name, func(f *input) error {
		in.tellOfRuns(f)
		return work(f)
	})
}

// withRuns is withFile for work that sees to every run.
func (in *invocation) withRuns(ctx context.Context, name string, work func(*input) error) error {
	f, err := in.openRuns(ctx, name)
	if err != nil {
		return err
	}
	defer in.close(f)
	return f.wrap(work(f))
}

// release closes what was only read, and so can lose nothing.
func release(c io.Closer) { _ = c.Close() }

// named puts the file's name before a message that lacks it.
func (f *input) named(message string) string {
	if strings.HasPrefix(message, f.Name+":") {
		return message
	}
	return f.Name + ": " + message
}

// wrap names the file in an error, unless that is about the output.
func (f *input) wrap(err error) error {
	_, namesAFile := errors.AsType[outfile.NamedError](err)
	if err == nil || errors.Is(err, context.Canceled) || namesAFile || f.named(err.Error()) == err.Error() {
		return err
	}
	return fmt.Errorf("%s: %w", f.Name, err)
}

func rangesText(ranges []tape.Range) string {
	words := make([]string, len(ranges))
	for i, r := range ranges {
		words[i] = r.String()
	}
	return strings.Join(words, ", ")
}

const noPosition = "no position is known, so nothing can be drawn; add --role position=COMPONENT.FIELD"
