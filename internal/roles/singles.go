package roles

import "github.com/hitstop-go/hitstop/internal/value"

// Singles returns the words of a row that hold a role, for reading many rows in a tight loop.
// It fails unless the role is kept as plain float32s, and in no other layout. A role that is one number has only x.
func (l *Lens) Singles(r Role, layout *value.Layout) (x, y int, ok bool) {
	if len(l.fields[r]) != 1 {
		return 0, 0, false
	}
	f := &l.fields[r][0]
	ok = f.layout.Index == layout.Index && !f.dynamic && f.leaves[0].Storage == value.StoreF32
	return f.leaves[0].At, f.leaves[1].At, ok && (!r.IsVector() || f.leaves[1].Storage == value.StoreF32)
}
