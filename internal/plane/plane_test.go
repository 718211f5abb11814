package plane

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomPiece makes a point, a segment, an upright box or a convex polygon, rounded or not.
func randomPiece(random *rand.Rand) Piece {
	radius := float64(random.IntN(2)) * 3 * random.Float64()
	center, stretch := randomVec(random, 3), XY(1+6*random.Float64(), 1+6*random.Float64())
	points := Box(stretch)
	if random.IntN(3) > 0 {
		angles := make([]float64, 1+random.IntN(7))
		for i := range angles {
			angles[i] = 2 * math.Pi * random.Float64()
		}
		slices.Sort(angles)
		points = nil
		for _, angle := range angles {
			points = append(points, XY(stretch.X*math.Cos(angle), stretch.Y*math.Sin(angle)))
		}
	}
	for i := range points {
		points[i] = points[i].Add(center)
	}
	if random.IntN(2) == 0 {
		slices.Reverse(points)
	}
	return NewPiece(points, radius)
}

func randomVec(random *rand.Rand, reach float64) Vec {
	return XY(reach*(2*random.Float64()-1), reach*(2*random.Float64()-1))
}

// gapAlong is how far apart the shadows of two pieces lie on one direction.
func gapAlong(a *Piece, offset Vec, b *Piece, direction Vec) float64 {
	least := math.Inf(1)
	for _, p := range a.Points {
		for _, q := range b.Points {
			least = min(least, p.Add(offset).Sub(q).Dot(direction))
		}
	}
	return least - a.Radius - b.Radius
}

// slowDistance uses the definition: the widest gap along any direction.
func slowDistance(a *Piece, offset Vec, b *Piece) float64 {
	const directions = 2000
	most := math.Inf(-1)
	for i := range directions {
		most = max(most, gapAlong(a, offset, b, Direction(2*math.Pi*float64(i)/directions)))
	}
	return most
}

// places are where in the world the pairs stand. Far out, a float64 has steps of about 1e-7.
var places = []Vec{{}, {1e9, -1e9}}

func TestDistanceMatchesItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 600 {
		a, b, offset := randomPiece(random), randomPiece(random), randomVec(random, 12)
		want, place := slowDistance(&a, offset, &b), places[trial%len(places)]
		gap, normal := Distance(&a, place.Add(offset).Sub(place), &b)
		// No direction may beat the normal, and the normal must really have that gap.
		if gap < want-1e-6 || math.Abs(gapAlong(&a, offset, &b, normal)-gap) > 1e-6 || math.Abs(normal.Len()-1) > 1e-9 {
			t.Fatalf("%v at %v from %v: gap %v along %v, want %v", a, offset, b, gap, normal, want)
		}
		if depth, _ := Overlap(&a, offset, &b); math.Abs(depth-max(-gap, 0)) > 1e-6 {
			t.Fatalf("%v at %v from %v: overlap %v with a gap of %v", a, offset, b, depth, gap)
		}
	}
}

func TestSweepsMatchSmallSteps(t *testing.T) {
	const steps = 400
	random, hits := rand.New(rand.NewPCG(3, 4)), 0
	for trial := range 600 {
		a, b, place := randomPiece(random), randomPiece(random), places[trial%len(places)]
		from, to := place.Add(randomVec(random, 25)).Sub(place), place.Add(randomVec(random, 25)).Sub(place)
		clearance, stride := random.Float64()-0.5, to.Sub(from).Len()/steps
		first, least := math.Inf(1), math.Inf(1)
		for i := range steps + 1 {
			gap, _ := Distance(&a, from.Lerp(to, float64(i)/steps), &b)
			if least = min(least, gap); gap <= clearance {
				first = min(first, float64(i)/steps)
			}
		}
		if got := Closest(&a, from, to, &b).Gap; got > least+1e-6 || got < least-stride {
			t.Fatalf("trial %d: the least gap is %v, want %v", trial, got, least)
		}
		hit, ok := Sweep(&a, from, to, &b, clearance)
		if ok {
			hits++
		}
		if first <= 1 && (!ok || hit.Time > first || hit.Time < first-1.001/steps) || ok && hit.Gap > clearance+1e-6 {
			t.Fatalf("trial %d: hit %+v (%v), want one at %v", trial, hit, ok, first)
		}
	}
	if hits < 100 {
		t.Errorf("only %d sweeps hit", hits)
	}
}

// encloses is the even-odd rule.
func encloses(polygon []Vec, p Vec) (inside bool) {
	for i, a := range polygon {
		if b := polygon[(i+1)%len(polygon)]; (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
	}
	return inside
}

func TestSplitCoversThePolygonOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	polygons := [][]Vec{{{0, 0}, {2, 0}, {4, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {6, 4}, {6, 6}, {0, 6}, {0, 0}}}
	for range 200 {
		star := make([]Vec, 5+random.IntN(20))
		for i := range star {
			star[i] = Direction(2 * math.Pi * float64(i) / float64(len(star))).Scale(1 + 9*random.Float64())
		}
		if random.IntN(2) == 0 {
			slices.Reverse(star)
		}
		polygons = append(polygons, star)
	}
	for _, polygon := range polygons {
		var pieces []Piece
		for _, points := range Split(polygon) {
			if pieces = append(pieces, NewPiece(points, 0)); !isConvex(points) {
				t.Fatalf("%v is not convex", points)
			}
		}
		for range 200 {
			p, holders := randomVec(random, 10), 0
			for i := range pieces {
				if gap, _ := pieces[i].DistanceTo(p); gap < 0 {
					holders++
				}
			}
			if holders > 1 || (holders == 1) != encloses(polygon, p) {
				t.Fatalf("%v lies in %d pieces of %v", p, holders, polygon)
			}
		}
	}
}

func TestFlatPolygonGivesItsEdges(t *testing.T) {
	if got := Split([]Vec{{0, 0}, {1, 0}, {3, 0}}); len(got) != 2 || got[1][1] != XY(3, 0) {
		t.Errorf("got %v", got)
	}
}

func TestABoxThatTouchesASlopeHasItsNormal(t *testing.T) {
	slope, box := NewPiece([]Vec{{-105, 55}, {395, -195}, {395, 55}}, 0), NewPiece(Box(XY(10, 10)), 0)
	want := XY(-1, -2).Unit()
	for step := range 1000 {
		x := float64(step) / 3
		if gap, normal := Distance(&box, XY(x, -5-x/2), &slope); math.Abs(gap) > 1e-9 || normal.Sub(want).Len() > 1e-9 {
			t.Fatalf("at x = %v the gap is %v, along %v", x, gap, normal)
		}
	}
}
