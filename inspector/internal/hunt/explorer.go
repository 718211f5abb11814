package hunt

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// How long a trip goes on with nothing new, and at most, in frames. A restart is slow, so a trip that needed one makes long use of it.
const (
	patienceRestored, longestRestored = 150, 1200
	patienceReplayed, longestReplayed = 1500, 20_000
	// patienceOutside is how long to wait for a player who is outside the level to come back.
	patienceOutside = 120
)

var (
	// errTripOver ends a trip that has stopped finding anything new.
	errTripOver = errors.New("the trip is over")
	// errInterrupted ends a tactic whose player has gone, been moved elsewhere or stopped answering.
	// So a tactic that has had no error always has its player.
	errInterrupted = errors.New("the player was lost")
)

// An explorer makes one trip after another, in a game of its own.
type explorer struct {
	*Hunt
	driver  driver
	random  *rand.Rand
	probing probing
	// keys are those that are in use for play.
	keys    []key
	gait    gait
	terrain terrain
	yields  yields
	// barrenTrips counts those since the last that reached a new place.
	barrenTrips int
	// regains counts the times that it has got back into play after losing the player, and has failed to.
	regains struct{ won, lost int }
	trip
}

// A trip is what an explorer knows of the run that it is playing.
type trip struct {
	world  *world.World
	judge  judge
	keypad keypad
	flight flight
	sight  sight
	// me is the player, or nil while it is gone, and body is whichever of it and its parts has its shape.
	me, body *world.Entity
	myID     value.ID
	room     *room
	// began is the frame that it went back to.
	began int64
	// gone counts the things that have gone from the level, such as keys and doors.
	gone int
	// movedFrom is where the middle of the player was when the present move began.
	movedFrom plane.Vec
	// stillFrames is how long the player has not moved, though it was given input.
	stillFrames int
	// isAdvancing is set while exploring keeps reaching new places.
	isAdvancing bool
	// quarry, if set, is the body that the next tactic must go for.
	quarry *world.Entity
	// earned is the reward of the tactic that is playing.
	earned     float64
	isSurveyed bool
	// The trip ends at the first of these frames: when it has found nothing, been outside or simply gone on for too long.
	dullAt, outsideAt, endAt int64
	patience                 int64
	// clickAt is the frame from which a menu that comes up may be clicked.
	clickAt int64
}

func (h *Hunt) newExplorer(job int) *explorer {
	return &explorer{
		Hunt: h, driver: driver{hunt: h}, random: rand.New(rand.NewPCG(uint64(h.options.Seed), uint64(job))),
		gait: gait{hops: map[key]int{}, failures: map[edge]int{}}, yields: make(yields, len(h.tactics)),
	}
}

// now is the last frame that has been played.
func (x *explorer) now() int64 { return x.driver.path.length() }

func (x *explorer) between(least, most int) int { return least + x.random.IntN(most-least+1) }

// makeTrip goes back to a spot, plays on from there, and has the checks read what happened.
func (x *explorer) makeTrip(ctx context.Context) error {
	from := &spot{path: x.opening}
	if x.player != nil {
		x.mu.Lock()
		from = x.atlas.entry
		if !x.probing.owesEntry {
			from = x.atlas.choose(x.random, !x.driver.restores(), x.opening.length())
		}
		x.probing.owesEntry = false
		x.mu.Unlock()
	}
	x.trip = trip{room: from.room, gone: from.gone, began: from.path.length()}
	x.sight.rooms = []roomEntry{{0, from.room}}
	err := x.driver.returnTo(ctx, from.path)
	if x.driver.cursor == nil {
		return err
	}
	x.mu.Lock()
	x.firstScene = cmp.Or(x.firstScene, snapshot{x.driver.buffer, x.now()})
	x.mu.Unlock()
	defer x.endSurvey()
	err = cmp.Or(x.beginSurvey(), err)
	if err == nil {
		x.world = world.Open(x.driver.cursor)
		x.world.CatchUp()
		if x.player == nil {
			err = x.probe(ctx)
		} else {
			err = x.roam(ctx, from)
		}
	}
	return x.endTrip(ctx, err)
}

// endTrip judges the trip even if the hunt has been stopped, so that nothing that it played is lost.
func (x *explorer) endTrip(ctx context.Context, err error) error {
	if stopped, ok := errors.AsType[*target.Stopped](err); ok && stopped.How == target.Quit {
		x.noteQuit(stopped.Frame)
	}
	isOrderly := err == nil || target.Ended(err) || errors.Is(err, errTripOver) || errors.Is(err, errOver) || ctx.Err() != nil
	if !isOrderly {
		return err
	}
	if err := x.driver.sync(); err != nil {
		return err
	}
	if _, crashed := crashOf(nil, err); crashed && x.player == nil {
		x.probing.caution += transitionFrames
	}
	x.mu.Lock()
	x.checkpoints.count(x.driver.buffer)
	x.mu.Unlock()
	ending := x.noteEnding(x.driver.run, err)
	if err := x.adapterFailure(); err != nil {
		return err
	}
	if err := x.judgeToEnd(context.WithoutCancel(ctx), ending); err != nil {
		return err
	}
	// A game that cannot go back is about to be started again anyway, and some cannot run twice at once.
	if target.Ended(ending) || !x.driver.restores() {
		x.driver.close()
	}
	if err := x.confirmTrip(ctx); err != nil {
		return err
	}
	if errors.Is(err, errOver) {
		return errOver
	}
	return nil
}

// noteQuit blames the keys that went down just before the game quit.
func (x *explorer) noteQuit(lastFrame int64) {
	if lastFrame >= x.opening.length() {
		x.blame(lastFrame+1, quits)
		return
	}
	// People end a recording by quitting, so the opening stops a second short of that.
	const secondFrames = 60
	if x.player == nil {
		x.opening = x.opening.upTo(lastFrame - secondFrames)
	}
}

// roam plays one tactic after another.
func (x *explorer) roam(ctx context.Context, from *spot) error {
	x.takeControl()
	x.isAdvancing = true
	now := x.now()
	if x.driver.restores() {
		x.patience, x.endAt = patienceRestored, now+longestRestored
	} else {
		// Once going back has stopped paying, it is done ever more seldom.
		x.patience, x.endAt = max(patienceReplayed, now)<<min(x.barrenTrips, 3), now+max(longestReplayed, now)
	}
	x.barrenTrips++
	x.dullAt, x.outsideAt = now+x.patience, now+patienceOutside
	var err error
	if x.me == nil {
		err = errInterrupted
	} else if from.meets != nil {
		err = x.meetAgain(ctx, from.meets)
	}
	for {
		if errors.Is(err, errInterrupted) {
			err = x.regainControl(ctx)
		}
		if err != nil {
			return err
		}
		err = x.playOn(ctx)
	}
}

// playOn does whatever is due, or else plays one tactic.
func (x *explorer) playOn(ctx context.Context) error {
	if x.now() >= x.dullAt {
		if x.endsWhenDull() {
			return errTripOver
		}
		x.dullAt = x.now() + x.patience
	}
	if err := x.judgeIfDue(ctx); err != nil {
		return err
	}
	if x.me == nil {
		return errInterrupted
	}
	if x.now() >= x.keypad.until {
		x.resetKeypad()
	}
	if button, ok := x.buttonInPlay(); ok {
		return x.clickInPlay(ctx, button)
	}
	wasDue, err := x.learnKeys(ctx)
	if wasDue {
		return err
	}
	if k, down, ok := x.nextToHop(); ok {
		return x.hop(ctx, k, down)
	}
	if x.mayBeTank() {
		return x.testTank(ctx)
	}
	return x.playTactic(ctx, func(tactic) bool { return true })
}

// takeControl finds the player in a world that has just been read anew.
func (x *explorer) takeControl() {
	x.sight = newSight(x.sight)
	x.myID = cmp.Or(x.myID, x.player.id)
	x.findMe()
	x.resetKeypad()
}

// findMe looks the player up, and reports whether it is another entity than it was.
func (x *explorer) findMe() (changed bool) {
	was := x.me
	x.me, x.body = x.player.in(x.world, x.myID), nil
	if x.me != nil {
		x.myID, x.body = x.me.ID, bodyOf(x.world, x.me)
		x.terrain.follow(x.world, x.body, x.player.side, x.room, x.gone)
	}
	return x.me != was
}
