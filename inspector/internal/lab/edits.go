package lab

import (
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// editsOf works out the edits that make the cursor's step.
func editsOf(c *tape.Cursor) (edits []target.Edit) {
	step, state := c.Step(), c.State()
	for _, life := range step.Died {
		edits = append(edits, target.Delete{Entity: life.ID})
	}
	for _, life := range step.Born {
		edits = append(edits, target.Spawn{Components: state.Components(life.Slot)})
	}
	for i := range step.Changes {
		change := &step.Changes[i]
		name, table := change.Layout.Name, state.Tables[change.Layout.Index]
		for _, slot := range change.Removed {
			if state.ID(slot) != value.None && !step.Births(slot) {
				edits = append(edits, target.Remove{Entity: state.IDs[slot], Component: name})
			}
		}
		for _, slot := range change.Added.Slots {
			if !step.Births(slot) {
				edits = append(edits, target.Set{Entity: state.IDs[slot], Path: name, Value: table.Value(slot)})
			}
		}
		for row, slot := range change.Changed.Slots {
			old, now := change.Changed.Value(uint32(row)), table.Value(slot)
			switch isOurs := slot == tape.WorldSlot && c.Recording().Meta().Game != ""; {
			case isOurs && name == target.SetupResource:
				edits = append(edits, switches(target.SetupFrom(old), target.SetupFrom(now))...)
			case isOurs && name == target.CountersResource:
			case slot == tape.WorldSlot && name == target.SetupResource: // a seed that was drawn is no edit
			default:
				edits = append(edits, fieldEdits(state.IDs[slot], name, old, now)...)
			}
		}
	}
	return edits
}

func fieldEdits(id value.ID, component string, old, now value.Value) (edits []target.Edit) {
	if now.Kind() != value.Object {
		return []target.Edit{target.Set{Entity: id, Path: component, Value: now}}
	}
	for _, f := range now.Fields() {
		if !value.Equal(old.Member(f.Name), f.Value) {
			edits = append(edits, target.Set{Entity: id, Path: component + "." + f.Name, Value: f.Value})
		}
	}
	return edits
}

func switches(old, now target.Setup) (edits []target.Edit) {
	for _, rule := range now.Rules {
		if !slices.Contains(old.Rules, rule) {
			edits = append(edits, rule)
		}
	}
	for _, name := range slices.Concat(old.Disabled, now.Disabled) {
		if was := slices.Contains(old.Disabled, name); was != slices.Contains(now.Disabled, name) {
			edits = append(edits, target.SwitchSystem{Name: name, On: was})
		}
	}
	return edits
}
