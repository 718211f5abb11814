package target

import (
	"errors"
	"fmt"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// An Edit is one of the types below. Each describes itself in a few words that are safe to print.
type Edit interface{ fmt.Stringer }

// ErrNeedsECS is why a linked game cannot make an edit other than Set and Delete.
var ErrNeedsECS = errors.New("a linked game can only have a field set or an entity destroyed")

// Set changes a field, or adds a component if the path is a component's name.
// Fields that the value leaves out keep their defaults. The entity may be value.World.
type Set struct {
	Entity value.ID
	Path   string
	Value  value.Value
}

// Remove takes a component from an entity.
type Remove struct {
	Entity    value.ID
	Component string
}

// Spawn makes an entity from an object of components.
type Spawn struct{ Components value.Value }

// Delete destroys an entity.
type Delete struct{ Entity value.ID }

// SwitchRule turns an optional rule on or off.
type SwitchRule struct {
	Name string
	On   bool
}

// SwitchSystem turns a system on or off.
type SwitchSystem struct {
	Name string
	On   bool
}

// Recorded is an edit that is being repeated from a recording. It passes over fields that today's code no longer has.
type Recorded struct{ Edit }

func (e Set) String() string {
	return fmt.Sprintf("%s%s = %s", owner(e.Entity), text.Clean(e.Path), text.Shorten(e.Value.Brief(), 30))
}
func (e Remove) String() string       { return owner(e.Entity) + "without " + text.Clean(e.Component) }
func (e Spawn) String() string        { return "new entity" }
func (e Delete) String() string       { return owner(e.Entity) + "deleted" }
func (e SwitchRule) String() string   { return switched(e.Name, e.On) }
func (e SwitchSystem) String() string { return switched(e.Name, e.On) }

func owner(id value.ID) string {
	if id == value.World {
		return ""
	}
	return value.OfEntity(id).String() + " "
}

func switched(name string, on bool) string {
	if on {
		return text.Clean(name) + " on"
	}
	return text.Clean(name) + " off"
}
