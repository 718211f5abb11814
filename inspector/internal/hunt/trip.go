package hunt

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// How long a trip goes on, in frames. A restart is slow, so one that needed it makes long use of it.
const (
	patienceRestored, longestRestored = 150, 1200
	patienceReplayed, longestReplayed = 1500, 20_000
	// patienceLost is how long to wait for a player who is gone, or outside the level, to come back.
	patienceLost = 120
	// firstJudged is when the checks first read a trip that is still going on.
	firstJudged = 1500
	// longestBlind is when random play starts over.
	longestBlind = 10_000
)

// errTripOver ends a trip that has stopped finding anything new.
var errTripOver = errors.New("the trip is over")

// An explorer makes one trip after another, in a game of its own.
type explorer struct {
	*Hunt
	seat    seat
	random  *rand.Rand
	probing probing
	keys    []key
	ground  ground
	// mishaps counts the times that each step of a route has gone wrong.
	mishaps map[edge]int
	jump    jump
	// For each key, hops counts the times that it has been tried as the jump, and quits those that the game has quit on it.
	hops, quits map[key]int
	rams        map[face]int
	// speed is how far the player has lately gone in a frame, when it has gone anywhere.
	speed float64

	// The rest is of the present trip.
	world  *world.World
	hand   hand
	flight flight
	// me is the player, or nil while it is gone, and here is its place.
	me   *world.Entity
	myID value.ID
	here *place
	gone int
	// onARoll is set while exploring keeps reaching new places.
	onARoll bool
	// The trip ends at the first of these frames: when it has been dull, lost or simply on for too long.
	dullAt, lostAt, endAt int64
	patience              int64
}

// trip goes back to a spot, plays on from there, and has the checks read what happened.
func (x *explorer) trip(ctx context.Context) error {
	from, probing := start(), x.player == nil
	if !probing && !x.options.blind {
		x.mu.Lock()
		from = x.atlas.choose(x.random, !x.seat.restores())
		x.mu.Unlock()
	}
	err := x.seat.returnTo(ctx, from.path)
	if x.seat.cursor == nil {
		return err
	}
	if x.mu.Lock(); x.level == nil {
		x.level = x.seat.reel
	}
	x.mu.Unlock()
	if err == nil {
		x.world = world.Open(x.seat.cursor)
		if x.world.CatchUp(); probing {
			err = x.probe(ctx)
		} else {
			err = x.roam(ctx, from)
		}
	}
	if stopped, ok := errors.AsType[*target.Stopped](err); ok && stopped.How == target.Quit {
		x.blameQuit(stopped.Frame)
	}
	if !target.Ended(err) && err != nil && !errors.Is(err, errTripOver) && !errors.Is(err, errOver) {
		return err
	}
	x.mu.Lock()
	x.shelf.count(x.seat.reel)
	x.mu.Unlock()
	ending := x.noteEnding(x.seat.run, err)
	if err := x.adapterFailure(); err != nil {
		return err
	}
	judgeErr := x.judge(ctx, &x.seat, ending)
	if target.Ended(ending) {
		x.seat.leave()
	}
	if errors.Is(err, errOver) {
		return cmp.Or(judgeErr, errOver)
	}
	return judgeErr
}

func (x *explorer) roam(ctx context.Context, from *spot) (err error) {
	x.learnKeys(false)
	x.myID, x.here, x.gone = x.player.id, nil, from.gone
	x.me = x.player.in(x.world, x.myID)
	x.takeUpHand()
	x.onARoll = true
	now := x.seat.path.length()
	switch {
	case x.options.blind:
		x.patience, x.endAt = longestBlind, longestBlind
	case x.seat.restores():
		x.patience, x.endAt = patienceRestored, now+longestRestored
	default:
		x.patience, x.endAt = max(patienceReplayed, now), now+max(longestReplayed, now)
	}
	x.dullAt, x.lostAt = now+x.patience, now+patienceLost
	if x.me == nil && from.path == nil {
		x.lostAt = x.dullAt // it may be behind a title screen
	}
	if prey := x.world.Entity(from.meets); from.meets != value.None && prey != nil && x.me != nil {
		err = x.runInto(ctx, prey)
	}
	for judgeAt := now + firstJudged; err == nil; {
		if played := x.seat.path.length(); played >= judgeAt {
			// Each look reads the trip from its start, so they grow further apart.
			judgeAt = played + max(firstJudged, played/4)
			if err := x.judge(ctx, &x.seat, nil); err != nil {
				return err
			}
		}
		if x.learnKeys(false); x.seat.path.length() >= x.hand.until {
			x.takeUpHand()
		}
		before := x.seat.path
		// A tactic may find that there is nothing to do.
		if err = x.nextTactic()(x, ctx); err == nil && x.seat.path == before {
			err = x.move(ctx, target.Input{}, shortestHold)
		}
	}
	return err
}

// advance holds an input, and reads what came of it.
func (x *explorer) advance(ctx context.Context, input target.Input, frames int) error {
	err := x.seat.hold(ctx, input, frames)
	for c := x.seat.cursor; c.Next(); {
		if x.world.Advance(); c.EndsFrame() && x.player != nil {
			x.watchFrame()
		}
	}
	return cmp.Or(x.seat.cursor.Err(), err)
}

func (x *explorer) watchFrame() {
	for _, e := range x.world.Died {
		if x.player.company[e.ID] && !e.Projectile {
			x.gone++
		}
	}
	present := x.me != nil && !x.me.Dead && x.me.Placed && x.me.Position.Finite()
	onFoot := present && x.isOnFoot()
	x.mu.Lock()
	defer x.mu.Unlock()
	// A level may be built as the player goes.
	for _, e := range x.world.Born {
		if e.Solid && e.Collider != nil {
			x.atlas.level = x.atlas.level.Union(e.Area())
		}
	}
	if !present {
		return
	}
	x.flight.watch(x.me.Middle())
	if onFoot {
		floor := x.atlas.floorAt(x.foothold())
		if floor.visits++; floor.visits == 1 {
			x.dullAt = x.world.Frame + x.patience
		}
	}
	if p := x.atlas.at(x.me.Middle()); p != x.here {
		if x.here = p; x.atlas.visit(p) && !p.outside {
			x.dullAt = x.world.Frame + x.patience
		}
	}
}

// move is one step of a tactic. It puts the moment that it ends at into the atlas.
func (x *explorer) move(ctx context.Context, input target.Input, frames int) error {
	was, from := x.me, plane.Vec{}
	if was != nil {
		from = was.Position
	}
	x.here = nil
	if err := x.advance(ctx, input, frames); err != nil {
		return err
	}
	now := x.seat.path.length()
	if x.me = x.player.in(x.world, x.myID); x.me != nil && x.me != was {
		if x.myID = x.me.ID; was != nil {
			x.gone = 0 // the level has most likely been built again with it
		}
	} else if x.me != nil {
		travel := x.me.Position.Sub(from)
		if x.jump.known() {
			travel.Y = 0
		}
		x.noteSpeed(travel.Len() / float64(frames))
		if err := x.offerSpot(ctx); err != nil {
			return err
		}
	}
	if now >= x.lostAt || now >= x.endAt {
		return errTripOver
	}
	return nil
}

// isLost reports whether the player is gone, or outside the level.
func (x *explorer) isLost() bool { return x.me == nil || x.seat.path.length() >= x.lostAt }

func (x *explorer) noteSpeed(speed float64) {
	const memory, crawl = 0.9, 0.3
	if speed > crawl*x.speed && speed < x.player.side {
		x.speed = memory*cmp.Or(x.speed, speed) + (1-memory)*speed
	}
}

func (x *explorer) offerSpot(ctx context.Context) error {
	near := slices.DeleteFunc(x.bodiesWithin(nearSides), func(e *world.Entity) bool { return !x.player.company[e.ID] || !x.isClear(x.me.Middle(), e.Middle()) })
	s := &spot{path: x.seat.path, gone: x.gone, meets: value.None, aloft: x.jump.known() && !x.isOnFoot()}
	x.mu.Lock()
	here := x.atlas.at(x.me.Middle())
	kept, richer := here.offer(s)
	for _, e := range near {
		if !s.aloft && x.atlas.meet(e, *s) {
			kept = true
		}
	}
	x.mu.Unlock()
	if now := s.path.length(); richer {
		x.dullAt = max(x.dullAt, now+x.patience/2)
	}
	if !here.outside {
		x.lostAt = s.path.length() + patienceLost
	}
	if !kept || x.options.blind {
		return nil
	}
	return x.seat.keep(ctx)
}
