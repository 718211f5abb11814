package view

import (
	"math"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A contact is a pair as it was when it was measured, earlier in the frame or now.
type contact struct {
	a, b roles.Body
	// mtv parts the pair when added to a.
	mtv vec
	// push is the move that did part it, of which a took the part share.
	push                    vec
	share                   float64
	parted, swept, computed bool
	// labels outlive a body that the contact destroys. A crowd goes without.
	labels [2]string

	// The rest is worked out when it is first drawn.
	located       bool
	at            vec
	region        []vec // relative to a's centre
	title, detail string
	shares        [2]string
}

func (c *contact) involves(id value.ID) bool { return c.a.ID == id || c.b.ID == id }

type pair [2]value.ID

func pairOf(a, b value.ID) pair { return pair{min(a, b), max(a, b)} }

// contacts holds those of the frame so far.
type contacts struct {
	all   []contact
	index index
	// incomplete is set when there were too many overlaps to compute.
	incomplete bool

	byEvent  map[value.EventID]int
	byPair   map[pair]int
	reports  []report
	regions  []vec
	outlines [2][]vec
	clipper  clipper
	finder   overlapFinder
}

// labelOf returns the label that an entity had in a contact of this frame, or "".
func (k *contacts) labelOf(id value.ID) string {
	for i := range k.all[:min(len(k.all), maxArrows)] {
		if c := &k.all[i]; c.a.ID == id {
			return c.labels[0]
		} else if c.b.ID == id {
			return c.labels[1]
		}
	}
	return ""
}

// A report is a Collision event, with its pair on either side of the step that emitted it.
type report struct {
	roles.Contact
	id            value.EventID
	before, after [2]roles.Body
}

func (s *Stage) readContacts() {
	k := &s.contacts
	if k.byPair == nil {
		k.byEvent, k.byPair = map[value.EventID]int{}, map[pair]int{}
	}
	clear(k.byEvent)
	clear(k.byPair)
	k.all, k.regions, k.incomplete = k.all[:0], k.regions[:0], false
	k.index.reset()
	if s.moment.reportsCollisions {
		s.replay(s.firstCollisionStep(), s.readEvents)
	} else {
		s.computeContacts()
	}
	for i := range k.all {
		c := &k.all[i]
		if !c.parted {
			s.inferShare(c)
		}
		k.index.add(c.bounds())
	}
}

// replay calls visit at each step of the frame from first to the cursor's own, where it ends.
func (s *Stage) replay(first int, visit func()) {
	c, home := s.cursor, s.cursor.Pos()
	for c.Pos().Step > first && c.Prev() {
		if c.Pos().Frame != home.Frame {
			break
		}
	}
	if first <= home.Step {
		visit()
	}
	for c.Pos().Before(home) && c.Next() {
		visit()
	}
}

// firstCollisionStep returns a step after the cursor's if there is none.
func (s *Stage) firstCollisionStep() int {
	last := s.cursor.Pos().Step
	for step := 0; step <= last; step++ {
		for e := range s.cursor.EventsOf(step).All() {
			if s.lens.Kind(e) == roles.Collision {
				return step
			}
		}
	}
	return last + 1
}

func (s *Stage) readEvents() {
	k, events := &s.contacts, s.cursor.Events()
	k.reports = k.reports[:0]
	for e := range events.All() {
		if c, ok := s.lens.Contact(e); ok && s.lens.Kind(e) == roles.Collision {
			bodies := s.pairIn(s.cursor.State(), c)
			k.reports = append(k.reports, report{c, e.ID(), bodies, bodies})
		}
	}
	if len(k.reports) > 0 && s.movesBodies(s.cursor.Step()) {
		s.cursor.Before(func(state *tape.State) {
			for i := range k.reports {
				k.reports[i].before = s.pairIn(state, k.reports[i].Contact)
			}
		})
	}
	for i := range k.reports {
		if c, ok := s.measured(&k.reports[i]); ok {
			if len(k.all) < maxArrows {
				c.labels = [2]string{s.labelNow(c.a.ID), s.labelNow(c.b.ID)}
			}
			k.byEvent[k.reports[i].id], k.byPair[pairOf(c.a.ID, c.b.ID)] = len(k.all), len(k.all)
			k.all = append(k.all, c)
		}
	}
	for e := range events.All() {
		if s.lens.Kind(e) == roles.Separated {
			s.readSeparation(e)
		}
	}
}

// pairIn gives the id value.None to a body that is not there.
func (s *Stage) pairIn(state *tape.State, c roles.Contact) (bodies [2]roles.Body) {
	for i, id := range [...]value.ID{c.A, c.B} {
		bodies[i].ID = value.None
		if slot, ok := state.Slot(id); ok {
			if b, ok := s.lens.Body(state, slot); ok {
				bodies[i] = b
			}
		}
	}
	return bodies
}

// measured works out where a pair was when the game measured it.
func (s *Stage) measured(r *report) (contact, bool) {
	for i := range r.before {
		if r.before[i].ID == value.None {
			r.before[i] = r.after[i]
		} else if r.after[i].ID == value.None {
			r.after[i] = r.before[i]
		}
	}
	bodies := r.before
	if r.HasPositions {
		bodies = [2]roles.Body{s.lens.Placed(bodies[0], r.PosA), s.lens.Placed(bodies[1], r.PosB)}
	} else if r.before != r.after {
		bodies = r.likeliest()
	}
	c := contact{a: bodies[0], b: bodies[1], mtv: r.MTV, swept: r.IsSwept}
	if !r.HasMTV {
		c.mtv, c.computed = c.a.MTV(&c.b)
	}
	return c, c.a.ID != value.None && c.b.ID != value.None && inWorld(c.a.Center) && inWorld(c.b.Center)
}

// likeliest picks the placing that best fits the reported MTV, for a step that also moved the pair:
// it measured first, or moved first, or moved, measured and pushed a body out of a solid.
func (r *report) likeliest() [2]roles.Body {
	unpushed := r.after
	if unpushed[1].Solid {
		unpushed[0].Center = unpushed[0].Center.Sub(r.MTV)
	} else if unpushed[0].Solid {
		unpushed[1].Center = unpushed[1].Center.Add(r.MTV)
	}
	best, bestError := r.after, math.Inf(1)
	for _, bodies := range [...][2]roles.Body{r.before, r.after, unpushed} {
		mtv, overlap := bodies[0].MTV(&bodies[1])
		if off := mtv.Sub(r.MTV).Len(); overlap && off < bestError-1e-3*r.MTV.Len() {
			best, bestError = bodies, off
		}
	}
	return best
}

func (s *Stage) readSeparation(e tape.Event) {
	k := &s.contacts
	separation, ok := s.lens.Contact(e)
	if !ok || !separation.HasShare || !(separation.Share >= 0 && separation.Share <= 1) {
		return
	}
	i, ok := k.byEvent[e.Cause()]
	if e.Cause() == 0 {
		i, ok = k.byPair[pairOf(separation.A, separation.B)]
	}
	if !ok || !k.all[i].involves(separation.A) || !k.all[i].involves(separation.B) {
		return
	}
	c := &k.all[i]
	if separation.A != c.a.ID {
		separation.MTV, separation.Share = separation.MTV.Scale(-1), 1-separation.Share
	}
	c.parted, c.push, c.share = true, c.mtv, separation.Share
	if separation.HasMTV {
		c.push = separation.MTV
	}
}

// inferShare settles the shares if the two have since moved along the MTV, and by just its length between them.
func (s *Stage) inferShare(c *contact) {
	const tolerance = 0.02
	a, b := s.body(c.a.ID), s.body(c.b.ID)
	direction, depth, ok := polar(c.mtv)
	if a == nil || b == nil || !ok || c.swept {
		return
	}
	movedA, movedB := a.center.Sub(c.a.Center), b.center.Sub(c.b.Center)
	share := clamp(movedA.Dot(direction)/depth, 0, 1)
	if movedA.Sub(c.mtv.Scale(share)).Len()+movedB.Sub(c.mtv.Scale(share-1)).Len() <= tolerance*depth {
		c.parted, c.push, c.share = true, c.mtv, share
	}
}
