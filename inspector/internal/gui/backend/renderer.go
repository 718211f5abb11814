//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"image"
	"image/color"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/hajimehoshi/ebiten/v2"
)

// renderer draws ImGui's triangles with Ebitengine. It samples the nearest
// texel: glyphs are baked at their final size, and under software GL bilinear
// sampling costs four reads for each pixel of every panel.
type renderer struct {
	images map[imgui.TextureID]*ebiten.Image
	image  *image.RGBA // the one at imageID

	// Scratch space, kept between frames.
	vertices []ebiten.Vertex
	indices  []uint32
}

func (r *renderer) create(id imgui.TextureID, texture imgui.TextureData) {
	bounds := image.Rect(0, 0, int(texture.Width()), int(texture.Height()))
	r.images[id] = ebiten.NewImageWithOptions(bounds, &ebiten.NewImageOptions{Unmanaged: true})
	r.upload(id, texture, bounds)
}

func (r *renderer) update(id imgui.TextureID, texture imgui.TextureData) {
	area := texture.UpdateRect()
	x, y := int(area.X()), int(area.Y())
	r.upload(id, texture, image.Rect(x, y, x+int(area.W()), y+int(area.H())))
}

func (r *renderer) destroy(id imgui.TextureID) {
	r.images[id].Deallocate()
	delete(r.images, id)
}

func (r *renderer) upload(id imgui.TextureID, texture imgui.TextureData, area image.Rectangle) {
	target := r.images[id].RecyclableSubImage(area)
	defer target.Recycle()
	target.WritePixels(premultiply(pixels(texture), int(texture.Pitch()), area))
}

// premultiply copies an area out of straight-alpha RGBA rows.
func premultiply(source []byte, pitch int, area image.Rectangle) []byte {
	out := make([]byte, 0, 4*area.Dx()*area.Dy())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for p := range slices.Chunk(source[y*pitch:][4*area.Min.X:4*area.Max.X], 4) {
			a := uint(p[3])
			out = append(out, byte(uint(p[0])*a/255), byte(uint(p[1])*a/255), byte(uint(p[2])*a/255), p[3])
		}
	}
	return out
}

func (r *renderer) draw(screen *ebiten.Image, data *imgui.DrawData) {
	screen.Fill(color.Black)
	for _, list := range data.CommandLists() {
		for _, command := range commands(&list) {
			r.drawCommand(screen, &list, command)
		}
	}
}

func (r *renderer) drawCommand(screen *ebiten.Image, list *imgui.DrawList, command imgui.DrawCmd) {
	corners, order := mesh(list, command)
	clip := clipArea(command.ClipRect(), screen.Bounds())
	if len(order) == 0 || clip.Empty() {
		return
	}
	source := r.images[command.TexID()]
	if source == nil {
		return
	}
	r.convert(corners, order, source.Bounds().Size())
	target := screen.RecyclableSubImage(clip)
	defer target.Recycle()
	target.DrawTriangles32(r.vertices, r.indices, source, nil)
}

// clipArea clamps before it converts, since a clip rectangle may be huge or inside out.
func clipArea(clip imgui.Vec4, screen image.Rectangle) image.Rectangle {
	clamp := func(v float32, limit int) int { return int(min(max(v, 0), float32(limit))) }
	return image.Rectangle{
		Min: image.Pt(clamp(clip.X, screen.Max.X), clamp(clip.Y, screen.Max.Y)),
		Max: image.Pt(clamp(clip.Z, screen.Max.X), clamp(clip.W, screen.Max.Y)),
	}
}

// convert fills the scratch space with only the run of vertices that is used,
// because Ebitengine copies all that it is given for each command.
func (r *renderer) convert(corners []vertex, order []uint16, textureSize image.Point) {
	first, last := slices.Min(order), slices.Max(order)
	r.indices = r.indices[:0]
	for _, index := range order {
		r.indices = append(r.indices, uint32(index-first))
	}
	used := corners[first : int(last)+1]
	r.vertices = slices.Grow(r.vertices[:0], len(used))[:len(used)]
	width, height := float32(textureSize.X), float32(textureSize.Y)
	for i := range used {
		from, to := &used[i], &r.vertices[i]
		to.DstX, to.DstY = from.pos.X, from.pos.Y
		to.SrcX, to.SrcY = from.uv.X*width, from.uv.Y*height
		to.ColorR, to.ColorG = channel(from.color), channel(from.color>>8)
		to.ColorB, to.ColorA = channel(from.color>>16), channel(from.color>>24)
	}
}

func channel(packed uint32) float32 { return float32(packed&0xff) * (1.0 / 255) }
