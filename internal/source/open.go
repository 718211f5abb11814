// Package source opens whatever file a user names (recording, trace or scene)
// as a recording, either whole or while it grows.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// MaxSceneBytes bounds a scene, which unlike a trace is read whole.
const MaxSceneBytes = 256 << 20

// Options says how to open a file. The zero value opens recordings and traces.
type Options struct {
	// Roles, in canonical spelling, are laid over the file's own.
	Roles map[string]string
	// RunScene records a scene into a sink, for a program with a game linked in.
	RunScene func(ctx context.Context, name string, scene []byte, sink tape.Sink, progress tape.Progress) error
	Progress tape.Progress
	// Run picks one of a file's runs, from 1. With 0 all are opened.
	Run int
	// Private takes a copy of a recording, which then stays whole however long it is open, and whatever becomes of the file.
	Private bool
}

// A File is an open recording and where it came from.
type File struct {
	// Recording is the last of Runs.
	*tape.Recording
	// Runs has more than one if the game or its level started over, and none was picked.
	Runs []*tape.Recording
	// Number says which run Recording is, from 1, of Count in the file.
	Number, Count int
	Name          string
	Kind          Kind
	// Warnings says what was odd about the file. Damage to a recording is in Damage.
	Warnings []string
}

// Close closes every run.
func (f *File) Close() error { return closeAll(f.Runs) }

// Open opens a file of any kind. Its errors name the file.
func Open(ctx context.Context, path string, options Options) (*File, error) {
	file, info, err := openFile(path)
	if err != nil {
		return nil, err
	}
	in, kind, err := inspect(path, &watched{ctx, file, 0, info.Size(), options.Progress})
	if err == nil && kind == Recording && info.Mode().IsRegular() && in.unpacker == nil && !in.isInPage {
		runs, err := openInPlace(ctx, file, info, options)
		return finish(&File{Name: path, Kind: kind}, runs, named(path, err), options)
	}
	defer file.Close() //nolint:errcheck // it was only read
	if err != nil {
		return nil, err
	}
	return load(ctx, path, kind, in, options)
}

// OpenBytes is Open for a file that is in memory, such as an embedded one.
func OpenBytes(ctx context.Context, name string, data []byte, options Options) (*File, error) {
	in, kind, err := inspect(name, &watched{ctx, bytes.NewReader(data), 0, int64(len(data)), options.Progress})
	if err != nil {
		return nil, err
	}
	return load(ctx, name, kind, in, options)
}

// ReadScene returns the contents of a file that must be a scene.
func ReadScene(path string) ([]byte, error) {
	file, _, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	in, kind, err := inspect(path, file)
	if err != nil {
		return nil, err
	} else if kind != Scene {
		return nil, fmt.Errorf("%s: it is a %s, and this needs a scene", path, kind)
	}
	return readScene(path, in)
}

func openFile(path string) (*os.File, fs.FileInfo, error) {
	file, err := outfile.Open(path)
	if err != nil {
		return nil, nil, cannotRead(path, err)
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = errors.New("it is a folder")
	}
	if err != nil {
		return nil, nil, errors.Join(cannotRead(path, err), file.Close())
	}
	return file, info, nil
}

func cannotRead(path string, err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return outfile.Errorf("cannot read %s: %w", path, err)
}

// inspect finds out what a stream holds, without using any of it up.
func inspect(name string, raw io.Reader) (input, Kind, error) {
	in, err := newInput(name, raw)
	if err != nil {
		return in, "", err
	}
	start, err := in.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return in, "", cannotRead(name, err)
	}
	if len(start) == 0 {
		return in, "", fmt.Errorf("%s: the file is empty", name)
	}
	if isPage(start) {
		in, err = recordingInPage(name, in)
		return in, Recording, err
	}
	kind, ok := sniff(withoutGz(name), start)
	if !ok {
		return in, "", fmt.Errorf("%s: it is not a recording, a trace or a scene", name)
	}
	return in, kind, nil
}

// openInPlace opens a recording that is a plain file, and takes that over.
func openInPlace(ctx context.Context, file *os.File, info fs.FileInfo, options Options) ([]*tape.Recording, error) {
	src, err := guard(file, info)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	if options.Private {
		// With no room for a copy, the file itself will do.
		if copied, size, err := copyOf(&watched{ctx, io.NewSectionReader(src, 0, info.Size()), 0, info.Size(), options.Progress}); err == nil {
			_ = file.Close() // it was only read
			return openRecordings(copied, size)
		} else if ctx.Err() != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return openRecordings(src, info.Size())
}

func named(name string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// load turns a stream into recordings in spools.
func load(ctx context.Context, name string, kind Kind, in input, options Options) (*File, error) {
	f := &File{Name: name, Kind: kind}
	var runs []*tape.Recording
	var err error
	switch kind {
	case Recording:
		copied, size, copyErr := copyOf(in)
		if err = copyErr; err == nil {
			runs, err = openRecordings(copied, size)
		}
		err = named(name, err)
	case Trace:
		runs, f.Warnings, err = importTrace(name, in, options.Roles)
	default:
		spool := tape.NewSpool()
		runs, err = append(runs, spool.Recording()), runScene(ctx, name, in, spool, options)
	}
	f.Warnings = append(in.warnings(name), f.Warnings...)
	return finish(f, runs, err, options)
}

// finish makes a file of its runs, or closes them after an error.
func finish(f *File, runs []*tape.Recording, err error, options Options) (*File, error) {
	if err == nil {
		if _, ok := runs[0].Frames(); ok {
			err = f.pick(runs, options.Run)
		} else if err = named(f.Name, tape.ErrEmpty); len(f.Warnings) > 0 {
			err = fmt.Errorf("%w (%s)", err, f.Warnings[0])
		}
	}
	if err != nil {
		return nil, errors.Join(err, closeAll(runs))
	}
	for _, problem := range slices.Concat(roles.Unknown(f.Meta().Roles), f.Unknown()) {
		f.Warnings = append(f.Warnings, f.Name+": "+problem)
	}
	for _, r := range f.Runs {
		r.SetRoles(options.Roles)
	}
	return f, nil
}

func runScene(ctx context.Context, name string, in io.Reader, out io.Writer, options Options) error {
	if options.RunScene == nil {
		return fmt.Errorf("%s: it is a scene, which only its game can run", name)
	}
	scene, err := readScene(name, in)
	if err != nil {
		return err
	}
	return options.RunScene(ctx, name, scene, tape.ToFile(out), options.Progress)
}

func readScene(name string, in io.Reader) ([]byte, error) {
	scene, err := io.ReadAll(io.LimitReader(in, MaxSceneBytes+1))
	if err != nil {
		return nil, cannotRead(name, err)
	}
	if len(scene) > MaxSceneBytes {
		return nil, fmt.Errorf("%s: the scene is larger than the limit of %d MiB", name, MaxSceneBytes>>20)
	}
	return scene, nil
}

// watched is a reader that reports progress and can be cancelled.
type watched struct {
	ctx         context.Context
	in          io.Reader
	done, total int64
	progress    tape.Progress
}

func (w *watched) Read(b []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.in.Read(b)
	w.done += int64(n)
	w.progress.Report(w.done, max(w.done, w.total))
	return n, err
}
