//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/zeebo/xxh3"
)

// vertex has the layout of ImDrawVert.
type vertex struct {
	pos, uv imgui.Vec2
	color   uint32
}

// The slices below are views of ImGui's memory, good until it next changes.

func vertices(list *imgui.DrawList) []vertex {
	buffer := &list.CData.VtxBuffer
	return unsafe.Slice((*vertex)(unsafe.Pointer(buffer.Data)), buffer.Size)
}

func indices(list *imgui.DrawList) []uint16 {
	buffer := &list.CData.IdxBuffer
	return unsafe.Slice((*uint16)(unsafe.Pointer(buffer.Data)), buffer.Size)
}

func commands(list *imgui.DrawList) []imgui.DrawCmd {
	raw := unsafe.Slice(list.CData.CmdBuffer.Data, list.CData.CmdBuffer.Size)
	all := make([]imgui.DrawCmd, len(raw))
	for i := range raw {
		all[i].CData = &raw[i]
	}
	return all
}

func textures(data *imgui.DrawData) []imgui.TextureData {
	raw := unsafe.Slice(data.CData.Textures.Data, data.CData.Textures.Size)
	all := make([]imgui.TextureData, len(raw))
	for i := range raw {
		all[i].CData = raw[i]
	}
	return all
}

func pixels(texture imgui.TextureData) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(texture.CData.Pixels)), texture.SizeInBytes())
}

// mesh returns the vertices and the indices that a command draws.
func mesh(list *imgui.DrawList, command imgui.DrawCmd) ([]vertex, []uint16) {
	raw := command.CData
	return vertices(list)[raw.VtxOffset:], indices(list)[raw.IdxOffset:][:raw.ElemCount]
}

// fingerprint tells frames apart, for far less than it costs to draw one.
func fingerprint(data *imgui.DrawData) uint64 {
	var sum uint64
	for _, list := range data.CommandLists() {
		sum = hash(vertices(&list), sum)
		sum = hash(indices(&list), sum)
		sum = hash(unsafe.Slice(list.CData.CmdBuffer.Data, list.CData.CmdBuffer.Size), sum)
	}
	return sum
}

func hash[T any](items []T, seed uint64) uint64 {
	if len(items) == 0 {
		return seed
	}
	size := len(items) * int(unsafe.Sizeof(items[0]))
	return xxh3.HashSeed(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size), seed)
}

// textureStore holds ImGui's textures on the renderer's side.
type textureStore interface {
	create(id imgui.TextureID, texture imgui.TextureData)
	update(id imgui.TextureID, texture imgui.TextureData)
	destroy(id imgui.TextureID)
}

// serveTextures carries out ImGui's texture requests, and reports whether any pixels changed.
func serveTextures(data *imgui.DrawData, store textureStore) (changed bool) {
	for _, texture := range textures(data) {
		id := imgui.TextureID(texture.UniqueID()) + 1 // 0 means none
		switch texture.Status() {
		case imgui.TextureStatusWantCreate:
			store.create(id, texture)
			texture.SetTexID(id)
			texture.SetStatus(imgui.TextureStatusOK)
			changed = true
		case imgui.TextureStatusWantUpdates:
			store.update(id, texture)
			texture.SetStatus(imgui.TextureStatusOK)
			changed = true
		case imgui.TextureStatusWantDestroy:
			if texture.UnusedFrames() > 0 {
				store.destroy(id)
				texture.SetTexID(0)
				texture.SetStatus(imgui.TextureStatusDestroyed)
			}
		}
	}
	return changed
}
