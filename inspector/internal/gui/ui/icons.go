//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/backend"
)

// An Icon is drawn from shapes, since the font has no transport symbols.
// Coordinates run from -1 to 1.
type Icon struct {
	triangles [][2]float32 // x of the base and of the tip
	chevrons  [][2]float32
	bars      [][2]float32 // left and right
	dot       bool
}

// The icons. Each points forward; Mirrored gives its twin.
var (
	Play     = Icon{triangles: [][2]float32{{-0.7, 0.9}}}
	Pause    = Icon{bars: [][2]float32{{-0.75, -0.2}, {0.2, 0.75}}}
	ToEnd    = Icon{triangles: [][2]float32{{-0.8, 0.45}}, bars: [][2]float32{{0.5, 0.85}}}
	ByFrame  = Icon{chevrons: [][2]float32{{-0.85, -0.1}, {0.05, 0.8}}}
	BySystem = Icon{chevrons: [][2]float32{{-0.35, 0.4}}}
	Record   = Icon{dot: true}
)

// Mirrored returns the icon pointing the other way.
func (icon Icon) Mirrored() Icon {
	flip := func(spans [][2]float32) (out [][2]float32) {
		for _, s := range spans {
			out = append(out, [2]float32{-s[0], -s[1]})
		}
		return out
	}
	return Icon{flip(icon.triangles), flip(icon.chevrons), flip(icon.bars), icon.dot}
}

// Paint draws the icon around a point.
func (icon Icon) Paint(center imgui.Vec2, c Color) {
	list, r := imgui.WindowDrawList(), Em(0.42)
	at := func(x, y float32) imgui.Vec2 { return center.Add(V(x*r, y*r)) }
	for _, t := range icon.triangles {
		// ImGui smooths the edges of clockwise shapes only.
		up := float32(-0.9)
		if t[1] < t[0] {
			up = -up
		}
		list.AddTriangleFilled(at(t[0], up), at(t[1], 0), at(t[0], -up), c)
	}
	for _, v := range icon.chevrons {
		points := []imgui.Vec2{at(v[0], -0.8), at(v[1], 0), at(v[0], 0.8)}
		backend.AddPolyline(list, points, c, false, Em(0.12))
	}
	for _, b := range icon.bars {
		list.AddRectFilled(at(min(b[0], b[1]), -0.85), at(max(b[0], b[1]), 0.85), c)
	}
	if icon.dot {
		list.AddCircleFilled(center, r*0.7, c)
	}
}

// IconButton is a button with an icon, and words beside it if there are any.
func IconButton(name string, icon Icon, c Color, words string, tip ...string) bool {
	width := Em(1.9)
	if words != "" {
		width += Width(words) + Em(0.3)
	}
	pressed := imgui.ButtonV("##"+name, V(width, 0))
	from, to := imgui.ItemRectMin(), imgui.ItemRectMax()
	Name(name)
	Tip(tip...)
	// This applies the fading of a disabled item.
	icon.Paint(V(from.X+Em(0.95), (from.Y+to.Y)/2), imgui.ColorU32U32(c))
	Draw(V(from.X+Em(1.7), (from.Y+to.Y-Em(1))/2), imgui.ColorU32U32(Plain), words)
	return pressed
}
