package world

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// amongWalls is a trace of bodies that wander among walls, of which some move, turn, vanish and come back.
func amongWalls(seed uint64) (lines []string) {
	const bodies, walls, frames = 6, 20, 2 * restFrames
	random := rand.New(rand.NewPCG(seed, 1))
	at := make([]Vec, bodies+walls)
	whole := func(i int) string {
		at[i] = Vec{X: random.Float64() * 100, Y: random.Float64() * 100}
		shape := []string{`"size": [12, 8]`, `"radius": 5`}[i%2] + "}"
		if i >= bodies {
			shape += `, "Solid": {}`
		}
		return fmt.Sprintf(`"%d": {"Transform": {"position": [%f, %f], "rotation": %d}, "Collider": {%s}`, i+1, at[i].X, at[i].Y, i%3, shape)
	}
	var all []string
	for i := range at {
		all = append(all, whole(i))
	}
	lines = append(lines, `{"frame": 0, "set": {`+strings.Join(all, ", ")+`}}`)
	for frame := 1; frame <= frames; frame++ {
		for _, system := range []string{"Move", "Push"} {
			var moved []string
			for i := range bodies + 2 {
				at[i] = at[i].Add(Vec{X: random.NormFloat64(), Y: random.NormFloat64()}.Scale(3))
				moved = append(moved, fmt.Sprintf(`"%d": {"Transform": {"position": [%f, %f], "rotation": %d}}`, i+1, at[i].X, at[i].Y, i%3))
			}
			lines = append(lines, fmt.Sprintf(`{"frame": %d, "system": %q, "set": {%s}}`, frame, system, strings.Join(moved, ", ")))
		}
		if frame%10 == 0 {
			wall := bodies + 2 + random.IntN(walls-2)
			lines = append(lines,
				fmt.Sprintf(`{"frame": %d, "system": "Break", "destroy": [%d]}`, frame, wall+1),
				fmt.Sprintf(`{"frame": %d, "system": "Build", "set": {%s}}`, frame, whole(wall)))
		}
	}
	return lines
}

func TestRememberedNeighborsAreThoseThatASearchFinds(t *testing.T) {
	met := 0
	for seed := range uint64(5) {
		playWith(t, amongWalls(seed), func(w *World) {
			for _, e := range w.Moved {
				area := e.SweptArea().Grown(1)
				isAway := func(solid *Entity) bool { return !solid.SweptArea().Touches(area) }
				got, want := slices.DeleteFunc(w.SolidsNear(e, area, nil), isAway), slices.DeleteFunc(w.SolidsIn(area, nil), isAway)
				if !slices.Equal(got, want) {
					t.Fatalf("seed %d, frame %d: %d solids are near #%v, want %d", seed, w.Frame, len(got), e.ID, len(want))
				}
				met += len(got)
			}
		})
	}
	if met == 0 {
		t.Error("no body came near a wall")
	}
}

func TestNoStepComesNearerAWallThanItsLeastDistance(t *testing.T) {
	measured := 0
	for seed := range uint64(5) {
		playWith(t, amongWalls(seed), func(w *World) {
			for _, n := range w.Encounters() {
				for _, x := range n.Walls {
					for step := range len(w.Steps) + 1 {
						distance, least := x.DistanceAt(OffsetBefore(n.Body, x.Solid, step)), x.LeastDistance(n.Body)
						if distance < least-1e-9 {
							t.Fatalf("seed %d, frame %d, step %d: the distance is %v, below %v", seed, w.Frame, step, distance, least)
						}
						measured++
					}
				}
			}
		})
	}
	if measured == 0 {
		t.Error("no body came near a wall")
	}
}
