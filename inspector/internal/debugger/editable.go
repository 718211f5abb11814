package debugger

import (
	"errors"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/value"
)

// CanSet returns nil if a field can be edited at the cursor, and otherwise the reason.
// It knows what adapters can set, so that no game is restarted for an edit that it would refuse.
func (s *Session) CanSet(entity value.ID, path string) error {
	if err := s.CanEdit(target.CanSet); err != nil || !s.cursor.Get(value.World, derive.AdapterResource).Exists() {
		return err
	}
	slot, alive := s.cursor.State().Slot(entity)
	if !alive || entity == value.World {
		return errors.New("an adapter can set only the fields of an entity")
	}
	components := s.cursor.State().Components(slot)
	current := components.At(path)
	component, _, _ := strings.Cut(path, ".")
	_, isDerived := derive.EditVars(components, path, current)
	words, _ := current.Text()
	switch {
	case component == derive.Vars && (current.Kind() == value.Entity || derive.IsStandIn(words)):
		return errors.New("it stands for something that was not recorded as a value")
	case component == derive.Vars, component == "Transform", component == "Velocity", isDerived && component != derive.Guessed:
		return nil
	}
	return errors.New("an adapter can set only a position, a rotation, a velocity and the game's own variables")
}
