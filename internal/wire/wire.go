// Package wire holds what both ends of the link know: the ticket, and the
// shape of an input. docs/link.md specifies the protocol.
package wire

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/value"
)

// Version is the protocol's.
const Version = 1

// Welcome is the command that accepts a game, and the key of the hello that asks for it.
const Welcome = "welcome"

// The environment variables that a game reads.
const (
	TicketVariable = "HITSTOP_LINK"
	TraceVariable  = "HITSTOP_TRACE"
)

// The resources that make a run repeatable.
const (
	SetupResource    = "Setup"
	ControlsResource = "Controls"
	TimeResource     = "Time"
)

// A Mode says how a game starts.
type Mode string

// The modes.
const (
	Play     Mode = "play"
	Held     Mode = "held"
	Headless Mode = "headless"
)

// A Ticket tells a game where and how to connect.
type Ticket struct {
	Port  uint16
	Token string
	Mode  Mode
	// Seeds are whole numbers: the game's seed, and any that it drew later.
	Seeds []string
}

func (t Ticket) String() string {
	return fmt.Sprintf("%d:%s:%s:%s", t.Port, t.Token, t.Mode, strings.Join(t.Seeds, ":"))
}

// Address is where the inspector listens. A ticket cannot name another host.
func (t Ticket) Address() string { return fmt.Sprintf("127.0.0.1:%d", t.Port) }

// ParseTicket reads what Ticket.String wrote.
func ParseTicket(s string) (Ticket, bool) {
	parts := strings.Split(strings.TrimSpace(s), ":")
	port, err := strconv.ParseUint(parts[0], 10, 16)
	if err != nil || len(parts) < 4 {
		return Ticket{}, false
	}
	seeds := parts[3:]
	if end := slices.IndexFunc(seeds, func(s string) bool { return !IsSeed(s) }); end >= 0 {
		seeds = seeds[:end]
	}
	return Ticket{uint16(port), parts[1], Mode(parts[2]), seeds}, true
}

// MostSeeds bounds a ticket, which has to fit in the environment.
const MostSeeds = 1000

// IsSeed reports whether s is a whole number of at most 64 bits.
func IsSeed(s string) bool {
	_, signed := strconv.ParseInt(s, 10, 64)
	_, unsigned := strconv.ParseUint(s, 10, 64)
	return signed == nil || unsigned == nil
}

// TicketFile is where a game that the inspector did not start finds its ticket. It is empty for a user with no home.
func TicketFile() string {
	if home := cmp.Or(os.Getenv("HOME"), os.Getenv("USERPROFILE")); home != "" {
		return filepath.Join(home, ".hitstop", "link")
	}
	return ""
}

// Input returns a value in the shape of the resource Controls.
func Input(hold []string, axes map[string]float64) value.Value {
	held := make([]value.Value, len(hold))
	for i, name := range hold {
		held[i] = value.OfString(name)
	}
	var tilted []value.Field
	for _, name := range slices.Sorted(maps.Keys(axes)) {
		tilted = append(tilted, value.Field{Name: name, Value: value.OfFloat64(axes[name])})
	}
	return value.OfObject(value.Field{Name: "hold", Value: value.OfList(held...)}, value.Field{Name: "axes", Value: value.OfObject(tilted...)})
}

// ReadInput is the way back from Input.
func ReadInput(input value.Value) (hold []string, axes map[string]float64) {
	for _, axis := range input.Member("axes").Fields() {
		if x, ok := axis.Value.Float(); ok && axis.Name != "" {
			if axes == nil {
				axes = map[string]float64{}
			}
			axes[axis.Name] = x
		}
	}
	return Names(input.Member("hold")), axes
}

// Names reads a list of strings. Anything else is no names, since Lua cannot tell an empty list from an object.
func Names(list value.Value) (names []string) {
	for _, item := range list.Fields() {
		if name, ok := item.Value.Text(); ok {
			names = append(names, name)
		}
	}
	return names
}

// Line spells a message, whose key is "link", or a command, whose key is "do".
func Line(key, kind string, fields ...value.Field) []byte {
	return append(value.OfObject(append([]value.Field{Text(key, kind)}, fields...)...).AppendJSON(nil), '\n')
}

// Text returns a field that holds a string.
func Text(name, s string) value.Field { return value.Field{Name: name, Value: value.OfString(s)} }
