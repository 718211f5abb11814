package checks

import (
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/replay"
)

// A Sealed world shows nothing of itself, so that a public type can be defined as one.
type Sealed struct{ world *world.World }

// Open returns the world.
func (s *Sealed) Open() *world.World { return s.world }

type publicReport = func(string, ...replay.ID)

// Adapt makes a Custom of a check that is written against the public reader, or else against W, the public world.
func Adapt[W ~struct{ world *world.World }](name, finds, cure string, onMoment func() func(*replay.Moment, publicReport), onWorld func() func(*W, publicReport)) Custom {
	custom := Custom{Info: Info{Name: name, Finds: finds, Cure: cure}}
	switch {
	case onWorld != nil:
		custom.New = adapt(onWorld, func(w *world.World) *W { return &W{w} })
	case onMoment != nil:
		custom.New = adapt(onMoment, func(w *world.World) *replay.Moment { return (*replay.Moment)(w.Cursor) })
	}
	return custom
}

func adapt[V any](start func() func(V, publicReport), view func(*world.World) V) func() func(*world.World, func(string, ...value.ID)) {
	return func() func(*world.World, func(string, ...value.ID)) {
		look := start()
		return func(w *world.World, report func(string, ...value.ID)) {
			look(view(w), func(message string, entities ...replay.ID) {
				ids := make([]value.ID, len(entities))
				for i, id := range entities {
					ids[i] = value.ID(id)
				}
				report(message, ids...)
			})
		}
	}
}
