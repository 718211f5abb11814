// Package target declares what the debugger needs of a game in order to run it.
// Package live implements it for a game on ecs, and package link for any other.
//
// A [Target] starts a [Run], which takes input and steps. Anything more is optional:
// [Editor], [Saver], [Playable], and for a game on ecs [Rewinder] and [World].
package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Target starts runs of one game. It is safe for concurrent use.
type Target interface {
	// CanRun returns nil if the game can play a recording again, and otherwise the reason.
	CanRun(r *tape.Recording) error
	// Start begins a run, which writes its recording to out. The context covers only the start.
	Start(ctx context.Context, how Start, out io.Writer) (Run, error)
}

// Start says how a run begins. The zero value is the game's own beginning, with nobody watching.
type Start struct {
	// From is a moment of a recording to start at. Unless the target is a Rewinder,
	// it must be in frame 0, and gives only the seed and the save files.
	From *tape.Cursor
	// Seed is a whole number, or empty to leave it to From or the game. A scene keeps its own.
	Seed string
	// Switches turn rules and systems on or off before anything is recorded.
	Switches []Edit
	Audience Audience
}

// An Audience is who looks at a game that has a window of its own.
type Audience uint8

// The audiences.
const (
	// Nobody lets the game run headless, at full speed.
	Nobody Audience = iota
	// Watcher keeps the window, since a person may take over.
	Watcher
	// Player plays from the first frame.
	Player
)

// A Run is one run of a game, for one goroutine at a time. It must be closed.
type Run interface {
	// Controls lists the game's inputs. A game may add to them as it runs.
	Controls() Controls
	// Can returns nil if the run has an ability, and so its interface, and otherwise the reason.
	Can(ability Ability) error
	// Frame returns the frame that is running or ran last.
	Frame() int64
	// Play runs a frame for each input. If the game ends on the way, the error is a *Panic or a *Stopped.
	Play(ctx context.Context, inputs ...Input) error
	// Warnings lists what was odd, but did not stop the run.
	Warnings() []string
	// Sync waits until every frame so far has been written.
	Sync() error
	// Close ends the run and finishes its recording.
	Close() error
}

// An Ability is something that not every game can do.
type Ability string

// The abilities, as the link spells them. The first two need an Editor, and the last a Saver.
const (
	CanSet     Ability = "set"
	CanDestroy Ability = "destroy"
	CanSave    Ability = "save"
)

// An Editor is a run that can be changed.
type Editor interface {
	// Has reports whether an entity is alive. The world always is.
	Has(id value.ID) bool
	// Edit changes the game, and records that as an edit.
	Edit(edits ...Edit) error
}

// SaveSlots is how many states a Saver keeps.
const SaveSlots = 4096

// A Saver is a run that can keep its state and go back to it.
type Saver interface {
	Save(ctx context.Context, slot int) error
	// Restore finishes the recording, and starts another in out with the saved state and frame.
	Restore(ctx context.Context, slot int, out io.Writer) error
}

// A Playable is a run with a window of its own, in which a person can play it. With an audience it is
// never ended for being slow to answer, since it may be in its menu or in a debugger.
// Its Frame, Warnings, Sync, Close and the methods that only report may be called from any goroutine.
type Playable interface {
	Run
	// Resume lets the game run freely, on the player's input.
	Resume() error
	// Pause holds the game between two frames.
	Pause(ctx context.Context) error
	// Advance runs one frame on the player's input, and holds the game.
	Advance(ctx context.Context) error

	// Done is closed when the game has gone. Err then says how.
	Done() <-chan struct{}
	Err() error
	// Output is what it printed last, if the inspector started it.
	Output() string
}

// A Panic is a system that panicked. The recording ends with what it had done.
type Panic struct {
	Frame           int64
	System, Message string
}

func (p *Panic) Error() string {
	return fmt.Sprintf("system %s panicked in frame %d: %s", text.Clean(p.System), p.Frame, text.Clean(p.Message))
}

// A Stopped is a game outside that quit, crashed or hung. The recording has all that it sent.
type Stopped struct {
	// Frame is the last that it finished.
	Frame int64
	How   Ending
	// Detail is the exit status, or the time that was waited. Output is what the game printed last.
	Detail, Output string
}

// An Ending is how a game stopped.
type Ending string

// The endings.
const (
	Quit    Ending = "quit"
	Crashed Ending = "crashed"
	Hung    Ending = "hung"
)

// Summary is the error without the game's output.
func (s *Stopped) Summary() string {
	summary := fmt.Sprintf("the game %s after frame %d", s.How, s.Frame)
	if s.Detail != "" {
		summary += " (" + s.Detail + ")"
	}
	return summary
}

func (s *Stopped) Error() string {
	if s.Output == "" {
		return s.Summary()
	}
	return s.Summary() + "; its last output was:\n" + s.Output
}

// IsPanic reports whether err is a system's panic.
func IsPanic(err error) bool {
	var p *Panic
	return errors.As(err, &p)
}

// Ended reports whether err is the game's own end, after which the recording is whole and worth keeping.
func Ended(err error) bool {
	var s *Stopped
	var u *Untrusted
	return IsPanic(err) || errors.As(err, &s) || errors.As(err, &u)
}

// Finish closes a run that ended with err. A failure to record outranks the game's own end,
// and an error that the game reported outranks its playing on or quitting.
func Finish(run Run, err error) error {
	if stopped, ok := errors.AsType[*Stopped](err); err == nil || ok && stopped.How == Quit {
		err = cmp.Or(Distrust(run), err)
	}
	if closeErr := run.Close(); closeErr != nil && (err == nil || Ended(err)) {
		return closeErr
	}
	return err
}
