package condition

import (
	"context"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// DefaultLimit is how many matches a search returns if it sets no limit.
const DefaultLimit = 100000

// A Search says where to look. The zero value looks through a whole recording, forwards.
type Search struct {
	// From, if set, is where the search starts. That step itself is left out, so a search can go on from a match.
	From     *tape.Pos
	Backward bool
	// Entities, if there are any, are the only ones to match.
	Entities []value.ID
	// Limit ends the search once it has this many matches.
	Limit int
}

// Find returns the steps at which a condition becomes true, in the order met.
// If it returns as many as the limit, there may be more.
func Find(ctx context.Context, r *tape.Recording, condition *Condition, search Search, progress tape.Progress) ([]Match, error) {
	if search.Limit <= 0 {
		search.Limit = DefaultLimit
	}
	c := r.Cursor()
	move, start, sign := c.Next, tape.Pos{Frame: -tape.MaxFrame - 1}, 1
	if search.Backward {
		move, start, sign = c.Prev, tape.EndOf(tape.MaxFrame), -1
	}
	if search.From != nil {
		start = *search.From
	}
	if err := c.SeekNear(start); err != nil {
		return nil, err
	}
	matches := []Match{}
	watcher, origin := condition.Watch(search.Entities...), c.Pos().Frame
	for more := c.Pos().Compare(start) == sign || move(); more; more = move() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		matches = append(matches, watcher.Check(c)...)
		if c.Err() != nil || len(matches) >= search.Limit {
			break
		}
		if pos := c.Pos(); pos.Step == 0 && progress != nil {
			if frames, _ := r.Frames(); search.Backward {
				progress(origin-pos.Frame, origin-frames.From)
			} else {
				progress(pos.Frame-origin, frames.To-origin)
			}
		}
	}
	return matches[:min(len(matches), search.Limit)], c.Err()
}
