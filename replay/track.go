package replay

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// ID names an entity. Any number will do, zero included. A field of this type
// is shown as a link to that entity.
type ID uint64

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

// Track records a component. The recorder ranges over all after every system,
// so it must list the entities as they are then, as maps.All does. An entity
// lives for as long as any tracked component lists it. Track may be called mid-run.
//
// T is the game's own type, or a pointer to it. Fields are named by their json
// tag or else their Go name. Unexported fields, slices, maps, pointers and
// interfaces are recorded. A pointer to another entity's tracked component is
// recorded as that entity's id. Funcs, channels, cycles and pointers to other
// packages' machinery (images, files) are shown as such.
func Track[K Key, T any](r *Recorder, component string, all iter.Seq2[K, T]) {
	t, isPointer := reflect.TypeFor[T](), false
	if t.Kind() == reflect.Pointer {
		t, isPointer = t.Elem(), true
	}
	k := r.newTracker(component, t)
	if k == nil {
		return
	}
	idOf, held := keyReader[K](), new(T)
	address := func(v T) unsafe.Pointer {
		if *held = v; isPointer {
			return *(*unsafe.Pointer)(unsafe.Pointer(held))
		}
		return unsafe.Pointer(held)
	}
	if isPointer {
		k.lendAddresses(t, func(owners map[unsafe.Pointer]value.ID) {
			for key, v := range all {
				owners[*(*unsafe.Pointer)(unsafe.Pointer(&v))] = idOf(key)
			}
		})
	}
	visit := func(key K, v T) bool { return k.visit(idOf(key), address(v)) }
	k.follow(func() { all(visit) })
}

// TrackSlice is Track for a slice that may grow and shrink, with a function that gives each item's id.
func TrackSlice[K Key, T any](r *Recorder, component string, items *[]T, id func(T) K) {
	if reflect.TypeFor[T]().Kind() == reflect.Pointer {
		Track(r, component, func(yield func(K, T) bool) {
			for _, item := range *items {
				if *(*unsafe.Pointer)(unsafe.Pointer(&item)) != nil && !yield(id(item), item) {
					return
				}
			}
		})
		return
	}
	k, idOf := r.newTracker(component, reflect.TypeFor[T]()), keyReader[K]()
	if k == nil {
		return
	}
	// The items are read in place, a few at a time, while they are still in the processor's cache.
	var ids [128]value.ID
	k.follow(func() {
		for some := range slices.Chunk(*items, len(ids)) {
			for i := range some {
				ids[i] = idOf(id(some[i]))
			}
			slots := k.place(ids[:len(some)])
			if slots == nil {
				return
			}
			k.plan.SetRows(k.column, slots, unsafe.Pointer(&some[0]))
		}
	})
}

// TrackResource records a value that belongs to the whole game, such as its score or input.
func TrackResource[T any](r *Recorder, name string, resource *T) {
	if r.off() {
		return
	}
	if resource == nil {
		r.fail(fmt.Errorf("resource %s is a nil pointer", name))
		return
	}
	plan, err := r.planner.Plan(name, false, reflect.TypeFor[T]())
	if err != nil {
		r.fail(fmt.Errorf("resource %s: %w", name, err))
		return
	}
	column := r.pipe.Column(plan.Layout)
	r.sources = append(r.sources, func() { column.Set(tape.WorldSlot, plan.Row(unsafe.Pointer(resource))) })
	if r.frame == 0 {
		r.look()
	}
}

// A tracker copies one listing of a component.
type tracker struct {
	recorder *Recorder
	plan     *capture.Plan
	column   *tape.Column
	// slots holds where each item of the last listing went, which is usually where it goes again.
	slots        []tape.Slot
	count        int
	listed, last tape.Bits
	owners       map[unsafe.Pointer]value.ID
}

// newTracker returns nil if the recorder is off, or has just failed.
func (r *Recorder) newTracker(component string, t reflect.Type) *tracker {
	if r.off() {
		return nil
	}
	plan, err := r.planner.Plan(component, false, t)
	if err != nil {
		r.fail(fmt.Errorf("component %s: %w", component, err))
		return nil
	}
	k := &tracker{recorder: r, plan: plan, column: r.pipe.Column(plan.Layout)}
	r.trackers = append(r.trackers, k)
	return k
}

// follow has list called at every look, to visit each item.
func (k *tracker) follow(list func()) {
	r := k.recorder
	r.sources = append(r.sources, func() {
		k.start()
		list()
		k.finish()
	})
	if r.frame == 0 {
		r.look()
	}
}

// lendAddresses lets pointers to this component be recorded as ids. The addresses are listed only if asked for.
func (k *tracker) lendAddresses(t reflect.Type, list func(map[unsafe.Pointer]value.ID)) {
	earlier := k.recorder.planner.Owners[t]
	k.owners = map[unsafe.Pointer]value.ID{}
	k.recorder.sources = append([]func(){func() { clear(k.owners) }}, k.recorder.sources...)
	k.recorder.planner.Owners[t] = func(p unsafe.Pointer) (value.ID, bool) {
		if len(k.owners) == 0 {
			list(k.owners)
		}
		id, ok := k.owners[p]
		if !ok && earlier != nil {
			return earlier(p)
		}
		return id, ok
	}
}

func (k *tracker) start() {
	k.listed, k.last, k.count = k.last, k.listed, 0
	clear(k.listed)
}

func (k *tracker) visit(id value.ID, at unsafe.Pointer) bool {
	if at == nil {
		return true
	}
	slots := k.place([]value.ID{id})
	if slots != nil {
		k.column.Set(slots[0], k.plan.Row(at))
	}
	return slots != nil
}

// place returns the slots of the listing's next entities, or nil if one has been listed already.
func (k *tracker) place(ids []value.ID) []tape.Slot {
	for len(k.slots) < k.count+len(ids) {
		k.slots = append(k.slots, 0)
	}
	pipe, slots := k.recorder.pipe, k.slots[k.count:][:len(ids)]
	state := pipe.State()
	k.count += len(ids)
	for i, id := range ids {
		slot := slots[i]
		if state.ID(slot) != id {
			slot = pipe.Entity(id)
			slots[i] = slot
		}
		if k.listed.Has(slot) {
			k.recorder.fail(fmt.Errorf("component %s lists entity %v twice", k.plan.Layout.Name, id))
			return nil
		}
		k.listed.Add(slot)
	}
	return slots
}

// finish notes who is alive, and what this tracker has stopped listing.
func (k *tracker) finish() {
	seen := &k.recorder.seen
	for len(*seen) < len(k.listed) {
		*seen = append(*seen, 0)
	}
	for i, word := range k.listed {
		(*seen)[i] |= word
	}
	for i := range k.last {
		k.last[i] &^= k.listed.Word(i)
	}
	for slot := range k.last.All() {
		k.recorder.unlisted = append(k.recorder.unlisted, unlisted{k, slot})
	}
}

// unlisted is a component that its tracker no longer lists.
type unlisted struct {
	tracker *tracker
	slot    tape.Slot
}

// removeUnlisted spares a component that has only moved from one tracked list to another.
func (r *Recorder) removeUnlisted() {
next:
	for _, u := range r.unlisted {
		for _, other := range r.trackers {
			if other.column == u.tracker.column && other.listed.Has(u.slot) {
				continue next
			}
		}
		u.tracker.column.Remove(u.slot)
	}
	r.unlisted = r.unlisted[:0]
}
