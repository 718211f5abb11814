package value

import "math"

// Equal reports whether two values say the same, as Difference judges it.
func Equal(a, b Value) bool {
	_, differs := Difference(a, b, 0)
	return !differs
}

// Difference returns the path of the first field in which a and b differ by
// more than tolerance. A vector counts as one field.
//
// It compares meaning rather than storage, so that a recording equals its own
// trace: members match by name in any order and letter case, [x, y] matches
// {x, y}, an id matches its spelling, all NaNs match, and a float64 matches
// the float32 nearest to it.
func Difference(a, b Value, tolerance float64) (path string, differs bool) {
	if a.IsVector() && b.IsVector() {
		axesA, _ := a.Axes(false)
		axesB, _ := b.Axes(false)
		return "", !sameScalar(a.Member(axesA[0]), b.Member(axesB[0]), tolerance) ||
			!sameScalar(a.Member(axesA[1]), b.Member(axesB[1]), tolerance)
	}
	if !a.IsNested() || !b.IsNested() {
		return "", !sameScalar(a, b, tolerance)
	}
	if a.kind != b.kind || a.kind == List && len(a.fields) != len(b.fields) {
		return "", true
	}
	for i, f := range a.fields {
		if inner, differs := Difference(f.Value, b.counterpart(i, f.Name), tolerance); differs {
			return Join(a.NameOf(i), inner), true
		}
	}
	for i, f := range b.fields {
		if !a.counterpart(i, f.Name).Exists() {
			return b.NameOf(i), true
		}
	}
	return "", false
}

func (v Value) counterpart(i int, name string) Value {
	if i < len(v.fields) && v.fields[i].Name == name {
		return v.fields[i].Value
	}
	return v.Member(name)
}

func sameScalar(a, b Value, tolerance float64) bool {
	if a.IsNested() || b.IsNested() {
		return false
	}
	if a.kind == b.kind && a.bits == b.bits && a.text == b.text {
		return true
	}
	x, numberA := a.Float()
	y, numberB := b.Float()
	switch {
	case !numberA || !numberB:
		s, okA := a.spelling()
		t, okB := b.spelling()
		return okA && okB && s == t
	case a.isInteger() && b.isInteger():
		return a.bits == b.bits && x == y || x != y && math.Abs(x-y) <= tolerance
	case a.kind == Float32 && b.kind == Float64 || a.kind == Float64 && b.kind == Float32:
		if float32(x) == float32(y) {
			return true
		}
	}
	return x == y || math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) <= tolerance
}

func (v Value) isInteger() bool { return v.kind == Int || v.kind == Uint }

// spelling is the text that JSON would turn v into, for the kinds that it may confuse with a string.
func (v Value) spelling() (string, bool) {
	if x, ok := v.Float(); ok && x-x != 0 {
		return string(v.appendFloat(nil)), true
	}
	return v.Text()
}
