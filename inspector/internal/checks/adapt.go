package checks

import (
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/replay"
)

// Adapt makes a Custom of a check that is written against the public reader.
func Adapt(name, finds, cure string, start func() func(*replay.Moment, func(string, ...replay.ID))) Custom {
	custom := Custom{Info: Info{Name: name, Finds: finds, Cure: cure}}
	if start == nil {
		return custom
	}
	custom.New = func() func(*tape.Cursor, func(string, ...value.ID)) {
		look := start()
		return func(c *tape.Cursor, report func(string, ...value.ID)) {
			look((*replay.Moment)(c), func(message string, entities ...replay.ID) {
				ids := make([]value.ID, len(entities))
				for i, id := range entities {
					ids[i] = value.ID(id)
				}
				report(message, ids...)
			})
		}
	}
	return custom
}
