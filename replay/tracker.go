package replay

import (
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A tracker copies one listing of a component.
type tracker struct {
	recorder        *Recorder
	component, what string
	// list calls add, addRun or write for each entity.
	list func()
	// copies is set if it calls write, as the values have no lasting address.
	copies bool
	// givesIDs is set if the recorder names the entities.
	givesIDs bool
	plans    []*capture.Plan

	// slots holds where each entity of the last listing went, which is usually where it goes again.
	slots        []tape.Slot
	count        int
	listed, last tape.Bits

	// The entities are either items, each with its own address, or a run that lies side by side.
	items []item
	run   item
	// index finds an item by its address. It is made when asked for, and dropped when any has moved.
	index map[uintptr]int
	moved bool

	stillness
	// took is the time that it has taken while the budget is exceeded.
	took time.Duration
}

type item struct {
	plan *capture.Plan
	at   unsafe.Pointer
}

// Trackers that list the same type as the same component share a plan.
type planKey struct {
	component string
	t         reflect.Type
}

func (r *Recorder) newTracker(component string) *tracker {
	static := text.Match(component, r.static) >= 0
	return &tracker{recorder: r, component: component, what: "component " + component, stillness: stillness{static: static, stale: true}}
}

// plan returns nil if it has stopped the recorder.
func (k *tracker) plan(t reflect.Type) *capture.Plan {
	for _, p := range k.plans {
		if p.Type == t {
			return p
		}
	}
	r, key := k.recorder, planKey{k.component, t}
	if r.plans[key] == nil {
		made, err := r.planner.Plan(k.component, false, t)
		if err != nil {
			r.fail(fmt.Errorf("%s: %w", k.what, err))
			return nil
		}
		r.plans[key] = made
	}
	k.plans = append(k.plans, r.plans[key])
	r.planner.OwnersAdded()
	return r.plans[key]
}

// relist finds out which entities there are now, and where.
func (k *tracker) relist() {
	r, before, was := k.recorder, k.count, k.run
	k.count, k.run = 0, item{}
	clear(k.listed)
	r.call(k.what, k.list)
	if k.run.at != nil {
		k.items = nil
	} else if k.count < len(k.items) {
		k.items = slices.Delete(k.items, k.count, len(k.items))
	}
	if !k.copies && (k.moved || k.count != before || k.run != was) {
		k.index, k.moved = nil, false
		r.planner.OwnersMoved()
	}
}

// add lists an entity whose value stays where it is, to be read once all are listed. It reports whether to go on.
func (k *tracker) add(id value.ID, p *capture.Plan, at unsafe.Pointer) bool {
	if at == nil {
		return true
	}
	i := k.count
	if p == nil || k.place([]value.ID{id}) == nil {
		return false
	}
	if i == len(k.items) {
		k.items = append(k.items, item{})
	}
	if k.items[i] != (item{p, at}) {
		k.items[i], k.moved = item{p, at}, true
	}
	return true
}

// addAgain is add for the usual case of an item that had this place in the last listing too. It reports whether that is so.
func (k *tracker) addAgain(next item) bool {
	i := k.count
	if i >= len(k.items) || k.items[i] != next || k.listed.Has(k.slots[i]) {
		return false
	}
	k.listed.Add(k.slots[i])
	k.count++
	return true
}

// addRun is add for the next values of a slice. Those that can hold no link are read at once.
func (k *tracker) addRun(ids []value.ID, p *capture.Plan, first unsafe.Pointer) bool {
	if k.count == 0 {
		k.run = item{p, first}
	}
	slots := k.place(ids)
	if slots != nil && p.Shallow {
		p.WriteAll(slots, first)
	}
	return slots != nil
}

// write lists an entity and reads its value at once.
func (k *tracker) write(id value.ID, p *capture.Plan, at unsafe.Pointer) bool {
	slots := k.place([]value.ID{id})
	if slots != nil {
		p.Write(slots[0], at)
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
	for i, id := range ids {
		slot := slots[i]
		if state.ID(slot) != id {
			slot = pipe.Entity(id)
			slots[i], k.moved = slot, true
		}
		if k.listed.Has(slot) {
			k.recorder.fail(fmt.Errorf("%s lists entity %v twice", k.what, id))
			return nil
		}
		k.listed.Add(slot)
	}
	k.count += len(ids)
	return slots
}

// read copies the values that relist has found.
func (k *tracker) read() {
	if k.copies {
		k.relist()
	}
	if k.run.at != nil && !k.run.plan.Shallow {
		k.run.plan.WriteAll(k.slots[:k.count], k.run.at)
	}
	for i, item := range k.items {
		item.plan.Write(k.slots[i], item.at)
	}
}

// find returns the slot of the entity whose value, of this plan, is at an address.
func (k *tracker) find(p *capture.Plan, at uintptr) (tape.Slot, bool) {
	if k.run.at != nil {
		offset := at - uintptr(k.run.at)
		if k.run.plan != p || offset >= uintptr(k.count)*p.Size || offset%p.Size != 0 {
			return 0, false
		}
		return k.slots[offset/p.Size], true
	}
	if k.index == nil {
		k.index = make(map[uintptr]int, len(k.items))
		for i, item := range k.items {
			k.index[uintptr(item.at)] = i
		}
	}
	if i, ok := k.index[at]; ok && k.items[i].plan == p {
		return k.slots[i], true
	}
	return 0, false
}

// addressOf returns where the value of the entity in a slot is, or nil if it has no lasting address.
func (k *tracker) addressOf(slot tape.Slot) unsafe.Pointer {
	switch i := slices.Index(k.slots[:k.count], slot); {
	case i < 0 || k.copies:
		return nil
	case k.run.at != nil:
		return unsafe.Add(k.run.at, uintptr(i)*k.run.plan.Size)
	default:
		return k.items[i].at
	}
}

// owner tells what a pointer leads to, which makes it a link.
func (r *Recorder) owner(t reflect.Type, at unsafe.Pointer) (_ capture.Owner, typeIsTracked bool) {
	for _, k := range r.trackers {
		for _, p := range k.plans {
			for _, part := range p.Parts {
				if part.Type != t || k.copies {
					continue
				}
				typeIsTracked = true
				if slot, ok := k.find(p, uintptr(at)-part.Offset); ok {
					return capture.Owner{Entity: r.pipe.State().ID(slot), Path: part.Path}, true
				}
			}
		}
	}
	return capture.Owner{}, typeIsTracked
}
