package debugger

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/page"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// PageOptions says what a page holds.
type PageOptions = page.Options

// WritePage writes one HTML file that plays the run.
func (a Answers) WritePage(ctx context.Context, out io.Writer, options PageOptions, progress tape.Progress) error {
	return page.Write(ctx, out, a.recording, options, progress)
}

// Share writes a page of some of the current branch's frames, which opens as the window now is.
func (s *Session) Share(path string, frames tape.Range) {
	b, answers := s.branch, s.Ask()
	bugs := checks.Report{Findings: b.Occurrences, Hints: b.Hints}.BugsIn(frames)
	options := PageOptions{Title: filepath.Base(b.Name), Frames: frames, Findings: bugs, At: new(s.cursor.Pos())}
	if s.Selected != value.None && s.Selected != value.World {
		options.Entities = []value.ID{s.Selected}
	}
	Start(s, "Writing the page", func(ctx context.Context, progress tape.Progress) (struct{}, error) {
		err := outfile.Write(path, func(out io.Writer) error { return answers.WritePage(ctx, out, options, progress) })
		if errors.Is(err, page.ErrTooLarge) {
			err = fmt.Errorf("%w: zoom the timeline in on the frames to share", err)
		}
		return struct{}{}, err
	}, func(struct{}) { s.Notice = fmt.Sprintf("Wrote %s, which plays %v in any browser.", path, frames) })
}
