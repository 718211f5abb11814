package live

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// setup is the resource target.SetupResource.
type setup struct {
	Seed     uint64          `json:"seed"`
	Rules    map[string]bool `json:"rules"`
	Disabled []string        `json:"disabled"`
}

func setupOf(w *ecs.World) setup {
	s := setup{Seed: w.Seed(), Rules: map[string]bool{}, Disabled: []string{}}
	for _, rule := range w.Rules() {
		s.Rules[rule.Name()] = rule.On()
	}
	for _, system := range w.Systems() {
		if !w.SystemEnabled(system.Name) {
			s.Disabled = append(s.Disabled, system.Name)
		}
	}
	return s
}

// counters is the resource target.CountersResource.
type counters struct {
	LastEntity uint64 `json:"lastEntity"`
	LastEvent  uint64 `json:"lastEvent"`
}

// slotOf gives an entity the same slot in the recording as in the world, so that columns compare slot by slot.
func slotOf(id value.ID) tape.Slot { return tape.Slot(ecs.Entity(id).Slot()) }

// A recorder copies a world's changes into a pipeline.
type recorder struct {
	*tape.Pipeline
	world   *ecs.World
	planner capture.Planner

	mirrors   []*capture.Mirror
	marks     []ecs.Mark // of each column
	blocks    []int
	resources []resource
	queues    []queue
	setup     resource
	// controls records plain, and pausing the whole input while its Pause is down.
	controls, pausing resource
	plain             plainControls
	counters          counters

	slots        []ecs.Entity // as of slotsVersion
	slotsVersion uint64
	eventsTaken  int
	panics       value.EventID
}

type resource struct {
	plan *capture.Plan
	at   unsafe.Pointer
}

// A queue holds the slices of an ecs.Queue for the length of one look.
type queue struct {
	plan        *capture.Plan
	fresh       bool
	values      unsafe.Pointer
	ids, causes []ecs.EventID
}

func newRecorder(w *ecs.World, pipe *tape.Pipeline) *recorder {
	r := &recorder{Pipeline: pipe, world: w, planner: capture.Planner{Builder: pipe.Builder}}
	pipe.Place, r.marks = slotOf, make([]ecs.Mark, len(w.Columns()))
	for _, column := range w.Columns() {
		if plan := r.plan(column.Name(), false, column.Type()); plan != nil {
			r.mirrors = append(r.mirrors, capture.NewMirror(plan))
		}
	}
	for _, res := range w.Resources() {
		if res.Name() == target.ControlsResource {
			r.controls = resource{r.plan(res.Name(), false, reflect.TypeFor[plainControls]()), unsafe.Pointer(&r.plain)}
			continue
		}
		r.resources = append(r.resources, resource{r.plan(res.Name(), false, res.Value().Type()), res.Value().Addr().UnsafePointer()})
	}
	r.resources = append(r.resources, resource{r.plan(target.CountersResource, false, reflect.TypeFor[counters]()), unsafe.Pointer(&r.counters)})
	r.setup.plan = r.plan(target.SetupResource, false, reflect.TypeFor[setup]())
	for _, q := range w.Queues() {
		r.queues = append(r.queues, queue{plan: r.plan(q.Name(), true, q.Type())})
	}
	r.lookAtSetup()
	return r
}

func (r *recorder) plan(name string, isEvent bool, t reflect.Type) *capture.Plan {
	plan, err := r.planner.Plan(name, isEvent, t)
	if err != nil {
		r.Fail(fmt.Errorf("recording %s: %w", name, err))
	}
	return plan
}

// skipEvents leaves out the events that the world was restored with.
func (r *recorder) skipEvents() { r.eventsTaken = len(r.world.EventOrder()) }

// look copies what has changed: in the columns that were touched, or in all.
func (r *recorder) look(all bool) {
	if r.Builder.Err() != nil {
		return
	}
	r.lookAtEntities()
	for i, column := range r.world.Columns() {
		if column.TakeTouched() || all {
			r.blocks = column.Changed(&r.marks[i], r.blocks[:0])
			r.mirrors[i].SyncBlocks(column.Values(), column.Present(), r.blocks)
		}
	}
	r.lookAtResources()
	r.lookAtEvents()
}

func (r *recorder) lookAtEntities() {
	if r.slotsVersion == r.world.SlotsVersion()+1 {
		return
	}
	r.slotsVersion = r.world.SlotsVersion() + 1
	const block = 64
	slots := r.world.Slots()
	for from := 0; from < max(len(slots), len(r.State().IDs)); from += block {
		if from+block > min(len(slots), len(r.slots)) || [block]ecs.Entity(slots[from:]) != [block]ecs.Entity(r.slots[from:]) {
			r.lookAtSlots(slots, max(from, 1), from+block)
		}
	}
	r.slots = append(r.slots[:0], slots...)
}

func (r *recorder) lookAtSlots(slots []ecs.Entity, from, to int) {
	for slot := from; slot < to; slot++ {
		if slot >= len(slots) || slots[slot] == 0 {
			r.Destroy(tape.Slot(slot))
		} else if id := value.ID(slots[slot]); r.State().ID(tape.Slot(slot)) != id {
			r.Entity(id)
		}
	}
}

func (r *recorder) lookAtResources() {
	now := r.world.Counters()
	r.counters = counters{uint64(now.LastEntity), uint64(now.LastEvent)}
	r.lookAtControls()
	for _, res := range r.resources {
		r.set(res)
	}
}

// plainControls leaves out Pause, so that a run which never presses it equals one recorded before there was such a button.
type plainControls struct {
	Move [2]float32 `json:"move"`
	Fire bool       `json:"fire"`
}

func (r *recorder) lookAtControls() {
	input := r.world.Input()
	if !input.Pause {
		r.plain = plainControls{input.Move, input.Fire}
		r.set(r.controls)
		return
	}
	if r.pausing.plan == nil {
		r.pausing = resource{r.plan(target.ControlsResource, false, reflect.TypeFor[ecs.Input]()), unsafe.Pointer(input)}
	}
	r.set(r.pausing)
}

func (r *recorder) lookAtSetup() {
	now := setupOf(r.world)
	r.set(resource{r.setup.plan, unsafe.Pointer(&now)})
}

func (r *recorder) set(res resource) {
	if res.plan != nil {
		r.Column(res.plan.Layout).Set(tape.WorldSlot, res.plan.Row(res.at))
	}
}

func (r *recorder) lookAtEvents() {
	order := r.world.EventOrder()
	for i := range r.queues {
		r.queues[i].fresh = false
	}
	for rest := order[min(r.eventsTaken, len(order)):]; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Queue == rest[0].Queue {
			n++
		}
		r.copyEvents(rest[0], n)
		rest = rest[n:]
	}
	r.skipEvents()
}

// copyEvents records n events that follow each other in one queue.
func (r *recorder) copyEvents(first ecs.EventRef, n int) {
	q := &r.queues[first.Queue]
	if !q.fresh {
		source := r.world.Queues()[first.Queue]
		q.fresh, q.values, q.ids, q.causes = true, source.Values().UnsafePointer(), source.IDs(), source.Causes()
	}
	rows := r.EmitRows(q.plan.Layout, n)
	ids, causes, width := q.ids[first.Index:][:n], q.causes[first.Index:][:n], q.plan.Layout.Words
	for i, id := range ids {
		head := rows.Words[i*width:][:value.EventWords]
		value.PutWide(head, 0, uint64(id))
		value.PutWide(head, 2, uint64(causes[i]))
	}
	q.plan.FillRows(unsafe.Add(q.values, uintptr(first.Index)*q.plan.Size), n, &rows)
}

func (r *recorder) panicked(message, stack string) {
	if plan := r.plan(roles.PanicEvent, true, reflect.TypeFor[roles.PanicFields]()); plan != nil {
		plan.Fill(unsafe.Pointer(&roles.PanicFields{Message: message, Stack: stack}), r.Emit(plan.Layout, value.FirstUnnamedEvent+r.panics, 0))
		r.panics++
	}
}
