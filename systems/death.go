package systems

// runDeath goes by the flag and not by the Died events, so that it also removes
// those who died while it was switched off.
func (g *game) runDeath() {
	for e, health := range g.healths.ReadAll() {
		if health.Dead {
			g.world.Destroy(e)
		}
	}
}
