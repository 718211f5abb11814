package picture

import (
	"image"
	"image/draw"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/hitstop-go/hitstop/inspector/internal/fonts"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
)

// fallbacks are large, so they are read only when a character needs them.
var fallbacks = sync.OnceValue(func() (loaded []*sfnt.Font) {
	for _, path := range fonts.Fallbacks() {
		if f, err := fonts.Load(path); err == nil { // a broken font only means fewer characters
			loaded = append(loaded, f)
		}
	}
	return loaded
})

// A typesetter measures and draws lines of text in Go Regular, or else an installed font.
type typesetter struct {
	regular *sfnt.Font
	// em and ascent are parts of a line's height.
	em, ascent float64
	buffer     sfnt.Buffer
	glyphs     map[glyphKey]glyph
}

type glyphKey struct {
	char rune
	size float64
}

type glyph struct {
	// mask is placed with the pen, on the baseline, at the origin.
	mask    *image.Alpha
	advance int
}

func newTypesetter() (*typesetter, error) {
	regular, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	const em = 1024
	m, err := regular.Metrics(nil, fixed.I(em), font.HintingNone)
	if err != nil {
		return nil, err
	}
	height := float64(m.Ascent + m.Descent)
	return &typesetter{regular: regular, em: float64(fixed.I(em)) / height, ascent: float64(m.Ascent) / height, glyphs: map[glyphKey]glyph{}}, nil
}

func (t *typesetter) fontFor(char rune) *sfnt.Font {
	has := func(f *sfnt.Font) bool {
		index, err := f.GlyphIndex(&t.buffer, char)
		return err == nil && index != 0
	}
	if !has(t.regular) {
		for _, f := range fallbacks() {
			if has(f) {
				return f
			}
		}
	}
	return t.regular
}

func (t *typesetter) glyph(char rune, size float64) glyph {
	key := glyphKey{char, size}
	g, known := t.glyphs[key]
	if known {
		return g
	}
	g.mask = new(image.Alpha)
	if face, err := opentype.NewFace(t.fontFor(char), &opentype.FaceOptions{Size: size * t.em, DPI: 72}); err == nil {
		// For a character that no font has, this gives the font's empty box.
		box, mask, at, advance, _ := face.Glyph(fixed.Point26_6{}, char)
		g.advance = advance.Round()
		if mask != nil {
			g.mask = image.NewAlpha(box)
			draw.Draw(g.mask, box, mask, at, draw.Src)
		}
	}
	t.glyphs[key] = g
	return g
}

func (t *typesetter) measure(text string, size float64) float64 {
	width := 0
	for _, char := range text {
		width += t.glyph(char, size).advance
	}
	return float64(width)
}

func (t *typesetter) draw(dst *image.RGBA, item *view.Item) {
	size, paint := float64(item.Size), image.NewUniform(item.Color)
	pen := image.Pt(int(item.At.X), int(item.At.Y)+int(math.Round(size*t.ascent)))
	for _, char := range item.Text {
		g := t.glyph(char, size)
		draw.DrawMask(dst, g.mask.Rect.Add(pen), paint, image.Point{}, g.mask, g.mask.Rect.Min, draw.Over)
		pen.X += g.advance
	}
}
