package value

import (
	"math"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/text"
)

// FromJSON converts a parsed tree. Numbers become Float64, but for integers
// too large to survive that.
func FromJSON(n *jsontree.Node) Value {
	switch n.Kind {
	case jsontree.Null:
		return OfNull()
	case jsontree.Bool:
		return OfBool(n.Text == "true")
	case jsontree.Number:
		return numberFromJSON(n.Text)
	case jsontree.String:
		if x, ok := n.Float(64); ok {
			return OfFloat64(x)
		}
		return OfString(strings.Clone(n.Text))
	}
	v := Value{kind: Object, fields: make([]Field, len(n.Kids))}
	if n.Kind == jsontree.Array {
		v.kind = List
	}
	for i := range n.Kids {
		v.fields[i] = Field{n.Kids[i].Key, FromJSON(&n.Kids[i])}
	}
	return v
}

// plainDecimal reads a number of at most 15 digits and no exponent. Both it and its
// power of ten are then exact as floats, so one division rounds correctly.
func plainDecimal(number string) (float64, bool) {
	const mostDigits = 15
	digits, negative := strings.CutPrefix(number, "-")
	if len(digits) > mostDigits {
		return 0, false
	}
	var whole int64
	places := 0
	for i := range len(digits) {
		if d := digits[i] - '0'; d < 10 {
			whole = 10*whole + int64(d)
		} else if digits[i] == '.' {
			places = len(digits) - 1 - i
		} else {
			return 0, false
		}
	}
	x := float64(whole) / powersOfTen[places]
	if negative {
		x = -x
	}
	return x, true
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

func numberFromJSON(number string) Value {
	if x, ok := plainDecimal(number); ok {
		return OfFloat64(x)
	}
	x, _ := strconv.ParseFloat(number, 64) // out of range gives an infinity, as it does in C
	if math.Abs(x) >= 1<<53 {
		if n, err := strconv.ParseInt(number, 10, 64); err == nil {
			return OfInt(n)
		}
		if n, err := strconv.ParseUint(number, 10, 64); err == nil {
			return OfUint(n)
		}
	}
	return OfFloat64(x)
}

// Parse reads one value written as JSON.
func Parse(source string) (Value, error) {
	var parser jsontree.Parser
	node, err := parser.Parse(source)
	if err != nil {
		return Value{}, err
	}
	if node == nil {
		return Value{}, &jsontree.SyntaxError{Cause: "expected a value", CutOff: true}
	}
	return FromJSON(node), nil
}

// MarshalJSON lets a Value stand in a struct given to encoding/json.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// UnmarshalJSON is the inverse of MarshalJSON, as far as JSON keeps kinds.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = Parse(string(data))
	return err
}

// AppendJSON writes ids as strings, and non-finite numbers as "NaN", "Inf" and "-Inf".
func (v Value) AppendJSON(dst []byte) []byte {
	switch v.kind {
	case Absent, Null:
		return append(dst, "null"...)
	case Bool:
		return strconv.AppendBool(dst, v.bits != 0)
	case Int:
		return strconv.AppendInt(dst, int64(v.bits), 10)
	case Uint:
		return strconv.AppendUint(dst, v.bits, 10)
	case Float32, Float64:
		if x, _ := v.Float(); x-x != 0 {
			return append(v.appendFloat(append(dst, '"')), '"')
		}
		return v.appendFloat(dst)
	case List, Object:
		return v.appendNestedJSON(dst)
	}
	s, _ := v.Text()
	return jsontree.AppendQuoted(dst, s)
}

func (v Value) appendNestedJSON(dst []byte) []byte {
	brackets := "[]"
	if v.kind == Object {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i, f := range v.fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		if v.kind == Object {
			dst = append(jsontree.AppendQuoted(dst, f.Name), ':')
		}
		dst = f.Value.AppendJSON(dst)
	}
	return append(dst, brackets[1])
}

// appendFloat writes the fewest digits that read back as the same bits.
func (v Value) appendFloat(dst []byte) []byte {
	x, _ := v.Float()
	if math.IsInf(x, 1) {
		return append(dst, "Inf"...)
	}
	format, bits := byte('f'), 64
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1<<53) {
		format = 'e'
	}
	// One float32, 7.038531e-26, reads back wrong by way of a float64 unless it has all its digits.
	if v.kind == Float32 && math.Abs(x) != float64(float32(7.038531e-26)) {
		bits = 32
	}
	return strconv.AppendFloat(dst, x, format, -1, bits)
}

// String writes v for people, on one line that is safe to print, with every
// digit that tells it from its neighbours.
func (v Value) String() string { return string(v.appendText(nil, false)) }

// Brief is String with numbers rounded and long values cut short.
func (v Value) Brief() string { return text.Shorten(string(v.appendText(nil, true)), briefLength) }

const briefLength = 120

func (v Value) appendText(dst []byte, brief bool) []byte {
	switch v.kind {
	case Absent:
		return append(dst, "(absent)"...)
	case Null:
		return append(dst, "none"...)
	case Float32, Float64:
		if x, _ := v.Float(); brief {
			return append(dst, text.Number(x)...)
		}
		return v.appendFloat(dst)
	case String:
		return append(append(append(dst, '"'), text.Clean(v.text)...), '"')
	case Entity:
		if ID(v.bits) == World && v.text != "" {
			return append(append(dst, "the resource "...), text.Clean(v.text)...)
		}
		return append(append(dst, '#'), text.Clean(ID(v.bits).String())...)
	case Event, Opaque:
		s, _ := v.Text()
		return append(dst, text.Clean(s)...)
	case List, Object:
		return v.appendNestedText(dst, brief)
	}
	return v.AppendJSON(dst)
}

func (v Value) appendNestedText(dst []byte, brief bool) []byte {
	brackets := "[]"
	if v.IsVector() {
		brackets = "()"
	} else if v.kind == Object {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i, f := range v.fields {
		if brief && len(dst) > 4*briefLength {
			break
		}
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if brackets == "{}" {
			dst = append(append(dst, text.Clean(f.Name)...), ": "...)
		}
		dst = f.Value.appendText(dst, brief)
	}
	return append(dst, brackets[1])
}
