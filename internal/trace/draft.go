package trace

import (
	"bufio"
	"io"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Draft writes a trace of a recording that is still growing, so that something is left if the program is killed.
// A header must come first, so a draft lacks what Export declares there: the exact types, and the records.
type Draft struct {
	cursor *tape.Cursor
	w      exporter
	begun  bool
}

// NewDraft returns a draft that has written nothing yet.
func NewDraft(out io.Writer, r *tape.Recording) *Draft {
	return &Draft{cursor: r.Cursor(), w: exporter{out: bufio.NewWriter(out), written: map[value.ID][]string{}, inexact: true}}
}

// CatchUp writes the steps that the recording has gained.
func (d *Draft) CatchUp() error {
	for d.cursor.Next() {
		if !d.begun {
			d.begun = true
			if err := d.w.header(&tape.Excerpt{Meta: d.cursor.Recording().Meta()}, nil); err != nil {
				return err
			}
		}
		if err := d.w.WriteStep(d.cursor); err != nil {
			return err
		}
	}
	return d.w.out.Flush()
}
