package tape

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Meta is what a recording says about itself.
type Meta struct {
	// TickRate is in frames a second, or 0 if the game did not say.
	TickRate float64 `json:"tickRate,omitempty"`
	// Roles maps the roles that the game set to field paths.
	Roles map[string]string `json:"roles,omitempty"`
	// Game names the linked-in game that can re-run the recording, if any can.
	Game string `json:"game,omitempty"`
	// About is a line on what to look for.
	About string `json:"about,omitempty"`
	// Until is the condition that a hunt made true. The recording fails as a test while it still comes true.
	Until     string     `json:"until,omitempty"`
	Bookmarks []Bookmark `json:"bookmarks,omitempty"`
	// Systems lists the systems in the order in which they run.
	Systems []System `json:"systems,omitempty"`
	// Lost lists frames that were already missing from the file that this one was salvaged from.
	Lost []Range `json:"lost,omitempty"`
}

// A Bookmark is a frame that somebody has marked, with their note.
type Bookmark struct {
	Frame int64  `json:"frame"`
	Text  string `json:"text"`
}

// Notes are the parts of a Meta that can be written after the run.
type Notes struct {
	About, Until string
	Bookmarks    []Bookmark
}

// Notes returns those parts.
func (m Meta) Notes() Notes { return Notes{m.About, m.Until, m.Bookmarks} }

// Rate returns the tick rate, or the usual one if the game did not say.
func (m Meta) Rate() float64 {
	if m.TickRate > 0 {
		return m.TickRate
	}
	return 60
}

// SystemNames lists the systems' names in order.
func (m Meta) SystemNames() []string {
	names := make([]string, len(m.Systems))
	for i, s := range m.Systems {
		names[i] = s.Name
	}
	return names
}

// A System is one of a game's systems. Phase and Priority are known for linked-in games.
type System struct {
	Name, Phase string
	Priority    int
}

type systemJSON struct {
	Name     jsontree.Text `json:"name"`
	Phase    string        `json:"phase,omitempty"`
	Priority int           `json:"priority,omitempty"`
}

// MarshalJSON keeps the name's exact bytes, by which steps refer to it.
func (s System) MarshalJSON() ([]byte, error) {
	return json.Marshal(systemJSON{jsontree.Text(s.Name), s.Phase, s.Priority})
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (s *System) UnmarshalJSON(data []byte) error {
	var in systemJSON
	err := json.Unmarshal(data, &in)
	*s = System{string(in.Name), in.Phase, in.Priority}
	return err
}

// A Range is the frames From to To, both included.
type Range struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

// Has reports whether the frame is in the range.
func (r Range) Has(frame int64) bool { return r.From <= frame && frame <= r.To }

// Valid reports whether the range holds some frames, all within the limit.
func (r Range) Valid() bool { return -MaxFrame <= r.From && r.From <= r.To && r.To <= MaxFrame }

func (r Range) String() string {
	if r.From == r.To {
		return fmt.Sprintf("frame %d", r.From)
	}
	return fmt.Sprintf("frames %d to %d", r.From, r.To)
}

// mergeRanges sorts ranges in place, and joins those that overlap or touch.
func mergeRanges(ranges []Range) (merged []Range) {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.From, b.From) })
	for _, r := range ranges {
		if n := len(merged) - 1; n >= 0 && r.From <= merged[n].To+1 {
			merged[n].To = max(merged[n].To, r.To)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// A catalog only ever grows, so the last one in a file serves the whole file.
type catalog struct {
	meta    Meta
	layouts []*value.Layout
}

type catalogJSON struct {
	Meta
	Layouts []layoutJSON `json:"layouts"`
}

type layoutJSON struct {
	Name  jsontree.Text `json:"name"`
	Event bool          `json:"event,omitempty"`
	Shape value.Value   `json:"shape"`
}

func (c *catalog) marshal() ([]byte, error) {
	out := catalogJSON{Meta: c.meta, Layouts: make([]layoutJSON, len(c.layouts))}
	for i, l := range c.layouts {
		out.Layouts[i] = layoutJSON{jsontree.Text(l.Name), l.IsEvent, l.Shape}
	}
	data, err := json.Marshal(out)
	if len(data) > maxCatalogBytes {
		return nil, &LimitError{"MiB of names and field types", maxCatalogBytes >> 20}
	}
	return data, err
}

// parseCatalog reuses the layouts already known, so that tables keep pointing at the same ones.
func parseCatalog(data []byte, known []*value.Layout) (catalog, error) {
	var in catalogJSON
	if err := json.Unmarshal(data, &in); err != nil {
		return catalog{}, err
	}
	if len(in.Layouts) > MaxLayouts {
		return catalog{}, errTooManyLayouts
	}
	if len(in.Systems) > MaxSystems {
		return catalog{}, &LimitError{"systems", MaxSystems}
	}
	if slices.ContainsFunc(in.Lost, func(r Range) bool { return !r.Valid() }) {
		return catalog{}, errMalformed
	}
	c := catalog{in.Meta, slices.Clip(known)}
	for i := len(known); i < len(in.Layouts); i++ {
		l, err := value.NewLayout(string(in.Layouts[i].Name), in.Layouts[i].Event, in.Layouts[i].Shape)
		if err != nil {
			return catalog{}, err
		}
		l.Index = i
		c.layouts = append(c.layouts, l)
	}
	return c, nil
}

var errTooManyLayouts = &LimitError{"component and event types", MaxLayouts}

// systemOrder works out the order of systems from the steps that go by, since
// a trace need not mention every system in every frame.
type systemOrder struct {
	place map[string]int
	// guessed holds systems first seen at the start of a frame, which says nothing about their place.
	guessed  map[string]bool
	previous string // in this frame
}

// see notes that a system ran, and reports whether that changed the list.
func (o *systemOrder) see(list *[]System, name string) (changed bool) {
	if o.place == nil {
		o.place, o.guessed = map[string]int{}, map[string]bool{}
		o.renumber(*list)
	}
	previous := o.previous
	o.previous = name
	at, known := o.place[name]
	switch before, follows := o.place[previous]; {
	case !known && follows:
		*list = slices.Insert(*list, before+1, System{Name: name})
	case !known:
		o.guessed[name] = len(*list) > 0
		*list = append(*list, System{Name: name})
	case follows && before > at && o.guessed[previous]:
		delete(o.guessed, previous)
		moved := (*list)[before]
		*list = slices.Insert(slices.Delete(*list, before, before+1), at, moved)
	default:
		return false
	}
	o.renumber(*list)
	return true
}

func (o *systemOrder) renumber(list []System) {
	for i, s := range list {
		o.place[s.Name] = i
	}
}
