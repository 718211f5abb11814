// Package link drives a game in any engine, over the protocol of docs/link.md.
//
// A Launcher starts the game's process, and a door admits its connection. From then on a
// run reads what the game sends on a goroutine of its own, so that the game never waits to write.
package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/saves"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// The time limits. The first leaves room for a command that compiles the game.
const (
	DefaultConnectTimeout = 60 * time.Second
	DefaultAnswerTimeout  = 20 * time.Second
)

// A Launcher is the target for a linked game. It must be closed, after its runs.
type Launcher struct {
	// Command starts the game, with no shell. Without one the user starts it: see Listen.
	Command []string
	// Timeout, if set, replaces both time limits.
	Timeout time.Duration
	// Output, if set, gets what a game prints while a person watches it.
	Output io.Writer
	// RealSaves lets a game that nobody plays use its real save files, in place of a throwaway copy.
	RealSaves bool
	// Inputs are names to offer beside those that the game announces.
	Inputs target.Controls

	findingSaves sync.Once
	saves        *saves.Game

	mu sync.Mutex
	// spare are finished runs whose games can restart, which is quicker than a new process.
	spare []*run
	// lobby admits the games that the user starts, of which latest is the last.
	lobby  *door
	latest *run
	closed bool
}

// AnswerTimeout is how long a game may take over a frame or a command.
func (l *Launcher) AnswerTimeout() time.Duration { return cmp.Or(l.Timeout, DefaultAnswerTimeout) }

// CanRun returns nil if starting the game again can reach the recording's frames.
func (l *Launcher) CanRun(r *tape.Recording) error {
	frames, _ := r.Frames()
	switch name := r.Meta().Game; {
	case name != "":
		return fmt.Errorf("it was recorded from the game %s, which runs inside its inspector and takes no command", text.Quote(name))
	case frames.From != 0:
		return fmt.Errorf("it starts at frame %d, and a linked game can only be played again from frame 0", frames.From)
	}
	return nil
}

// Listen lets games that the user starts connect, until Close. It returns their ticket.
func (l *Launcher) Listen() (ticket string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lobby == nil {
		if l.lobby, err = openDoor(wire.Play, nil); err != nil {
			return "", err
		}
	}
	return l.lobby.ticket.String(), publish(l.lobby.ticket)
}

// Start returns a target.Playable, once the game has sent frame 0.
func (l *Launcher) Start(ctx context.Context, how target.Start, out io.Writer) (target.Run, error) {
	if len(how.Switches) > 0 {
		return nil, errors.New("a linked game has no rules or systems to switch")
	}
	seeds, err := seedsOf(how)
	if err != nil {
		return nil, err
	}
	var game *peer
	if len(l.Command) > 0 {
		game, err = l.launch(ctx, how, seeds)
	} else {
		game, err = l.await(ctx, how, seeds)
	}
	if err != nil {
		return nil, err
	}
	r := startRun(l, game, how.Audience, out)
	// A game may load its level after it has connected.
	if err := r.wait(ctx, cmp.Or(l.Timeout, DefaultConnectTimeout), func() bool { return r.frame >= 0 }); err != nil {
		_ = r.Close() // nothing was recorded
		if distrust := target.Distrust(r); distrust != nil {
			return nil, fmt.Errorf("the game did not start: %s", distrust.Error())
		}
		if stopped, ok := errors.AsType[*target.Stopped](err); ok {
			err = withOutput(fmt.Sprintf("the game %s before it had sent frame 0 (%s)", stopped.How, stopped.Detail), stopped.Output)
		}
		return nil, err
	}
	if game.process == nil && game.pageSaves == nil && how.Audience != target.Player && !l.RealSaves {
		r.warn("the inspector did not start this game, so the replay uses its real save files; give its command after -- to protect them")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.latest = r
	return r, nil
}

// seedsOf reads a recording's last Setup, since a game may draw more seeds as it goes.
func seedsOf(how target.Start) ([]string, error) {
	if how.Seed != "" {
		if !wire.IsSeed(how.Seed) {
			return nil, fmt.Errorf("the seed %s is not a whole number", text.Quote(how.Seed))
		}
		return []string{how.Seed}, nil
	}
	if how.From == nil {
		return nil, nil
	}
	c := how.From.Recording().Cursor()
	if err := c.SeekNear(tape.EndOf(tape.MaxFrame)); err != nil {
		return nil, err
	}
	setup := c.Get(value.World, wire.SetupResource)
	var seeds []string
	for _, seed := range append([]value.Field{{Value: setup.Member("seed")}}, setup.Member("laterSeeds").Fields()...) {
		spelled, isText := seed.Value.Text()
		if id, isWhole := seed.Value.ID(); !isText && isWhole {
			spelled = id.String()
		}
		if !wire.IsSeed(spelled) || len(seeds) == wire.MostSeeds {
			break
		}
		seeds = append(seeds, spelled)
	}
	return seeds, nil
}

var modes = map[target.Audience]wire.Mode{target.Nobody: wire.Headless, target.Watcher: wire.Held, target.Player: wire.Play}

func (l *Launcher) launch(ctx context.Context, how target.Start, seeds []string) (*peer, error) {
	audience := how.Audience
	kept, err := l.savesOf(how)
	if err != nil {
		return nil, err
	}
	d, err := openDoor(modes[audience], seeds)
	if err != nil {
		return nil, err
	}
	defer d.close()
	terms := l.termsFor(how, kept)
	d.terms.Store(terms)
	limit, echo := cmp.Or(l.Timeout, DefaultConnectTimeout), l.Output
	if audience == target.Nobody {
		echo = nil
		if spare := l.takeSpare(); spare != nil {
			if err := spare.process.saves().Reset(kept); err != nil {
				spare.dismiss(nil)
				return nil, fmt.Errorf("cannot copy the game's saves: %w", err)
			}
			return spare.restart(ctx, d, limit)
		}
	}
	page, err := newVisit(l.Command, d.ticket, terms.Window)
	if err != nil {
		return nil, err
	}
	sandbox, err := l.openSaves(audience, kept)
	if err != nil {
		page.close()
		return nil, err
	}
	p, err := startProcess(l.Command, page, d.ticket, sandbox, echo)
	if err != nil {
		return nil, err
	}
	return d.admit(ctx, p, limit)
}

// await gets a game that the inspector did not start: by asking it to restart, or by waiting for the user.
func (l *Launcher) await(ctx context.Context, how target.Start, seeds []string) (*peer, error) {
	audience := how.Audience
	l.mu.Lock()
	lobby, latest := l.lobby, l.latest
	l.mu.Unlock()
	if lobby == nil {
		return nil, errors.New("the command that starts the game is missing")
	}
	if audience == target.Player {
		return lobby.admit(ctx, nil, forever)
	}
	kept, err := l.savesOf(how)
	if err != nil {
		return nil, err
	}
	// It is the user's own process, so it must not quit with the link, as a headless one does.
	d, err := openDoor(wire.Held, seeds)
	if err != nil {
		return nil, err
	}
	defer d.close()
	d.terms.Store(l.termsFor(how, kept))
	if latest != nil && latest.can(canRestart) {
		_ = latest.Close() // its owner gets the same error
	}
	if spare := l.takeSpare(); spare != nil {
		return spare.restart(ctx, d, cmp.Or(l.Timeout, DefaultConnectTimeout))
	}
	if audience == target.Nobody {
		return nil, errors.New("this starts the game many times, so the inspector must be given its command, after --")
	}
	if err := publish(d.ticket); err != nil {
		return nil, err
	}
	defer withdraw(d.ticket)
	return d.admit(ctx, nil, forever)
}

// keepSpare reports whether it took over the run's game.
func (l *Launcher) keepSpare(r *run) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	// A person who runs the game again wants today's code, which takes a new process.
	if l.closed || !slices.Contains(r.abilities, canRestart) || len(l.Command) > 0 && r.audience != target.Nobody {
		return false
	}
	l.spare = append(l.spare, r)
	return true
}

func (l *Launcher) takeSpare() *run {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.spare) > 0 {
		r := l.spare[len(l.spare)-1]
		l.spare = l.spare[:len(l.spare)-1]
		select {
		case <-r.disconnected:
			r.dismiss(nil)
		default:
			return r
		}
	}
	return nil
}

// Close ends the games that were kept for restarting, and stops listening.
func (l *Launcher) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.spare {
		r.dismiss(nil)
	}
	if l.lobby != nil {
		withdraw(l.lobby.ticket)
		l.lobby.close()
	}
	l.spare, l.lobby, l.closed = nil, nil, true
}
