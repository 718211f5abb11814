package tape

import (
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/internal/text"
)

// A Foreign is a record of a kind that a later version added. It is kept as it is, with the frames that it is about.
type Foreign struct {
	Kind  uint8 `json:"kind"`
	Flags uint8 `json:"flags,omitempty"`
	Range
	Payload []byte `json:"payload"`
}

func (k recordKind) isForeign() bool { return k < catalogRecord || k > indexRecord }

// Valid reports whether the record can be written.
func (f Foreign) Valid() bool {
	return recordKind(f.Kind).isForeign() && f.Range.Valid() && len(f.Payload) <= maxRecordBytes
}

func (r *Recording) foreignOffsets() []int64 {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Clone(r.index.foreign)
}

// foreign reads the records of unknown kinds that are about any of some frames. Verify finds them.
func (r *Recording) foreign(frames Range) (all []Foreign, err error) {
	for _, offset := range r.foreignOffsets() {
		stored, err := readRecord(r.src, offset, r.Size(), nil)
		if err != nil {
			return nil, err
		}
		if stored.first <= frames.To && stored.last >= frames.From {
			all = append(all, Foreign{uint8(stored.kind), stored.flags, Range{stored.first, stored.last}, stored.payload})
		}
	}
	return all, nil
}

// Keep has records of unknown kinds written at the end of the file.
func (w *Writer) Keep(records []Foreign) { w.foreign = records }

func (w *Writer) putForeign() error {
	for _, f := range w.foreign {
		h := header{kind: recordKind(f.Kind), flags: f.Flags &^ flagFinal, first: f.From, last: f.To}
		if err := w.sink.put(record{h, f.Payload}); err != nil {
			return err
		}
	}
	return nil
}

// Unknown describes the field types and records that this build does not know, as far as the file has been read.
func (r *Recording) Unknown() (notes []string) {
	for _, l := range r.Layouts() {
		if len(l.UnknownTypes) > 0 {
			notes = append(notes, fmt.Sprintf("the field type %s, of %s, is unknown to this version; its values are kept", text.Quote(l.UnknownTypes[0]), text.Quote(l.Name)))
			break
		}
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	if n := len(r.index.foreign) - r.index.saves; n > 0 {
		notes = append(notes, fmt.Sprintf("it has %s of a kind unknown to this version, kept but not used", text.Count(n, "record")))
	}
	return notes
}
