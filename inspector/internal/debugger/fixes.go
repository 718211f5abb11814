package debugger

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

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
	s.Pause()
	g, r, options := s.Game(), s.branch.Recording, s.CheckOptions()
	return func(ctx context.Context, progress tape.Progress) (lab.Shrunk, error) {
		return g.Shrink(ctx, r, f, lab.ShrinkOptions{Checks: options}, progress)
	}
}

func sizeOf(shrunk lab.Shrunk) string {
	return text.Count(shrunk.Entities, "entity") + " and " + text.Count(shrunk.Frames, "frame")
}

// Shrink adds a branch with the smallest scene or run that still shows a finding, and switches to it.
func (s *Session) Shrink(f checks.Finding) {
	Start(s, "Shrinking", s.shrinking(f), func(shrunk lab.Shrunk) {
		example := program.Example{Name: s.freeName("shrunk " + f.Check), Data: shrunk.Data}
		s.load(Source{Example: example, At: "start", settings: new(s.Settings)}, func(b *Branch, _ opened) {
			s.branches = append(s.branches, b)
			s.Compare(nil)
			s.Switch(b)
			s.ShowFinding(shrunk.Finding)
			s.Notice = "Shrunk to " + sizeOf(shrunk) + "."
		})
	})
}

// MakeTest shrinks a finding, and writes it into a folder: as a scene with a Go test, or as a recording for the command test.
func (s *Session) MakeTest(f checks.Finding, dir string) {
	if !s.Game().Linked() && !lab.FitsTest(s.CheckOptions()) {
		s.Check(lab.ErrOtherTolerances)
		return
	}
	shrink, g, setup := s.shrinking(f), s.Game(), s.Program.Test
	Start(s, "Making a test", func(ctx context.Context, progress tape.Progress) (string, error) {
		shrunk, err := shrink(ctx, progress)
		if err != nil {
			return "", err
		}
		if g.Linked() {
			return g.writeTest(dir, shrunk)
		}
		files, err := lab.WriteTest(dir, shrunk, setup)
		return fmt.Sprintf("Wrote %s, with a scene of %s. Run it there with: %s", files.Test, sizeOf(shrunk), files.Command), err
	}, func(notice string) { s.Notice = notice })
}

// writeTest never replaces an earlier test.
func (g *Game) writeTest(dir string, shrunk lab.Shrunk) (notice string, err error) {
	path := filepath.Join(dir, shrunk.Finding.Check+".hsr")
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			break
		}
		path = filepath.Join(dir, fmt.Sprintf("%s-%d.hsr", shrunk.Finding.Check, n))
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	words := []string{g.program.Name, "test", text.ShellWord(dir), "--"}
	for _, word := range g.launcher.Command {
		words = append(words, text.ShellWord(word))
	}
	if len(g.launcher.Command) == 0 {
		words = append(words, "COMMAND")
	}
	return fmt.Sprintf("Wrote %s, of %s. Run it with: %s", path, sizeOf(shrunk), strings.Join(words, " ")), outfile.WriteBytes(path, shrunk.Data)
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
	s.Pause()
	g, r := s.Game(), s.branch.Recording
	Start(s, "Verifying", func(ctx context.Context, progress tape.Progress) (lab.Verdict, error) {
		return g.Verify(ctx, r, progress)
	}, func(v lab.Verdict) {
		s.ShowDifference(v.Difference)
		if v.Equal {
			s.Notice = "The game is deterministic: it replays this recording exactly."
		} else {
			s.Failure = fmt.Errorf("%s %s", v.Explanation, v.Advice)
		}
	})
}
