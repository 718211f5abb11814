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

	"github.com/hitstop-go/hitstop/inspector/internal/game"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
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
type input struct {
	*source.File
	// crash is the panic that ended the recording, if one did.
	crash *game.Panic
}

// open reads a FILE, and passes on what was odd about it. Call close when done.
func (in *invocation) open(ctx context.Context, name string) (*input, error) {
	example, err := in.builtIn(name)
	if err != nil {
		return nil, err
	}
	options := source.Options{Roles: in.roles, RunScene: game.SceneRunner(in.Game), Progress: in.bar.start("Reading " + name)}
	f := &input{}
	if example.Data != nil {
		f.File, err = source.OpenBytes(ctx, name, example.Data, options)
	} else {
		f.File, err = source.Open(ctx, name, options)
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range f.Warnings {
		in.tell("warning: " + f.named(warning))
	}
	in.warnOfUnusedRoles(f)
	if f.crash = crashOf(f.Recording); f.crash != nil && f.Kind == source.Scene {
		in.warn(name, f.crash.Error()+"; the run ends there")
	}
	return f, nil
}

// close reports the damage that reading came across.
func (in *invocation) close(f *input) {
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
	release(f)
}

// withFile does some work on a FILE, and names the file in its error.
func (in *invocation) withFile(ctx context.Context, name string, work func(*input) error) error {
	f, err := in.open(ctx, name)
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
	if err == nil || errors.Is(err, context.Canceled) || strings.HasPrefix(err.Error(), "cannot ") || f.named(err.Error()) == err.Error() {
		return err
	}
	return fmt.Errorf("%s: %w", f.Name, err)
}

// damagedIn reports whether damage has been found that bears on some frames.
func (f *input) damagedIn(frames tape.Range) bool {
	damage := f.Damage()
	if all, _ := f.Frames(); frames.Has(all.From) && frames.Has(all.To) {
		return damage.Any()
	}
	return slices.ContainsFunc(damage.Frames, func(lost tape.Range) bool { return lost.From <= frames.To && frames.From <= lost.To })
}

// seek returns a cursor at a position as people write it.
func (f *input) seek(position string) (*tape.Cursor, *roles.Lens, error) {
	c := f.Cursor()
	err := c.SeekText(position)
	return c, roles.NewLens(f.Recording), err
}

// warnOfUnusedRoles catches a misspelt path, which would otherwise quietly switch checks off.
// A file's own role may name a component that never came up, such as a knockback in a quiet run.
func (in *invocation) warnOfUnusedRoles(f *input) {
	lens := roles.NewLens(f.Recording)
	for role := range roles.Count {
		path := f.Meta().Roles[role.String()]
		holdsPath := func(l *value.Layout) bool { _, ok := tape.CutComponent(path, l.Name); return ok && !l.IsEvent }
		switch {
		case path == "" || lens.Knows(role):
		case in.roles[role.String()] != "":
			in.warn(f.Name, fmt.Sprintf("--role %s: no component has a fitting field %s", role, text.Quote(path)))
		case role == roles.Position || slices.ContainsFunc(f.Layouts(), holdsPath):
			in.warn(f.Name, fmt.Sprintf("its role %s: no component has a fitting field %s", role, text.Quote(path)))
		}
	}
}

// crashOf finds the panic that a recording ends with.
func crashOf(r *tape.Recording) (crash *game.Panic) {
	frames, _ := r.Frames()
	c, lens := r.Cursor(), roles.NewLens(r)
	if !lens.KnowsEvent(roles.Panic) || c.SeekNear(tape.EndOf(frames.To)) != nil {
		return nil
	}
	for system, event := range eventsSoFar(c) {
		if lens.Kind(event) == roles.Panic {
			message, _ := event.Fields().Member("message").Text()
			crash = &game.Panic{Frame: c.Frame(), System: system, Message: message}
		}
	}
	return crash
}

func rangesText(ranges []tape.Range) string {
	words := make([]string, len(ranges))
	for i, r := range ranges {
		words[i] = r.String()
	}
	return strings.Join(words, ", ")
}

const noPosition = "no position is known, so nothing can be drawn; add --role position=COMPONENT.FIELD"
