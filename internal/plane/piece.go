package plane

import (
	"math"
	"slices"
)

// A Piece is all that lies within Radius of a core, which is a point, a segment or a convex polygon.
// Do not change one.
type Piece struct {
	// upright is set if the core fills its own bounds, which are middle plus or minus half.
	upright      bool
	middle, half Vec
	Radius       float64
	Bounds       Bounds
	// Points are the core's corners, in order from the x axis towards the y axis.
	Points []Vec
	// Faces has one for each edge of the core. A segment has its two sides and then its two ends, and a point has none.
	Faces []Face
}

// A Face is an edge of a core, with its outward normal.
type Face struct{ From, To, Normal Vec }

// NewPiece makes a piece from the corners of a convex core, in either order. It keeps the slice.
func NewPiece(points []Vec, radius float64) Piece {
	points = slices.Compact(points)
	if len(points) > 1 && points[0] == points[len(points)-1] {
		points = points[:len(points)-1]
	}
	if doubleArea(points) < 0 {
		slices.Reverse(points)
	}
	core := Around(points...)
	p := Piece{Points: points, Radius: radius, Bounds: core.Grown(radius), middle: core.Center(), half: core.Size().Scale(0.5)}
	p.upright = len(points) != 3 && len(points) <= 4
	if len(points) == 1 {
		return p
	}
	p.Faces = make([]Face, len(points), max(len(points), 4))
	for i, from := range points {
		to := points[(i+1)%len(points)]
		p.Faces[i] = Face{from, to, from.Sub(to).Unit().Perp()}
		p.upright = p.upright && (from.X == to.X || from.Y == to.Y)
	}
	if len(points) == 2 {
		along := points[1].Sub(points[0]).Unit()
		p.Faces = append(p.Faces, Face{points[1], points[1], along}, Face{points[0], points[0], along.Neg()})
	}
	return p
}

// Box returns the corners of an upright box about the origin.
func Box(size Vec) []Vec {
	half := size.Scale(0.5)
	if size.X == 0 || size.Y == 0 {
		return []Vec{half.Neg(), half}
	}
	corners := Bounds{half.Neg(), half}.Corners()
	return corners[:]
}

// Disc returns a circle, or a point if the radius is zero.
func Disc(center Vec, radius float64) Piece { return NewPiece([]Vec{center}, radius) }

// doubleArea is above zero for points that run from the x axis towards the y axis.
func doubleArea(points []Vec) (sum float64) {
	for i := 2; i < len(points); i++ {
		sum += points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0]))
	}
	return sum
}

// Middle returns the mean of the corners, which lies inside the piece.
func (p *Piece) Middle() (sum Vec) {
	if p.upright {
		return p.middle
	}
	for _, corner := range p.Points {
		sum = sum.Add(corner)
	}
	return sum.Scale(1 / float64(len(p.Points)))
}

// Reach returns how far the piece extends from its origin in a unit direction.
func (p *Piece) Reach(direction Vec) float64 { return p.coreReach(direction) + p.Radius }

func (p *Piece) coreReach(direction Vec) float64 {
	most := math.Inf(-1)
	for _, corner := range p.Points {
		if reach := corner.Dot(direction); reach > most {
			most = reach
		}
	}
	return most
}

// Extent returns how thick the piece is along a unit direction.
func (p *Piece) Extent(direction Vec) float64 { return p.Reach(direction) + p.Reach(direction.Neg()) }

// Width returns the least Extent.
func (p *Piece) Width() float64 {
	if p.upright {
		return 2 * (min(p.half.X, p.half.Y) + p.Radius)
	}
	least := math.Inf(1)
	for _, f := range p.Faces {
		least = min(least, p.Extent(f.Normal))
	}
	return least
}

// FaceTowards returns the face whose normal is nearest to a direction. A circle has none.
func (p *Piece) FaceTowards(direction Vec) (best Face, ok bool) {
	for _, f := range p.Faces {
		if !ok || f.Normal.Dot(direction) > best.Normal.Dot(direction) {
			best, ok = f, true
		}
	}
	return best, ok
}

// Nearest returns the point of the face that is closest to p.
func (f Face) Nearest(p Vec) Vec {
	edge := f.To.Sub(f.From)
	switch along := p.Sub(f.From).Dot(edge); {
	case along <= 0:
		return f.From
	case along >= edge.Dot(edge):
		return f.To
	default:
		return f.From.Add(edge.Scale(along / edge.Dot(edge)))
	}
}
