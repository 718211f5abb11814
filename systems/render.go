package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
)

// slotBits is enough for any entity's slot.
const slotBits = 24

type renderSystem struct {
	*game
	seenSprites, seenTransforms ecs.Mark
}

func (s *renderSystem) run() {
	for _, e := range s.sprites.Changed(&s.seenSprites) {
		s.order(e)
	}
	for _, e := range s.transforms.Changed(&s.seenTransforms) {
		s.order(e)
	}
}

// order gives a visible sprite a sort key, by layer and then slot. Unlike a
// rank or a list, a key stays as it is when other sprites come and go.
func (s *renderSystem) order(e ecs.Entity) {
	sprite, ok := s.sprites.Read(e)
	var order uint32
	if !sprite.Hidden && s.transforms.Has(e) {
		order = uint32(sprite.Layer)<<slotBits | uint32(e.Slot())
	}
	if ok && order != sprite.Order {
		sprite.Order = order
		s.sprites.Set(e, sprite) // after a Get it would count as changing for good
	}
}
