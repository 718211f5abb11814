package hunt

import (
	"context"
	"errors"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// A round of probing gives each key a turn alone, and no key one too.
const (
	// leastRounds and clearObedience make it very unlikely that luck picks out another entity.
	leastRounds    = 5
	clearObedience = 3.5
	// Weaker signs will do for an entity that is named like the player, and for any after patientRounds.
	leastRoundsIfNamed, patientRounds = 3, 16
	faintObedience                    = 2.2
	// hintOfObedience is a little above that of an entity that ignores the keys.
	hintOfObedience = 1.4
	// probePatience is how many frames the first trip goes on with no new screen. Each later one has as many more.
	probePatience = 2000
	// transitionFrames is long enough for a fade from one screen to the next.
	transitionFrames = 45
)

// probing is what is known while the player is being looked for.
type probing struct {
	rounds, trips int
	// turns are the keys that this round has yet to try. The zero key is no input.
	turns      []key
	candidates map[candidateID]*candidate
	// orphans has, for each kind, the best record of one that has died. One that is born takes it over, as a player that respawns must.
	orphans map[string]*candidate
	screens map[string]bool
	// stillTurns counts the latest turns in which nothing moved.
	stillTurns int
	// spawned has, for each key, one body for each frame of its last turn in which any was born.
	spawned map[key][]*world.Entity
	// opener is the last key after which there was another screen.
	opener key
	// caution is how long to wait after each key in a menu. It grows with each crash, as a press during a transition is a common cause.
	caution int
	// nextLesson is the hunt's frame from which the keys that steer may be looked for again.
	nextLesson int64
	// owesEntry is set while every way in the atlas leads through the probing, which may have cost the player dear.
	owesEntry bool
	// cramped is the axis, if any, along which the player had no room when it was found.
	cramped plane.Vec
}

// probe tries the keys and the buttons one at a time, until some entity is seen to answer them.
func (x *explorer) probe(ctx context.Context) error {
	p := &x.probing
	if p.candidates == nil {
		p.candidates, p.orphans, p.screens = map[candidateID]*candidate{}, map[string]*candidate{}, map[string]bool{}
	}
	p.trips++
	p.opener, p.spawned = key{}, map[key][]*world.Entity{}
	x.sight = newSight(x.sight)
	// Many games name their inputs and buttons only once they have run a frame.
	if err := x.advance(ctx, target.Input{}, releaseFrames, nil); err != nil {
		return err
	}
	patience := int64(probePatience * p.trips)
	for giveUpAt, roundsWithoutLead := x.now()+patience, 0; x.now() < giveUpAt; {
		screens := len(p.screens)
		if err := x.probeRound(ctx); err != nil {
			return err
		}
		// Kinds that come and go make new screens without end.
		const mostScreens = 32
		if len(p.screens) > screens && screens < mostScreens {
			giveUpAt = x.now() + patience
		}
		if c := x.likeliestPlayer(); c != nil {
			return x.beginPlay(ctx, c)
		}
		if err := x.judgeIfDue(ctx); err != nil {
			return err
		}
		if p.rounds >= leastRoundsIfNamed && p.caution == 0 && !x.showsPromise() {
			if err := x.hurry(ctx); err != nil {
				return err
			}
		}
		roundsWithoutLead++
		if !x.hasLostItsLead() {
			roundsWithoutLead = 0
		}
		// A game that can be restored is quicker to start again than to bring back from its game over.
		const respawnRounds = 3
		if roundsWithoutLead >= respawnRounds || (roundsWithoutLead > 0 && x.driver.restores()) {
			break
		}
	}
	return nil
}

// probeRound finishes the round that is under way, which a key that quits may have cut short.
func (x *explorer) probeRound(ctx context.Context) error {
	p := &x.probing
	if len(p.turns) == 0 {
		p.turns = append(x.allKeys(), key{})
		x.random.Shuffle(len(p.turns), func(i, j int) { p.turns[i], p.turns[j] = p.turns[j], p.turns[i] })
	}
	if err := x.probeButtons(ctx); err != nil {
		return err
	}
	for len(p.turns) > 0 {
		k := p.turns[0]
		p.turns = p.turns[1:]
		// A key that has quit is tried ever more seldom but never given up, as Enter quits on one line of a menu and starts on another.
		notes := x.notes(k)
		suspicion := max(1+notes.disruptions-notes.resumes, 1)
		isPastMenus := p.rounds >= leastRoundsIfNamed && x.showsPromise()
		if (suspicion > 2 && isPastMenus) || x.random.IntN(suspicion*suspicion*suspicion) > 0 {
			continue
		}
		if err := x.probeKey(ctx, k); err != nil {
			return err
		}
	}
	p.rounds++
	return nil
}

// probeButtons clicks a button that is new. While nothing answers to the keys it also clicks old ones, or anywhere.
func (x *explorer) probeButtons(ctx context.Context) error {
	if _, hasMouse := x.mouseButton(); !hasMouse {
		return nil
	}
	isStuck := x.probing.rounds > 1 && !x.isAnyAnswering()
	buttons, before := x.buttons(), x.screen()
	if len(buttons) == 0 {
		if !isStuck {
			return nil
		}
		return x.click(ctx, x.blindButton())
	}
	b := x.bestButton(buttons)
	isAtStart := x.now() <= x.opening.length()+turnFrames
	if x.notes(b.key).presses > 0 && !isStuck && !isAtStart {
		return nil
	}
	err := x.clickAndWait(ctx, b, transitionFrames+x.probing.caution)
	x.noteScreen(b.key, before)
	return err
}

func (x *explorer) isFrozen() bool { return x.probing.stillTurns > len(x.allKeys()) }

func (x *explorer) noteScreen(k key, before string) {
	now := x.screen()
	x.probing.screens[now] = true
	if now != before {
		x.probing.opener = k
	}
}

// probeKey presses a key, and notes how each entity answers.
func (x *explorer) probeKey(ctx context.Context, k key) error {
	p := &x.probing
	from, screen, lead := x.driver.path, x.screen(), x.leadingCandidate(true)
	if x.hasFlooded(k) {
		x.note(k, func(n *keyNotes) {
			n.failedTests += mostTests
			n.disruptions += mostTests
			n.lastDisruption = floods
		})
		clear(p.candidates) // what was seen in the crush says little
		return errTripOver
	}
	p.spawned[k] = nil
	t, err := x.playTurn(ctx, k, !x.needsSinglePresses(), func() {
		if i := slices.IndexFunc(x.world.Born, isPhysical); i >= 0 {
			p.spawned[k] = append(p.spawned[k], x.world.Born[i])
		}
		if lead != nil && lead.obedience() > hintOfObedience && slices.Contains(x.world.Died, lead.entity) {
			x.blame(x.world.Frame, leaves)
		}
	})
	if err != nil {
		return err
	}
	x.buryCandidates()
	keys := x.allKeys()
	p.stillTurns++
	for e := range x.world.All() {
		if !e.Placed || e.Projectile {
			continue
		}
		c := x.candidateFor(e, t)
		if c == nil {
			continue
		}
		answer := t.answerOf(e)
		if !answer.IsZero() && !c.isAnswering {
			c.entry, c.starter = from, p.opener
		}
		c.take(keys, k, answer)
	}
	if len(t.motions) > 0 {
		p.stillTurns = 0
	}
	x.noteScreen(k, screen)
	if p.caution > 0 && !x.isAnyAnswering() {
		return x.advance(ctx, target.Input{}, p.caution, nil)
	}
	return nil
}

func isPhysical(e *world.Entity) bool { return e.Collider != nil && !e.IsSensor() && !e.Projectile }

// hasFlooded reports whether a key made a body in most frames that it was down, and those are still there a round later.
// Such a key is for debugging, and soon buries the player. It is not to blame if they also come with no key.
func (x *explorer) hasFlooded(k key) bool {
	const fewest = downFrames - 1
	living := func(k key) int {
		return len(slices.DeleteFunc(slices.Clone(x.probing.spawned[k]), func(e *world.Entity) bool { return e.Dead }))
	}
	return living(k) >= fewest && living(key{}) < fewest/2
}

// needsSinglePresses is true while nothing moves, and now and then while nothing answers, since the game may be paused or in a menu.
func (x *explorer) needsSinglePresses() bool {
	const singleEvery = 4
	isMenuRound := x.probing.rounds%singleEvery == singleEvery-1 && !x.isAnyAnswering()
	return isMenuRound || x.isFrozen()
}

// isAnyAnswering reports whether something shows signs of obeying.
func (x *explorer) isAnyAnswering() bool {
	lead := x.leadingCandidate(true)
	return lead != nil && lead.isAnswering && lead.obedience() >= hintOfObedience
}

// showsPromise reports whether there is something that may yet be found to obey.
func (x *explorer) showsPromise() bool {
	const promising = 1.15
	return slices.ContainsFunc(x.livingCandidates(), func(c *candidate) bool {
		return (c.isAnswering && c.obedience() >= promising) || (x.options.Player != "" && x.isNamedPlayer(c.entity))
	})
}

// hurry taps many keys together and quickly, to get through a dialogue or a row of title cards.
// It taps an even number of times, so that it leaves a pause as it found it.
func (x *explorer) hurry(ctx context.Context) error {
	// It takes about as long as a round of probing, and then twice as long.
	const tapsOfChord, keysForEachChord = 12, 5
	chords := len(x.allKeys()) * min(1+x.probing.rounds-leastRoundsIfNamed, 2) / keysForEachChord
	for range chords {
		chord := inputOf(x.allKeys(), func(k key) bool { return k.axis == 0 && x.notes(k).disruptions == 0 && x.random.IntN(2) == 0 }, 1)
		taps := slices.Repeat([]stroke{{frames: releaseFrames}, {chord, releaseFrames}}, tapsOfChord)
		if err := x.advanceThrough(ctx, taps, nil, nil); err != nil {
			return err
		}
	}
	return nil
}

// beginPlay ends the probing. If the hunt is to go back to the entry, the keys are tested here first, so that the ways
// in the atlas are free of all that. Otherwise it plays on from here.
func (x *explorer) beginPlay(ctx context.Context, c *candidate) error {
	x.adopt(c)
	x.myID = x.player.id
	x.findMe()
	x.enterRoom()
	x.takeControl()
	x.probing.cramped = x.crampedAxis()
	x.mu.Lock()
	x.probing.nextLesson = 2 * x.budget.frames
	x.atlas.entry = &spot{path: c.entry, room: x.room}
	x.room.scene.frame = max(c.entry.length(), x.driver.restored.length())
	x.mu.Unlock()
	for e := range x.world.All() {
		x.noteKind(e)
	}
	if !x.goesBackToEntry(c.entry) {
		x.probing.owesEntry = true
		return x.roam(ctx, x.atlas.entry)
	}
	for {
		wasDue, err := x.learnKeys(ctx)
		if errors.Is(err, errInterrupted) {
			err = x.regainControl(ctx)
		}
		if !wasDue || err != nil {
			return err
		}
	}
}
