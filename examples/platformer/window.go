package main

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

func playInWindow(w *world) error {
	const zoom = 2
	width, height := window{w}.Layout(0, 0)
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
	for w.world.rec.Hurried() {
		w.world.update(c)
	}
	return nil
}

func (w window) Draw(screen *ebiten.Image) { screen.WritePixels(w.world.screen.Pix) }

func (w window) Layout(_, _ int) (width, height int) {
	return w.world.screen.Rect.Dx(), w.world.screen.Rect.Dy()
}
