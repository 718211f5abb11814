package query

import (
	"context"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Written is a change to a field of one entity, with the code behind it.
type Written struct {
	Change
	Entity value.ID
	// Name is what to call the entity. Source is "" if the game does not say.
	Name, Source string
}

// History hands over each change of a field in some entities, in order. Where an entity begins or ends, Old or New is absent.
func History(ctx context.Context, r *tape.Recording, entities []value.ID, path string, frames tape.Range, take func(Written), progress tape.Progress) error {
	w, err := NewWalker(ctx, r, tape.Pos{Frame: frames.From}, progress)
	if err != nil {
		return err
	}
	for more := true; more && w.Pos().Frame <= frames.To; more = w.Forward() {
		for _, id := range entities {
			change, changed := changeIn(w.Cursor, id, path)
			if changed && frames.Has(w.Pos().Frame) {
				take(Written{change, id, w.NameOf(id), strings.Join(world.Sources(w.Lens, w.Events(), id), ", ")})
			}
		}
	}
	return w.Failure()
}
