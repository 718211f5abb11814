package main

import (
	"image"
	"image/color"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

func playInWindow(w *world) error {
	const zoom = 3
	width, height := window{}.Layout(0, 0)
	ebiten.SetWindowSize(width*zoom, height*zoom)
	ebiten.SetWindowTitle("Platformer: arrows run, Space jumps")
	return ebiten.RunGame(window{w})
}

// window implements ebiten.Game.
type window struct{ world *world }

func (w window) Update() error {
	held := func(keys ...ebiten.Key) bool { return slices.ContainsFunc(keys, ebiten.IsKeyPressed) }
	c := controls{Jump: held(ebiten.KeySpace, ebiten.KeyArrowUp, ebiten.KeyW)}
	if held(ebiten.KeyArrowLeft, ebiten.KeyA) {
		c.Run--
	}
	if held(ebiten.KeyArrowRight, ebiten.KeyD) {
		c.Run++
	}
	w.world.update(c)
	return nil
}

func (w window) Draw(screen *ebiten.Image) {
	screen.Fill(rgb(0x14161c))
	for _, b := range w.world.bodies {
		box := image.Rect(int(b.Pos.X), int(b.Pos.Y), int(b.Pos.X+b.Size.X), int(b.Pos.Y+b.Size.Y))
		screen.SubImage(box).(*ebiten.Image).Fill(rgb(b.Color))
	}
}

func (window) Layout(_, _ int) (width, height int) {
	return len(level[0]) * tileSize, len(level) * tileSize
}

func rgb(c uint32) color.RGBA { return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xff} }
