package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

func (r *run) Has(id value.ID) bool { return r.components(id).Exists() }

// components returns an entity as the game last sent it, or the absent value.
func (r *run) components(id value.ID) value.Value {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stream == nil {
		return value.Value{}
	}
	state := r.stream.Pipeline().State()
	if slot, alive := state.Slot(id); alive {
		return state.Components(slot)
	}
	return value.Value{}
}

// Edit holds the game, and fails only if it can make none of the edits. A recorded edit also
// lists its side effects, such as a bounding box that moved with its body, which cannot be set.
func (r *run) Edit(edits ...target.Edit) error {
	ctx := context.Background() // the time limit bounds it
	if err := r.Pause(ctx); err != nil {
		return err
	}
	var first error
	made := false
	for _, edit := range r.asTheGameHasThem(edits) {
		command, err := r.editLine(edit)
		if _, repeated := edit.(target.Recorded); repeated && errors.Is(err, errNoField) {
			r.warn(fmt.Sprintf("the edit of frame %d is not all repeated, since now %v", r.Frame(), err))
			continue
		}
		if err == nil {
			if err = r.ask(ctx, command, nil); err != nil && !errors.As(err, new(refusal)) {
				return err
			}
		}
		first, made = cmp.Or(first, err), made || err == nil
	}
	if made {
		return nil
	}
	return first
}

// asTheGameHasThem turns edits of what Go has derived into edits of the variables behind it.
func (r *run) asTheGameHasThem(edits []target.Edit) (plain []target.Edit) {
	for _, edit := range edits {
		recorded, repeated := edit.(target.Recorded)
		if repeated {
			edit = recorded.Edit
		}
		parts := []target.Edit{edit}
		if set, ok := edit.(target.Set); ok {
			parts = r.variablesBehind(set)
		}
		for _, part := range parts {
			if repeated {
				part = target.Recorded{Edit: part}
			}
			plain = append(plain, part)
		}
	}
	return plain
}

// variablesBehind sets each variable once, and whole, since a second edit would start from the value before the first.
func (r *run) variablesBehind(e target.Set) (edits []target.Edit) {
	all := r.components(e.Entity)
	vars, derived := derive.EditVars(all, e.Path, e.Value)
	if !derived {
		return []target.Edit{e}
	}
	for _, f := range vars.Fields() {
		if !value.Equal(f.Value, all.Member(derive.Vars).Member(f.Name)) {
			edits = append(edits, target.Set{Entity: e.Entity, Path: value.Join(derive.Vars, f.Name), Value: f.Value})
		}
	}
	return edits
}

func (r *run) editLine(edit target.Edit) ([]byte, error) {
	switch e := edit.(type) {
	case target.Recorded:
		return r.editLine(e.Edit)
	case target.Set:
		fields, err := r.setFields(e)
		return line("set", fields...), cmp.Or(r.Can(target.CanSet), err)
	case target.Delete:
		return line("destroy", wire.Text("entity", e.Entity.String())), r.Can(target.CanDestroy)
	}
	return nil, target.ErrNeedsECS
}

var errNoField = errors.New("there is no field")

// setFields turns a path of any depth into one of the component's own fields, spelled as the game spells it.
func (r *run) setFields(e target.Set) (fields []value.Field, err error) {
	all := r.components(e.Entity)
	if !all.Exists() {
		return nil, fmt.Errorf("entity %v does not exist in the running game", e.Entity)
	}
	component, path := member(all, e.Path)
	changed, ok := component.Value.With(path, e.Value)
	if !ok || !component.Value.Exists() {
		return nil, fmt.Errorf("%w %s", errNoField, text.Quote(e.Path))
	}
	if e.Entity != value.World {
		fields = append(fields, wire.Text("entity", e.Entity.String()))
	}
	fields = append(fields, wire.Text("component", component.Name))
	if path != "" && changed.Kind() == value.Object {
		field, _ := member(changed, path)
		fields, changed = append(fields, wire.Text("field", field.Name)), field.Value
	}
	if component.Name == derive.Vars && r.components(value.World).Member(derive.AdapterResource).Exists() {
		changed = withRefs(changed)
	}
	return append(fields, value.Field{Name: "value", Value: changed}), nil
}

// withRefs spells each reference to an entity as an adapter sent it.
func withRefs(v value.Value) value.Value {
	if v.Kind() == value.Entity {
		return value.OfObject(value.Field{Name: "ref", Value: v})
	}
	if !v.IsNested() {
		return v
	}
	fields := slices.Clone(v.Fields())
	for i := range fields {
		fields[i].Value = withRefs(fields[i].Value)
	}
	return value.OfFields(v.Kind() == value.List, fields)
}

// member finds the member of an object that a path starts with, whose name may itself hold dots.
func member(object value.Value, path string) (found value.Field, rest string) {
	for _, f := range object.Fields() {
		if len(path) < len(f.Name) || !text.SameName(path[:len(f.Name)], f.Name) || len(f.Name) <= len(found.Name) {
			continue
		}
		if after, dotted := strings.CutPrefix(path[len(f.Name):], "."); dotted || after == "" {
			found, rest = f, after
		}
	}
	return found, rest
}
