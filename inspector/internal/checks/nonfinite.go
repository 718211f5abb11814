package checks

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// nonFinite finds the first NaN or infinity.
//
// For example, two bodies lie on the same spot, and the direction between them is found by dividing by zero.
//
// It lets pass what follows in a body that is already broken, and what its excuses name.
var nonFinite = check{
	Info: Info{
		Name:  "non-finite",
		Finds: "A system writes the first NaN or infinity.",
		Cure:  "Guard the division: the usual causes are normalising a vector of length zero, as between identical centres, and a mass of zero.",
	},
	excuses: []*Excuse{spread, noLimit},
	start: func(p *pass) world.Hooks {
		c := &finiteCheck{pass: p}
		return world.Hooks{AfterStep: c.afterStep, EndFrame: c.endFrame}
	},
}

var (
	spread  = &Excuse{"spread", "It touched a body that was already broken."}
	noLimit = &Excuse{"no-limit", "It is an infinity that the field began with, or in a variable, where games use it for a limit or a timer that never ends."}
)

// mostNamed bounds the entities listed in one finding, when a step ruins many at once.
const mostNamed = 64

type finiteCheck struct {
	*pass
	writes []badWrite
	// found is the latest frame in which a write was found.
	found world.Tick
}

type badWrite struct {
	slot   tape.Slot
	id     value.ID
	path   string
	number float64
}

func (c *finiteCheck) afterStep() {
	c.writes = c.writes[:0]
	for i := range c.Cursor.Step().Changes {
		change := &c.Cursor.Step().Changes[i]
		table := c.Cursor.State().Tables[change.Layout.Index]
		for _, leaf := range change.Layout.Leaves {
			c.scan(table, leaf, &change.Added, false)
			c.scan(table, leaf, &change.Changed, true)
		}
	}
	if len(c.writes) > 0 {
		c.reportWrites()
	}
}

// scan looks at one field of some rows. A number is not finite if its exponent is all ones.
func (c *finiteCheck) scan(table *tape.Table, leaf value.Leaf, batch *tape.Batch, changed bool) {
	at, exponent := leaf.At, uint32(0x7F800000)
	switch leaf.Storage {
	case value.StoreF32:
	case value.StoreF64:
		at, exponent = at+1, 0x7FF00000
	case value.StoreAny:
		for i, s := range batch.Slots {
			if !changed || table.Row(s).Blobs[at] != batch.Row(uint32(i)).Blobs[at] {
				c.note(s, table, leaf)
			}
		}
		return
	default:
		return
	}
	words, width := table.Words, table.Layout.Words
	for i, s := range batch.Slots {
		if words[int(s)*width+at]&exponent == exponent && (!changed || batch.Words[i*width+at]&exponent != exponent) {
			c.note(s, table, leaf)
		}
	}
}

func (c *finiteCheck) note(s tape.Slot, table *tape.Table, leaf value.Leaf) {
	if path, number, ok := findNonFinite(leaf.Value(table.Row(s)), leaf.Path); ok {
		c.writes = append(c.writes, badWrite{s, c.Cursor.State().ID(s), value.Join(table.Layout.Name, path), number})
	}
}

// findNonFinite returns the first NaN in a value, or failing that its first infinity.
func findNonFinite(v value.Value, path string) (where string, number float64, found bool) {
	if !v.IsNested() {
		x, ok := v.Float()
		return path, x, ok && math.IsNaN(x*0)
	}
	for i, field := range v.Fields() {
		if at, x, ok := findNonFinite(field.Value, ""); ok && (!found || math.IsNaN(x) && !math.IsNaN(number)) {
			where, number, found = value.Join(path, v.NameOf(i)), x, true
			if at != "" {
				where = value.Join(where, at)
			}
		}
	}
	return where, number, found
}

func (c *finiteCheck) reportWrites() {
	c.found = c.Tick
	ids, first := map[*Excuse][]value.ID{}, map[*Excuse]badWrite{}
	c.Cursor.Before(func(before *tape.State) {
		for _, write := range c.writes {
			excuse, isNew := c.judge(before, write)
			key := episode{subject{write.id, value.None}, excuse}
			if !isNew || c.lasts(key) {
				continue
			}
			c.episodes[key] = nil
			if len(ids[excuse]) == 0 {
				first[excuse] = write
			}
			ids[excuse] = append(ids[excuse], write.id)
		}
	})
	for _, excuse := range [...]*Excuse{nil, spread, noLimit} {
		if len(ids[excuse]) > 0 {
			c.addUnless(excuse, func() Finding { return c.describe(first[excuse], ids[excuse]) })
		}
	}
}

// judge tells a new fault from one that the entity had already.
func (c *finiteCheck) judge(before *tape.State, write badWrite) (excuse *Excuse, isNew bool) {
	if _, isLabel := tape.CutComponent(write.path, c.Lens.Path(roles.Label)); isLabel {
		return nil, false // a trace cannot tell the name "NaN" from the number
	}
	existed := before.ID(write.slot) == write.id
	var old value.Value
	if existed {
		old = before.Get(write.slot, write.path)
	}
	x, wasNumber := old.Float()
	if wasNumber && math.IsNaN(x*0) || existed && c.isTainted(before, write.slot) {
		return nil, false
	}
	_, isVariable := tape.CutComponent(write.path, derive.Vars)
	isUnbounded := (!wasNumber || isVariable) && !math.IsNaN(write.number) && !c.isMotion(write)
	return cmp.Or(c.given(noLimit, isUnbounded), c.given(spread, existed && c.caughtIt(before, write.slot))), true
}

var motionRoles = []roles.Role{roles.Position, roles.Rotation, roles.Velocity, roles.KnockbackVelocity}

func (c *finiteCheck) isMotion(write badWrite) bool {
	return slices.ContainsFunc(motionRoles, func(r roles.Role) bool {
		_, within := tape.CutComponent(write.path, c.Lens.Path(r))
		return within
	})
}

// isTainted reports whether an entity's motion had already stopped being finite.
func (c *finiteCheck) isTainted(state *tape.State, s tape.Slot) bool {
	return slices.ContainsFunc(motionRoles, func(r roles.Role) bool {
		_, _, found := findNonFinite(c.Lens.Value(r, state, s), "")
		return found
	})
}

// caughtIt reports whether the first body that an entity touched in this frame was tainted.
func (c *finiteCheck) caughtIt(state *tape.State, s tape.Slot) bool {
	e := c.InSlot(s)
	if e == nil {
		return false
	}
	k := c.FirstContact(e)
	return k != nil && (c.isTainted(state, k.A.Slot) || c.isTainted(state, k.B.Slot))
}

func (c *finiteCheck) describe(write badWrite, ids []value.ID) Finding {
	path, owner, rest := write.path, "the resources", ""
	if dot := strings.LastIndexByte(path, '.'); dot >= 0 && c.Cursor.State().Get(write.slot, path[:dot]).IsVector() {
		path = path[:dot]
	}
	if write.id != value.World {
		owner = c.Name(write.id)
	}
	var evidence Evidence
	c.Cursor.Before(func(before *tape.State) {
		if before.ID(write.slot) != write.id {
			return
		}
		if was := before.Get(write.slot, path); was.Exists() {
			rest = ", which was " + was.Brief()
		}
		if body, ok := c.Body(before, write.slot); ok && body.Position.Finite() {
			evidence.Outlines = []world.Body{body}
		}
	})
	if len(ids) > 1 {
		rest += fmt.Sprintf(", and did the like to %d more", len(ids)-1)
	}
	message := fmt.Sprintf("In this step %s wrote %s to %s of %s%s.",
		c.Now().Actor(), c.Cursor.State().Get(write.slot, path).Brief(), text.Clean(text.Shorten(path, 80)), owner, rest)
	f := finding(c.Now(), message, evidence)
	f.Entities = entitiesAmong(ids)
	return f
}

func entitiesAmong(ids []value.ID) []value.ID {
	return slices.DeleteFunc(slices.Clone(ids[:min(len(ids), mostNamed)]), func(id value.ID) bool { return id == value.World })
}

// endFrame reports an MTV that is not finite, if it never reached the state.
func (c *finiteCheck) endFrame() {
	for d := range c.disputed() {
		if d.MTV.Finite() {
			continue
		}
		if c.found == c.Tick {
			c.episodes[episode{subject: both(d.A, d.B)}] = nil
		}
		c.report(both(d.A, d.B), func() Finding {
			when := c.MomentOf(d.step)
			message := fmt.Sprintf("The MTV of %s against %s was reported by %s as %v.", c.Name(d.A.ID), c.Name(d.B.ID), when.Actor(), d.MTV)
			return finding(when, message, Evidence{Outlines: []world.Body{d.a, d.b}}, d.A, d.B)
		})
	}
}
