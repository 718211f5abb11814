package scene

import (
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/text"
)

// populate creates the listed entities, then the tiles, then the crowds.
func (l *loader) populate(root *node) error {
	l.entityKeys = entityKeys(l.world)
	if err := l.declarePrefabs(root.Member("prefabs")); err != nil {
		return err
	}
	listed, err := l.list(root.Member("entities"))
	if err != nil {
		return err
	}
	if err := l.checkRoom(root.Member("entities"), int64(len(listed))); err != nil {
		return err
	}
	// All ids and labels come first, so that an entity can refer to a later one.
	ids := make([]ecs.Entity, len(listed))
	for i := range listed {
		if ids[i], err = l.declareEntity(&listed[i]); err != nil {
			return err
		}
	}
	if err := l.checkPrefabs(); err != nil {
		return err
	}
	for i := range listed {
		if err := l.fillEntity(ids[i], &listed[i]); err != nil {
			return err
		}
	}
	return l.generate(root)
}

func entityKeys(w *ecs.World) []string {
	return slices.Grow(append(names(w.Columns()), "prefab"), 3) // room for recipeOf's extra keys
}

// checkRoom refuses n if it would bring the scene over its limit of entities.
func (l *loader) checkRoom(n *node, count int64) error {
	if count > int64(maxEntities-l.world.Len()) {
		return l.errorf(n, "the scene has more than the limit of %d entities", maxEntities)
	}
	return nil
}

func (l *loader) declareEntity(n *node) (ecs.Entity, error) {
	r, err := l.recipeOf(n, "an entity", "id")
	if err != nil {
		return 0, err
	}
	e, err := l.createEntity(n.Member("id"))
	if err != nil {
		return 0, err
	}
	if label := l.labelOf(r); label != "" {
		l.labels.add(label, e)
	}
	return e, nil
}

func (l *loader) createEntity(id *node) (ecs.Entity, error) {
	if id == nil {
		return l.world.Spawn(), nil
	}
	e, ok := entityID(id)
	if !ok {
		return 0, l.wrongKind(id, "id", "a whole number above 0")
	}
	if e += l.idShift; e.Slot() > maxSlot {
		return 0, l.errorf(id, "the last seven digits of an id must not exceed %d", maxSlot)
	}
	if err := l.world.Place(e); err != nil {
		return 0, l.errorf(id, "%w", err)
	}
	return e, nil
}

func (l *loader) labelOf(r recipe) (label string) {
	c := text.Match(labelComponent, l.entityKeys)
	if c < 0 {
		return ""
	}
	for _, layer := range r[c] {
		if n := layer.Member(labelField); n != nil && n.Kind == jsontree.String {
			label = n.Text
		}
	}
	return label
}

func (l *loader) fillEntity(e ecs.Entity, n *node) error {
	r, err := l.recipeOf(n, "an entity", "id")
	if err != nil {
		return err
	}
	for c, column := range l.world.Columns() {
		if r[c] == nil {
			continue
		}
		value, err := l.component(r, c)
		if err != nil {
			return err
		}
		column.Set(e, value)
	}
	return nil
}
