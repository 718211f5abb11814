package debugger

import (
	"cmp"
	"context"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/why"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Answers answers questions about one run, to which the settings and the guessed roles have been applied.
// Both front ends ask through it. Its methods may run on any goroutine.
type Answers struct{ recording *tape.Recording }

// Ask returns the answers about the file.
func (f *File) Ask() Answers { return Answers{f.Recording} }

// Ask returns the answers about the current branch.
func (s *Session) Ask() Answers { return Answers{s.branch.Recording} }

// Lens returns a new reader of labels and of the kinds of events, for one goroutine.
func (a Answers) Lens() *roles.Lens { return roles.NewLens(a.recording) }

// WhyMoved explains an entity's displacement in one frame.
func (a Answers) WhyMoved(ctx context.Context, id value.ID, frame int64) (why.Motion, error) {
	return why.Moved(ctx, a.recording, id, frame)
}

// WhyMet says why two entities did or did not collide in a frame.
func (a Answers) WhyMet(ctx context.Context, first, second value.ID, frame int64) (why.Meeting, error) {
	return why.Met(ctx, a.recording, first, second, frame)
}

// WhyNamedMet is WhyMet for ids or labels. The entities need not exist at the cursor, since that is one of the answers.
func (a Answers) WhyNamedMet(ctx context.Context, c *tape.Cursor, first, second string) (why.Meeting, error) {
	one, errOne := query.NamedNear(ctx, c, first)
	other, errOther := query.NamedNear(ctx, c, second)
	if err := cmp.Or(errOne, errOther); err != nil {
		return why.Meeting{}, err
	}
	return why.MetAmong(ctx, a.recording, one, other, c.Frame())
}

// Inferred lists the events of a frame, up to a step, that the game did not report and that were worked out.
func (a Answers) Inferred(pos tape.Pos) (events []query.Event, err error) {
	w := world.Open(a.recording.Cursor())
	if err := w.Cursor.SeekNear(pos); err != nil {
		return nil, err
	}
	w.CatchUp()
	for _, inference := range w.Inferred(world.InferredKinds...) {
		events = append(events, query.InferredEvent(w, inference))
	}
	return events, w.Cursor.Err()
}

// History hands over each change of a field in some entities, in order.
func (a Answers) History(ctx context.Context, entities []value.ID, path string, frames tape.Range, take func(query.Written), progress tape.Progress) error {
	return query.History(ctx, a.recording, entities, path, frames, take, progress)
}

// TryAssert runs one assert alone.
func (a Answers) TryAssert(ctx context.Context, assert Assert, progress tape.Progress) (checks.Report, error) {
	return checks.Run(ctx, a.recording, checks.Options{Enable: []string{assert.Name}, Custom: []checks.Custom{assert.Check()}}, progress)
}
