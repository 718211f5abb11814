package roles

import (
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/value"
)

// ChangesTiles reports whether a write to a component that holds a tile map's cells may have changed any role.
// A level often keeps a timer or a score beside its cells, and reading those again takes far longer than comparing them.
func (l *Lens) ChangesTiles(layout *value.Layout, old, now value.Row) bool {
	played := l.PlayedBy(layout)
	for role := range Count {
		if !played.Has(role) {
			continue
		}
		if l.formulas[role] != nil || !slices.ContainsFunc(l.fields[role], func(f field) bool { return f.layout == layout }) {
			return true // there is no telling which fields it reads
		}
		for i := range l.fields[role] {
			if f := &l.fields[role][i]; f.layout == layout && f.differs(old, now) {
				return true
			}
		}
	}
	return false
}

// differs reports whether any leaf that lies in the field, or that it lies in, differs between two rows.
func (f *field) differs(old, now value.Row) bool {
	for _, leaf := range f.layout.Leaves {
		shorter := min(len(leaf.Path), len(f.path))
		if !strings.EqualFold(leaf.Path[:shorter], f.path[:shorter]) {
			continue
		}
		if leaf.Storage.Words() == 0 {
			if old.Blobs[leaf.At] != now.Blobs[leaf.At] {
				return true
			}
		} else if !value.Equal(leaf.Value(old), leaf.Value(now)) {
			return true
		}
	}
	return false
}
