// Package outfile writes files so that a failure never replaces what was there.
package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write makes the file at path from what fill writes, or leaves things as they were.
func Write(path string, fill func(io.Writer) error) error { return write(path, false, fill) }

// WriteBytes is Write for contents that are already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// Record is Write for a recording, which is worth having even in part. A new
// file is written in place, so that it can be followed and outlives a crash.
// One that would replace another is written beside it until it is whole.
// After a failure, the error says where the part is.
func Record(path string, fill func(io.Writer) error) error { return write(path, true, fill) }

// Prepare makes the folder of a file that is to be written, and fails now if writing it would fail later.
func Prepare(path string) error {
	out := lazyFile{shown: path}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return Errorf("cannot write %s: it is a folder", path)
	case err == nil && !info.Mode().IsRegular():
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return out.explain(err)
	}
	probe, err := createBeside(resolve(path), info)
	if err != nil {
		return out.explain(err)
	}
	return out.explain(errors.Join(probe.Close(), os.Remove(probe.Name())))
}

// Restarter is what Write and Record give fill, if they write to a plain file.
type Restarter interface {
	// Restart empties the file, so that a draft can make way for the real contents.
	Restart() error
}

type plainFile struct{ *lazyFile }

func (f plainFile) Restart() error {
	if f.file == nil {
		return nil
	}
	f.written = 0
	_, err := f.file.Seek(0, io.SeekStart)
	return f.explain(errors.Join(err, f.file.Truncate(0)))
}

func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func write(path string, keepPart bool, fill func(io.Writer) error) error {
	target := resolve(path)
	out := &lazyFile{shown: path}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return Errorf("cannot write %s: it is a folder", path)
	case err == nil && !info.Mode().IsRegular():
		out.open = func() (*os.File, error) { return os.OpenFile(path, os.O_WRONLY, 0) }
		return out.finish(fill(out))
	case err != nil && keepPart:
		out.open = func() (*os.File, error) { return os.Create(target) }
	default:
		out.open = func() (*os.File, error) { return createBeside(target, info) }
		out.replaces = info
	}
	err = out.finish(fill(plainFile{out}))
	if out.file == nil {
		return err
	}
	part := out.file.Name()
	if err == nil && part != target {
		if err := replace(part, target); err != nil {
			return fmt.Errorf("%w; the new file is kept as %s", out.explain(err), keepBeside(part, target))
		}
	}
	switch {
	case err == nil:
		return nil
	case keepPart && out.written > 0:
		return fmt.Errorf("%w; what was recorded until then is in %s", err, part)
	}
	return errors.Join(err, os.Remove(part))
}

// keepBeside gives a whole file that could not take its place a name of the same kind, such as crash-1.hsr, and returns that.
func keepBeside(part, target string) string {
	ext := filepath.Ext(target)
	if strings.EqualFold(ext, ".gz") {
		ext = filepath.Ext(strings.TrimSuffix(target, ext)) + ext
	}
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s-%d%s", strings.TrimSuffix(target, ext), n, ext)
		if _, err := os.Lstat(name); err == nil {
			continue
		} else if !errors.Is(err, fs.ErrNotExist) || os.Rename(part, name) != nil {
			return part
		}
		return name
	}
}

func createBeside(target string, existing fs.FileInfo) (*os.File, error) {
	mode := fs.FileMode(0o666)
	if existing != nil {
		// A rename would get round the file being read-only.
		probe, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		if err := probe.Close(); err != nil {
			return nil, err
		}
		mode = existing.Mode().Perm()
	}
	for n := 1; ; n++ {
		file, err := os.OpenFile(fmt.Sprintf("%s.part%d", target, n), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

// A lazyFile is made at the first write, so that bad input leaves nothing behind.
type lazyFile struct {
	shown   string
	open    func() (*os.File, error)
	file    *os.File
	written int64
	// replaces is the file that this one is to take the place of, if there is one.
	replaces fs.FileInfo
}

func (f *lazyFile) Write(b []byte) (n int, err error) {
	if f.file == nil {
		if f.file, err = f.open(); err != nil {
			return 0, f.explain(err)
		}
	}
	n, err = f.file.Write(b)
	f.written += int64(n)
	return n, f.explain(err)
}

func (f *lazyFile) finish(err error) error {
	if err == nil && f.file == nil {
		_, err = f.Write(nil)
	}
	if err == nil && f.replaces != nil {
		// The umask may have narrowed the mode. Not every file system has modes, so this may fail.
		_ = f.file.Chmod(f.replaces.Mode().Perm())
		// Without this, a power cut after the rename could leave neither file.
		err = f.explain(f.file.Sync())
	}
	if f.file != nil {
		if closeErr := f.explain(f.file.Close()); err == nil {
			return closeErr
		}
	}
	return err
}

// explain names the file that the user asked for, not the one beside it.
func (f *lazyFile) explain(err error) error {
	if err == nil {
		return nil
	}
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return Errorf("cannot write %s: %w", f.shown, err)
}
