package trace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A stepper turns lines into steps. The latest step stays open, since the next line may belong to it.
type stepper struct {
	sink     tape.Sink
	importer *Importer
	pipe     *tape.Pipeline
	meta     tape.Meta
	families map[familyKey]*family
	systems  map[string]string // each spelling, and the folded one, to that first seen
	declared []variant         // the header's types
	pins     map[pinKey]pinned // of the current line
	emitted  int64             // events in the current line
	own      jsontree.Node     // an event without the keys that all have
	objects

	started, open bool
	first, frame  int64
	system        string
	nanos         int64
	count         int // of steps committed in the frame
	lastUnnamed   value.EventID
	zeroIsAnID    bool
	// logs holds text that came while no step was open.
	logs     []string
	logBytes int
}

func newStepper(sink tape.Sink, im *Importer) *stepper {
	return &stepper{
		sink: sink, importer: im, families: map[familyKey]*family{}, systems: map[string]string{}, pins: map[pinKey]pinned{},
		lastUnnamed: value.FirstUnnamedEvent - 1,
	}
}

func (s *stepper) pipeline() *tape.Pipeline {
	if s.pipe == nil {
		s.pipe = tape.NewPipeline(s.sink, tape.Meta{})
	}
	return s.pipe
}

func (s *stepper) commit() {
	if s.open {
		s.deriveComponents()
		s.pipe.Commit(s.frame, s.system, s.nanos)
		s.open = false
		s.count++
	}
}

func (s *stepper) sync() error {
	s.stepForLogs()
	s.commit()
	return s.pipeline().Sync()
}

func (s *stepper) close() error {
	s.stepForLogs()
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
			s.nanos, _ = unquoted(n).Int()
		}
	}
	s.emitLogs()
	return cmp.Or(s.apply(root), p.Err())
}

func (s *stepper) apply(root *jsontree.Node) error {
	clear(s.pins)
	s.emitted = 0
	if err := s.source(root); err != nil {
		return err
	}
	for _, part := range lineParts {
		for i := range root.Kids {
			if n := &root.Kids[i]; len(n.Key) == len(part.key) && strings.EqualFold(n.Key, part.key) && !isEmpty(n) {
				if n.Kind != part.kind {
					return wrongPart(n, part.key, part.kind)
				}
				if err := s.each(n, part.read); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func wrongPart(n *jsontree.Node, key string, want jsontree.Kind) error {
	if key == "set" && n.Kind == jsontree.Array {
		return &fault{n.Offset, errors.New(`"set" must be an object, not a list; Lua makes a list of a table whose keys are 1, 2, 3, so use tostring(id)`)}
	}
	return wrongType(n, strconv.Quote(key), want.String())
}

// lineParts is in the order in which they apply.
var lineParts = []struct {
	key  string
	kind jsontree.Kind
	read func(*stepper, *jsontree.Node) error
}{
	{"exact", jsontree.Array, (*stepper).readExact},
	{"set", jsontree.Object, (*stepper).setEntity},
	{"vars", jsontree.Object, (*stepper).mergeVars},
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
		return s.systemNamed(n.Text), nil
	case s.frame == s.first && s.count == 0:
		return tape.StepStart, nil
	}
	return tape.StepFrame, nil
}

func (s *stepper) systemNamed(name string) string {
	first := s.systems[name]
	if first == "" {
		name = strings.Clone(name)
		first = cmp.Or(s.systems[text.Fold(name)], name)
		s.systems[name], s.systems[text.Fold(name)] = first, first
	}
	return first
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
	set, remove, destroy := root.Member("set"), root.Member("remove"), root.Member("destroy")
	if s.rewritesVars(root.Member("vars")) {
		return false
	}
	if set == nil && (remove != nil || destroy != nil) && s.system == tape.StepStart {
		return false
	}
	rewrites := func(entity jsontree.Node) bool {
		return s.wrote(value.ParseID(entity.Key), entity.Kids, func(component jsontree.Node) string { return component.Key })
	}
	takesBack := func(entity jsontree.Node) bool {
		return s.wrote(value.ParseID(entity.Key), entity.Kids, func(name jsontree.Node) string { return name.Text })
	}
	return !slices.ContainsFunc(kids(set), rewrites) && !slices.ContainsFunc(kids(remove), takesBack) &&
		!slices.ContainsFunc(kids(destroy), s.touched) &&
		!s.wrote(value.World, kids(root.Member("resources")), func(resource jsontree.Node) string { return resource.Key })
}

func kids(n *jsontree.Node) []jsontree.Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

// wrote reports whether the open step has changed any of these components of an entity.
func (s *stepper) wrote(id value.ID, components []jsontree.Node, name func(jsontree.Node) string) bool {
	slot, alive := s.pipe.State().Slot(id)
	return alive && slices.ContainsFunc(components, func(component jsontree.Node) bool {
		return slices.ContainsFunc(s.family(name(component), false).variants, func(v variant) bool {
			return s.pipe.Column(v.layout).Written(slot)
		})
	})
}

// touched reports whether the open step has changed anything of an entity.
func (s *stepper) touched(entity jsontree.Node) bool {
	id, _ := idText(&entity)
	if slot, alive := s.pipe.State().Slot(value.ParseID(id)); alive {
		for t := range s.pipe.State().TablesOf(slot) {
			if s.pipe.Column(t.Layout).Written(slot) {
				return true
			}
		}
	}
	return false
}

func (s *stepper) setEntity(n *jsontree.Node) error {
	if n.Kind != jsontree.Object && (n.Kind != jsontree.Array || len(n.Kids) > 0) {
		return wrongType(n, "an entity", "an object of components")
	}
	slot := s.pipe.Entity(s.keyID(n.Key))
	for i := range n.Kids {
		if err := s.setComponent(slot, &n.Kids[i]); err != nil {
			return err
		}
	}
	return s.pipe.Err()
}

// keyID reads a key that is an entity's id.
func (s *stepper) keyID(key string) value.ID {
	if strings.HasSuffix(key, "0") && strings.Contains(key, ".") {
		if whole, _ := idText(&jsontree.Node{Kind: jsontree.Number, Text: key}); whole != key {
			s.warn("key", fmt.Sprintf("the key %s is a text, and so not the entity %s; print ids as whole numbers", text.Quote(key), whole))
		}
	}
	return value.ParseID(key)
}

func (s *stepper) warn(kind, message string) { s.importer.warn(s.importer.line, kind, message) }

// restatedBy reports whether a line reads as the start of a run: it says so, or it sets every entity.
func (s *stepper) restatedBy(root *jsontree.Node) bool {
	if n := root.Member("system"); n != nil && n.Text == tape.StepStart {
		return true
	}
	known := 0
	for _, entity := range kids(root.Member("set")) {
		if _, alive := s.pipe.State().Slot(value.ParseID(entity.Key)); alive {
			known++
		}
	}
	return known > 1 && known == s.pipe.State().Len()
}

func (s *stepper) setComponent(slot tape.Slot, n *jsontree.Node) (err error) {
	f := s.family(n.Key, false)
	v, packed := variant{}, false
	if len(s.pins) > 0 {
		v, packed = s.packPinned(pinKey{family: f, entity: s.pipe.State().IDs[slot]}, value.FromJSON(n))
	}
	if !packed {
		v, packed = f.packDirectly(n)
	}
	if !packed {
		if v, err = s.pack(f, value.FromJSON(n), slot); err != nil {
			return &fault{n.KeyOffset, err}
		}
	}
	s.pipe.Column(v.layout).Set(slot, v.row)
	s.noteWrite(slot, f.name)
	return nil
}

func (s *stepper) setResource(n *jsontree.Node) error {
	if _, isValue := s.pins[pinKey{family: s.family(n.Key, false), entity: value.World}]; n.Kind == jsontree.Null && !isValue {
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
	if n.Kind != jsontree.Array && !isEmpty(n) {
		return wrongType(n, "what to remove", "a list of component names")
	}
	slot, alive := s.pipe.State().Slot(s.keyID(n.Key))
	for i := range n.Kids {
		if n.Kids[i].Kind != jsontree.String {
			return wrongType(&n.Kids[i], "a component's name", "a string")
		}
		if alive {
			s.removeComponent(slot, n.Kids[i].Text)
			s.noteWrite(slot, n.Kids[i].Text)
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
		s.forget(slot)
		s.pipe.Destroy(slot)
	}
	return nil
}
