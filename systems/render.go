package systems

// slotBits is enough for any entity's slot.
const slotBits = 24

// runRender gives each visible sprite a sort key, by layer and then slot. Unlike a
// rank or a list, a key stays as it is when other sprites come and go.
func (g *game) runRender() {
	for e, sprite := range g.sprites.ReadAll() {
		var order uint32
		if !sprite.Hidden && g.transforms.Has(e) {
			order = uint32(sprite.Layer)<<slotBits | uint32(e.Slot())
		}
		if order != sprite.Order {
			g.sprites.Get(e).Order = order
		}
	}
}
