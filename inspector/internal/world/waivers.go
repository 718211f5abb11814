package world

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/value"
)

// A waiver is a pair that the game's own callback has let pass, as for a one-way platform.
type waiver struct {
	a, b    *Entity
	renewed Tick
}

func (w *World) waive(a, b *Entity) {
	if a.Solid {
		a, b = b, a
	}
	for i := range w.waivers {
		if v := &w.waivers[i]; v.a == a && v.b == b {
			v.renewed = w.Tick
			return
		}
	}
	w.waivers = append(w.waivers, waiver{a, b, w.Tick})
	a.Waived = append(slices.Clip(a.Waived), b.ID) // copies of the body keep their own list
}

// endWaivers keeps each for the frame after the callback last spoke, in which the body leaves, and then while the two overlap.
func (w *World) endWaivers() {
	w.waivers = slices.DeleteFunc(w.waivers, func(v waiver) bool {
		alive := !v.a.Dead && !v.b.Dead && v.a.Collider != nil && v.b.Collider != nil
		if alive && (v.renewed == w.Tick || Depth(&v.a.Body, &v.b.Body) > w.Skin(&v.a.Body)) {
			return false
		}
		v.a.Waived = slices.DeleteFunc(slices.Clone(v.a.Waived), func(id value.ID) bool { return id == v.b.ID })
		return true
	})
}
