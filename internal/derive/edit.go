package derive

import (
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// EditVars returns the Vars that an entity would have once a path, such as "Velocity.linear.x", held
// a new value. It is given all the entity's components. It fails unless the path lies in a derived
// component or is the whole of Vars, since the game itself can be asked for any other edit.
func EditVars(components value.Value, path string, v value.Value) (vars value.Value, derived bool) {
	vars, guessed := components.Member(Vars), components.Member(Guessed)
	component, _, _ := strings.Cut(path, ".")
	switch {
	case strings.EqualFold(path, Vars):
		return v, components.Member(Identity).Exists()
	case strings.EqualFold(component, Guessed):
		return vars, guessed.Exists()
	}
	edited, ok := components.With(path, v)
	for role := range roles.Count {
		variables, place := textOf(guessed.Member(role.String())), role.Path(nil)
		if !ok || variables == "" || !strings.HasPrefix(strings.ToLower(place), strings.ToLower(component)+".") {
			continue
		}
		derived = true
		if wanted := edited.At(place); value.Equal(wanted, components.At(place)) {
			continue
		} else if role.IsVector() {
			vars = withVector(vars, variables, wanted, guessed.Member(ScaleKey))
		} else {
			vars, _ = vars.With(variables, wanted)
		}
	}
	return vars, derived
}

// withVector sets the variables that vectorField.String named.
func withVector(vars value.Value, variables string, vector, scaledBy value.Value) value.Value {
	scale, scaled := scaledBy.Float()
	if !scaled {
		scale = 1
	}
	xPath, yPath, apart := strings.Cut(variables, ", ")
	if !apart {
		axes, _ := vars.At(variables).Axes(false)
		xPath, yPath = value.Join(variables, axes[0]), value.Join(variables, axes[1])
	}
	x, y, _ := vector.Vector()
	vars, _ = vars.With(xPath, value.OfFloat64(x/scale))
	vars, _ = vars.With(yPath, value.OfFloat64(y/scale))
	return vars
}

// IsStandIn reports whether a text is what an adapter sends in place of a value that it left out, such as "<Image>".
func IsStandIn(s string) bool {
	return strings.HasPrefix(s, "<") && strings.HasSuffix(s, ">") || strings.HasPrefix(s, "… ")
}
