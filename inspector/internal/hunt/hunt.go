// Package hunt plays a game to find the bugs that nobody has hit yet. docs/hunt.md describes it.
//
// It follows Go-Explore. An atlas keeps the places reached, each with the inputs that lead there.
// An explorer returns to a place that has seldom been tried, and makes a trip from it, choosing among
// tactics by what each has lately found. The checks read each trip's recording. A new bug is reported
// at once, confirmed by playing it again from the start, and shrunk when the search is over.
package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/asserts"
	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// DefaultFrames is the budget of a hunt that is given neither frames nor time.
const DefaultFrames = 100_000

// MostJobs bounds Options.Jobs.
const MostJobs = 64

// The names of the findings that come from no check.
const (
	// Until is the finding that Options.Until has come true.
	Until = asserts.UntilName
	// Crash is the finding that the game panicked, crashed or hung.
	Crash = "crash"
)

// Options say how to hunt. The zero value works.
type Options struct {
	// Frames bounds the search, and Time the whole hunt, if they are set.
	Frames int64
	Time   time.Duration
	// Seed decides the inputs, and is the seed of a linked game unless From is set.
	Seed int64
	// Jobs is how many games run at once. With more than one, a hunt is not deterministic.
	Jobs int
	// Player is the id or label of the entity that the inputs move. If empty, it is found by trying them.
	Player string
	// Avoid names inputs and on-screen buttons that are never pressed.
	Avoid []string
	// Opening is played at each start, before the hunt takes over.
	Opening target.Script
	// From, if set, gives a linked game its seed and its saves.
	From *tape.Recording
	// Until is a condition that ends the hunt when it comes true.
	Until  string
	Checks checks.Options
	// Settings fill in what Checks leaves open, and say which findings are no bugs.
	Settings settings.Settings
	// Roles, in canonical spelling, are laid over those of the game.
	Roles map[string]string
	// Numbered is the number that the first bug's follows.
	Numbered int
	// Found is called as soon as there is a recording of a bug, and again when it is confirmed, shrunk or withdrawn. Calls never overlap.
	Found func(Bug) error
}

// A Hunt is one search. While it runs, other goroutines may ask for its Status, Coverage and Picture.
type Hunt struct {
	target  target.Target
	options Options
	tactics []tactic
	// explorers has one for each job. Until the player is known only the first plays.
	explorers []*explorer
	// opening is the path that every run begins with.
	opening *path

	// mu guards all that follows. The player and the atlas are set once, while there is only one explorer.
	mu     sync.Mutex
	budget budget
	player *player
	atlas  *atlas
	// firstScene is what the map shows if the player is never found.
	firstScene snapshot
	// responses is how the player has moved under each key.
	responses   responses
	keyNotes    map[key]*keyNotes
	encounters  encounters
	guesses     guesses
	checkpoints checkpoints
	until       untilCondition

	// quit is how the game last ended by itself.
	quit     *target.Stopped
	problems []target.Problem
	warnings []string
	skipped  []checks.Skip
	judged   bool
	// bugs includes those that are still being confirmed.
	bugs, reported []*bug
	// explained has those that a guess withdrew, in case it is revised again.
	explained []*bug
	// unconfirmed has, trip by trip, those whose confirming has been left until after the search.
	unconfirmed [][]*bug
	shrinking   *bug
	// reporting is held while Found is called.
	reporting sync.Mutex
}

// errOver ends a search that has used its budget, or met its condition.
var errOver = errors.New("the search is over")

// New prepares a hunt.
func New(t target.Target, options Options) (*Hunt, error) {
	if options.Frames == 0 && options.Time == 0 {
		options.Frames = DefaultFrames
	}
	h := &Hunt{
		target: t, options: options, tactics: allTactics(), opening: pathOf(options.Opening),
		budget: budget{mostFrames: options.Frames, mostTime: options.Time}, keyNotes: map[key]*keyNotes{}, encounters: newEncounters(),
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

// Run searches and then shrinks, until the budget is spent. Whatever the error, Status has the bugs found until then.
func (h *Hunt) Run(parent context.Context) (err error) {
	defer catchPanic(&err)
	ctx, cancel := h.startClock(parent)
	defer cancel()
	defer h.stopClock()
	// What shrinking leaves of its share of the time goes back to the search.
	for more := true; more && err == nil; more = h.canSearchOn() {
		err = h.search(ctx)
		if err == nil {
			err = h.confirmRest(ctx)
		}
		if err == nil {
			err = h.shrinkAll(ctx)
		}
	}
	if parent.Err() != nil {
		return parent.Err()
	}
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return h.whyBlind()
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

// search makes trips until its part of the budget is spent, and then ends its games.
func (h *Hunt) search(ctx context.Context) error {
	if h.explorers == nil {
		h.explorers = []*explorer{h.newExplorer(0)}
	}
	first := h.explorers[0]
	defer first.driver.close()
	err := first.searchWhile(ctx, func() bool { return h.player == nil })
	if err == nil {
		err = h.searchTogether(ctx)
	}
	if errors.Is(err, errOver) {
		return nil
	}
	return err
}

// searchTogether runs every job to its end. A failure of one cancels the others, unless it is only that
// the game will not start again beside them, as a browser will not on a profile that is in use.
func (h *Hunt) searchTogether(parent context.Context) error {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	for len(h.explorers) < h.options.Jobs {
		h.explorers = append(h.explorers, h.newExplorer(len(h.explorers)))
	}
	var jobs sync.WaitGroup
	running := len(h.explorers)
	retire := func(err error) bool {
		h.mu.Lock()
		defer h.mu.Unlock()
		running--
		if _, didNotStart := errors.AsType[*startFailure](err); !didNotStart || running == 0 || ctx.Err() != nil {
			return false
		}
		h.warn("the hunt went on with fewer jobs, since another copy of the game did not start: " + err.Error())
		return true
	}
	for _, x := range h.explorers {
		jobs.Go(func() {
			defer x.driver.close()
			err := x.searchWhile(ctx, func() bool { return true })
			if errors.Is(err, errOver) {
				return
			}
			hasRetired := retire(err)
			if !hasRetired {
				cancel(err)
			}
		})
	}
	jobs.Wait()
	return cmp.Or(context.Cause(ctx), errOver)
}

func (x *explorer) searchWhile(ctx context.Context, wanted func() bool) (err error) {
	defer catchPanic(&err)
	for err == nil && wanted() {
		// No game is started for a budget that is spent.
		_, err = x.spend(0)
		if err == nil {
			err = cmp.Or(x.makeTrip(ctx), ctx.Err())
		}
	}
	return err
}

// catchPanic is to be deferred. A fault of the hunt's own must not take its findings with it, nor the window.
func catchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
	}
}

// warn needs the lock.
func (h *Hunt) warn(warning string) {
	if !slices.Contains(h.warnings, warning) {
		h.warnings = append(h.warnings, warning)
	}
}

// start says how each run begins.
func (h *Hunt) start() target.Start {
	if h.options.From != nil {
		return target.Start{From: h.options.From.Cursor()}
	}
	return target.Start{Seed: strconv.FormatInt(h.options.Seed, 10)}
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
func (h *Hunt) whyBlind() error {
	const ampleFrames = 5000
	frames := text.Count(h.budget.frames, "frame")
	switch {
	case h.until.misfit != nil:
		return h.until.misfit
	case len(h.reported) > 0:
		return nil
	case h.player != nil && len(h.atlas.reached) <= 1 && h.responses.all.moved == 0:
		// One that was taken on its name alone may have been behind a title screen all along.
		return &NotPlayed{h.player.name + " never moved, so the level was not explored. " + strings.TrimSuffix(h.adviceOnMenus(), ".")}
	case h.player != nil:
		return nil
	case h.quit != nil && 2*h.budget.played < h.budget.frames:
		return &NotPlayed{fmt.Sprintf("it played only %d of %s, since %v", h.budget.played, frames, h.quit)}
	case h.explorers[0].probing.rounds < leastRoundsIfNamed && h.budget.frames < ampleFrames:
		return &NotPlayed{frames + " were too few to find the player; allow more, or name it with --player"}
	case h.options.Player != "":
		return fmt.Errorf("no entity with a position had the id or label %s", text.Quote(h.options.Player))
	}
	return fmt.Errorf("nothing was seen to answer to input in %s, so the level was not explored. %s "+
		"If the player is already in play, name it with --player", frames, h.adviceOnMenus())
}

// adviceOnMenus says what to do about a hunt that never got into play.
func (h *Hunt) adviceOnMenus() string {
	return fmt.Sprintf(`Inputs tried: %s. If the game needs another, as a title screen may, name it in %s, like "inputs": ["j"]. `+
		"Or play past the menu with the command run, and give that recording to --from.",
		cmp.Or(strings.Join(h.triedInputs(), ", "), "none"), settings.FileName)
}
