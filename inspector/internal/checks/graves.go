package checks

import (
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// rememberedDeaths is how many of the latest deaths are sure to be remembered.
const rememberedDeaths = 1 << 16

// A grave is what is remembered of a dead entity.
type grave struct {
	slot slot
	name string
	body roles.Body
	when moment
	// placed is set if body means anything, and haunted once an event has been blamed for naming it.
	placed, haunted bool
	projectile      bool
}

// graves holds the latest deaths in two generations, so that memory stays bounded.
type graves struct {
	young, old map[value.ID]*grave
	// fresh lists the slots of those that died in this frame.
	fresh []slot
	// hashes has a bit set for every id that has died, and rules out most others faster than the maps can.
	hashes tape.Bits
}

func hashBit(id value.ID) uint32 { return uint32(uint64(id) * 0x9E3779B97F4A7C15 >> 46) }

func (g *graves) mayHold(id value.ID) bool { return g.hashes.Has(hashBit(id)) }

func (g *graves) find(id value.ID) (*grave, bool) {
	found, ok := g.young[id]
	if !ok {
		found, ok = g.old[id]
	}
	return found, ok
}

func (g *graves) remove(id value.ID) {
	delete(g.young, id)
	delete(g.old, id)
}

func (w *world) noteDeaths() {
	if len(w.step.Died) == 0 {
		return
	}
	g := &w.graves
	if g.young == nil || len(g.young) >= rememberedDeaths {
		g.young, g.old = map[value.ID]*grave{}, g.young
	}
	when := moment{w.step.Pos, w.step.System}
	w.cursor.Before(func(state *tape.State) {
		for _, life := range w.step.Died {
			body, placed := w.lens.Body(state, life.Slot)
			g.young[life.ID] = &grave{
				slot: life.Slot, name: w.lens.Name(state, life.ID), body: body, when: when,
				placed: placed && body.Center.Finite(), projectile: w.lens.Is(roles.Projectile, state, life.Slot),
			}
			g.fresh = append(g.fresh, life.Slot)
			g.hashes.Add(hashBit(life.ID))
		}
	})
}

func (w *world) buryDead() {
	for _, s := range w.graves.fresh {
		if w.entities[s].dead {
			w.entities[s] = entity{}
		}
	}
	w.graves.fresh = w.graves.fresh[:0]
}
