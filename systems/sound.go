package systems

func (g *game) runSound() {
	for id := range g.damaged.All() {
		g.sounds.Emit(id, Sound{"hit"})
	}
	for id := range g.pickupCollected.All() {
		g.sounds.Emit(id, Sound{"pickup"})
	}
	for id := range g.died.All() {
		g.sounds.Emit(id, Sound{"death"})
	}
}
