package checks

// A pair is two slots, in either order. It is never zero, as they differ.
type pair uint64

func pairOf(a, b slot) pair { return pair(min(a, b))<<32 | pair(max(a, b)) }

// A pairTable maps pairs to numbers above zero. It is filled and emptied in
// every frame, which a flat table does several times as fast as a map.
type pairTable struct {
	cells []pairCell
	count int
}

type pairCell struct {
	key   pair
	value int32
}

// cell returns the key's cell, or the empty one that it would take.
func (t *pairTable) cell(key pair) *pairCell {
	mask := uint64(len(t.cells) - 1)
	for i := uint64(key) * 0x9E3779B97F4A7C15 >> 36; ; i++ {
		if c := &t.cells[i&mask]; c.key == key || c.key == 0 {
			return c
		}
	}
}

func (t *pairTable) get(key pair) int32 {
	if t.count == 0 {
		return 0
	}
	return t.cell(key).value
}

// put returns the value that it replaces, or zero.
func (t *pairTable) put(key pair, value int32) (old int32) {
	if 2*t.count >= len(t.cells) {
		t.grow()
	}
	c := t.cell(key)
	if c.key == 0 {
		t.count++
	}
	old, *c = c.value, pairCell{key, value}
	return old
}

func (t *pairTable) grow() {
	old := t.cells
	t.cells = make([]pairCell, max(16, 2*len(old)))
	for _, c := range old {
		if c.key != 0 {
			*t.cell(c.key) = c
		}
	}
}

func (t *pairTable) reset() {
	if t.count > 0 {
		clear(t.cells)
		t.count = 0
	}
}
