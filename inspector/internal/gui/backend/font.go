//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"runtime"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

// FontSize is the height of ordinary text, in unscaled units.
const FontSize = 15

// Fonts holds the typefaces for imgui.PushFont, which takes an unscaled size,
// or 0 to keep the present one, and panics on a nil font. Both fall back on
// the system's fonts.
type Fonts struct {
	// Regular is Go Regular, the default.
	Regular *imgui.Font
	// Mono is Go Mono.
	Mono *imgui.Font
}

func loadFonts(atlas *imgui.FontAtlas, fallbacks []string) Fonts {
	// Baked lines need bilinear sampling, which the renderer does without.
	atlas.SetFlags(atlas.Flags() | imgui.FontAtlasFlagsNoBakedLines)
	return Fonts{
		Regular: addFont(atlas, goregular.TTF, fallbacks),
		Mono:    addFont(atlas, gomono.TTF, fallbacks),
	}
}

func addFont(atlas *imgui.FontAtlas, ttf []byte, fallbacks []string) *imgui.Font {
	config := imgui.NewFontConfig()
	defer config.Destroy()
	// Each texel of a glyph lands on exactly one pixel.
	config.SetPixelSnapH(true)
	config.SetOversampleH(1)
	config.SetOversampleV(1)

	// The atlas copies data that it does not own.
	config.SetFontDataOwnedByAtlas(false)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&ttf[0])
	font := atlas.AddFontFromMemoryTTFV(uintptr(unsafe.Pointer(&ttf[0])), int32(len(ttf)), FontSize, config, nil)

	config.SetFontDataOwnedByAtlas(true)
	config.SetMergeMode(true)
	for _, path := range fallbacks {
		atlas.AddFontFromFileTTFV(path, FontSize, config, nil)
	}
	return font
}
