package replay

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// TrackVar records whatever a variable holds, after every system, for a game whose entities have no ids.
// A slice, array or map of structs, pointers or interfaces holds an entity in each item, and
// a map from pointers to nothing or to a bool, one in each key. Anything else is one entity.
// The game may replace what it holds, as on a new level.
//
// The recorder names the entities after the component, as in "Player" and "Enemy-3"; see [Recorder.ID].
// A pointer is the same entity in whichever variable it is. An item that an interface holds also gets an
// empty component named after its type. In a slice of structs nothing says which item is which,
// so after a removal they are told apart by their order and their numbers, which is a good guess.
func TrackVar[T any](r *Recorder, component string, variable *T) {
	if r.enter() {
		defer r.leave()
		if r.require(variable != nil, "component %s is a nil pointer to a variable", component) {
			r.trackVariable(component, reflect.ValueOf(variable).Elem)
		}
	}
}

// TrackFunc is TrackVar for what a function returns, such as the walls of whichever level is being played.
func TrackFunc[T any](r *Recorder, component string, get func() T) {
	if r.enter() {
		defer r.leave()
		if r.require(get != nil, "component %s has a nil function", component) {
			held := new(T)
			r.trackVariable(component, func() reflect.Value {
				*held = get()
				return reflect.ValueOf(held).Elem()
			})
		}
	}
}

func (r *Recorder) trackVariable(component string, variable func() reflect.Value) {
	l := &lister{tracker: r.newTracker(component)}
	l.givesIDs, l.variable = true, variable
	l.list = func() { l.listAll(variable()) }
	r.follow(l.tracker)
}

// A lister finds the entities in a variable.
type lister struct {
	*tracker
	matcher matcher
	// tags holds the empty component of each type that has been met in an interface, or nil if it has none.
	tags map[reflect.Type]*capture.Plan
}

func isReference(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface
}

func isEntity(t reflect.Type) bool { return isReference(t) || t.Kind() == reflect.Struct }

func isCollection(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		return isEntity(t.Elem())
	case reflect.Map:
		return isEntity(t.Elem()) || isSet(t)
	}
	return false
}

func isSet(t reflect.Type) bool {
	return isReference(t.Key()) && (t.Elem().Size() == 0 || t.Elem().Kind() == reflect.Bool)
}

func (l *lister) listAll(v reflect.Value) {
	if v.Kind() == reflect.Pointer && !v.IsNil() && isCollection(v.Type().Elem()) {
		v = v.Elem()
	}
	switch t := v.Type(); {
	case isReference(t):
		l.listOne(v, nil, true)
	case !isCollection(t):
		l.listOne(v.Addr(), nil, true)
	case t.Kind() == reflect.Map:
		l.listMap(v)
	case t.Elem().Kind() == reflect.Struct:
		l.listValues(v)
	default:
		for i := l.addSamePointers(v); i < v.Len(); i++ {
			l.listOne(v.Index(i), func() any { return i }, false)
		}
	}
}

// addSamePointers lists the first items of a slice of pointers, as far as they are where they were, and returns how many.
func (l *lister) addSamePointers(items reflect.Value) int {
	if t := items.Type(); t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Pointer {
		p := l.plan(t.Elem().Elem())
		for _, at := range unsafe.Slice((*unsafe.Pointer)(items.UnsafePointer()), items.Len()) {
			if !l.addAgain(item{p, at}) {
				break
			}
		}
	}
	return l.count
}

// listOne lists a pointer, an interface or a copy. What has no lasting address is known by its place.
func (l *lister) listOne(v reflect.Value, place func() any, alone bool) {
	t, at, copied := referent(v)
	if at == nil {
		return
	}
	r, p := l.recorder, l.plan(t)
	if l.addAgain(item{p, at}) {
		return
	}
	who := identity{at: at, t: t}
	if copied {
		who.at = unsafe.Pointer(l)
		if place != nil {
			who.place = place()
		}
	}
	id := r.names.of(who, l.component, alone)
	// A grid may list one body in several cells.
	if slot, alive := r.pipe.State().Slot(id); alive && l.listed.Has(slot) {
		return
	}
	if l.add(id, p, at) && v.Kind() == reflect.Interface {
		l.tag(t)
	}
}

// tag gives the entity that was listed last a component that names its type, so that a role can ask for it.
func (l *lister) tag(t reflect.Type) {
	r, slot := l.recorder, l.slots[l.count-1]
	if l.last.Has(slot) {
		return
	}
	tag, known := l.tags[t]
	if !known {
		name, _, _ := strings.Cut(t.Name(), "[")
		if name != "" && !text.SameName(name, l.component) && len(r.trackersOf(name)) == 0 {
			var err error
			tag, err = r.planner.Plan(name, false, reflect.TypeFor[struct{}]())
			r.fail(err)
		}
		if l.tags == nil {
			l.tags = map[reflect.Type]*capture.Plan{}
		}
		l.tags[t] = tag
	}
	if tag != nil {
		tag.Write(slot, nil)
	}
}

// listMap goes in the order of the keys, if they have one, so that each run gives the same names.
func (l *lister) listMap(m reflect.Value) {
	keys := m.MapKeys()
	switch zero := reflect.Zero(m.Type().Key()); {
	case zero.CanInt():
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.Int(), b.Int()) })
	case zero.CanUint():
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.Uint(), b.Uint()) })
	case zero.Kind() == reflect.String:
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	}
	for _, key := range keys {
		switch item := m.MapIndex(key); {
		case !isSet(m.Type()):
			l.listOne(item, key.Interface, false)
		case item.Kind() != reflect.Bool || item.Bool():
			l.listOne(key, key.Interface, false)
		}
	}
}

func (l *lister) listValues(items reflect.Value) {
	t, n := items.Type().Elem(), items.Len()
	var first unsafe.Pointer
	if n > 0 {
		first = items.Index(0).Addr().UnsafePointer()
	}
	ids := l.matcher.match(t, first, n, func() value.ID { return l.recorder.names.next(l.component, false) })
	if p := l.plan(t); p != nil && n > 0 {
		l.addRun(ids, p, first)
	}
}

// namesByAddress reports whether a new pointer to this type is likely to be listed by the tracker.
func (k *tracker) namesByAddress(t reflect.Type) bool {
	return k.givesIDs && k.run.at == nil && slices.ContainsFunc(k.plans, func(p *capture.Plan) bool { return p.Type == t })
}
