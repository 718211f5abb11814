package why

import (
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Hold is a face that stands in the way of a body which did not move.
type Hold struct {
	Link
	By value.ID
	// Name is what to call the body that has the face.
	Name   string
	Face   [2]plane.Vec
	Normal plane.Vec
}

// explainStop says what holds an entity that has not got anywhere.
func (m *Motion) explainStop(w *world.World, e *world.Entity) {
	if !e.Placed || e.Dead || e.Born == w.Tick || w.Cursor.Step().IsFresh() || m.Total.Len() > w.Still(&e.Body) {
		return
	}
	headings, inputs, stops := w.Headings(e), w.Inputs(), w.Stops(e)
	var holders []string
	for _, stop := range stops {
		against := func(way plane.Vec) bool {
			// A face that has only been caught explains nothing that an open one does.
			blocked := func(s world.Stop) bool {
				return !s.Hidden && s.Normal.Dot(way.Unit()) < -world.Facing && s.Normal.Dot(w.Up) < world.Facing
			}
			return stop.Normal.Dot(way.Unit()) < -world.Aslant && (!stop.Hidden || !slices.ContainsFunc(stops, blocked))
		}
		if stop.Depth > 0 {
			m.hold(w, stop, "It is stuck "+text.Number(stop.Depth)+" deep behind ")
			holders = append(holders, m.Holds[len(m.Holds)-1].Name)
		} else if slices.ContainsFunc(headings, against) {
			m.hold(w, stop, "It is heading into ")
			holders = append(holders, m.Holds[len(m.Holds)-1].Name)
		} else if i := slices.IndexFunc(inputs, func(in world.Input) bool { return against(in.Way) }); i >= 0 {
			m.hold(w, stop, text.Quote(inputs[i].Name)+" is held, and that way lies ")
		} else if !stop.Hidden && stop.Normal.Dot(w.Up) < world.Facing {
			m.hold(w, stop, "It lies against ") // a force may press it there, and a recording does not show forces
		}
	}
	holders = slices.Compact(holders)
	if len(holders) > 0 {
		m.Summary += " It is held by " + strings.Join(holders, " and ") + "."
	}
	m.tellLostVelocity(w, e, len(holders) > 0)
}

func (m *Motion) hold(w *world.World, stop world.Stop, lead string) {
	h := Hold{By: stop.By.ID, Name: w.NameOf(stop.By.ID, stop.Fixture), Face: stop.Face, Normal: stop.Normal}
	h.Text, h.Pos = lead+"the "+sideName(stop.Normal, w.Up)+" of "+h.Name+", normal "+stop.Normal.String(), w.Now().Pos
	switch {
	case stop.Contact != nil:
		h.Link = linkTo(query.ContactEvent(w, stop.Contact), h.Text)
	case stop.Hidden:
		h.Text += ", which it has sunk just far enough to catch on" + inferredMark
	default:
		h.Text += inferredMark
	}
	m.Holds = append(m.Holds, h)
}

// tellLostVelocity names the step that took a velocity away, or says that one went unused.
func (m *Motion) tellLostVelocity(w *world.World, e *world.Entity, held bool) {
	for _, steer := range e.Steers {
		if at := w.MomentOf(steer.Step); steer.To.Len() < steer.From.Len()/2 && (steer.From.Len()-steer.To.Len())*w.Dt > w.Noise(&e.Body) {
			m.Remarks = append(m.Remarks, Link{
				Text: actor(at) + " cut its velocity from " + steer.From.String() + " to " + steer.To.String(),
				Pos:  at.Pos, Sources: world.Sources(w.Lens, w.Cursor.EventsOf(at.Pos.Step), e.ID),
			})
		}
	}
	switch own, _ := w.Drift(e); {
	case held || len(m.Moves) > 0 || e.Velocity.IsZero():
	case w.Dt == 0:
		m.remark(w, "It has the velocity "+e.Velocity.String()+", but this frame lasted no time")
	case own.Len() > w.Still(&e.Body):
		m.remark(w, "It has the velocity "+e.Velocity.String()+" and touches nothing that way, but no system changed its position")
	}
}

func (m *Motion) remark(w *world.World, words string) {
	m.Remarks = append(m.Remarks, Link{Text: words, Pos: w.Now().Pos})
}

// tellAnnotations adds what the game cast, drew and logged about the entity.
func (m *Motion) tellAnnotations(w *world.World) {
	const mostOfAKind, longestLogLine = 8, 200
	all, told := w.Annotations(), map[roles.EventKind]int{}
	tell := func(kind roles.EventKind, a world.Annotation, words string) {
		told[kind]++
		if told[kind] <= mostOfAKind {
			m.Remarks = append(m.Remarks, Link{Text: words, Pos: w.Steps[a.Step].Pos, Sources: sourceList(a.Source)})
		}
	}
	for _, r := range all.Rays {
		if r.Entity == m.Entity && told[roles.Ray] < mostOfAKind {
			tell(roles.Ray, r.Annotation, "Its "+rayName(&r)+rayOutcome(w, &r))
		} else if r.Hit == m.Entity {
			tell(roles.Ray, r.Annotation, "It was hit by the "+rayName(&r))
		}
	}
	for _, d := range all.Drawings {
		if words := strings.TrimSpace(d.Name + " " + d.Text); d.Entity == m.Entity && words != "" {
			tell(roles.Draw, d.Annotation, "The game drew "+text.Quote(words))
		}
	}
	for _, line := range all.Logs {
		if line.Entity == m.Entity {
			tell(roles.Log, line.Annotation, "The game logged: "+text.Clean(text.Shorten(line.Message, longestLogLine)))
		}
	}
}

func sourceList(source string) []string {
	if source == "" {
		return nil
	}
	return []string{source}
}
