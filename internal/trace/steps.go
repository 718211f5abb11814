package trace

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A stepper turns lines into steps. The latest step stays open, since the next line may belong to it.
type stepper struct {
	sink     tape.Sink
	pipe     *tape.Pipeline
	meta     tape.Meta
	families map[familyKey]*family
	systems  map[string]string // lower case to the spelling first seen

	started, open bool
	first, frame  int64
	system        string
	nanos         int64
	count         int // of steps committed in the frame
	lastUnnamed   value.EventID
	zeroIsAnID    bool
}

func newStepper(sink tape.Sink) *stepper {
	return &stepper{sink: sink, families: map[familyKey]*family{}, systems: map[string]string{}, lastUnnamed: value.FirstUnnamedEvent - 1}
}

func (s *stepper) pipeline() *tape.Pipeline {
	if s.pipe == nil {
		s.pipe = tape.NewPipeline(s.sink, tape.Meta{})
	}
	return s.pipe
}

func (s *stepper) commit() {
	if s.open {
		s.pipe.Commit(s.frame, s.system, s.nanos)
		s.open = false
		s.count++
	}
}

func (s *stepper) sync() error {
	s.commit()
	return s.pipeline().Sync()
}

func (s *stepper) close() error {
	s.commit()
	s.pipeline().EndFrame()
	return s.pipe.Close()
}

func (s *stepper) line(frame int64, root *jsontree.Node) error {
	p := s.pipeline()
	if !s.started {
		s.started, s.first, s.frame = true, frame, frame
	}
	if frame != s.frame {
		s.commit()
		p.EndFrame()
		s.frame, s.count = frame, 0
	}
	system, err := s.systemOf(root)
	if err != nil {
		return err
	}
	if !s.open || system != s.system || !s.continuedBy(root) {
		s.commit()
		if system == tape.StepStart && s.count > 0 && root.Member("system") == nil {
			system = tape.StepFrame
		}
		s.open, s.system, s.nanos = true, system, 0
		if n := root.Member("ns"); n != nil {
			s.nanos, _ = n.Int()
		}
	}
	for _, part := range lineParts {
		for i := range root.Kids {
			if n := &root.Kids[i]; n.Kind != jsontree.Null && strings.EqualFold(n.Key, part.key) {
				if n.Kind != part.kind {
					return wrongType(n, strconv.Quote(part.key), part.kind.String())
				}
				if err := s.each(n, part.read); err != nil {
					return err
				}
			}
		}
	}
	return p.Err()
}

// lineParts is in the order in which they apply.
var lineParts = []struct {
	key  string
	kind jsontree.Kind
	read func(*stepper, *jsontree.Node) error
}{
	{"set", jsontree.Object, (*stepper).setEntity},
	{"resources", jsontree.Object, (*stepper).setResource},
	{"remove", jsontree.Object, (*stepper).remove},
	{"destroy", jsontree.Array, (*stepper).destroy},
	{"events", jsontree.Array, (*stepper).event},
}

func (s *stepper) each(n *jsontree.Node, read func(*stepper, *jsontree.Node) error) error {
	for i := range n.Kids {
		if err := read(s, &n.Kids[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *stepper) systemOf(root *jsontree.Node) (string, error) {
	n := root.Member("system")
	switch {
	case n != nil && n.Kind != jsontree.Null && n.Kind != jsontree.String:
		return "", wrongType(n, `"system"`, "a string")
	case n != nil && n.Text != "":
		lower := strings.ToLower(n.Text)
		if s.systems[lower] == "" {
			s.systems[strings.Clone(lower)] = strings.Clone(n.Text)
		}
		return s.systems[lower], nil
	case s.frame == s.first && s.count == 0:
		return tape.StepStart, nil
	}
	return tape.StepFrame, nil
}

// continuedBy decides whether a line for the same frame and system is more of
// the open step, as when a game prints a line for each entity. It is not if
// joining would hide a value, or the state that its events were measured on.
func (s *stepper) continuedBy(root *jsontree.Node) bool {
	if n := root.Member("continues"); n != nil {
		return n.Text == "true"
	}
	if events := root.Member("events"); root.Member("ns") != nil || events != nil && len(events.Kids) > 0 && s.pipe.HasWrites() {
		return false
	}
	set := root.Member("set")
	if set == nil {
		return root.Member("destroy") == nil && root.Member("remove") == nil || s.system != tape.StepStart
	}
	return !slices.ContainsFunc(set.Kids, func(entity jsontree.Node) bool {
		slot, alive := s.pipe.State().Slot(value.ParseID(entity.Key))
		return alive && slices.ContainsFunc(entity.Kids, func(component jsontree.Node) bool {
			return slices.ContainsFunc(s.family(component.Key, false).variants, func(v variant) bool {
				return s.pipe.Column(v.layout).Written(slot)
			})
		})
	})
}

func (s *stepper) setEntity(n *jsontree.Node) error {
	if n.Kind != jsontree.Object {
		return wrongType(n, "an entity", "an object of components")
	}
	slot := s.pipe.Entity(value.ParseID(n.Key))
	for i := range n.Kids {
		if err := s.setComponent(slot, &n.Kids[i]); err != nil {
			return err
		}
	}
	return s.pipe.Err()
}

func (s *stepper) setComponent(slot tape.Slot, n *jsontree.Node) error {
	v, err := s.family(n.Key, false).pack(s.pipe, value.FromJSON(n))
	if err != nil {
		return &fault{n.KeyOffset, err}
	}
	s.pipe.Column(v.layout).Set(slot, v.row)
	return nil
}

func (s *stepper) setResource(n *jsontree.Node) error {
	if n.Kind == jsontree.Null {
		s.removeComponent(tape.WorldSlot, n.Key)
		return nil
	}
	return s.setComponent(tape.WorldSlot, n)
}

func (s *stepper) removeComponent(slot tape.Slot, name string) {
	for _, layout := range s.pipe.Variants(name) {
		s.pipe.Column(layout).Remove(slot)
	}
}

func (s *stepper) remove(n *jsontree.Node) error {
	if n.Kind != jsontree.Array {
		return wrongType(n, "what to remove", "a list of component names")
	}
	slot, alive := s.pipe.State().Slot(value.ParseID(n.Key))
	for i := range n.Kids {
		if n.Kids[i].Kind != jsontree.String {
			return wrongType(&n.Kids[i], "a component's name", "a string")
		}
		if alive {
			s.removeComponent(slot, n.Kids[i].Text)
		}
	}
	return nil
}

// idText spells an id the same whether it came as 7, 7.0 or "7".
func idText(n *jsontree.Node) (string, bool) {
	if n.Kind == jsontree.Number && strings.ContainsAny(n.Text, ".eE") {
		if whole, ok := n.Int(); ok {
			return strconv.FormatInt(whole, 10), true
		}
	}
	return n.Text, n.Kind == jsontree.String || n.Kind == jsontree.Number
}

func (s *stepper) destroy(n *jsontree.Node) error {
	id, ok := idText(n)
	if !ok {
		return wrongType(n, "an entity's id", "a number or a string")
	}
	if slot, alive := s.pipe.State().Slot(value.ParseID(id)); alive {
		s.pipe.Destroy(slot)
	}
	return nil
}

func (s *stepper) event(n *jsontree.Node) error {
	if n.Kind != jsontree.Object {
		return wrongType(n, "an event", "an object")
	}
	kind, idNode, causeNode := n.Member("type"), n.Member("id"), n.Member("cause")
	if kind == nil || kind.Kind != jsontree.String {
		return &fault{n.Offset, errors.New(`an event needs a "type", which is a string`)}
	}
	fields := make([]value.Field, 0, len(n.Kids)-1)
	var id, cause value.EventID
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
		case isID && roles.NamesEntity(kind.Text, kid.Key):
			fields = append(fields, value.Field{Name: kid.Key, Value: value.OfEntity(value.ParseID(spelled))})
		default:
			fields = append(fields, value.Field{Name: value.EventFieldName(kid.Key), Value: value.FromJSON(kid)})
		}
	}
	if id == 0 {
		s.lastUnnamed++
		id = s.lastUnnamed
	}
	v, err := s.family(kind.Text, true).pack(s.pipe, value.OfObject(fields...))
	if err != nil {
		return &fault{n.Offset, err}
	}
	row := s.pipe.Emit(v.layout, id, cause)
	copy(row.Words[value.EventWords:], v.row.Words[value.EventWords:])
	copy(row.Blobs, v.row.Blobs)
	return nil
}
