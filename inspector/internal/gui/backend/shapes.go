//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import "github.com/AllenDang/cimgui-go/imgui"

// cimgui-go's own calls copy only the first point of an array, so shapes go through the draw list's path.
func trace(list *imgui.DrawList, points []imgui.Vec2) {
	for _, point := range points {
		list.PathLineTo(point)
	}
}

// AddPolygon fills a convex shape whose points go clockwise.
func AddPolygon(list *imgui.DrawList, points []imgui.Vec2, color uint32) {
	trace(list, points)
	list.PathFillConvex(color)
}

// AddPolyline strokes a line through the points.
func AddPolyline(list *imgui.DrawList, points []imgui.Vec2, color uint32, closed bool, width float32) {
	flags := imgui.DrawFlagsNone
	if closed {
		flags = imgui.DrawFlagsClosed
	}
	trace(list, points)
	list.PathStrokeV(color, flags, width)
}
