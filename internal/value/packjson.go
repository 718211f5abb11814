package value

import (
	"math"

	"github.com/hitstop-go/hitstop/internal/jsontree"
)

// A Fit is the outcome of PackJSON.
type Fit uint8

// The outcomes.
const (
	DoesNotFit Fit = iota
	Fits
	// MayFit leaves the question to Pack: the keys are in another order or letter case.
	MayFit
)

// PackJSON is Pack of FromJSON, without building the value.
func (l *Layout) PackJSON(n *jsontree.Node, row Row) Fit {
	p := jsonPacker{l.Leaves, row}
	return p.pack(&l.Shape, n)
}

type jsonPacker struct {
	leaves []Leaf
	row    Row
}

func (p *jsonPacker) pack(shape *Value, n *jsontree.Node) Fit {
	if !shape.IsNested() {
		leaf := &p.leaves[0]
		p.leaves = p.leaves[1:]
		if p.put(leaf, n) {
			return Fits
		}
		return DoesNotFit
	}
	if n.Kind < jsontree.Array || (n.Kind == jsontree.Array) != (shape.kind == List) || len(n.Kids) != len(shape.fields) {
		return DoesNotFit
	}
	for i := range shape.fields {
		f := &shape.fields[i]
		if f.Name != n.Kids[i].Key {
			if n.Member(f.Name) == nil {
				return DoesNotFit
			}
			return MayFit
		}
		if fit := p.pack(&f.Value, &n.Kids[i]); fit != Fits {
			return fit
		}
	}
	return Fits
}

func (p *jsonPacker) put(leaf *Leaf, n *jsontree.Node) bool {
	switch {
	case leaf.Storage == StoreF64 && n.Kind == jsontree.Number:
		if x, ok := plainDecimal(n.Text); ok {
			PutWide(p.row.Words, leaf.At, math.Float64bits(x))
			return true
		}
	case leaf.Storage == StoreString && n.Kind == jsontree.String && p.row.Blobs[leaf.At] == n.Text:
		return true
	}
	return leaf.Put(p.row, FromJSON(n))
}
