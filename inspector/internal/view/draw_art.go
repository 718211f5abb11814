package view

// drawArt outlines what the game draws of each body. Where that is just its collider, the collider's own outline says so.
func (p *painter) drawArt() {
	drawn := 0
	for e := range p.stage.world.Drawn() {
		art, isDrawn := e.ArtArea()
		if !isDrawn || e.Collider == nil || !art.Touches(p.area) {
			continue
		}
		box, collider := p.camera.boundsToScreen(art), p.camera.boundsToScreen(e.Area())
		if max(box.Min.Sub(collider.Min).Len(), box.Max.Sub(collider.Max).Len()) < p.px(3) || box.LongerSide() < p.px(8) {
			continue
		}
		drawn++
		if drawn > maxDetailedBodies {
			return
		}
		corners := box.Corners()
		p.loop(artLine, corners[:])
		p.shown.add(artKey)
	}
}
