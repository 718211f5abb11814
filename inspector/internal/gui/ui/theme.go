//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

// Package ui holds the window's look and the widgets that its panels share.
//
// Text from a recording must go through this package. ImGui's own text calls
// take a printf format, and its labels hide whatever follows "##".
package ui

import (
	"image/color"

	"github.com/AllenDang/cimgui-go/imgui"
)

// Color is packed as ImGui wants it: 0xAABBGGRR.
type Color = uint32

// The palette.
const (
	Plain     Color = 0xFFEBE4DF
	Dim       Color = 0xFFAA9B91
	Faint     Color = 0xFF75675E
	Accent    Color = 0xFFFFB86C
	Changed   Color = 0xFF66D1FF
	Good      Color = 0xFF99D97E
	Bad       Color = 0xFF7A7AFF
	Knockback Color = 0xFFE68CE0

	Canvas    Color = 0xFF1C1612
	Panel     Color = 0xFF28201B
	Raised    Color = 0xFF3A2F28
	Hovered   Color = 0xFF4F4036
	Highlight Color = 0xFF6B4A2B
	Rule      Color = 0xFF40352D
)

// Fade gives a colour an opacity from 0 to 255.
func Fade(c Color, alpha uint8) Color { return c&0xFFFFFF | Color(alpha)<<24 }

// Pack converts a colour of the viewport's.
func Pack(c color.NRGBA) Color { return Color(c.R) | Color(c.G)<<8 | Color(c.B)<<16 | Color(c.A)<<24 }

// V makes a point.
func V(x, y float32) imgui.Vec2 { return imgui.Vec2{X: x, Y: y} }

// Em is n times the height of text, the unit of all lengths that should follow the display's scale.
func Em(n float32) float32 { return n * imgui.FontSize() }

// Style applies the theme, in unscaled units.
func Style(style *imgui.Style) {
	colors := style.Colors()
	for c, uses := range map[Color][]imgui.Col{
		Plain:  {imgui.ColText},
		Dim:    {imgui.ColTextDisabled},
		Accent: {imgui.ColCheckMark, imgui.ColTextLink, imgui.ColSeparatorActive, imgui.ColSliderGrab, imgui.ColPlotHistogram},
		Canvas: {imgui.ColTitleBg, imgui.ColTitleBgActive, imgui.ColMenuBarBg, imgui.ColDockingEmptyBg, imgui.ColTab, imgui.ColTabDimmed},
		Panel:  {imgui.ColWindowBg, imgui.ColTabSelected, imgui.ColTabDimmedSelected, imgui.ColTableHeaderBg},
		Raised: {imgui.ColFrameBg, imgui.ColButton},
		Hovered: {
			imgui.ColFrameBgHovered, imgui.ColButtonHovered, imgui.ColHeaderHovered, imgui.ColTabHovered, imgui.ColScrollbarGrab,
		},
		Highlight:         {imgui.ColHeader, imgui.ColHeaderActive, imgui.ColButtonActive, imgui.ColFrameBgActive, imgui.ColSeparatorHovered},
		Rule:              {imgui.ColBorder, imgui.ColSeparator, imgui.ColTableBorderLight, imgui.ColTableBorderStrong},
		0xFF2F2620:        {imgui.ColPopupBg},
		0x99000000:        {imgui.ColModalWindowDimBg},
		Fade(Canvas, 0):   {imgui.ColScrollbarBg},
		Fade(Accent, 200): {imgui.ColTabSelectedOverline, imgui.ColTabDimmedSelectedOverline},
	} {
		for _, use := range uses {
			colors[use] = imgui.NewColorFromPacked(c).FieldValue
		}
	}
	style.SetColors(&colors)
	style.SetWindowPadding(V(8, 6))
	style.SetFramePadding(V(7, 3))
	style.SetItemSpacing(V(7, 3))
	style.SetCellPadding(V(4, 1))
	style.SetFrameRounding(3)
	style.SetPopupRounding(4)
	style.SetWindowRounding(4)
	style.SetTabRounding(2)
	style.SetScrollbarSize(10)
	style.SetIndentSpacing(12)
	style.SetWindowBorderSize(0)
	style.SetDisabledAlpha(0.45)
	style.SetWindowMenuButtonPosition(imgui.DirNone)
	style.SetDockingNodeHasCloseButton(false)
}
