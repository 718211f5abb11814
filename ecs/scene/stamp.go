package scene

import (
	"reflect"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/text"
)

type point struct{ X, Y float32 }

func (p point) finite() bool { return p.X-p.X == 0 && p.Y-p.Y == 0 }

// stamp makes many entities that differ only in position, reading their recipe once.
type stamp struct {
	recipe recipe
	parts  []stampPart
	x, y   reflect.Value // the coordinates within one of the parts
}

type stampPart struct {
	column int
	value  reflect.Value
	reread bool // its slices, maps or pointers must not be shared between entities
	placed bool // it holds the position
}

func (l *loader) newStamp(n *node, r recipe) (*stamp, error) {
	s := &stamp{recipe: r}
	placed := text.Match(positionComponent, l.entityKeys)
	for c, column := range l.world.Columns() {
		if r[c] == nil && c != placed {
			continue
		}
		part := stampPart{column: c, value: column.Default(), placed: c == placed}
		if r[c] != nil {
			var err error
			if part.value, err = l.component(r, c); err != nil {
				return nil, err
			}
			part.reread = sharesMemory(column.Type())
		}
		if part.placed {
			s.x, s.y = l.coordinates(part.value)
		}
		s.parts = append(s.parts, part)
	}
	if !s.x.IsValid() || !s.x.CanFloat() || !s.y.CanFloat() {
		return nil, l.errorf(n, "tiles and crowds need a component %s with a vector %s, which this game lacks",
			positionComponent, positionField)
	}
	return s, nil
}

// coordinates finds the position in a component. Both are invalid if it has none.
func (l *loader) coordinates(component reflect.Value) (x, y reflect.Value) {
	if component.Kind() != reflect.Struct {
		return x, y
	}
	info := l.structs.of(component.Type())
	i := text.Match(positionField, info.names)
	if i < 0 {
		return x, y
	}
	position := info.field(component, i)
	if position.Kind() == reflect.Array && position.Len() == 2 {
		return position.Index(0), position.Index(1)
	}
	if position.Kind() == reflect.Struct {
		if vector := l.structs.of(position.Type()); vector.vector {
			return vector.field(position, 0), vector.field(position, 1)
		}
	}
	return x, y
}

func (l *loader) press(s *stamp, at point) error {
	e := l.world.Spawn()
	for _, part := range s.parts {
		if err := l.pressPart(s, part, e, at); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) pressPart(s *stamp, part stampPart, e ecs.Entity, at point) error {
	if part.reread {
		fresh, err := l.component(s.recipe, part.column)
		if err != nil {
			return err
		}
		part.value.Set(fresh)
	}
	if part.placed {
		s.x.SetFloat(float64(at.X))
		s.y.SetFloat(float64(at.Y))
	}
	l.world.Columns()[part.column].Set(e, part.value)
	return nil
}
