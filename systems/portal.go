package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
)

// teleport is the collision handler of Portal, so it runs at the end of CollisionResponse.
func (g *game) teleport(cause ecs.EventID, self, other ecs.Entity) {
	portal, _ := g.portals.Read(self)
	if !g.isMover(other) {
		return
	}
	if t := g.transforms.Get(other); t != nil {
		from := t.Position
		t.Position = portal.To
		g.teleported.Emit(cause, Teleported{other, from, portal.To})
	}
}
