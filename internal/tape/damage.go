package tape

import (
	"errors"
	"slices"
)

// Damage is what has been found wrong with a file so far.
type Damage struct {
	// Frames lists the frames that cannot be read.
	Frames []Range
	// Problems describes the first few faults. A fault need not cost any frames.
	Problems []string
	// Unfinished is set when the recorder never closed the file, as after a crash. That alone is no damage.
	Unfinished bool
}

// Any reports whether the file is damaged.
func (d Damage) Any() bool { return len(d.Frames)+len(d.Problems) > 0 }

// Damage returns what has been found wrong so far.
func (r *Recording) Damage() Damage {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return Damage{slices.Clone(r.index.lost), slices.Clone(r.index.problems), !r.index.finished && !r.growing}
}

// Missing lists the frames that are damaged here, or were lost before this file was salvaged.
func (r *Recording) Missing() []Range {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return mergeRanges(slices.Concat(r.index.lost, r.catalog.meta.Lost))
}

// Verify checks every record's checksum, so that Damage is complete.
func (r *Recording) Verify() error {
	doubtful, err := r.verifyChecksums()
	if err != nil || doubtful == nil {
		return err
	}
	return r.decodeFrom(doubtful.From)
}

// verifyChecksums also returns the first chunk that may need a catalog which damage has taken.
func (r *Recording) verifyChecksums() (doubtful *chunk, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.verified {
		if err := r.rescan(true); err != nil {
			return nil, err
		}
	}
	if len(r.index.problems) > 0 {
		if i := slices.IndexFunc(r.index.chunks, func(c chunk) bool { return c.end > r.catalogOffset }); i >= 0 {
			doubtful = new(r.index.chunks[i])
		}
	}
	return doubtful, r.usable()
}

// decodeFrom reads to the end, which rejects every record that cannot be decoded.
func (r *Recording) decodeFrom(frame int64) error {
	c := r.Cursor()
	for more := c.SeekNear(Pos{frame, 0}) == nil; more; more = c.Next() {
		c.Events()
	}
	return c.Err()
}

// reject lists the chunks anew without a record that a cursor could not use.
func (r *Recording) reject(bad *badRecord) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	// A record that has gone bad since it was verified means that the file has changed.
	changed := errors.Is(bad.cause, errChecksum) || errors.Is(bad.cause, errCutOff)
	r.rejected[bad.offset] = bad.cause
	if err := r.rescan(changed || !r.verified); err != nil {
		return err
	}
	return r.usable()
}
