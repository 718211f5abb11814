package hunt

import (
	"bytes"
	"slices"
	"sync"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// checkpointBytes bounds the recordings that are kept to restore a built-in game from.
const checkpointBytes = 256 << 20

// A buffer is a recording in memory. Unlike a spool it needs no closing, so places can share it freely.
type buffer struct {
	mu   sync.RWMutex
	data []byte
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.data = append(b.data, p...)
	return len(p), nil
}

func (b *buffer) bytes() []byte {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.data
}

func (b *buffer) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(b.bytes()).ReadAt(p, offset)
}

func (b *buffer) Close() error { return nil }

// recording reads what the buffer holds now, with no roles but the game's own.
func (b *buffer) recording() (*tape.Recording, error) {
	r := tape.Growing(b)
	return r, r.Grow(int64(len(b.bytes())))
}

// A snapshot is the end of one frame of a recording.
type snapshot struct {
	buffer *buffer
	frame  int64
}

// open returns a cursor at a snapshot, which reads by the same roles and tolerances as the checks.
func (h *Hunt) open(s snapshot) (*tape.Cursor, error) {
	r, err := s.buffer.recording()
	if err != nil {
		return nil, err
	}
	r.SetRoles(h.roles())
	r.SetTolerances(h.options.Settings.Tolerances())
	c := r.Cursor()
	return c, c.SeekNear(tape.EndOf(s.frame))
}

// checkpoints holds the recordings from which a built-in game can be restored, for all the explorers.
type checkpoints struct {
	buffers map[*path]*buffer
	order   []*path // oldest first
	bytes   int
}

func (c *checkpoints) put(p *path, b *buffer) {
	if c.buffers == nil {
		c.buffers = map[*path]*buffer{}
	}
	c.buffers[p] = b
	c.order = append(c.order, p)
}

// latestOn returns the last checkpoint along a path, or nils.
func (c *checkpoints) latestOn(p *path) (*path, *buffer) {
	for p != nil && c.buffers[p] == nil {
		p = p.before
	}
	return p, c.buffers[p]
}

// count adds a finished recording to the total, and makes room.
func (c *checkpoints) count(finished *buffer) {
	if slices.ContainsFunc(c.order, func(p *path) bool { return c.buffers[p] == finished }) {
		c.bytes += len(finished.bytes())
	}
	for c.bytes > checkpointBytes && len(c.order) > 0 {
		oldest := c.buffers[c.order[0]]
		c.bytes -= len(oldest.bytes())
		c.order = slices.DeleteFunc(c.order, func(p *path) bool {
			if c.buffers[p] != oldest {
				return false
			}
			delete(c.buffers, p)
			return true
		})
	}
}
