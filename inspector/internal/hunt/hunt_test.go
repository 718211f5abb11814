package hunt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/value"
)

const ampleFrames = 60_000

var errFirstBug = errors.New("a bug was found")

// untilFirstBug hunts only until a bug has been confirmed.
func untilFirstBug(tb testing.TB, game target.Target, options Options) Status {
	tb.Helper()
	options.Found = func(b Bug) error {
		if b.Unconfirmed || b.Withdrawn {
			return nil
		}
		return errFirstBug
	}
	return hunted(tb, game, options)
}

func hunted(tb testing.TB, game target.Target, options Options) Status {
	tb.Helper()
	h, err := New(game, options)
	if err == nil {
		err = h.Run(tb.Context())
	}
	if err != nil && !errors.Is(err, errFirstBug) {
		tb.Fatal(err)
	}
	return h.Status()
}

func TestFindsTheBugDeepInEachMaze(t *testing.T) {
	for _, m := range mazes {
		t.Run(fmt.Sprint(m.seed), func(t *testing.T) {
			soloTest(t)
			s := untilFirstBug(t, m.target(), Options{Frames: ampleFrames})
			if len(s.Bugs) != 1 || s.Bugs[0].Unrepeatable || s.Bugs[0].Finding.Entities[0] != 1 {
				t.Errorf("%v: %+v", s, s.Bugs)
			}
		})
	}
}

// huntWithOneBug returns a hunt that was stopped at its first bug, and the bugs whose files it has written since and not removed.
func huntWithOneBug(t *testing.T) (h *Hunt, files map[string]bool) {
	t.Helper()
	files, stop := map[string]bool{}, errFirstBug
	h, err := New(mazes[0].target(), Options{Frames: ampleFrames, Found: func(b Bug) error {
		files[b.Name()] = true
		if b.Withdrawn {
			delete(files, b.Name())
		}
		return stop
	}})
	if err != nil || !errors.Is(h.Run(t.Context()), errFirstBug) {
		t.Fatalf("no bug was found: %v", err)
	}
	stop = nil
	return h, files
}

func TestABugIsWithdrawnOnlyWhileGuessesExplainIt(t *testing.T) {
	soloTest(t)
	h, files := huntWithOneBug(t)
	for _, test := range []struct {
		ignored string
		left    int
	}{{"smoke", 1}, {"wall", 0}, {"wall", 0}, {"smoke", 1}, {"smoke", 1}} {
		h.guesses.roles = map[string]string{"kind:" + test.ignored: "ignored"}
		_, err := h.reconsider(t.Context())
		if err != nil || len(h.Status().Bugs) != test.left || len(files) != test.left {
			t.Errorf("with %s ignored: %v; %v is left, in %v", test.ignored, err, checksOf(h.Status()), files)
		}
	}
}

func TestABugThatGetsAnotherNameIsKept(t *testing.T) {
	for name, judge := range map[string]func(*Hunt, *bug) error{
		"when a guess is revised": func(h *Hunt, _ *bug) error { _, err := h.reconsider(t.Context()); return err },
		"though the time runs out on the way": func(h *Hunt, b *bug) error {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			write := h.options.Found
			h.options.Found = func(b Bug) error {
				stop()
				return write(b)
			}
			h.explained = append(h.explained, &bug{Bug: Bug{Finding: b.Finding, Withdrawn: true}, played: b.played})
			_, err := h.reconsider(ctx)
			return err
		},
		"when it is confirmed": func(h *Hunt, b *bug) error { return h.confirm(t.Context(), []*bug{b}) },
	} {
		t.Run(name, func(t *testing.T) {
			soloTest(t)
			h, files := huntWithOneBug(t)
			b := h.reported[0]
			check := b.Finding.Check
			b.first.identity = identity{crash: "as an earlier guess had it"}
			err := judge(h, b)
			if err != nil || !slices.Equal(checksOf(h.Status()), []string{check}) || !maps.Equal(files, map[string]bool{"2-" + check: true}) {
				t.Errorf("%v; %v is left, in %v", err, checksOf(h.Status()), files)
			}
		})
	}
}

func TestABugThatTakesTheNameOfAMistakenOneIsKept(t *testing.T) {
	soloTest(t)
	h, _ := huntWithOneBug(t)
	renamed := h.reported[0]
	mistaken := *renamed
	mistaken.Number, mistaken.Finding.Pos.Frame, mistaken.Finding.Until = 9, 1, 1
	h.bugs, h.reported = append(h.bugs, &mistaken), append(h.reported, &mistaken)
	renamed.first.identity = identity{crash: "as an earlier guess had it"}
	_, err := h.reconsider(t.Context())
	if bugs := h.Status().Bugs; err != nil || len(bugs) != 1 || bugs[0].Finding.Pos != renamed.Finding.Pos {
		t.Errorf("%v; %v is left", err, checksOf(h.Status()))
	}
}

// soloTest marks a long test with one explorer. The race detector sees that reading along in the shorter ones.
func soloTest(t *testing.T) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("too slow under the race detector")
	}
	t.Parallel()
}

func checksOf(s Status) (names []string) {
	for _, b := range s.Bugs {
		names = append(names, b.Finding.Check)
	}
	return names
}

func TestJumpsToTheFarEndOfAPlatformer(t *testing.T) {
	soloTest(t)
	for name, game := range map[string]target.Target{"restored": cliffs(), "replayed": replayed{cliffs()}} {
		if s := untilFirstBug(t, game, Options{Frames: ampleFrames}); len(s.Bugs) == 0 || !strings.HasPrefix(s.Bugs[0].Finding.Message, "imp ") {
			t.Errorf("%s: %v: %v", name, s, checksOf(s))
		}
	}
}

func TestFindsNothingInAHealthyLevel(t *testing.T) {
	soloTest(t)
	for name, game := range map[string]target.Target{"maze": maze{1, 32, 1, true}.target(), "vault": vault(t, healthy)} {
		if s := hunted(t, game, Options{Frames: 6000}); len(s.Bugs) > 0 || s.Frames != 6000 || s.Places < 100 {
			t.Errorf("%s: %v: %v", name, s, checksOf(s))
		}
	}
}

func TestLinkedGame(t *testing.T) {
	t.Run("a bug behind a door is reported once, and shrunk", func(t *testing.T) {
		soloTest(t)
		var lengths []int64
		s := hunted(t, vault(t, dashes), Options{Frames: 6000, Found: func(b Bug) error { lengths = append(lengths, b.Frames); return nil }})
		if !slices.Equal(checksOf(s), []string{"tunnelling"}) || !strings.HasPrefix(s.Player, "ada") || s.Bugs[0].Unrepeatable || len(lengths) != 3 || lengths[2] >= lengths[1] {
			t.Errorf("%s %v, of lengths %v", s.Summary(), checksOf(s), lengths)
		}
	})
	t.Run("a crash is a bug, and the hunt goes on", func(t *testing.T) {
		t.Parallel()
		s := hunted(t, vault(t, crashes), Options{Frames: 4000, Jobs: 2})
		if !slices.Equal(checksOf(s), []string{Crash}) || s.Frames != 4000 || !strings.Contains(s.Bugs[0].Finding.Message, "does not fit") {
			t.Errorf("%v: %v", s, checksOf(s))
		}
	})
	t.Run("a bug that will not repeat is said to be one", func(t *testing.T) {
		soloTest(t)
		s := untilFirstBug(t, vault(t, onceOnly, filepath.Join(t.TempDir(), "dashed")), Options{Frames: 6000})
		if len(s.Bugs) != 1 || !s.Bugs[0].Unrepeatable || len(s.Bugs[0].Data) == 0 {
			t.Errorf("%v: %v", s, checksOf(s))
		}
	})
}

func TestRunsTheGamesOwnChecks(t *testing.T) {
	trespass := checks.Custom{Info: checks.Info{Name: "trespass"}, New: func() func(*world.World, func(string, ...value.ID)) {
		return func(w *world.World, report func(string, ...value.ID)) {
			if x, y, _ := w.Cursor.Get(2, "Transform.position").Vector(); x > 160 && y > 160 {
				report("ada is in the far corner.", 2)
			}
		}
	}}
	s := untilFirstBug(t, maze{3, 24, 1, true}.target(), Options{Frames: ampleFrames, Checks: checks.Options{Custom: []checks.Custom{trespass}}})
	if !slices.Equal(checksOf(s), []string{"trespass"}) {
		t.Errorf("%v: %v", s, checksOf(s))
	}
}
