package query

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// The resources that are about the run rather than the world.
const (
	controlsResource = "controls"
	setupResource    = "setup"
	countersResource = "counters"
	adapterResource  = "adapter"
)

// DiffOptions says what Diff lets pass. The zero value lets nothing pass.
type DiffOptions struct {
	// Tolerance is the largest gap between two numbers that still counts as none.
	Tolerance float64
	// CommonFramesOnly makes recordings equal when they agree on every frame that both have.
	CommonFramesOnly bool
	// IgnoreNotes passes over Draw and Log events, which a headless game may leave out.
	IgnoreNotes bool
	// FirstFrameOnly stops after the first frame that both have.
	FirstFrameOnly bool
}

// A DifferenceKind says why two recordings differ.
type DifferenceKind string

// The kinds of difference.
const (
	// DifferentStart is a difference in the first state that both recordings have.
	DifferentStart DifferenceKind = "start"
	// DifferentInput is a difference in what the player did.
	DifferentInput DifferenceKind = "input"
	// DifferentEdit is a difference made in the debugger.
	DifferentEdit DifferenceKind = "edit"
	// DifferentState is real divergence: the same start and inputs gave another state.
	DifferentState DifferenceKind = "state"
	// DifferentEvent is real divergence in the events, while the state still agrees.
	DifferentEvent DifferenceKind = "event"
	// DifferentFrames means that one recording has frames that the other lacks.
	DifferentFrames DifferenceKind = "frames"
)

// A Difference is the first place where two recordings, called A and B, part.
type Difference struct {
	Equal bool
	// Kind is empty when the recordings are equal.
	Kind   DifferenceKind
	Frame  int64
	System string
	// Entity is value.World for a resource, and value.None when no entity is concerned.
	Entity value.ID
	// Field is a path such as "Transform.position" or "Collision.mtv", or the name of a
	// component or event that one side lacks. It is empty when one side lacks the entity.
	Field string
	// A and B are absent on the side that lacks the field.
	A, B value.Value
	// PosA and PosB are where to seek in each recording, with SeekNear, to see the difference.
	PosA, PosB tape.Pos
	// Rounding is set when the gap is a few units in the last place, or is lost in printing.
	Rounding bool
	// Explanation is one sentence, also when the recordings are equal.
	Explanation string
	// Notes are sentences of context: a differing setup, and frames that were not compared.
	Notes []string
	// Compared counts the frames in which steps were compared.
	Compared int64
}

// MarshalJSON writes the form that the diff and verify commands print.
func (d Difference) MarshalJSON() ([]byte, error) {
	out := struct {
		Equal    bool           `json:"equal"`
		Frame    *int64         `json:"frame"`
		System   value.Value    `json:"system"`
		Entity   value.Value    `json:"entity"`
		Field    value.Value    `json:"field"`
		A        value.Value    `json:"a"`
		B        value.Value    `json:"b"`
		Kind     DifferenceKind `json:"kind,omitempty"`
		Rounding bool           `json:"rounding"`
		Message  string         `json:"message"`
		Notes    []string       `json:"notes,omitempty"`
	}{
		Equal: d.Equal, System: textOrNull(d.System), Field: textOrNull(d.Field), A: d.A, B: d.B,
		Kind: d.Kind, Rounding: d.Rounding, Message: d.Explanation, Notes: d.Notes,
	}
	if !d.Equal {
		out.Frame = &d.Frame
		if d.Entity != value.World {
			out.Entity = value.OfEntity(d.Entity)
		}
	}
	return json.Marshal(out)
}

func textOrNull(s string) value.Value {
	if s == "" {
		return value.OfNull()
	}
	return value.OfString(s)
}

// Diff finds the first difference between two recordings.
//
// It matches entities by id, and components, fields, events and systems by name
// in any letter case. A system that ran on one side only counts as changing
// nothing on the other. Event ids and causes, the game's pictures and the places in its
// code, and the order of an engine's contacts are not compared. Within a step the input is named first, then the lowest
// entity, the resources and the events.
func Diff(ctx context.Context, a, b *tape.Recording, options DiffOptions, progress tape.Progress) (Difference, error) {
	if !(options.Tolerance >= 0) {
		return Difference{}, fmt.Errorf("the tolerance is %v, but must be 0 or more", options.Tolerance)
	}
	d := newDiffer(a, b, options)
	for _, s := range d.sides {
		s.peek()
		if s.err == nil && !s.ahead {
			s.err = tape.ErrEmpty
		}
	}
	for d.found == nil && d.err() == nil {
		frame, more := d.nextFrame()
		if !more || options.FirstFrameOnly && d.compared > 0 {
			break
		}
		if err := ctx.Err(); err != nil {
			return Difference{}, err
		}
		if frames, _ := a.Frames(); frames.Has(frame) {
			progress.Report(frame-frames.From, frames.To-frames.From+1)
		}
		d.frame(frame)
	}
	if err := d.err(); err != nil {
		return Difference{}, err
	}
	return d.result(), nil
}
