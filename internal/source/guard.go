package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
)

// ErrRewritten is what reading a recording gives once its game has run again and written over it.
var ErrRewritten = errors.New("the file was written anew while it was open; open it again for the new run")

// A guarded file refuses to be read once other bytes have taken the place of those that were opened. It may grow.
type guarded struct {
	*os.File
	head, tail []byte
	size       int64

	mu sync.Mutex
	// checked is the file as it was when the fingerprints last held.
	checked fs.FileInfo
}

func guard(file *os.File, info fs.FileInfo) (*guarded, error) {
	n := min(info.Size(), fingerprintBytes)
	g := &guarded{File: file, head: make([]byte, n), tail: make([]byte, n), size: info.Size(), checked: info}
	_, headErr := file.ReadAt(g.head, 0)
	_, tailErr := file.ReadAt(g.tail, g.size-n)
	if err := errors.Join(headErr, tailErr); !errors.Is(err, io.EOF) {
		return g, err
	}
	return nil, ErrRewritten
}

// ReadAt looks at the file after reading, so that what it has read is known to be of the right run.
func (g *guarded) ReadAt(b []byte, offset int64) (int, error) {
	n, err := g.File.ReadAt(b, offset)
	now, statErr := g.Stat()
	if statErr != nil {
		return 0, statErr
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if Changed(g.checked, now) {
		if !holds(g.File, g.head, 0) || !holds(g.File, g.tail, g.size-int64(len(g.tail))) {
			return 0, ErrRewritten
		}
		g.checked = now
	}
	return n, err
}

// Changed reports whether a file has been written to or replaced between two calls of Stat.
func Changed(before, now fs.FileInfo) bool {
	return now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()) || !os.SameFile(before, now)
}
