package wire

import (
	"slices"
	"strings"
)

// TapMark starts the name of a button that went down and up again within one frame.
const TapMark = "tap:"

// ButtonOf returns an input's name without the TapMark.
func ButtonOf(name string) string { return strings.TrimPrefix(name, TapMark) }

// IsBookkeeping reports a name that adapters record so as to replay exactly, and that no player presses.
func IsBookkeeping(name string) bool {
	starts := []string{"text:", "repeat:", "order:", "unfocused", "mouseOutside", "mouseClicks"}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
}
