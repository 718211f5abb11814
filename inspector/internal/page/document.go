package page

import (
	"math"
	"strconv"

	"github.com/hitstop-go/hitstop/inspector/internal/meter"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A document is all that the page's script is given. types.d.ts has the same types.
type document struct {
	Note  string   `json:"note"`
	Rate  float64  `json:"rate"`
	YUp   bool     `json:"yUp"`
	Level [4]round `json:"level"`
	// Start is a place in Steps. CloseUp holds Selected there, and what it touched.
	Start    int       `json:"start"`
	Selected string    `json:"selected"`
	CloseUp  *[4]round `json:"closeUp"`

	Steps     []step            `json:"steps"`
	Colliders [][]figure        `json:"colliders"`
	Findings  []finding         `json:"findings"`
	Bookmarks []tape.Bookmark   `json:"bookmarks"`
	Meters    map[string][]lane `json:"meters"`
}

// A round number is written with few digits. One that is not finite is 0, which JSON can hold.
type round float64

func (r round) MarshalJSON() ([]byte, error) {
	const digits = 7
	if math.IsNaN(float64(r)) || math.IsInf(float64(r), 0) {
		r = 0
	}
	return strconv.AppendFloat(nil, float64(r), 'g', digits, 64), nil
}

type point [2]round

func pointOf(v plane.Vec) point { return point{round(v.X), round(v.Y)} }

func boxOf(b plane.Bounds) [4]round {
	return [4]round{round(b.Min.X), round(b.Min.Y), round(b.Max.X), round(b.Max.Y)}
}

// A step holds only what it changed. An entity that is gone, and a field that is, are null.
type step struct {
	Frame  int64                         `json:"frame"`
	System string                        `json:"system"`
	Bodies map[string]*body              `json:"bodies,omitempty"`
	Fields map[string]map[string]*string `json:"fields,omitempty"`
	Marks  []mark                        `json:"marks,omitempty"`
	pos    tape.Pos
}

type body struct {
	view.Sketch
	At point `json:"at"`
	// Collider is a place in Colliders, or -1. Owner is empty unless it is a part.
	Collider int      `json:"collider"`
	Owner    string   `json:"owner,omitempty"`
	Art      [4]round `json:"art,omitzero"`
}

// A figure is a convex piece, at each of some offsets.
type figure struct {
	Points   []point `json:"points"`
	Radius   round   `json:"radius,omitempty"`
	Sensor   bool    `json:"sensor,omitempty"`
	Disabled bool    `json:"disabled,omitempty"`
	Offsets  []point `json:"offsets"`
}

type mark struct {
	From  point  `json:"from"`
	By    point  `json:"by"`
	Color string `json:"color"`
	Label string `json:"label"`
}

func marksOf(all []view.Pointer) (marks []mark) {
	for _, m := range all {
		marks = append(marks, mark{pointOf(m.From), pointOf(m.By), m.Color, m.Label})
	}
	return marks
}

type finding struct {
	Check   string `json:"check"`
	Hint    bool   `json:"hint"`
	Count   int    `json:"count"`
	Step    int    `json:"step"`
	Entity  string `json:"entity"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	Source  string `json:"source"`
	// Outlines and Marks are its evidence.
	Outlines []body `json:"outlines"`
	Marks    []mark `json:"marks"`
}

type lane struct {
	Name  string     `json:"name"`
	Kind  meter.Kind `json:"kind"`
	Spans []span     `json:"spans"`
}

type span struct {
	From    int64  `json:"from"`
	To      int64  `json:"to"`
	Text    string `json:"text"`
	Missing string `json:"missing,omitempty"`
}
