package tape

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sort"
	"sync"

	"github.com/hitstop-go/hitstop/internal/value"
)

// A Recording is a file of steps, which may still be growing. It is safe for
// concurrent use; each goroutine reads it through a Cursor of its own.
//
// Opening reads only the index, so damage may be found later, when a cursor
// gets there. The cursor then goes on from the next intact chunk.
type Recording struct {
	src     Medium
	growing bool

	mu         sync.RWMutex
	size       int64
	index      index
	catalog    catalog
	roles      map[string]string
	notes      *Notes
	tolerances map[string]float64
	verified   bool
	rejected   map[int64]error
	// generation changes when the chunks are listed anew, which cursors must notice.
	generation int
	revision   int
	// catalogOffset is where the catalog in use was read from.
	catalogOffset int64
}

// A Medium holds a recording's bytes: a file or a Spool.
type Medium interface {
	io.ReaderAt
	io.Closer
}

// Close closes the medium. No cursor may read the recording afterwards.
func (r *Recording) Close() error { return r.src.Close() }

// Open reads the index of a file that is size bytes long.
func Open(src Medium, size int64) (*Recording, error) {
	r := &Recording{src: src, size: size, rejected: map[int64]error{}}
	if size < preambleSize {
		return nil, errors.New("it is cut off before its first frame")
	}
	if err := r.restart(); err != nil {
		return nil, err
	}
	if stored, ok := storedIndex(src, size); ok {
		stored.problems = r.index.problems
		r.index = stored
		if r.readCatalog() == nil && len(r.index.problems) == 0 && len(r.index.chunks) > 0 {
			return r, nil
		}
	}
	if err := r.rescan(false); err != nil {
		return nil, err
	}
	if r.index.searched {
		// Lengths alone have led astray, so only checksums can tell where the damage starts.
		r.catalog = catalog{}
		return r, r.Verify()
	}
	return r, r.usable()
}

// Growing returns an empty recording that reads more of src at each call of Grow.
func Growing(src Medium) *Recording {
	return &Recording{src: src, growing: true, verified: true, rejected: map[int64]error{}}
}

// Grow takes in the records that are whole now that the source is size bytes long.
func (r *Recording) Grow(size int64) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.size = size
	if size < preambleSize {
		return nil
	}
	if r.index.offset == 0 {
		if err := r.restart(); err != nil {
			return err
		}
	}
	return r.scan(true)
}

// Sequel returns the offset at which another recording starts, if one was appended to this.
func (r *Recording) Sequel() (int64, bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.index.sequel, r.index.sequel > 0
}

func (r *Recording) restart() error {
	var start [preambleSize]byte
	if err := readFull(r.src, start[:], 0, 0); err != nil {
		return err
	}
	intact, err := checkPreamble(start[:], Version)
	if err != nil {
		return err
	}
	r.index = index{offset: preambleSize}
	if !intact {
		r.index.offset = 0
		r.index.skip(fmt.Errorf("the first %d bytes, which give the format version, are damaged", preambleSize), 1)
	}
	return nil
}

func (r *Recording) scan(verify bool) error {
	r.revision++
	if err := r.index.scan(&scanner{src: r.src, size: r.size, growing: r.growing, verify: verify, rejected: r.rejected}); err != nil {
		return err
	}
	if !r.growing {
		r.index.finish(r.size)
	}
	return r.readCatalog()
}

func (r *Recording) rescan(verify bool) error {
	before := r.index.chunks
	if err := r.restart(); err != nil {
		return err
	}
	err := r.scan(verify)
	same := func(a, b chunk) bool { return a.offset == b.offset && a.Range == b.Range && a.afterGap == b.afterGap }
	if !slices.EqualFunc(before, r.index.chunks, same) || len(r.index.problems) > 0 {
		r.generation++
	}
	r.verified = r.verified || verify && err == nil
	return err
}

// readCatalog takes the latest of the catalogs not yet read that is intact.
func (r *Recording) readCatalog() error {
	offsets := r.index.catalogs
	r.index.catalogs = nil
	for _, offset := range slices.Backward(offsets) {
		c, err := r.catalogAt(offset)
		if isBad(err) {
			r.index.note(err.Error())
			continue
		}
		if err == nil {
			r.catalog, r.catalogOffset = c, offset
		}
		return err
	}
	return nil
}

func (r *Recording) catalogAt(offset int64) (c catalog, err error) {
	stored, err := readRecord(r.src, offset, r.size, nil)
	if err != nil {
		return c, err
	}
	data, _, err := splitPayload(stored.payload, nil, maxCatalogBytes)
	if err == nil {
		c, err = parseCatalog(data, r.catalog.layouts)
	}
	if err != nil {
		return c, &badRecord{offset, err}
	}
	return c, nil
}

func (r *Recording) usable() error {
	switch {
	case len(r.index.chunks) > 0 || r.growing:
		return nil
	case len(r.index.problems) > 0:
		return fmt.Errorf("no frame in it can be read: %s", r.index.problems[0])
	}
	return ErrEmpty
}

// ErrEmpty is returned when a recording has no frames, or none yet.
var ErrEmpty = errors.New("it holds no frames")

// Meta returns what the recording says about itself, with any roles from SetRoles. Do not change it.
func (r *Recording) Meta() Meta {
	r.mu.RLock()
	defer r.mu.RUnlock()
	meta := r.catalog.meta
	if n := r.notes; n != nil {
		meta.About, meta.Until, meta.Bookmarks = n.About, n.Until, n.Bookmarks
	}
	if len(r.roles) > 0 {
		meta.Roles = map[string]string{}
		maps.Copy(meta.Roles, r.catalog.meta.Roles)
		maps.Copy(meta.Roles, r.roles)
	}
	return meta
}

// SetRoles lays roles over those in the file, beside any set earlier.
func (r *Recording) SetRoles(roles map[string]string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.roles == nil {
		r.roles = map[string]string{}
	}
	maps.Copy(r.roles, roles)
	r.revision++
}

// SetNotes replaces those in the file, for whoever reads or saves the recording.
func (r *Recording) SetNotes(notes Notes) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes = &notes
}

// SetTolerances gives every reader of the recording the user's tolerances, by name. They are never saved.
func (r *Recording) SetTolerances(tolerances map[string]float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tolerances = maps.Clone(tolerances)
}

// Tolerances returns what SetTolerances was given. Do not change it.
func (r *Recording) Tolerances() map[string]float64 {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.tolerances
}

// Layouts lists every component and event layout. Do not change it.
func (r *Recording) Layouts() []*value.Layout {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.catalog.layouts
}

// Frames returns the first and last frame that can be read, if there are any.
func (r *Recording) Frames() (Range, bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	chunks := r.index.chunks
	if len(chunks) == 0 {
		return Range{}, false
	}
	return Range{chunks[0].From, chunks[len(chunks)-1].To}, true
}

// Size returns the file's length in bytes.
func (r *Recording) Size() int64 {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.size
}

// Revision changes whenever the recording grows, is found damaged or gets new roles.
func (r *Recording) Revision() int {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.revision
}

// A chunkView is one chunk and its surroundings, as of one moment.
type chunkView struct {
	chunk
	number, count int
	generation    int
	layouts       []*value.Layout
}

func (r *Recording) chunkNumber(i int) chunkView {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.view(i)
}

// chunkHolding returns the last chunk that starts by the frame, or else the first.
func (r *Recording) chunkHolding(frame int64) chunkView {
	r.mu.RLock()
	defer r.mu.RUnlock()
	chunks := r.index.chunks
	return r.view(max(sort.Search(len(chunks), func(i int) bool { return chunks[i].From > frame })-1, 0))
}

func (r *Recording) view(i int) chunkView {
	v := chunkView{number: i, count: len(r.index.chunks), generation: r.generation, layouts: r.catalog.layouts}
	if i < v.count {
		v.chunk = r.index.chunks[i]
	}
	return v
}
