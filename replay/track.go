package replay

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/value"
)

// Track records a component. The recorder ranges over all after every system,
// so it must list the entities as they are then, as an ECS's query does. An entity
// lives for as long as any tracked component lists it. Track may be called mid-run.
//
// T is the game's own type, a pointer to it, or an interface. The package's
// documentation says what is recorded of it.
//
// maps.All(m) goes on listing m after the game has replaced it; use [TrackMap].
func Track[K Key, T any](r *Recorder, component string, all iter.Seq2[K, T]) {
	if r.enter() {
		defer r.leave()
		if r.require(all != nil, "component %s has a nil iterator", component) {
			r.follow(listing(r.newTracker(component), all))
		}
	}
}

// TrackMap is Track for a map by id, which the game may replace.
func TrackMap[M ~map[K]T, K Key, T any](r *Recorder, component string, items *M) {
	if r.enter() {
		defer r.leave()
		if r.require(items != nil, "component %s is a nil pointer to a map", component) {
			k := r.newTracker(component)
			k.variable = func() reflect.Value { return reflect.ValueOf(items).Elem() }
			r.follow(listing(k, func(yield func(K, T) bool) { maps.All(*items)(yield) }))
		}
	}
}

// listing makes a tracker list what an iterator yields.
func listing[K Key, T any](k *tracker, all iter.Seq2[K, T]) *tracker {
	idOf, held, t := keyReader[K](), new(T), reflect.TypeFor[T]()
	var visit func(K, T) bool
	switch t.Kind() {
	case reflect.Pointer:
		plan := k.plan(t.Elem())
		visit = func(key K, item T) bool { return k.add(idOf(key), plan, *(*unsafe.Pointer)(unsafe.Pointer(&item))) }
	case reflect.Interface:
		holder := reflect.ValueOf(held).Elem()
		visit = func(key K, item T) bool {
			*held = item
			t, at, _ := referent(holder)
			return at == nil || k.add(idOf(key), k.plan(t), at)
		}
	default:
		plan := k.plan(t)
		k.copies = true
		visit = func(key K, item T) bool {
			*held = item
			return k.write(idOf(key), plan, unsafe.Pointer(held))
		}
	}
	k.list = func() { all(visit) }
	return k
}

// TrackSlice is Track for a slice that may grow, shrink or be replaced, with a function that gives each item's id.
func TrackSlice[K Key, T any](r *Recorder, component string, items *[]T, id func(T) K) {
	if !r.enter() {
		return
	}
	defer r.leave()
	if !r.require(items != nil, "component %s is a nil pointer to a slice", component) ||
		!r.require(id != nil, "component %s has a nil id function", component) {
		return
	}
	k := r.newTracker(component)
	k.variable = func() reflect.Value { return reflect.ValueOf(items).Elem() }
	if kind := reflect.TypeFor[T]().Kind(); kind != reflect.Pointer && kind != reflect.Interface {
		r.follow(listingInPlace(k, items, id))
		return
	}
	r.follow(listing(k, func(yield func(K, T) bool) {
		for i, item := range *items {
			if !isNil(&(*items)[i]) && !yield(id(item), item) {
				return
			}
		}
	}))
}

// isNil takes a pointer to a pointer or an interface.
func isNil[T any](item *T) bool {
	if unsafe.Sizeof(*item) == unsafe.Sizeof(uintptr(0)) {
		return *(*unsafe.Pointer)(unsafe.Pointer(item)) == nil
	}
	held := reflect.ValueOf(item).Elem().Elem()
	return !held.IsValid() || held.Kind() == reflect.Pointer && held.IsNil()
}

// listingInPlace makes a tracker list a slice of values.
func listingInPlace[K Key, T any](k *tracker, items *[]T, id func(T) K) *tracker {
	plan, idOf := k.plan(reflect.TypeFor[T]()), keyReader[K]()
	// The items are taken a few at a time, so that flat ones are copied while they are still in the processor's cache.
	var ids [128]value.ID
	k.list = func() {
		for some := range slices.Chunk(*items, len(ids)) {
			for i := range some {
				ids[i] = idOf(id(some[i]))
			}
			if !k.addRun(ids[:len(some)], plan, unsafe.Pointer(&some[0])) {
				return
			}
		}
	}
	return k
}

// TrackResource records a value that belongs to the whole game, such as its score or input.
func TrackResource[T any](r *Recorder, name string, resource *T) {
	if r.enter() {
		defer r.leave()
		if r.require(resource != nil, "resource %s is a nil pointer", name) {
			r.trackResource(name, reflect.TypeFor[T](), unsafe.Pointer(resource))
		}
	}
}

func (r *Recorder) trackResource(name string, t reflect.Type, at unsafe.Pointer) {
	k := r.newTracker(name)
	k.what = "resource " + name
	k.variable = func() reflect.Value { return reflect.NewAt(t, at).Elem() }
	plan := k.plan(t)
	k.list = func() { k.add(value.World, plan, at) }
	r.follow(k)
}

// require stops the recorder unless an argument is sound.
func (r *Recorder) require(sound bool, mistake, name string) bool {
	if !sound {
		r.fail(fmt.Errorf(mistake, name))
	}
	return sound
}

// referent returns what a pointer or an interface leads to, or no address if it is nil.
// A value that is not behind a pointer is copied, and its address then says nothing about what it is.
func referent(v reflect.Value) (t reflect.Type, at unsafe.Pointer, copied bool) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch v.Kind() {
	case reflect.Invalid:
		return nil, nil, false
	case reflect.Pointer:
		return v.Type().Elem(), v.UnsafePointer(), false
	}
	holder := reflect.New(v.Type())
	holder.Elem().Set(v)
	return v.Type(), holder.UnsafePointer(), true
}
