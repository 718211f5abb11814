package source

import (
	"errors"
	"fmt"
	"io"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/trace"
)

// MaxRuns bounds the runs in one file, since all are open at once.
const MaxRuns = 1000

var errTooManyRuns = fmt.Errorf("the game starts over more often than the limit of %d runs in one file", MaxRuns)

func closeAll(runs []*tape.Recording) (err error) {
	for _, r := range runs {
		err = errors.Join(err, r.Close())
	}
	return err
}

// importTrace makes a recording of each run in a trace. The caller must close them, even after an error.
func importTrace(name string, in io.Reader, set map[string]string) (runs []*tape.Recording, warnings []string, err error) {
	nextRun := func() tape.Sink {
		if len(runs) == MaxRuns {
			return tape.ToFile(refusal{errTooManyRuns})
		}
		spool := tape.NewSpool()
		runs = append(runs, spool.Recording())
		return tape.ToFile(spool)
	}
	importer := trace.NewImporter(name, nextRun())
	importer.Restart, importer.Rejoin, importer.Roles = nextRun, true, set
	if _, err := io.Copy(importer, in); err != nil {
		importer.Abort()
		if errors.Is(err, errDamagedGzip) {
			err = cannotRead(name, err)
		}
		return runs, nil, err
	}
	err = importer.Close()
	if last := len(runs) - 1; last > 0 {
		if _, ok := runs[last].Frames(); !ok { // the game got no further than its header
			runs, err = runs[:last], errors.Join(err, runs[last].Close())
		}
	}
	return runs, importer.Warnings(), err
}

type refusal struct{ err error }

func (r refusal) Write([]byte) (int, error) { return 0, r.err }

// openRecordings opens a recording, and any that a restarted game has appended to it.
// It takes over src. The caller must close the runs, even after an error.
func openRecordings(src tape.Medium, size int64) (runs []*tape.Recording, err error) {
	whole, err := tape.Open(src, size)
	if err != nil {
		return nil, errors.Join(err, src.Close())
	}
	if _, hasSequel := whole.Sequel(); !hasSequel {
		return []*tape.Recording{whole}, nil
	}
	defer src.Close() //nolint:errcheck // it was only read
	for start := int64(0); start < size; {
		if len(runs) == MaxRuns {
			return runs, errTooManyRuns
		}
		length := size - start
		if rest, err := tape.Open(section{io.NewSectionReader(src, start, length)}, length); err != nil {
			return runs, nil //nolint:nilerr // the last run got no further than its start
		} else if at, ok := rest.Sequel(); ok {
			length = at
		}
		copied, _, err := copyOf(io.NewSectionReader(src, start, length))
		if err != nil {
			return runs, err
		}
		run, err := tape.Open(copied, length)
		if err != nil {
			return runs, errors.Join(err, copied.Close())
		}
		runs, start = append(runs, run), start+length
	}
	return runs, nil
}

type section struct{ io.ReaderAt }

func (section) Close() error { return nil }

// copyOf keeps a private copy of a recording's bytes.
func copyOf(in io.Reader) (tape.Medium, int64, error) {
	spool := tape.NewSpool()
	size, err := spool.Fill(in)
	if err != nil {
		return nil, 0, errors.Join(err, spool.Close())
	}
	return spool, size, nil
}

// EachRun returns a view of the file for each of its Runs. Close the file, and not these.
func (f *File) EachRun() []*File {
	views := make([]*File, len(f.Runs))
	for i, r := range f.Runs {
		view := *f
		view.Recording, view.Runs, view.Number = r, f.Runs[i:i+1], f.Number-len(f.Runs)+1+i
		views[i] = &view
	}
	return views
}

// pick keeps the run with a number, from 1, or all of them for 0.
func (f *File) pick(runs []*tape.Recording, number int) error {
	f.Count, f.Runs = len(runs), runs
	if number < 0 || number > len(runs) {
		return fmt.Errorf("%s: there is no run %d: it holds %s", f.Name, number, text.Count(len(runs), "run"))
	}
	f.Number = len(runs)
	if number > 0 {
		f.Number, f.Runs = number, runs[number-1:number]
		_ = errors.Join(closeAll(runs[:number-1]), closeAll(runs[number:])) // they were only read
	}
	f.Recording = runs[f.Number-1]
	return nil
}
