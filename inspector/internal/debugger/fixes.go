package debugger

import (
	"context"
	"fmt"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// ShowDifference jumps to where the current branch and the compared one first part.
func (s *Session) ShowDifference(d query.Difference) {
	switch {
	case d.Equal:
	case d.Entity == value.World:
		s.Jump(d.PosA)
		s.Selected = value.World
	default:
		s.Show(d.PosA, d.Entity)
	}
	s.Notice = d.Explanation
}

func (s *Session) shrinking(f checks.Finding) Work[lab.Shrunk] {
	p, r := s.Program, s.branch.Recording
	return func(ctx context.Context, progress tape.Progress) (lab.Shrunk, error) {
		return lab.ShrinkScene(ctx, p.Game, r, f, lab.ShrinkOptions{Checks: checks.Options{Custom: p.Checks}}, progress)
	}
}

func sizeOf(shrunk lab.Shrunk) string {
	return text.Count(shrunk.Entities, "entity") + " and " + text.Count(shrunk.Frames, "frame")
}

// Shrink adds a branch with the smallest scene that still shows a finding, and switches to it.
func (s *Session) Shrink(f checks.Finding) {
	Start(s, "Shrinking", s.shrinking(f), func(shrunk lab.Shrunk) {
		example := program.Example{Name: s.freeName("shrunk " + f.Check), Data: shrunk.Data}
		s.load(Source{Example: example, At: "start"}, func(b *Branch, _ opened) {
			s.branches = append(s.branches, b)
			s.Compare(nil)
			s.Switch(b)
			s.ShowFinding(shrunk.Finding)
			s.Notice = "Shrunk to " + sizeOf(shrunk) + "."
		})
	})
}

// MakeTest shrinks a finding, and writes the scene and a Go test into a folder.
func (s *Session) MakeTest(f checks.Finding, dir string) {
	shrink, setup := s.shrinking(f), s.Program.Test
	Start(s, "Making a test", func(ctx context.Context, progress tape.Progress) (string, error) {
		shrunk, err := shrink(ctx, progress)
		if err != nil {
			return "", err
		}
		files, err := lab.WriteTest(dir, shrunk, setup)
		return fmt.Sprintf("Wrote %s, with a scene of %s. Run it there with: %s", files.Test, sizeOf(shrunk), files.Command), err
	}, func(notice string) { s.Notice = notice })
}

// ExportScene writes the current moment, and the inputs after it, as a scene.
func (s *Session) ExportScene(path string) {
	g, r, pos := s.Program.Game, s.branch.Recording, s.cursor.Pos()
	about := fmt.Sprintf("Frame %d of %s.", pos.Frame, s.branch.Name)
	Start(s, "Exporting", func(ctx context.Context, _ tape.Progress) (struct{}, error) {
		scene, err := lab.ExportScene(ctx, g, r, pos, about)
		if err == nil {
			err = outfile.WriteBytes(path, scene)
		}
		return struct{}{}, err
	}, func(struct{}) { s.Notice = fmt.Sprintf("Exported frame %d to %s.", pos.Frame, path) })
}

// Verify re-runs the current branch, and goes to any step that does not repeat.
func (s *Session) Verify() {
	g, r := s.Program.Game, s.branch.Recording
	Start(s, "Verifying", func(ctx context.Context, progress tape.Progress) (lab.Verdict, error) {
		return lab.Verify(ctx, g, r, progress)
	}, func(v lab.Verdict) {
		if s.ShowDifference(v.Difference); v.Equal {
			s.Notice = "The game repeats this recording exactly."
		} else {
			s.Failure = fmt.Errorf("%s %s", v.Explanation, v.Advice)
		}
	})
}
