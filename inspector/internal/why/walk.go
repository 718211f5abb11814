package why

import (
	"context"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A worldWalker takes a world along with its cursor.
type worldWalker struct {
	*query.Walker
	world *world.World
}

// newWorldWalker stands just before a frame. Unlike a plain walker, it refuses one that is not there.
func newWorldWalker(ctx context.Context, r *tape.Recording, frame int64) (worldWalker, error) {
	start := tape.Pos{Frame: frame, Step: -1}
	w, err := query.NewWalker(ctx, r, start, nil)
	if err != nil {
		return worldWalker{}, err
	}
	if err := w.Seek(start); err != nil {
		return worldWalker{}, err
	}
	return withWorld(w), nil
}

func withWorld(w *query.Walker) worldWalker {
	model := world.Open(w.Cursor)
	model.CatchUp()
	return worldWalker{w, model}
}

// advanceIn reads the next step, unless that is later than a frame.
func (w worldWalker) advanceIn(frame int64) bool {
	if !w.Forward() {
		return false
	}
	if w.Pos().Frame > frame {
		w.Back()
		return false
	}
	w.world.Advance()
	return true
}
