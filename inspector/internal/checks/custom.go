package checks

import (
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Custom is a game's own check.
type Custom struct {
	Info
	// New is called once for each scan, and its result after every step. That must not
	// move the cursor. Reports of the same entities in consecutive frames are one episode.
	// Those made on a fresh step or an edit are dropped, as the game did not cause them.
	New func() func(c *tape.Cursor, report func(message string, entities ...value.ID))
}

type customRun struct {
	Custom
	log  *log
	look func(*tape.Cursor, func(string, ...value.ID))
}

func (c *customRun) run(w *world) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the check %s panicked at %s: %s", text.Quote(c.Name), text.Clean(w.step.Text()), text.Clean(fmt.Sprint(cause)))
		}
	}()
	if c.look == nil {
		c.look = c.New()
	}
	at := w.cursor.Pos()
	c.look(w.cursor, func(message string, entities ...value.ID) {
		if w.blamable && c.log.begins(group(entities)) {
			c.log.add(func() Finding {
				return w.now().finding(text.Clean(message), w.outlines(entities...), slices.Clone(entities)...)
			})
		}
	})
	if w.cursor.Pos() != at {
		return fmt.Errorf("the check %s moved the cursor in frame %d", text.Quote(c.Name), at.Frame)
	}
	return nil
}

// group identifies any number of entities, whatever their order.
func group(entities []value.ID) subject {
	var sum uint64
	for _, id := range entities {
		sum += scramble(uint64(id))
	}
	return subject{value.ID(sum), value.ID(len(entities))}
}
