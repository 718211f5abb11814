package trace

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

func (s *stepper) event(n *jsontree.Node) error {
	if n.Kind != jsontree.Object {
		return wrongType(n, "an event", "an object")
	}
	kind, idNode, causeNode := n.Member("type"), n.Member("id"), n.Member("cause")
	if kind == nil || kind.Kind != jsontree.String {
		return &fault{n.Offset, errors.New(`an event needs a "type", which is a string`)}
	}
	var id, cause value.EventID
	s.own.Kind, s.own.Kids = jsontree.Object, s.own.Kids[:0]
	for i := range n.Kids {
		kid := &n.Kids[i]
		switch spelled, isID := idText(kid); {
		case kid == kind:
		case kid == idNode && isID:
			id, s.zeroIsAnID = value.ParseEventID(spelled), s.zeroIsAnID || spelled == "0"
		case kid == causeNode && isID:
			// C has no null, so these stand for "no cause".
			if spelled != "" && spelled != "-1" && (spelled != "0" || s.zeroIsAnID) {
				cause = value.ParseEventID(spelled)
			}
		case (kid == idNode || kid == causeNode) && kid.Kind == jsontree.Null:
		default:
			s.own.Kids = append(s.own.Kids, *kid)
		}
	}
	v, err := s.packEvent(s.family(kind.Text, true), &s.own)
	if err != nil {
		return &fault{n.Offset, err}
	}
	s.emitted++
	s.emit(v, id, cause)
	return nil
}

// emit adds an event, and gives it an id if it has none.
func (s *stepper) emit(v variant, id, cause value.EventID) {
	if id == 0 {
		s.lastUnnamed++
		id = s.lastUnnamed
	}
	row := s.pipe.Emit(v.layout, id, cause)
	copy(row.Words[value.EventWords:], v.row.Words[value.EventWords:])
	copy(row.Blobs, v.row.Blobs)
}

// source keeps a line's "source" or "function" as an event, ahead of the line's own, that lists the entities that the line writes.
func (s *stepper) source(root *jsontree.Node) error {
	exact := root.Member("source")
	n := cmp.Or(exact, root.Member("function"))
	if n == nil || n.Kind != jsontree.String || n.Text == "" {
		return nil
	}
	set, vars := kids(root.Member("set")), kids(root.Member("vars"))
	ids := make([]value.ID, 0, len(set)+len(vars))
	for _, part := range [...][]jsontree.Node{set, vars} {
		for i := range part {
			ids = append(ids, value.ParseID(part[i].Key))
		}
	}
	if root.Member("set") != nil && root.Member("vars") != nil {
		slices.Sort(ids)
		ids = slices.Compact(ids)
	}
	entities := make([]value.Value, len(ids))
	for i, id := range ids {
		entities[i] = value.OfEntity(id)
	}
	fields := make([]value.Field, 0, 3)
	fields = append(fields, value.Field{Name: "source", Value: value.OfString(strings.Clone(n.Text))}, value.Field{Name: "entities", Value: value.OfList(entities...)})
	if exact == nil {
		fields = append(fields, value.Field{Name: "function", Value: value.OfBool(true)})
	}
	v, err := s.family("Source", true).pack(s.pipe, value.OfObject(fields...))
	if err == nil {
		s.emit(v, 0, 0)
	}
	return err
}

// packEvent takes the header's word on which fields hold entities. Failing that, it goes by their names.
func (s *stepper) packEvent(f *family, event *jsontree.Node) (variant, error) {
	if len(s.pins) == 0 {
		if v, ok := f.packDirectly(event); ok {
			return v, nil
		}
	}
	fields := make([]value.Field, len(event.Kids))
	for i := range event.Kids {
		n := &event.Kids[i]
		fields[i] = value.Field{Name: value.EventFieldName(n.Key), Value: value.FromJSON(n)}
	}
	if v, ok := s.packPinned(pinKey{f, value.World, s.emitted}, value.OfObject(fields...)); ok {
		return v, nil
	}
	if v, ok := firstFit(f.variants[:f.declared], value.OfObject(fields...)); ok {
		return v, nil
	}
	for i := range event.Kids {
		n := &event.Kids[i]
		if spelled, isID := idText(n); isID && roles.NamesEntity(f.name, n.Key) {
			fields[i].Value = value.OfEntity(value.ParseID(spelled))
		}
	}
	return s.pack(f, value.OfObject(fields...), tape.WorldSlot)
}

// stepLog is the step that holds text which came after the last step was closed.
const stepLog = "(log)"

// log keeps a line of text as a Log event of the step before it, or failing that of the one after.
func (s *stepper) log(message string) {
	// This bounds what is held of a file that turns out to be no trace.
	const mostHeld = 16 << 20
	s.logBytes += len(message) + 16
	if s.logBytes < mostHeld {
		s.logs = append(s.logs, strings.Clone(message))
	}
	if s.open {
		s.emitLogs()
	}
}

func (s *stepper) emitLogs() {
	for _, message := range s.logs {
		if v, err := s.family("Log", true).pack(s.pipe, value.OfObject(value.Field{Name: "message", Value: value.OfString(message)})); err != nil {
			s.pipe.Fail(err)
		} else {
			s.emit(v, 0, 0)
		}
	}
	s.logs, s.logBytes = nil, 0
}

func (s *stepper) stepForLogs() {
	if s.started && !s.open && len(s.logs) > 0 {
		s.open, s.system, s.nanos = true, stepLog, 0
		s.emitLogs()
	}
}
