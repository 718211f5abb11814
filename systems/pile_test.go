package systems

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func pile(t *testing.T, crowds ...string) stage {
	t.Helper()
	for i, crowd := range crowds {
		crowds[i] = fmt.Sprintf(`{%s, "area": {"min": [7, 9], "max": [7, 9]}}`, crowd)
	}
	return load(t, fmt.Appendf(nil, `{"crowds": [%s]}`, strings.Join(crowds, ",")))
}

func TestAPileIsRefusedInBoundedMemory(t *testing.T) {
	const movers = `"count": 10000, "Collider": {"radius": 4}, "Velocity": {}, "Enemy": {}`
	for _, s := range []stage{pile(t, movers), pile(t, movers, `"count": 5000, "Collider": {"radius": 4}, "Solid": {}`)} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		func() {
			defer func() {
				want(t, "the refusal", fmt.Sprint(recover()), "bodies are piled up near (7, 9), and make more than the limit of 4194304 contacts in one frame")
			}()
			s.run(1)
		}()
		// Listing the pairs alone would take 4 GB, with what append leaves behind.
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<30 {
			t.Errorf("it allocated %d MB", (after.TotalAlloc-before.TotalAlloc)>>20)
		}
	}
}

func TestAPileHasThePairsThatTheGridGives(t *testing.T) {
	s := pile(t, `"count": 600, "Collider": {"radius": 4}`, `"count": 5, "Collider": {"size": [90, 2]}`)
	var index bodyIndex
	for e := range s.colliders.ReadAll() {
		index.add(s.game, e)
	}
	index.build()
	want(t, "a pile", index.hasPile(), true)
	want(t, "the same pairs", slices.Equal(slices.Collect(index.pairs), index.grid.Pairs()), true)
}
