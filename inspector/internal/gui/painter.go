//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/backend"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
)

// painter draws a view.List into the current window.
type painter struct {
	quads  []backend.Quad
	points []imgui.Vec2
}

// fontSize rounds to whole pixels, so that ImGui bakes few sizes and each is crisp.
func fontSize(size float64) float32 { return float32(math.Round(size)) }

func (p *painter) measure(words string, size float64) float64 {
	return float64(imgui.CurrentFont().CalcTextSizeA(fontSize(size), math.MaxFloat32, 0, words).X)
}

func (p *painter) paint(host *backend.Host, picture *view.List, origin imgui.Vec2) {
	list := imgui.WindowDrawList()
	at := func(point view.Point) imgui.Vec2 { return ui.V(origin.X+point.X, origin.Y+point.Y) }
	for i := range picture.Items {
		item := &picture.Items[i]
		c := ui.Pack(item.Color)
		p.points = p.points[:0]
		for _, point := range item.Points {
			p.points = append(p.points, at(point))
		}
		switch {
		case item.Kind == view.Quads:
			p.quads = p.quads[:0]
			for _, quad := range item.Quads {
				p.quads = append(p.quads, backend.Rect(at(quad.Min), at(quad.Max), ui.Pack(quad.Color)))
			}
			backend.AddQuads(list, p.quads)
		case item.Kind == view.Polygon && len(p.points) > 2:
			backend.AddPolygon(list, p.points, c)
		case item.Kind == view.Polyline && len(p.points) > 1:
			backend.AddPolyline(list, p.points, c, item.Closed, item.Width)
		case item.Kind == view.Circle && item.Width > 0:
			// ImGui strokes half a pixel inside the radius.
			list.AddCircleV(at(item.At), item.Radius+0.5, c, 0, item.Width)
		case item.Kind == view.Circle:
			list.AddCircleFilledV(at(item.At), item.Radius, c, 0)
		case item.Kind == view.Image:
			part := picture.ImagePart
			host.AddImage(list, picture.Image, p.points[0], p.points[1], ui.V(part[0].X, part[0].Y), ui.V(part[1].X, part[1].Y), c)
		case item.Kind == view.Text:
			list.AddTextFontPtr(imgui.CurrentFont(), fontSize(float64(item.Size)), at(item.At), c, item.Text)
			ui.Seen(item.Text, at(item.At))
		}
	}
}
