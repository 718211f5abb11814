package trace

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// objects is what a stepper keeps for a trace that describes a game's own objects, as adapters do.
type objects struct {
	// deriver is nil unless the header names an adapter, and unannounced is that name until it has been recorded.
	deriver     *derive.Deriver
	unannounced value.Value
	// merged lists the variables of each entity that the open step has written.
	merged map[tape.Slot][]string
}

func (s *stepper) expectAdapter(adapter value.Value) {
	s.objects = objects{unannounced: adapter}
	if adapter.Exists() {
		s.deriver = derive.New(recorded{s}, s.meta.Rate())
	}
}

// mergeVars reads one entity of a line's "vars".
func (s *stepper) mergeVars(n *jsontree.Node) error {
	if n.Kind != jsontree.Object && !isEmpty(n) {
		return wrongType(n, "an entity's variables", "an object")
	}
	id := s.keyID(n.Key)
	slot := s.pipe.Entity(id)
	if s.merged == nil {
		s.merged = map[tape.Slot][]string{}
	}
	// Get unpacks them anew, so these are ours to change.
	all := s.pipe.State().Get(slot, derive.Vars).Fields()
	for _, changed := range value.FromJSON(n).Fields() {
		changed.Value = withLinks(changed.Value)
		s.merged[slot] = append(s.merged[slot], changed.Name)
		if i := slices.IndexFunc(all, func(f value.Field) bool { return f.Name == changed.Name }); i >= 0 {
			all[i] = changed
		} else {
			all = append(all, changed)
		}
	}
	vars := value.OfObject(all...)
	if err := s.setValue(slot, derive.Vars, vars); err != nil {
		return &fault{n.KeyOffset, err}
	}
	if s.deriver != nil {
		s.deriver.WroteVars(id, vars)
	}
	return s.pipe.Err()
}

// withLinks turns each {"ref": ID} into a reference to that entity. It changes the lists and objects of v.
func withLinks(v value.Value) value.Value {
	fields := v.Fields()
	if len(fields) == 1 && fields[0].Name == "ref" {
		if id, ok := fields[0].Value.ID(); ok {
			return value.OfEntity(id)
		}
	}
	for i := range fields {
		fields[i].Value = withLinks(fields[i].Value)
	}
	return v
}

// rewritesVars reports whether a line's "vars" would hide a value that the open step gave a variable.
func (s *stepper) rewritesVars(vars *jsontree.Node) bool {
	return slices.ContainsFunc(kids(vars), func(entity jsontree.Node) bool {
		slot, alive := s.pipe.State().Slot(value.ParseID(entity.Key))
		return alive && slices.ContainsFunc(entity.Kids, func(n jsontree.Node) bool { return slices.Contains(s.merged[slot], n.Key) })
	})
}

func (s *stepper) setValue(slot tape.Slot, component string, v value.Value) error {
	packed, err := s.family(component, false).packExactly(s.pipe, v)
	if err == nil {
		s.pipe.Column(packed.layout).Set(slot, packed.row)
	}
	return err
}

func (s *stepper) noteWrite(slot tape.Slot, component string) {
	if s.deriver != nil && slot != tape.WorldSlot {
		s.deriver.Wrote(s.pipe.State().ID(slot), component)
	}
}

func (s *stepper) forget(slot tape.Slot) {
	if s.deriver != nil {
		s.deriver.Destroyed(s.pipe.State().ID(slot))
	}
}

// deriveComponents completes the open step.
func (s *stepper) deriveComponents() {
	clear(s.merged)
	if s.deriver == nil {
		return
	}
	if s.unannounced.Exists() {
		recorded{s}.Set(value.World, derive.AdapterResource, s.unannounced)
		s.unannounced = value.Value{}
	}
	s.deriver.Finish()
}

// recorded gives the deriver the state of the open step.
type recorded struct{ *stepper }

func (r recorded) Get(id value.ID, component string) value.Value {
	if slot, alive := r.pipe.State().Slot(id); alive {
		return r.pipe.State().Get(slot, component)
	}
	return value.Value{}
}

func (r recorded) Set(id value.ID, component string, v value.Value) {
	slot, alive := r.pipe.State().Slot(id)
	if !alive {
		return
	}
	if !v.Exists() {
		r.removeComponent(slot, component)
	} else if err := r.setValue(slot, component, v); err != nil {
		r.pipe.Fail(err)
	}
}
