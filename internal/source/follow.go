package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/trace"
)

const (
	pollEvery = 50 * time.Millisecond
	// fingerprintBytes of the start and end of what has been read tell a file that grew from one written anew.
	fingerprintBytes = 4096
)

// Follow reads a recording or trace as it grows, until ctx ends. The file need not exist yet.
//
// It calls started, on its own goroutine, with each run of the game: the first,
// and another whenever the file starts over. Each run is a private copy, which
// stays readable, and which the caller must close after Follow returns. It calls
// grew after reading more, with an error if that stops the run from being read
// further, and before that with each Oddity of a trace.
func Follow(ctx context.Context, path string, options Options, started func(*File), grew func(error)) {
	f := &follower{path: path, options: options, buffer: make([]byte, 1<<20)}
	defer f.endRun()
	reported := ""
	f.started = func(run *File) { reported = ""; started(run) }
	for ticker := time.Tick(pollEvery); ; {
		more, err := f.poll(ctx)
		for ; f.importer != nil && f.warned < len(f.importer.Warnings()); f.warned++ {
			grew(Oddity(f.importer.Warnings()[f.warned]))
		}
		if err != nil && err.Error() != reported {
			reported = err.Error()
			grew(err)
		} else if more && err == nil {
			reported = ""
			grew(nil)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker:
		}
	}
}

// An Oddity does not stop a file being read.
type Oddity string

func (o Oddity) Error() string { return string(o) }

type follower struct {
	path    string
	options Options
	started func(*File)
	buffer  []byte

	identity   fs.FileInfo
	offset     int64
	runStart   int64 // of a recording that was appended to another
	spool      *tape.Spool
	head, tail []byte
	out        io.Writer
	importer   *trace.Importer
	warned     int // how many of the importer's warnings have been passed on
	failed     error
}

func (f *follower) endRun() {
	if f.importer != nil {
		f.importer.Abort()
	}
	f.runStart, f.warned = 0, 0
	f.offset, f.head, f.tail, f.out, f.importer, f.failed = 0, nil, nil, nil, nil, nil
}

// poll opens the file anew each time, so that it never stops the game from replacing it.
func (f *follower) poll(ctx context.Context) (more bool, err error) {
	file, info, err := openFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		f.endRun()
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	if f.offset > 0 && (!os.SameFile(f.identity, info) || !holds(file, f.head, 0) || !holds(file, f.tail, f.offset-int64(len(f.tail)))) {
		f.endRun()
	}
	f.identity = info
	for f.failed == nil && f.offset < info.Size() && ctx.Err() == nil {
		n, err := file.ReadAt(f.buffer, f.offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return more, cannotRead(f.path, err)
		}
		if n == 0 || f.out == nil && !f.startRun(f.buffer[:n]) {
			break
		}
		more = true
		f.take(f.buffer[:n])
		f.followSequel()
	}
	if more && f.importer != nil {
		f.failed = errors.Join(f.failed, f.importer.Sync())
	}
	return more, f.failed
}

// followSequel starts another run where a restarted game has appended a recording to its last.
func (f *follower) followSequel() {
	if f.importer != nil {
		return
	}
	if at, ok := f.spool.Recording().Sequel(); ok {
		f.runStart += at
		f.offset, f.tail, f.out = f.runStart, nil, nil
		f.head = f.head[:min(int64(len(f.head)), f.offset)]
	}
}

func holds(file io.ReaderAt, want []byte, offset int64) bool {
	got := make([]byte, len(want))
	n, _ := file.ReadAt(got, offset)
	return bytes.Equal(got[:n], want)
}

// startRun reports whether enough has been written to tell what the file is.
func (f *follower) startRun(start []byte) bool {
	if len(start) < tape.SniffSize {
		return false
	}
	if tape.IsRecording(start) {
		f.spool = f.newSpool(Recording)
		f.out = f.spool
		return true
	}
	f.importer = trace.NewImporter(f.path, tape.ToFile(f.newSpool(Trace)))
	f.importer.Restart = func() tape.Sink { return tape.ToFile(f.newSpool(Trace)) }
	f.out, f.importer.Roles = f.importer, f.options.Roles
	// A game may have printed some JSON of its own, and no more yet.
	if kind, _ := sniff("", start); kind == Scene && KindNamed(f.path) != Trace && KindNamed(f.path) != Other {
		f.failed = fmt.Errorf("%s: it is a scene; only a recording or a trace can be followed", f.path)
	} else if isGzip(start) {
		f.failed = fmt.Errorf("%s: it is compressed, so it can be opened but not followed", f.path)
	}
	return true
}

func (f *follower) newSpool(kind Kind) *tape.Spool {
	spool := tape.NewSpool()
	spool.Recording().SetRoles(f.options.Roles)
	f.started(&File{Recording: spool.Recording(), Runs: []*tape.Recording{spool.Recording()}, Name: f.path, Kind: kind})
	return spool
}

func (f *follower) take(data []byte) {
	f.offset += int64(len(data))
	f.head = append(f.head, data[:min(len(data), fingerprintBytes-len(f.head))]...)
	f.tail = append(f.tail, data[max(len(data)-fingerprintBytes, 0):]...)
	f.tail = bytes.Clone(f.tail[max(len(f.tail)-fingerprintBytes, 0):])
	if f.failed != nil {
		return
	}
	_, f.failed = f.out.Write(data)
	if f.failed != nil && f.importer == nil {
		f.failed = fmt.Errorf("%s: %w", f.path, f.failed)
	}
}
