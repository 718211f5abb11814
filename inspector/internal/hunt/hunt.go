// Package hunt plays a game to find the bugs that nobody has hit yet. docs/hunt.md describes it.
//
// It follows Go-Explore. An atlas keeps the places reached, each with the inputs
// that lead there. An explorer returns to a place that has seldom been tried, and makes a trip from it,
// choosing tactics by the level's geometry. The checks read each trip's recording, and a finding of a
// new kind or place is played again from the start, and shrunk.
package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// DefaultFrames is the budget of a hunt that is given neither frames nor time.
const DefaultFrames = 100_000

// MostJobs bounds Options.Jobs.
const MostJobs = 64

// The names of the findings that come from no check.
const (
	// Until is the finding that Options.Until has come true.
	Until = "until"
	// Crash is the finding that the game panicked, crashed or hung.
	Crash = "crash"
)

// Options say how to hunt. The zero value works.
type Options struct {
	// Frames and Time each bound the search, if they are set. Confirming and shrinking count towards neither.
	Frames int64
	Time   time.Duration
	// Seed decides the inputs, and is the seed of a linked game.
	Seed int64
	// Jobs is how many games run at once. With more than one, a hunt is not deterministic.
	Jobs int
	// Player is the id or label of the entity that the inputs move. If empty, it is found by trying them.
	Player string
	// Until is a condition that ends the hunt when it comes true.
	Until  string
	Checks checks.Options
	// Settings fill in what Checks leaves open, and say which findings are no bugs.
	Settings settings.Settings
	// Roles, in canonical spelling, are laid over those of the game.
	Roles map[string]string
	// Numbered is the number that the first bug's follows.
	Numbered int
	// Found is called when a bug has been confirmed, and again when it has been shrunk. Calls never overlap.
	Found func(Bug) error

	// blind plays random held inputs and never goes back, to be measured against. Unshrunk saves a measurement's time.
	blind, unshrunk bool
}

// A Hunt is one search. While it runs, other goroutines may ask for its Status, Coverage and Picture.
type Hunt struct {
	target  target.Target
	options Options
	until   *condition.Condition

	mu sync.Mutex
	// Until the player is known there is only one explorer, which alone writes the fields down to untilUnseen.
	level   *reel
	player  *player
	atlas   *atlas
	answers answers
	// untilUnseen is why the condition does not fit the game, until some recording has had all its names.
	untilUnseen error

	clock  clock
	frames int64
	// played counts the frames that the game got through, and quit is how it last ended by itself.
	played   int64
	quit     *target.Stopped
	problems []target.Problem
	skipped  []checks.Skip
	judged   bool
	// bugs includes those that are still being confirmed.
	bugs, reported []*bug
	shelf          shelf
	// reporting is held while Found is called.
	reporting sync.Mutex
}

// errOver ends a search that has used its budget, or met its condition.
var errOver = errors.New("the search is over")

// New prepares a hunt.
func New(t target.Target, options Options) (*Hunt, error) {
	h := &Hunt{target: t, options: options}
	if options.Frames == 0 && options.Time == 0 {
		h.options.Frames = DefaultFrames
	}
	h.options.Checks = options.Settings.Options(options.Checks)
	if c := &h.options.Checks; options.Until != "" {
		c.Custom = append(slices.Clip(c.Custom), checks.Custom{Info: checks.Info{Name: Until}, New: h.watchUntil})
		if len(c.Enable) > 0 {
			c.Enable = append(slices.Clip(c.Enable), Until)
		}
	}
	return h, h.options.Checks.Validate()
}

// Run searches until the budget is spent. Whatever the error, Status has the bugs found until then.
func (h *Hunt) Run(ctx context.Context) error {
	first := h.newExplorer(0)
	err := first.searchWhile(ctx, func() bool { return h.player == nil })
	if err == nil {
		err = h.searchTogether(ctx, first)
	}
	first.seat.leave()
	if !errors.Is(err, errOver) {
		return err
	}
	return h.whyBlind(first.probing)
}

// Watch is Run, with a look at the status every so often and at the end, on the caller's goroutine.
func (h *Hunt) Watch(ctx context.Context, every time.Duration, look func(Status)) error {
	done := make(chan error)
	go func() { done <- h.Run(ctx) }()
	for ticks := time.Tick(every); ; look(h.Status()) {
		select {
		case err := <-done:
			look(h.Status())
			return err
		case <-ticks:
		}
	}
}

// NotPlayed is a hunt that ended before it had explored anything.
type NotPlayed struct{ Reason string }

func (e *NotPlayed) Error() string { return "the hunt never played the game: " + e.Reason }

// noteEnding keeps what a trip's game has reported. It returns how the trip ended, which may now be with a crash or an adapter's error.
func (h *Hunt) noteEnding(run target.Run, ending error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if reporter, ok := run.(target.Reporter); ok {
		for _, problem := range reporter.Problems() {
			if !problem.IsCrash {
				h.problems = target.AddProblem(h.problems, problem)
			}
		}
	}
	stopped, hasStopped := errors.AsType[*target.Stopped](ending)
	if hasStopped && stopped.How != target.Quit {
		return ending
	}
	h.quit = cmp.Or(stopped, h.quit)
	return cmp.Or(target.Distrust(run), ending)
}

// adapterFailure returns the errors that the adapter has reported, after which no finding can be trusted, or nil.
func (h *Hunt) adapterFailure() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	failures := slices.DeleteFunc(slices.Clone(h.problems), func(p target.Problem) bool { return !p.IsError })
	if len(failures) == 0 {
		return nil
	}
	return &target.Untrusted{Problems: failures}
}

// whyBlind returns the reason, if there is one, that finding nothing means nothing.
func (h *Hunt) whyBlind(p probing) error {
	const ampleFrames = 5000
	switch {
	case h.untilUnseen != nil:
		return h.untilUnseen
	case h.player != nil || len(h.reported) > 0 || h.options.blind:
		return nil
	case h.quit != nil && 2*h.played < h.frames:
		return &NotPlayed{fmt.Sprintf("it played only %d of %s, since %v", h.played, text.Count(h.frames, "frame"), h.quit)}
	case p.rounds < leastRounds && h.frames < ampleFrames:
		return &NotPlayed{fmt.Sprintf("%s were too few to find the player; allow more, or name it with --player", text.Count(h.frames, "frame"))}
	case h.options.Player != "":
		return fmt.Errorf("no entity with a position had the id or label %s", text.Quote(h.options.Player))
	}
	return fmt.Errorf("nothing was seen to answer to input in %s, so the level was not explored; "+
		"if the player is recorded, name it with --player", text.Count(h.frames, "frame"))
}

// searchTogether runs every job to its end. A failure of one cancels the others.
func (h *Hunt) searchTogether(parent context.Context, first *explorer) error {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	var jobs sync.WaitGroup
	explorers := []*explorer{first}
	for job := 1; job < h.options.Jobs; job++ {
		x := h.newExplorer(job)
		x.keys, x.quits = slices.Clone(first.keys), maps.Clone(first.quits)
		explorers = append(explorers, x)
	}
	for _, x := range explorers {
		jobs.Go(func() {
			defer x.seat.leave()
			if err := x.searchWhile(ctx, func() bool { return true }); !errors.Is(err, errOver) {
				cancel(err)
			}
		})
	}
	jobs.Wait()
	return cmp.Or(parent.Err(), context.Cause(ctx), errOver)
}

func (x *explorer) searchWhile(ctx context.Context, wanted func() bool) (err error) {
	x.countSearchers(1)
	defer x.countSearchers(-1)
	// A fault of the hunt's own must not take its findings with it, nor the window.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	for err == nil && wanted() {
		// No game is started for a budget that is spent.
		if _, err = x.spend(0); err == nil {
			err = cmp.Or(x.trip(ctx), ctx.Err())
		}
	}
	return err
}

func (h *Hunt) newExplorer(job int) *explorer {
	return &explorer{Hunt: h, seat: seat{hunt: h}, random: rand.New(rand.NewPCG(uint64(h.options.Seed), uint64(job))),
		hops: map[key]int{}, quits: map[key]int{}, rams: map[face]int{}, mishaps: map[edge]int{}}
}

func (h *Hunt) start() target.Start { return target.Start{Seed: strconv.FormatInt(h.options.Seed, 10)} }

// spend takes so many frames from the budget, or as many as it has left. If that is none, the error is errOver.
func (h *Hunt) spend(frames int) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.spent() >= 1 || slices.ContainsFunc(h.reported, func(b *bug) bool { return b.check == Until }) {
		return 0, errOver
	}
	if h.options.Frames > 0 {
		frames = int(min(int64(frames), h.options.Frames-h.frames))
	}
	h.frames += int64(frames)
	return frames, nil
}

// spent is the part of the budget that is gone. The lock is held.
func (h *Hunt) spent() (part float64) {
	if h.options.Frames > 0 {
		part = float64(h.frames) / float64(h.options.Frames)
	}
	if h.options.Time > 0 {
		part = max(part, h.clock.read().Seconds()/h.options.Time.Seconds())
	}
	return min(part, 1)
}

// compileUntil is strict once it can be: a linked game may only show a component or an event after a while.
func (h *Hunt) compileUntil(r *tape.Recording) (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.options.Until == "" || h.until != nil && h.untilUnseen == nil {
		return nil
	}
	_, h.untilUnseen = condition.Compile(h.options.Until, r)
	if h.until == nil {
		h.until, err = condition.CompileAhead(h.options.Until, r)
	}
	if _, namesAllAtOnce := h.target.(target.Rewinder); namesAllAtOnce {
		return cmp.Or(err, h.untilUnseen)
	}
	return err
}

// watchUntil makes the condition a check, so that it is confirmed and shrunk like any other.
func (h *Hunt) watchUntil() func(*world.World, func(string, ...value.ID)) {
	watcher := h.until.Watch()
	var matches []condition.Match
	return func(w *world.World, report func(string, ...value.ID)) {
		// What is true from the start waits a step, since no check may blame a start.
		if matches = append(matches, watcher.Check(w.Cursor)...); len(matches) == 0 || w.Cursor.Step().IsFresh() {
			return
		}
		if m := matches[0]; m.Entity == value.None || m.Entity == value.World {
			report(h.options.Until + " came true.")
		} else {
			report(h.options.Until+" came true for "+m.Name+".", m.Entity)
		}
		matches = nil
	}
}
