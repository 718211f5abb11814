package capture

import (
	"reflect"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Row returns the value at p as a row, valid until the next call or until the value changes.
func (plan *Plan) Row(p unsafe.Pointer) value.Row {
	if plan.direct {
		return value.Row{Words: unsafe.Slice((*uint32)(p), len(plan.row.Words))}
	}
	plan.Fill(p, plan.row)
	return plan.row
}

// Write gives the entity in a slot the value at p. Fields that are not flat are encoded only if they have changed.
func (plan *Plan) Write(slot tape.Slot, p unsafe.Pointer) {
	if plan.Shallow {
		plan.column.Set(slot, plan.Row(p))
		return
	}
	plan.fillFlat(p, plan.row)
	from := root{p, plan.Type, plan.planner.Builder.State().ID(slot)}
	for i := range plan.blobs {
		m := &plan.blobs[i]
		if missing := int(slot) + 1 - len(m.memos); missing > 0 {
			m.memos = append(m.memos, make([]memo, missing)...)
		}
		plan.row.Blobs[m.at] = plan.planner.remembered(m, &m.memos[slot], unsafe.Add(p, m.offset), from)
	}
	plan.column.Set(slot, plan.row)
}

// WriteAll is Write for each of the slots, of the values that lie side by side from p.
func (plan *Plan) WriteAll(slots []tape.Slot, p unsafe.Pointer) {
	if plan.direct {
		plan.column.SetRows(slots, unsafe.Slice((*uint32)(p), len(slots)*plan.Layout.Words))
		return
	}
	for i, slot := range slots {
		plan.Write(slot, unsafe.Add(p, uintptr(i)*plan.Size))
	}
}

// Wrote reports whether this step has changed the slot's row.
func (plan *Plan) Wrote(slot tape.Slot) bool { return plan.column.Written(slot) }

// ChangedField names a field that is not flat and that this look has changed, or returns "".
func (plan *Plan) ChangedField() string {
	for _, m := range plan.blobs {
		if m.changedIn == plan.planner.looks {
			return m.encoder.site.name()
		}
	}
	return ""
}

// Remove takes the component from the entity in a slot, and lets go of the game's memory that it led to.
func (plan *Plan) Remove(slot tape.Slot) {
	plan.column.Remove(slot)
	for i := range plan.blobs {
		if memos := plan.blobs[i].memos; int(slot) < len(memos) {
			memos[slot] = memo{}
		}
	}
}

// FillRows copies n values, which lie side by side from p, into the first n rows.
func (plan *Plan) FillRows(p unsafe.Pointer, n int, rows *tape.Rows) {
	if !plan.Shallow || len(plan.moves) != 1 || plan.moves[0].words == 0 {
		for i := range n {
			plan.Fill(unsafe.Add(p, uintptr(i)*plan.Size), rows.Row(uint32(i)))
		}
		return
	}
	run, width := plan.moves[0], plan.Layout.Words
	for i := range n {
		copy(rows.Words[i*width+run.at:], unsafe.Slice((*uint32)(unsafe.Add(p, uintptr(i)*plan.Size+run.offset)), run.words))
	}
}

// Fill copies the value at p into row.
func (plan *Plan) Fill(p unsafe.Pointer, row value.Row) {
	plan.fillFlat(p, row)
	if len(plan.blobs) == 0 {
		return
	}
	// Each row counts as another holder of what it leads to.
	plan.planner.filled++
	from := root{p, plan.Type, value.None - plan.planner.filled}
	for i := range plan.blobs {
		// Keeping an equal blob spares an allocation.
		m := &plan.blobs[i]
		if blob := plan.planner.encode(m, unsafe.Add(p, m.offset), from, nil); string(blob) != row.Blobs[m.at] {
			row.Blobs[m.at] = string(blob)
		}
	}
}

func (plan *Plan) fillFlat(p unsafe.Pointer, row value.Row) {
	for i := range plan.moves {
		m := &plan.moves[i]
		field := unsafe.Add(p, m.offset)
		switch {
		case m.words > 0:
			copy(row.Words[m.at:], unsafe.Slice((*uint32)(field), m.words))
		case m.kind == reflect.String:
			row.Blobs[m.at] = *(*string)(field)
		case m.kind == reflect.Uint64:
			value.PutWide(row.Words, m.at, *(*uint64)(field))
		case m.kind == reflect.Int8:
			row.Words[m.at] = uint32(*(*int8)(field))
		case m.kind == reflect.Int16:
			row.Words[m.at] = uint32(*(*int16)(field))
		case m.kind == reflect.Uint16:
			row.Words[m.at] = uint32(*(*uint16)(field))
		default:
			row.Words[m.at] = uint32(*(*uint8)(field))
		}
	}
}
