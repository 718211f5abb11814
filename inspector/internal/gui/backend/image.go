//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"image"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/hajimehoshi/ebiten/v2"
)

// imageID is the texture of the App's own image. ImGui numbers its textures upwards from 1.
const imageID imgui.TextureID = 1 << 30

// AddImage stretches a part of an image, given from 0 to 1, over a rectangle. A frame can show only
// one image. It is uploaded when it is another than the last, and so must not be changed afterwards.
func (h *Host) AddImage(list *imgui.DrawList, picture *image.RGBA, from, to, partFrom, partTo imgui.Vec2, tint uint32) {
	h.image = picture
	texture := imgui.NewTextureRefTextureID(imageID)
	defer texture.Destroy()
	list.AddImageV(*texture, from, to, partFrom, partTo, tint)
}

// serveImage uploads the App's image, and reports whether that is a new one.
func (r *renderer) serveImage(picture *image.RGBA) bool {
	if picture == r.image {
		return false
	}
	if r.image != nil {
		r.destroy(imageID)
	}
	r.image, r.images[imageID] = picture, ebiten.NewImageFromImageWithOptions(picture, &ebiten.NewImageFromImageOptions{Unmanaged: true})
	return true
}
