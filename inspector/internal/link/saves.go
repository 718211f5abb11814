package link

import (
	"fmt"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/saves"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// framesBetweenSaves is how often a run looks for save files that its game has read since.
const framesBetweenSaves = 60

// savesOf returns the saves that a run is to start with, or nil for today's.
func (l *Launcher) savesOf(how target.Start) (*saves.Kept, error) {
	if how.From == nil || l.RealSaves {
		return nil, nil
	}
	return saves.Of(how.From.Recording())
}

// openSaves gives the real saves only to a person who plays from the start, or to a user who asks.
func (l *Launcher) openSaves(audience target.Audience, from *saves.Kept) (*saves.Sandbox, error) {
	l.findingSaves.Do(func() { l.saves = saves.Find(l.Command) })
	if audience == target.Player || l.RealSaves {
		return l.saves.Watch()
	}
	return l.saves.Isolate(from)
}

// keepSaves adds the game's saves to the recording, if more of them are known than at the last call.
func (r *recorder) keepSaves() {
	if !r.hasFrameZero || r.finished {
		return
	}
	kept := r.sandbox.Changes()
	if r.storage != nil {
		kept, r.storage = r.storage, nil
	}
	if kept != nil {
		_ = r.stream.Pipeline().Do(func(w *tape.Writer) error { return w.PutSaves(kept.Payload()) }) // the pipeline keeps its error
		r.savesKept, r.savesLeftOut = kept.Names()
	}
}

// KeptSaves names the save files in the recording of the run that started last.
func (l *Launcher) KeptSaves() []string {
	l.mu.Lock()
	latest := l.latest
	l.mu.Unlock()
	if latest == nil {
		return nil
	}
	latest.mu.Lock()
	defer latest.mu.Unlock()
	return latest.savesKept
}

func savesWarning(leftOut []string) string {
	const mostNamed = 200
	return fmt.Sprintf("a recording keeps %d MiB of save files, so this one leaves out %s; its replays get a copy of what is there at the time",
		saves.MostKeptBytes>>20, text.Shorten(strings.Join(leftOut, ", "), mostNamed))
}
