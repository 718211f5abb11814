package geom

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func boxAt(corner, size Vec) AABB { return AABB{corner, corner.Add(size)} }

func awkwardBox(r *rand.Rand, spread float32) AABB {
	corner := randomVec(r, -spread, spread)
	anySize := func() float32 { return float32(math.Exp2(r.Float64()*24 - 10)) }
	switch r.IntN(20) {
	case 0, 1, 2:
		return boxAt(corner, Vec{anySize(), anySize()})
	case 3:
		return boxAt(corner, Vec{})
	case 4:
		return boxAt(corner.Scale(1e30), Vec{1e30, 5})
	case 5:
		odd := func() float32 { return []float32{nan, inf, -inf, 3e38, -3e38, 0, 1e-40}[r.IntN(7)] }
		return AABB{Vec{odd(), odd()}, Vec{odd(), odd()}}
	case 6, 7, 8:
		return boxAt(Vec{float32(r.IntN(8) * 16), float32(r.IntN(8) * -16)}, Vec{16, 16})
	default:
		return boxAt(corner, randomVec(r, 2, 20))
	}
}

func ordered(b AABB) bool { return b.Min.X <= b.Max.X && b.Min.Y <= b.Max.Y }

func counts(b AABB) bool { return b.Min.Finite() && b.Max.Finite() && ordered(b) }

func TestGridAgreesWithTheDoubleLoop(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	var grid Grid
	for round := range 300 {
		spread := []float32{30, 300, 3000}[round%3]
		boxes := make([]AABB, r.IntN(1+r.IntN(700)))
		for i := range boxes {
			boxes[i] = awkwardBox(r, spread)
		}
		touching := func(area AABB, from int) (found []int) {
			for j := from; j < len(boxes); j++ {
				if ordered(area) && counts(boxes[j]) && area.Touches(boxes[j]) {
					found = append(found, j)
				}
			}
			return found
		}
		var want []Pair
		for i, box := range boxes {
			for _, j := range touching(box, i+1) {
				if counts(box) {
					want = append(want, Pair{i, j})
				}
			}
		}
		grid.Build(boxes)
		if got := grid.Pairs(); !slices.Equal(got, want) {
			t.Fatalf("round %d: got %d pairs, want %d, or they differ", round, len(got), len(want))
		}
		for range 30 {
			area := awkwardBox(r, spread)
			if got, want := grid.Query(area, nil), touching(area, 0); !slices.Equal(got, want) {
				t.Fatalf("round %d: Query(%v) = %v, want %v", round, area, got, want)
			}
		}
	}
}

func TestAwkwardLayoutsDoNotCrowdABucket(t *testing.T) {
	const n = 20000
	small := func(i int) AABB { return boxAt(Vec{float32(i % 150 * 9), float32(i / 150 * 9)}, Vec{4, 4}) }
	everyOther := func(every int, odd func(f float32) AABB) func(int) AABB {
		return func(i int) AABB {
			if i%every == 0 {
				return odd(float32(i))
			}
			return small(i)
		}
	}
	for name, layout := range map[string]func(int) AABB{
		"row":        func(i int) AABB { return boxAt(Vec{float32(i * 5), 0}, Vec{4, 4}) },
		"column":     func(i int) AABB { return boxAt(Vec{0, float32(i * 5)}, Vec{4, 4}) },
		"diagonal":   func(i int) AABB { return boxAt(Vec{float32(i * 5), float32(i * 5)}, Vec{4, 4}) },
		"outliers":   everyOther(2000, func(f float32) AABB { return boxAt(Vec{f * 1e20, -f * 1e9}, Vec{4, 4}) }),
		"huge boxes": everyOther(2, func(f float32) AABB { return boxAt(Vec{f * 1e4, 5000}, Vec{1e4, 1e4}) }),
		"long walls": everyOther(2, func(f float32) AABB { return boxAt(Vec{0, -f * 4}, Vec{1e6, 4}) }),
	} {
		boxes := make([]AABB, n)
		for i := range boxes {
			boxes[i] = layout(i)
		}
		var grid Grid
		grid.Build(boxes)
		for _, l := range grid.levels {
			for b := range l.mask {
				if held := l.starts[b+1] - l.starts[b]; held > 16 {
					t.Fatalf("%s: a bucket holds %d boxes", name, held)
				}
			}
		}
		if allocs := testing.AllocsPerRun(1, func() { grid.Build(boxes); grid.Pairs() }); allocs > 0 {
			t.Errorf("%s: a reused grid allocates %v times", name, allocs)
		}
	}
}
