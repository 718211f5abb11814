package systems

func (g *game) runScore() {
	for _, death := range g.died.All() {
		if death.Points == 0 {
			continue
		}
		if player := g.players.Get(g.firstPlayer()); player != nil {
			player.Score += death.Points
		}
	}
}
