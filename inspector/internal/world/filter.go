package world

import (
	"math"
	"slices"
)

// A Filter is what a shape says about whom it meets.
type Filter struct {
	Layer, Mask uint64
	Group       int64
	// Space tells physics worlds apart.
	Space int64
	// A Sensor detects overlaps, and never blocks or is blocked.
	Sensor, Disabled bool
}

var meetsAll = Filter{Layer: math.MaxUint64, Mask: math.MaxUint64}

// An Exclusion is the reason why two shapes never meet.
type Exclusion uint8

// The reasons, in the order in which they decide.
const (
	NotExcluded Exclusion = iota
	Disabled
	// BothSolid is two parts of the scenery, which no game tests against each other.
	BothSolid
	// OtherSpace is a pair in two physics worlds, and Waived one that the game's own callback is letting pass.
	OtherSpace
	Waived
	// Ignored is a pair of which one ignores the other, and Unlisted one that a list of tested pairs lacks.
	Ignored
	Unlisted
	// Grouped is a pair in the same negative group.
	Grouped
	// Masked is a pair whose layers and masks fail the game's rule.
	Masked
)

// A Rule is an engine's way with layers and masks, as the setting filter names it.
type Rule string

// The rules.
const (
	// Both wants each one's layer in the other's mask, and Either one of the two.
	Both   Rule = "both"
	Either Rule = "either"
	// Mover wants the layer of what is run into in the mask of what moves or detects.
	Mover Rule = "mover"
)

// Excludes says why shape sa of body a never meets shape sb of body b, if that is so.
func (r Rule) Excludes(a *Body, sa *Shape, b *Body, sb *Shape) Exclusion {
	switch {
	case sa.Disabled || sb.Disabled:
		return Disabled
	case a.Solid && b.Solid && !sa.Sensor && !sb.Sensor:
		return BothSolid
	case sa.Space != sb.Space:
		return OtherSpace
	case slices.Contains(a.Waived, b.ID) || slices.Contains(b.Waived, a.ID):
		return Waived
	case slices.Contains(a.Ignores, b.ID) || slices.Contains(b.Ignores, a.ID):
		return Ignored
	case (a.Listed || b.Listed) && !slices.Contains(a.Meets, b.ID) && !slices.Contains(b.Meets, a.ID):
		return Unlisted
	case sa.Group == sb.Group && sa.Group < 0:
		return Grouped
	case sa.Group == sb.Group && sa.Group > 0, r.admits(a, sa, b, sb):
		return NotExcluded
	}
	return Masked
}

func (r Rule) admits(a *Body, sa *Shape, b *Body, sb *Shape) bool {
	aSees, bSees := sa.Mask&sb.Layer != 0, sb.Mask&sa.Layer != 0
	switch {
	case r == Both:
		return aSees && bSees
	case r == Either:
		return aSees || bSees
	case sa.Sensor || sb.Sensor:
		return aSees && sa.Sensor || bSees && sb.Sensor
	}
	return aSees && !a.Solid || bSees && !b.Solid
}
