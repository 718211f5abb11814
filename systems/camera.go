package systems

import (
	"github.com/hitstop-go/hitstop/geom"
)

// Camera is the resource that says where the view is centred.
type Camera struct {
	Position geom.Vec `json:"position"`
}

func (g *game) runCamera() {
	if t, ok := g.transforms.Read(g.firstPlayer()); ok {
		g.camera.Position = t.Position
	}
}
