package plane

import (
	"math"
	"math/rand/v2"
	"testing"
)

func gear(points int) (outline []Vec) {
	for i := range points {
		outline = append(outline, Direction(2*math.Pi*float64(i)/float64(points)).Scale(float64(990+10*(i%2))))
	}
	return outline
}

func spiral(points int) (outline []Vec) {
	at := func(i int, width float64) Vec { return Direction(float64(i) / 20).Scale(20 + float64(i)/4 + width) }
	for i := range points / 2 {
		outline = append(outline, at(i, 10))
	}
	for i := points/2 - 1; i >= 0; i-- {
		outline = append(outline, at(i, 0))
	}
	return outline
}

func star(random *rand.Rand) (outline []Vec) {
	points := 5 + random.IntN(60)
	for i := range points {
		outline = append(outline, Direction(2*math.Pi*float64(i)/float64(points)).Scale(float64(1+random.IntN(9))))
	}
	return outline
}

// A cubic split of the two large outlines takes many minutes, and so runs into the test's time limit.
func TestLargeAndOddPolygonsSplitIntoConvexPartsOfTheSameArea(t *testing.T) {
	outlines := [][]Vec{gear(12_000), spiral(6000)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		outlines = append(outlines, star(random))
	}
	for i, outline := range outlines {
		area := 0.0
		for _, part := range Split(outline) {
			if !isConvex(part) {
				t.Fatalf("outline %d has the concave part %v", i, part)
			}
			area += doubleArea(part)
		}
		if want := math.Abs(doubleArea(outline)); math.Abs(area-want) > want*1e-9 {
			t.Fatalf("the parts of outline %d cover %v of %v", i, area, want)
		}
	}
}

func BenchmarkSplitGear(b *testing.B) {
	outline := gear(4000)
	for b.Loop() {
		Split(outline)
	}
}
