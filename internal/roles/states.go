package roles

import (
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/value"
)

// A State is something that games say of an object in its own variables, each in its own words.
type State uint8

// The states.
const (
	DeadState State = iota
	ClimbingState
)

// usualStates has the words for each state, and the names of flags that are false in it.
var usualStates = [...]struct{ words, opposites string }{
	DeadState:     {"dead dying die died death killed defeated", "alive"},
	ClimbingState: {"climb climbing ladder onladder", ""},
}

// stateVariables are the names of those that hold a state's name.
const stateVariables = "state currentstate status mode action animation anim"

// IsInState reports whether an object's variables have a flag for a state, or a state or an animation by such a name.
func IsInState(vars value.Value, state State) bool {
	usual := usualStates[state]
	isWord := func(word string) bool { return rankAmong(usual.words, word) >= 0 }
	return slices.ContainsFunc(vars.Fields(), func(f value.Field) bool {
		name := plainName(f.Name)
		if f.Value.Kind() == value.Bool {
			return f.Value.Truthy() && isWord(name) || !f.Value.Truthy() && rankAmong(usual.opposites, name) >= 0
		}
		current, _ := f.Value.Text()
		return IsStateVariable(f.Name) && slices.ContainsFunc(wordsOf(current), isWord)
	})
}

// IsStateVariable reports whether a variable is named as those are that hold the name of a state or an animation.
func IsStateVariable(name string) bool {
	return slices.Contains(strings.Fields(stateVariables), plainName(name))
}
