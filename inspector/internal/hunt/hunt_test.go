package hunt

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

const budget = 60_000

var errFirstBug = errors.New("a bug was found")

// untilFirstBug hunts only until a bug has been confirmed.
func untilFirstBug(tb testing.TB, game target.Target, options Options) Status {
	tb.Helper()
	options.Found = func(Bug) error { return errFirstBug }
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
			t.Parallel()
			s := untilFirstBug(t, m.target(), Options{Frames: budget})
			if len(s.Bugs) != 1 || s.Bugs[0].Unrepeatable || s.Bugs[0].Finding.Entities[0] != 1 {
				t.Errorf("%v: %+v", s, s.Bugs)
			}
			t.Log(s)
		})
	}
}
