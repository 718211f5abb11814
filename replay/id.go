package replay

import (
	"reflect"
	"strconv"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/value"
)

// ID names an entity. Any number will do, zero included. A field of this type
// is shown as a link to that entity.
type ID uint64

// NoID stands for no entity.
const NoID = ID(value.None)

// IDOf converts a game's own id. For integers that are not negative it is the same as ID(key).
func IDOf[K Key](key K) ID { return ID(keyReader[K]()(key)) }

// String returns the id as the debugger shows it.
func (id ID) String() string { return value.ID(id).String() }

// Key is what a game may know its entities by.
type Key interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~string
}

func keyReader[K Key]() func(K) value.ID {
	t := reflect.TypeFor[K]()
	switch signed := t.Kind() <= reflect.Int64; {
	case t.Kind() == reflect.String:
		return func(k K) value.ID { return value.ParseID(*(*string)(unsafe.Pointer(&k))) }
	case t.Size() == 8 && signed:
		return func(k K) value.ID { return value.SignedID(*(*int64)(unsafe.Pointer(&k))) }
	case t.Size() == 8:
		return func(k K) value.ID { return *(*value.ID)(unsafe.Pointer(&k)) }
	case t.Size() == 4 && signed:
		return func(k K) value.ID { return value.SignedID(int64(*(*int32)(unsafe.Pointer(&k)))) }
	case t.Size() == 4:
		return func(k K) value.ID { return value.ID(*(*uint32)(unsafe.Pointer(&k))) }
	case signed:
		return func(k K) value.ID { return value.SignedID(reflect.ValueOf(k).Int()) }
	}
	return func(k K) value.ID { return value.ID(reflect.ValueOf(k).Uint()) }
}

// ID returns the id of the tracked entity that a pointer leads to, or an interface that holds
// one, or NoID if there is none. A pointer to a struct that the entity embeds will do.
// An item of a slice of values is known by the place that it had when the system began.
func (r *Recorder) ID(entity any) ID {
	v := reflect.ValueOf(entity)
	if v.Kind() != reflect.Pointer || v.IsNil() || !r.enter() {
		return NoID
	}
	defer r.leave()
	t, at := v.Type().Elem(), v.UnsafePointer()
	if owner, _ := r.owner(t, at); owner.Path != "" && owner.Entity != value.World {
		return ID(owner.Entity)
	}
	// It may have been born in this system, and will then be listed after it.
	for _, k := range r.trackers {
		if k.namesByAddress(t) {
			id := r.names.of(identity{at: at, t: t}, k.component, false)
			r.names.promised = append(r.names.promised, id)
			return ID(id)
		}
	}
	return NoID
}

// An identity is what an entity with no id of its own is known by: its address, or else its place in a collection.
type identity struct {
	at    unsafe.Pointer
	t     reflect.Type
	place any
}

// names gives ids to the entities that have none. They are words, so that they cannot clash with a game's numbers.
type names struct {
	ids        map[identity]value.ID
	identities map[value.ID]identity
	counts     map[string]int
	// promised holds ids that were given before their entities were listed, which may never happen.
	promised []value.ID
}

// next returns an id such as "Enemy-3". The first of a component is plain "Player" if it is alone.
func (n *names) next(component string, alone bool) value.ID {
	n.counts[component]++
	if alone && n.counts[component] == 1 {
		return value.ID(value.Named(component))
	}
	return value.ID(value.Named(component + "-" + strconv.Itoa(n.counts[component])))
}

func (n *names) of(who identity, component string, alone bool) value.ID {
	id, known := n.ids[who]
	if !known {
		id = n.next(component, alone)
		n.ids[who], n.identities[id] = id, who
	}
	return id
}

func (n *names) forget(id value.ID) {
	if who, known := n.identities[id]; known {
		delete(n.ids, who)
		delete(n.identities, id)
	}
}
