package debugger

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// withNotes returns a recording's bytes with other notes.
func withNotes(ctx context.Context, data []byte, notes tape.Notes) ([]byte, error) {
	file, err := source.OpenBytes(ctx, "the shrunk run", data, source.Options{})
	if err != nil {
		return nil, err
	}
	file.SetNotes(notes)
	var out bytes.Buffer
	err = errors.Join(tape.Save(ctx, &out, file.Recording, nil), file.Close())
	return out.Bytes(), err
}

// Bookmarks returns the current branch's, in order.
func (s *Session) Bookmarks() []tape.Bookmark { return s.branch.Recording.Meta().Bookmarks }

// SetBookmark gives a frame a bookmark with a note. With none, it takes the frame's bookmark away.
func (s *Session) SetBookmark(frame int64, note string) {
	s.changeNotes(func(n *tape.Notes) {
		n.Bookmarks = slices.DeleteFunc(slices.Clone(n.Bookmarks), func(b tape.Bookmark) bool { return b.Frame == frame })
		if note != "" {
			n.Bookmarks = append(n.Bookmarks, tape.Bookmark{Frame: frame, Text: note})
		}
		slices.SortFunc(n.Bookmarks, func(a, b tape.Bookmark) int { return cmp.Compare(a.Frame, b.Frame) })
	})
}

// SetNote replaces the note on the whole run.
func (s *Session) SetNote(about string) { s.changeNotes(func(n *tape.Notes) { n.About = about }) }

func (s *Session) changeNotes(change func(*tape.Notes)) {
	notes := s.branch.Recording.Meta().Notes()
	change(&notes)
	s.branch.Recording.SetNotes(notes)
	s.branch.Unsaved = true
}
