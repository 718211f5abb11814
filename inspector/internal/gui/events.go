//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"context"
	"fmt"
	"sort"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// eventList shows what the game reported, and for the chosen event its causes and effects.
type eventList struct {
	filter       string
	reach        int // an index into reaches, plus one; 0 picks by the recording's size
	selectedOnly bool
	listing      debugger.Query[eventsKey, eventListing]
	revealed     moment

	chosen   *query.Event
	chosenIn *tape.Cursor
	related  debugger.Query[*query.Event, relatedEvents]
}

var reaches = []struct {
	name   string
	frames int64
}{{"This frame", 0}, {"Within 60 frames", 60}, {"All frames", tape.MaxFrame}}

type eventsKey struct {
	cursor   *tape.Cursor
	frames   tape.Range
	filter   string
	entity   value.ID
	revision int
}

type eventListing struct {
	events []query.Event
	more   bool
}

type relatedEvents struct {
	causes  []query.Event
	effects query.EffectList
}

func (l *eventList) draw(w *window) {
	if l.reach == 0 {
		const smallRecording = 2 << 20
		l.reach = 1
		if w.Branch().Recording.Size() < smallRecording {
			l.reach = len(reaches)
		}
	}
	ui.Field("Filter events", "Type, system or entity", &l.filter, ui.Em(14), "Show the events that match every word", "Draw, Picture and Source events show only when named here")
	imgui.SameLine()
	ui.Combo("Frames", reaches[l.reach-1].name, ui.Em(10), "Which frames to list", func() {
		for i, reach := range reaches {
			if ui.Choice(reach.name, i+1 == l.reach) {
				l.reach = i + 1
			}
		}
	})
	imgui.SameLine()
	ui.Checkbox("Selection only", &l.selectedOnly, "List only events that name the selected entity")
	l.relist(w)
	if l.chosenIn != w.Cursor() {
		l.chosen = nil
	}
	width := float32(0)
	if l.chosen != nil {
		width = imgui.ContentRegionAvail().X * 0.48
	}
	ui.Child("list", ui.V(width, 0), func() { l.drawList(w) })
	if width > 0 {
		imgui.SameLine()
		ui.Child("related", ui.V(0, 0), func() { l.drawRelated(w) })
	}
}

func (l *eventList) relist(w *window) {
	r, reach, frame := w.Branch().Recording, reaches[l.reach-1].frames, w.Cursor().Frame()
	key := eventsKey{w.Cursor(), tape.Range{From: frame - reach, To: frame + reach}, l.filter, value.None, r.Revision()}
	if reach == tape.MaxFrame {
		key.frames, _ = r.Frames()
	}
	filter := query.EventFilter{Words: l.filter}
	if id, ok := w.selectedEntity(); ok && l.selectedOnly {
		key.entity, filter.Entities = id, []value.ID{id}
	}
	// While time moves, each listing is left to finish; otherwise none ever would.
	if l.listing.Busy() && (w.Mode() != debugger.Paused || w.Branch().Watched()) {
		return
	}
	l.listing.Ask(w.Session, key, "Listing events", func(ctx context.Context, progress tape.Progress) (list eventListing, err error) {
		list.events, list.more, err = query.ListEvents(ctx, r, key.frames, filter, progress)
		return list, err
	})
}

func sameEvent(a, b *query.Event) bool { return a != nil && a.Pos == b.Pos && a.Index == b.Index }

func (l *eventList) drawList(w *window) {
	events, now := l.listing.Answer.events, w.Cursor().Pos()
	if l.listing.For.cursor != w.Cursor() {
		events = nil
	}
	reveal := -1
	if l.revealed != w.moment() && len(events) > 0 {
		l.revealed = w.moment()
		reveal = min(sort.Search(len(events), func(i int) bool { return events[i].Pos.Frame >= now.Frame }), len(events)-1)
	}
	widths := []float32{ui.Em(2.6), ui.Em(8.5), -1}
	withSystem := imgui.ContentRegionAvail().X > ui.Em(32)
	if !withSystem {
		widths = []float32{widths[0], -1}
	}
	if len(events) > 0 {
		widths[0] = max(widths[0], ui.Width(fmt.Sprint(events[len(events)-1].Pos.Frame)))
	}
	ui.Table("events", 0, widths, func() {
		for i := range ui.Rows(len(events), reveal) {
			e := &events[i]
			if ui.Row(sameEvent(l.chosen, e)) {
				l.choose(w, *e)
				l.revealed = w.moment()
			}
			// The chosen event's tooltip would cover its causes and effects.
			if imgui.IsItemHovered() && !sameEvent(l.chosen, e) {
				ui.Tip(e.Description, "From "+e.System+": "+e.Fields.Brief(), "Click to go there, and to see its causes and effects")
			}
			c := ui.Dim
			if e.Pos.Frame == now.Frame {
				c = ui.Plain
			}
			ui.RightAligned(c, fmt.Sprint(e.Pos.Frame))
			imgui.TableNextColumn()
			if withSystem {
				ui.Fitted(ui.Dim, e.System)
				imgui.TableNextColumn()
			}
			ui.Fitted(c, e.Description)
		}
	})
	switch {
	case l.listing.Answer.more:
		ui.Hint("There are more. Narrow the filter or the frames.")
	case len(events) > 0:
	case l.listing.Busy():
		ui.Hint("Listing events…")
	case l.listing.Err != nil:
		ui.Hint(ui.Sentence(l.listing.Err))
	default:
		ui.Hint("No events match here. Collisions, damage and whatever else the game reports would be listed.")
	}
}

func (l *eventList) choose(w *window, e query.Event) {
	w.Show(e.Pos, e.Entities...)
	l.chosen, l.chosenIn = &e, w.Cursor()
}

func (l *eventList) drawRelated(w *window) {
	r, e := w.Branch().Recording, l.chosen
	ui.Wrapped(ui.Plain, e.Description)
	drawSources(w, e.Source)
	if ui.Button("Copy", "Copy the event as JSON") {
		w.copy("the event", string(e.Object(true).AppendJSON(nil)))
	}
	ui.Flow("Break on it")
	if ui.Button("Break on it", "Stop playing at every "+e.Type) {
		if b, err := w.Compile(fmt.Sprintf("event(%q)", e.Type)); w.Check(err) {
			w.AddBreakpoint(b)
			w.dock.show(breakpointsPanel)
		}
	}
	if (e.Kind == roles.Collision || e.Kind == roles.Separated || e.Kind == roles.EngineContact) && len(e.Entities) == 2 {
		ui.Flow("Plot depth")
		if ui.Button("Plot depth", "Pin how deep this pair overlaps under Plots") {
			w.plots.pinDepth(w, e.Entities[0], e.Entities[1])
		}
	}
	if !l.related.Ask(w.Session, e, "", func(ctx context.Context, progress tape.Progress) (related relatedEvents, err error) {
		if related.causes, err = query.Causes(ctx, r, *e, progress); err == nil {
			related.effects, err = query.Effects(ctx, r, *e, progress)
		}
		return related, err
	}) {
		ui.Hint("Tracing causes and effects…")
		return
	}
	related := l.related.Answer
	link := func(lead string, other query.Event) {
		if ui.Link(ui.Accent, fmt.Sprintf("%s %s (frame %d)", lead, other.Description, other.Pos.Frame), "Go there") {
			l.choose(w, other)
		}
	}
	for _, cause := range related.causes {
		link("Caused by", cause)
	}
	for _, effect := range related.effects.Effects {
		link("Led to", effect.Event)
	}
	if len(related.causes)+len(related.effects.Effects) == 0 {
		ui.Wrapped(ui.Dim, "It names no cause, and no event names it as one.")
	}
	if related.effects.Note != "" {
		ui.Wrapped(ui.Faint, related.effects.Note)
	}
}
