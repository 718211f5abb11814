package plane

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAnIndexFindsTheSameBeforeAndAfterItBuildsItsGrid(t *testing.T) {
	random, found := rand.New(rand.NewPCG(7, 8)), 0
	randomBounds := func() Bounds {
		corner := randomVec(random, 50)
		odd := []Bounds{Nowhere, {corner, Vec{math.NaN(), 0}}, {corner, corner}, {corner, corner.Sub(Vec{1, 1})}, {corner, Nowhere.Min}}
		if random.IntN(8) == 0 {
			return odd[random.IntN(len(odd))]
		}
		return Around(corner, corner.Add(randomVec(random, 20)))
	}
	for range 50 {
		var plain, built Index
		for range 40 {
			b := randomBounds()
			plain.Add(b)
			built.Add(b)
		}
		built.Build()
		for range 2 * searchesWorthAGrid {
			area := randomBounds()
			got, want := plain.Find(area, nil), built.Find(area, nil)
			if !slices.Equal(got, want) {
				t.Fatalf("in %v: found %v, want %v", area, got, want)
			}
			found += len(got)
		}
	}
	if found == 0 {
		t.Error("nothing was ever found")
	}
}
