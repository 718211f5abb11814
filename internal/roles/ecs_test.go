package roles_test

import (
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/trace"
	"github.com/hitstop-go/hitstop/internal/value"
)

func imported(t *testing.T, lines ...string) *tape.Recording {
	t.Helper()
	spool := tape.NewSpool()
	importer := trace.NewImporter("t", tape.ToFile(spool))
	if _, err := importer.Write([]byte(strings.Join(lines, "\n") + "\n")); err != nil || importer.Close() != nil {
		t.Fatal(err)
	}
	return spool.Recording()
}

func TestAnECSGamesPlayerAndPlatformsAreKnownByTheirTags(t *testing.T) {
	r := imported(t, `{"frame":0,"set":{"7":{"Object":{"X":0,"Y":0,"W":8,"H":8},"Player":{}},`+
		`"8":{"Object":{"X":0,"Y":9,"W":8,"H":8,"tags":["solid"]}},"9":{"Object":{"X":9,"Y":9,"W":8,"H":8,"tags":["platform"]}}}}`, `{"frame":1}`)
	if oneWay := roles.Guess(r)["oneWay"]; !strings.Contains(oneWay, "'platform'") || strings.Contains(oneWay, "'solid'") {
		t.Errorf("one-way is guessed as %q", oneWay)
	}
	c := r.Cursor()
	c.Next()
	if name := roles.NewLens(r).Name(c.State(), value.ParseID("7")); name != "player (#7)" {
		t.Errorf("the player is called %s", name)
	}
}

func TestATimerBesideTheCellsIsNoChangeOfTheTiles(t *testing.T) {
	r := imported(t, `{"frame":0,"set":{"1":{"TileMap":{"rows":["#."],"tileSize":8,"timer":0}}}}`,
		`{"frame":1,"set":{"1":{"TileMap":{"rows":["#."],"tileSize":8,"timer":1}}}}`,
		`{"frame":2,"set":{"1":{"TileMap":{"rows":["##"],"tileSize":8,"timer":2}}}}`,
		`{"frame":3,"set":{"1":{"TileMap":{"rows":["##"],"tileSize":9,"timer":2}}}}`)
	c, lens := r.Cursor(), roles.NewLens(r)
	c.Next()
	for _, want := range []bool{false, true, true} {
		c.Next()
		change := &c.Step().Changes[0]
		now := c.State().Tables[change.Layout.Index].Row(change.Changed.Slots[0])
		if got := lens.ChangesTiles(change.Layout, change.Changed.Row(0), now); got != want {
			t.Errorf("in frame %d it is %v", c.Frame(), got)
		}
	}
}
