package systems

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/internal/text"
)

// Behavior makes an entity answer the events that name it.
type Behavior struct {
	Rules []Rule `json:"rules"`
	// Stopped is set when a rule has failed or run away. None of the rules applies then.
	Stopped bool `json:"stopped"`
}

// Rule says what to do on one type of event. Its conditions are optional.
type Rule struct {
	On   string   `json:"on"`
	With string   `json:"with"` // a component that the event's other entity must have
	As   string   `json:"as"`   // the field of the event that must name this entity
	Name string   `json:"name"` // the name that a Signal must have
	Do   []Action `json:"do"`
}

// Action is one thing that a rule does: exactly one of the fields before To is set.
type Action struct {
	Damage    float32      `json:"damage"`
	Heal      float32      `json:"heal"`
	Knockback float32      `json:"knockback"` // a speed
	Destroy   string       `json:"destroy"`   // a target, as in To
	Spawn     scene.Prefab `json:"spawn"`     // at the target's position
	Set       scene.Patch  `json:"set"`
	Emit      string       `json:"emit"` // the name of a Signal
	Sound     string       `json:"sound"`
	// To is the target: "self", which is the default, "other", or all the entities with this label.
	To string `json:"to"`
}

const (
	targetSelf  = "self"
	targetOther = "other"
	signalEvent = "Signal"
)

// ValidateNames refuses a rule that could never apply, or that does not say what to do.
func (b Behavior) ValidateNames(w *ecs.World, checkLabel func(string) error) error {
	for i, rule := range b.Rules {
		if err := rule.validate(w); err != nil {
			return fmt.Errorf("rules[%d].%w", i, err)
		}
		for j, action := range rule.Do {
			if err := action.validate(checkLabel); err != nil {
				return fmt.Errorf("rules[%d].do[%d]%w", i, j, err)
			}
		}
	}
	return nil
}

func (r Rule) validate(w *ecs.World) error {
	var events, fields, components []string
	for _, q := range w.Queues() {
		for _, f := range entityFields(q.Type()) {
			if !slices.Contains(events, q.Name()) {
				events = append(events, q.Name())
			}
			if text.SameName(q.Name(), r.On) && !slices.Contains(fields, f.name) {
				fields = append(fields, f.name)
			}
		}
	}
	for _, column := range w.Columns() {
		components = append(components, column.Name())
	}
	switch {
	case r.On == "":
		return errors.New("on is missing: it is the type of event to answer")
	case len(fields) == 0:
		return fmt.Errorf(`on: %w; what a rule emits is heard with "on": "Signal" and its "name"`, text.Unknown("event", r.On, events))
	case r.With != "" && text.Match(r.With, components) < 0:
		return fmt.Errorf("with: %w", text.Unknown("component", r.With, components))
	case r.With != "" && len(fields) == 1:
		return fmt.Errorf("with cannot apply, as %s names no other entity", r.On)
	case r.As != "" && text.Match(r.As, fields) < 0:
		return fmt.Errorf("as: %w", text.Unknown("field", r.As, fields))
	case r.Name != "" && !text.SameName(r.On, signalEvent):
		return fmt.Errorf("name is only for a rule on %q", signalEvent)
	case len(r.Do) == 0:
		return errors.New("do needs at least one action")
	case len(fields) == 1 && slices.ContainsFunc(r.Do, func(a Action) bool { return a.target() == targetOther }):
		return fmt.Errorf("do cannot act on %q, as %s names no other entity", targetOther, r.On)
	}
	return nil
}

// validate's errors continue the path of the action.
func (a Action) validate(checkLabel func(string) error) error {
	given := 0
	for _, set := range [...]bool{a.Damage != 0, a.Heal != 0, a.Knockback != 0, a.Destroy != "", a.Spawn.Name != "", a.Set != "", a.Emit != "", a.Sound != ""} {
		if set {
			given++
		}
	}
	if given != 1 {
		return errors.New(" needs exactly one of damage, heal, knockback (each above 0), destroy, spawn, set, emit and sound")
	}
	for _, err := range [...]error{amount("damage", a.Damage), amount("heal", a.Heal), amount("knockback", a.Knockback)} {
		if err != nil {
			return fmt.Errorf(".%w", err)
		}
	}
	field := "to"
	if a.Destroy != "" {
		if field = "destroy"; a.To != "" {
			return errors.New(".to is not for destroy, which names its own target")
		}
	}
	if target := a.target(); target != targetSelf && target != targetOther {
		if err := checkLabel(target); err != nil {
			return fmt.Errorf(".%s must be %q, %q or a label: %w", field, targetSelf, targetOther, err)
		}
	}
	return nil
}

func (a Action) target() string {
	switch target := a.Destroy + a.To; {
	case target == "" || strings.EqualFold(target, targetSelf):
		return targetSelf
	case strings.EqualFold(target, targetOther):
		return targetOther
	default:
		return target
	}
}

// An entityField is a field of an event that names an entity.
type entityField struct {
	name  string
	index int
}

func entityFields(event reflect.Type) (fields []entityField) {
	for i := 0; event.Kind() == reflect.Struct && i < event.NumField(); i++ {
		if f := event.Field(i); f.Type == reflect.TypeFor[ecs.Entity]() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			if name == "" || name == "-" {
				name = f.Name
			}
			fields = append(fields, entityField{name, i})
		}
	}
	return fields
}
