package bench

import (
	"slices"
	"strconv"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
	"github.com/hitstop-go/hitstop/systems"
)

// BenchmarkPairs finds every overlapping pair of a crowd with its MTV, in order,
// through the grid and with a double loop that tests the bounding boxes first.
func BenchmarkPairs(b *testing.B) {
	for _, n := range []int{1000, 10000, 100000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			finder := newPairFinder(b, n)
			b.Run("ours", func(b *testing.B) {
				for b.Loop() {
					finder.byGrid()
				}
			})
			b.Run("baseline", func(b *testing.B) {
				for b.Loop() {
					finder.byDoubleLoop()
				}
			})
		})
	}
}

func TestPairFindersAgree(t *testing.T) {
	finder := newPairFinder(t, 1000)
	want := slices.Clone(finder.byDoubleLoop())
	if got := finder.byGrid(); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the grid found %d overlaps and the double loop %d, or they differ", len(got), len(want))
	}
}

type overlapFound struct {
	i, j int
	mtv  geom.Vec
}

type pairFinder struct {
	shapes []geom.Shape
	boxes  []geom.AABB
	grid   geom.Grid
	found  []overlapFound
}

func newPairFinder(tb testing.TB, n int) *pairFinder {
	s, err := scene.Parse(systems.Game(), "crowd", workload.Crowd(n))
	if err != nil {
		tb.Fatal(err)
	}
	f := new(pairFinder)
	for _, row := range ecs.Join(ecs.StoreOf[systems.Transform](s.World), ecs.StoreOf[systems.Collider](s.World)) {
		shape := geom.Box(row.A.Position, row.B.Size, row.A.Rotation)
		if row.B.Radius > 0 {
			shape = geom.Circle(row.A.Position, row.B.Radius)
		}
		f.shapes = append(f.shapes, shape)
	}
	return f
}

func (f *pairFinder) begin() {
	f.boxes, f.found = f.boxes[:0], f.found[:0]
	for _, shape := range f.shapes {
		f.boxes = append(f.boxes, shape.Bounds())
	}
}

func (f *pairFinder) measure(i, j int) {
	if mtv, ok := geom.MTV(f.shapes[i], f.shapes[j]); ok {
		f.found = append(f.found, overlapFound{i, j, mtv})
	}
}

func (f *pairFinder) byGrid() []overlapFound {
	f.begin()
	f.grid.Build(f.boxes)
	for _, pair := range f.grid.Pairs() {
		f.measure(pair.I, pair.J)
	}
	return f.found
}

func (f *pairFinder) byDoubleLoop() []overlapFound {
	f.begin()
	boxes := f.boxes
	for i, box := range boxes {
		for j := i + 1; j < len(boxes); j++ {
			if box.Touches(boxes[j]) {
				f.measure(i, j)
			}
		}
	}
	return f.found
}
