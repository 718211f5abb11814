package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

func between(r *rand.Rand, low, high float32) float32 { return low + r.Float32()*(high-low) }

func randomVec(r *rand.Rand, low, high float32) Vec {
	return Vec{between(r, low, high), between(r, low, high)}
}

func randomShape(r *rand.Rand) Shape {
	center := randomVec(r, -20, 20)
	switch r.IntN(3) {
	case 0:
		return Circle(center, between(r, 1, 15))
	case 1:
		return Box(center, randomVec(r, 1, 30), 0)
	default:
		return Box(center, randomVec(r, 1, 30), between(r, -7, 7))
	}
}

// furthest measures a shape along a direction from its corners, not with Reach.
func furthest(s Shape, direction Vec) float32 {
	if s.IsCircle() {
		return s.Center().Dot(direction) + s.Radius()
	}
	most := -inf
	for _, corner := range s.Corners() {
		most = max(most, corner.Dot(direction))
	}
	return most
}

// bruteDepth tries thousands of directions for the shortest parting move. It is negative if there is a gap.
func bruteDepth(a, b Shape) float32 {
	const directions = 3600
	least := inf
	for i := range directions {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / directions)
		d := Vec{float32(cos), float32(sin)}
		least = min(least, furthest(b, d)+furthest(a, d.Neg()))
	}
	return least
}

func depth(a, b Shape) float32 {
	mtv, _ := MTV(a, b)
	return mtv.Len()
}

func TestMTVIsTheShortestPartingMove(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 600 {
		a, b := randomShape(r), randomShape(r)
		mtv, _ := MTV(a, b)
		if want := max(bruteDepth(a, b), 0); abs(mtv.Len()-want) > 0.04 {
			t.Fatalf("MTV(%v, %v) = %v, want length %v", a, b, mtv, want)
		}
		if left := depth(a.Moved(mtv), b); left > 1e-4 {
			t.Fatalf("MTV(%v, %v) = %v leaves %v", a, b, mtv, left)
		}
	}
}

func TestMTVCornerCases(t *testing.T) {
	square := func(x, y, turn float32) Shape { return Box(Vec{x, y}, Vec{10, 10}, turn) }
	for _, c := range []struct {
		name string
		a, b Shape
		want Vec
	}{
		{"touching boxes", square(0, 0, 0), square(10, 0, 0), Vec{}},
		{"touching after a quarter turn", square(0, 3, math.Pi/2), square(10, 0, 0), Vec{}},
		{"touching circles", Circle(Vec{}, 2), Circle(Vec{3, 4}, 3), Vec{}},
		{"circle touching a corner", Circle(Vec{8, 9}, 5), square(0, 0, 0), Vec{}},
		{"x wins a tie", square(0, 0, 0), square(7, 7, 0), Vec{-3, 0}},
		{"x wins a tie after a quarter turn", square(0, 0, math.Pi/2), square(7, 7, math.Pi/2), Vec{-3, 0}},
		{"same centre, boxes", square(1, 1, 0), square(1, 1, 0), Vec{10, 0}},
		{"same centre, half a turn", square(1, 1, math.Pi), square(1, 1, 0), Vec{10, 0}},
		{"same centre, box and circle", square(1, 1, 0), Circle(Vec{1, 1}, 2), Vec{7, 0}},
		{"same centre, circle and box", Circle(Vec{1, 1}, 2), square(1, 1, 0), Vec{7, 0}},
		{"one holds the other", Box(Vec{}, Vec{100, 20}, 0), Circle(Vec{5, 4}, 1), Vec{0, -7}},
		{"NaN", square(nan, 0, 0), square(0, 0, 0), Vec{}},
		{"NaN turn", square(0, 0, nan), Circle(Vec{}, 1), Vec{}},
		{"infinite", Circle(Vec{inf, 0}, 1), Circle(Vec{inf, 0}, 1), Vec{}},
	} {
		if got, ok := MTV(c.a, c.b); got != c.want || ok != (c.want != Vec{}) {
			t.Errorf("%s: got %v, %v, want %v", c.name, got, ok, c.want)
		}
	}
}

func TestSweepAgreesWithSmallSteps(t *testing.T) {
	const steps = 300
	r := rand.New(rand.NewPCG(2, 2))
	hits := 0
	for range 4000 {
		a, b, move := randomShape(r), randomShape(r), randomVec(r, -80, 80)
		if depth(a, b) > 0 {
			continue
		}
		hit, ok := Sweep(a, move, b)
		free := float32(1)
		if ok {
			hits, free = hits+1, hit.Time
			pressed := a.Moved(move.Scale(hit.Time)).Moved(hit.Normal.Scale(-0.01))
			if d := depth(pressed, b); d < 0.001 || d > 0.011 {
				t.Fatalf("Sweep(%v, %v, %v) = %v, which is no contact: depth %v", a, move, b, hit, d)
			}
		}
		for i := range steps + 1 {
			if depth(a.Moved(move.Scale(free*float32(i)/steps)), b) > 1e-3 {
				t.Fatalf("Sweep(%v, %v, %v) = %v, %v misses an earlier overlap", a, move, b, hit, ok)
			}
		}
	}
	if hits < 200 {
		t.Errorf("only %d of the sweeps hit", hits)
	}
}

func TestSweepFromContact(t *testing.T) {
	for _, turn := range []float32{0, 0.3, 2} {
		along, up := Direction(turn), Direction(turn).Perp()
		floor := Box(Vec{}, Vec{100, 10}, turn)
		for _, a := range []Shape{Box(up.Scale(7), Vec{4, 4}, turn), Circle(up.Scale(7), 2), Circle(up.Scale(6), 2)} {
			for _, move := range []Vec{along.Scale(20), up, {}, {nan, 0}} {
				if hit, ok := Sweep(a, move, floor); ok {
					t.Errorf("%v moving by %v hit its floor: %v", a, move, hit)
				}
			}
			if hit, ok := Sweep(a, up.Neg(), floor); !ok || hit.Time > 1e-5 || hit.Normal.Dot(up) < 0.999 {
				t.Errorf("%v pressing on its floor: got %v, %v", a, hit, ok)
			}
		}
	}
}

func TestDirectionMatchesTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 10000 {
		angle := between(r, -100, 100)
		sin, cos := math.Sincos(float64(angle))
		if got := Direction(angle); got.Sub(Vec{float32(cos), float32(sin)}).Len() > 2e-6 {
			t.Fatalf("Direction(%v) = %v, want %v, %v", angle, got, cos, sin)
		}
	}
	if length := Direction(1e30).Len(); abs(length-1) > 1e-6 {
		t.Errorf("a huge angle gives length %v", length)
	}
}

func TestBoundsFitTheShape(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 1000 {
		s := randomShape(r)
		want := Vec{furthest(s, Vec{1, 0}), furthest(s, Vec{0, 1})}
		if b := s.Bounds(); b.Max.Sub(want).Len() > 1e-4 || b.Center().Sub(s.Center()).Len() > 1e-4 {
			t.Fatalf("%v has bounds %v, want them to reach %v", s, b, want)
		}
		p := randomVec(r, -20, 20)
		if s.Contains(p) != (depth(Circle(p, 1e-4), s) > 0) {
			t.Fatalf("%v.Contains(%v) disagrees with MTV", s, p)
		}
	}
}
