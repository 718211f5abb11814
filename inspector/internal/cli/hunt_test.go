package cli

import (
	"runtime"
	"testing"
)

func TestAHuntLeavesCoresToItsGamesButKeepsOneForEach(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, test := range []struct{ cores, games, kept int }{{1, 1, 1}, {2, 1, 1}, {2, 2, 2}, {8, 2, 6}, {8, 6, 6}, {8, 64, 8}} {
		runtime.GOMAXPROCS(test.cores)
		restore := leaveCores(test.games)
		kept := runtime.GOMAXPROCS(0)
		restore()
		if after := runtime.GOMAXPROCS(0); kept != test.kept || after != test.cores {
			t.Errorf("of %d cores, %d games left it %d, and then %d", test.cores, test.games, kept, after)
		}
	}
}
