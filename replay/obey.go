package replay

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// obey carries out one of the inspector's commands, between two frames.
func (r *Recorder) obey(command value.Value) {
	l := r.link
	switch do, _ := command.Member("do").Text(); {
	case do == "step":
		l.take(command)
	case do == "play":
		l.held = false
	case do == "pause":
		l.held = true
		r.reply(nil)
	case do == "bye":
		if fault, _ := command.Member("error").Text(); fault != "" {
			r.fail(errors.New(fault))
		}
		l.conn.cut()
	case do == "set":
		r.edit(command, r.set)
	case do == "destroy" && l.destroy != nil:
		r.edit(command, r.destroy)
	default:
		r.reply(fmt.Errorf("the game cannot %q", do))
	}
}

func (r *Recorder) reply(refusal error) {
	if refusal != nil {
		r.tell(wire.Line("link", "reply", wire.Text("error", refusal.Error())))
	} else {
		r.tell(wire.Line("link", "reply"))
	}
}

// edit records a change to the command's entity as a step of the frame that ended last.
func (r *Recorder) edit(command value.Value, change func(tape.Slot, value.Value) error) {
	commit := func(system string) {
		r.look()
		if r.pipe.HasWrites() && !r.stopped {
			r.pipe.Commit(r.link.ended, system, 0)
			r.pipe.EndFrame()
		}
	}
	// What the game has done since that frame is no part of the edit.
	commit(tape.StepOutside)
	id := value.World
	if spelled, given := command.Member("entity").Text(); given {
		id = value.ParseID(spelled)
	}
	slot, alive := r.pipe.State().Slot(id)
	if !alive {
		r.reply(fmt.Errorf("there is no entity %v", id))
		return
	}
	err := change(slot, command)
	commit(tape.StepEdit)
	r.reply(err)
}

func (r *Recorder) set(slot tape.Slot, command value.Value) (err error) {
	component, _ := command.Member("component").Text()
	trackers := r.trackersOf(component)
	i := slices.IndexFunc(trackers, func(k *tracker) bool { return k.listed.Has(slot) })
	if i < 0 {
		return fmt.Errorf("%s is not something that the game tracks", component)
	}
	k, wanted := trackers[i], command.Member("value")
	if field, given := command.Member("field").Text(); given {
		wanted = value.OfObject(value.Field{Name: field, Value: wanted})
	}
	errCopy := fmt.Errorf("%s is tracked as a copy; track a pointer to it, or a slice", component)
	at := k.addressOf(slot)
	if at == nil {
		return errCopy
	}
	plan := k.run.plan
	if k.run.at == nil {
		plan = k.items[slices.Index(k.slots[:k.count], slot)].plan
	}
	r.call(k.what, func() {
		err = capture.Patch(reflect.NewAt(plan.Type, at).Elem(), r.pipe.State().Components(slot).Member(component), wanted)
	})
	// An interface that holds a struct is copied anew at each look.
	k.stale = true
	if err == nil {
		r.look()
		if k.addressOf(slot) != at {
			return errCopy
		}
	}
	return err
}

func (r *Recorder) destroy(slot tape.Slot, _ value.Value) error {
	id := r.pipe.State().ID(slot)
	// The game's function may call the recorder, as for an id.
	func() {
		r.mu.Unlock()
		defer r.mu.Lock()
		r.link.destroy(ID(id))
	}()
	for _, k := range r.trackers {
		k.stale = k.stale || k.listed.Has(slot)
	}
	r.look()
	if r.pipe.State().ID(slot) == id {
		return fmt.Errorf("it cannot do without %v", id)
	}
	return nil
}
