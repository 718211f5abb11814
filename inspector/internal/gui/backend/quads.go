//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
)

// quadsPerBatch keeps a batch well within the reach of a 16-bit index.
const quadsPerBatch = 4096

// Quad is a filled convex shape with four corners, in pixels.
type Quad struct {
	// Corners go around the shape, in either direction.
	Corners [4]imgui.Vec2
	// Color is packed as for any draw list: 0xAABBGGRR.
	Color uint32
}

// Rect returns the upright quad between two opposite corners.
func Rect(from, to imgui.Vec2, color uint32) Quad {
	return Quad{[4]imgui.Vec2{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}}, color}
}

// AddQuads appends quads to a draw list, under its present clip rectangle,
// with a few cgo calls for every few thousand. Edges are not smoothed, so a
// quad under a pixel wide may not show.
func AddQuads(list *imgui.DrawList, quads []Quad) {
	white := imgui.FontTexUvWhitePixel()
	for batch := range slices.Chunk(quads, quadsPerBatch) {
		list.PrimReserve(int32(6*len(batch)), int32(4*len(batch)))
		base := list.VtxCurrentIdx()
		corners, order := tail(vertices(list), 4*len(batch)), tail(indices(list), 6*len(batch))
		for i := range batch {
			for k, corner := range batch[i].Corners {
				corners[4*i+k] = vertex{corner, white, batch[i].Color}
			}
			n := uint16(base) + uint16(4*i)
			*(*[6]uint16)(order[6*i:]) = [6]uint16{n, n + 1, n + 2, n, n + 2, n + 3}
		}
		list.SetVtxCurrentIdx(base + uint32(len(corners)))
	}
	// Reserving nothing moves the list's write pointers past what was written.
	list.PrimReserve(0, 0)
}

func tail[T any](items []T, n int) []T { return items[len(items)-n:] }
