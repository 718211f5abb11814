package hunt

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// mostSurveyedCells bounds the work of measuring the rooms, which is done after the hunt's time is up.
const mostSurveyedCells = 300_000

// Covered says what a hunt has put to the test, and what it has not.
type Covered struct {
	// Rooms counts those that the player was in.
	Rooms int
	// Space counts the places where the player fits, or if it jumps can stand, that no wall cuts off from those it reached.
	// SpaceReached counts those that it did reach. Both are 0 if the rooms are too large to measure.
	Space, SpaceReached int
	// The kinds of body that the player touched, that were hit, that hurt the player, and that were seen but never met.
	Touched, Hit, HurtPlayer, NeverMet []string
	// IdleInputs were never seen to do anything.
	IdleInputs []string
	// AvoidedInputs take the player out of play.
	AvoidedInputs []AvoidedInput
}

// An AvoidedInput is one that a hunt learnt not to press.
type AvoidedInput struct {
	Name string
	// Does completes the sentence "It ...".
	Does string
}

// Covered is for a hunt that is over.
func (h *Hunt) Covered() (c Covered) {
	if h.player == nil {
		return c
	}
	rooms := h.visitedRooms()
	c.Rooms = len(rooms)
	c.Space, c.SpaceReached = h.measure(rooms)
	for _, kind := range slices.Sorted(maps.Keys(h.encounters.kinds)) {
		notes := h.encounters.kinds[kind]
		addIf := func(list *[]string, belongs bool) {
			if belongs {
				*list = append(*list, kind)
			}
		}
		addIf(&c.Touched, notes.touched)
		addIf(&c.Hit, notes.wasHit)
		addIf(&c.HurtPlayer, notes.hurtPlayer)
		addIf(&c.NeverMet, !notes.touched && !notes.wasHit)
	}
	c.IdleInputs, c.AvoidedInputs = h.sortInputs()
	return c
}

// sortInputs takes an axis to be idle only if both its ends are.
func (h *Hunt) sortInputs() (idle []string, avoided []AvoidedInput) {
	scheme := h.responses.scheme()
	isIdle := map[string]bool{}
	for k, notes := range h.keyNotes {
		if k.isOnScreen || k == (key{}) {
			continue
		}
		_, moves := scheme.way[k]
		// A death that follows one press in so many is no effect of the key's.
		const byLuck = 20
		mayDisrupt := byLuck*notes.disruptions > notes.presses || notes.failedTests > 0
		didNothing := notes.tests > 0 && !notes.hasEffect && !mayDisrupt && !moves && notes.resumes == 0 && !notes.isForMenus
		soFar, seen := isIdle[k.name]
		isIdle[k.name] = didNothing && (soFar || !seen)
		if notes.disrupts() && !scheme.steers[k] && !k.isPointer() {
			avoided = append(avoided, AvoidedInput{k.name, string(notes.lastDisruption)})
		}
	}
	if len(avoided) == len(isIdle) {
		avoided = nil // with no others to press, they were pressed all the same
	}
	maps.DeleteFunc(isIdle, func(_ string, is bool) bool { return !is })
	slices.SortFunc(avoided, func(a, b AvoidedInput) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Does, b.Does)) })
	return slices.Sorted(maps.Keys(isIdle)), slices.Compact(avoided)
}

// visitedRooms leaves out those that were only half built when the player passed through.
func (h *Hunt) visitedRooms() []*room {
	const fewestPlaces = 2
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.atlas == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(h.atlas.rooms), func(r *room) bool {
		hasBug := slices.ContainsFunc(h.reported, func(b *bug) bool { return b.Room == r.number })
		return r.number > 1 && !hasBug && len(h.atlas.areas(r)) < fewestPlaces
	})
}

// measure floods each room from the places that were reached.
func (h *Hunt) measure(rooms []*room) (space, reached int) {
	down := 0
	for _, x := range h.explorers {
		down = cmp.Or(down, x.gait.jump.down)
	}
	cellsLeft := mostSurveyedCells
	for _, r := range rooms {
		places := h.placesIn(r, down, &cellsLeft)
		if cellsLeft <= 0 {
			return 0, 0
		}
		space += len(places)
		for c := range places {
			if r.hasReached(c) {
				reached++
			}
		}
	}
	return space, reached
}

// placesIn returns those where the player could be. If it jumps, which way along y is down says where it could stand.
func (h *Hunt) placesIn(r *room, down int, cellsLeft *int) map[cell]bool {
	c, err := h.open(r.scene)
	if err != nil {
		return nil
	}
	w := world.Open(c)
	w.CatchUp()
	me := h.player.in(w, h.player.id)
	if me == nil {
		return nil
	}
	var t terrain
	t.follow(w, bodyOf(w, me), h.player.side, r, 0)
	places, isQueued := map[cell]bool{}, map[cell]bool{}
	var queue []cell
	enqueue := func(c cell) {
		if !isQueued[c] && r.bounds.Touches(plane.Around(c.middle(t.pitch()))) && t.at(c) != blocked {
			isQueued[c] = true
			queue = append(queue, c)
		}
	}
	starts := []plane.Vec{t.body.Middle()}
	for _, p := range r.places {
		if p.quickest != nil && !p.outside {
			starts = append(starts, p.quickest.at)
		}
	}
	for _, at := range starts {
		// The player's own cell may be too close to a wall to count.
		for _, near := range cellOf(at, t.pitch()).neighbours() {
			enqueue(near)
		}
	}
	for ; len(queue) > 0 && *cellsLeft > 0; *cellsLeft-- {
		c := queue[0]
		queue = queue[1:]
		if t.at(c) == open && (down == 0 || t.isFoothold(c, down)) {
			places[cellOf(c.middle(t.pitch()), r.placeSize)] = true
		}
		for _, next := range c.neighbours() {
			enqueue(next)
		}
	}
	return places
}
