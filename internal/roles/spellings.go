package roles

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Games print numbers in more ways than JSON has. In a field whose role says
// that it is a number or a vector, these are read for what they mean.

// respell returns v as a role of this form needs it, or as it is if that cannot be done.
func respell(v value.Value, form form) value.Value {
	switch form {
	case scalar:
		return respellScalar(v)
	case flag:
		if s, _ := v.Text(); strings.EqualFold(s, "nil") || strings.EqualFold(s, "none") {
			return value.OfBool(false)
		}
		return respellScalar(v)
	case point, extent:
		v = respellText(v)
		axes, _ := v.Axes(form == extent)
		return mapFields(v, func(name string, part value.Value) value.Value {
			if v.Kind() == value.List || strings.EqualFold(name, axes[0]) || strings.EqualFold(name, axes[1]) {
				return respellScalar(part)
			}
			return part
		})
	case geometry:
		return mapFields(respellText(v), func(name string, part value.Value) value.Value {
			if strings.EqualFold(name, "name") {
				return part
			}
			return respell(part, geometry)
		})
	default:
		return v
	}
}

func mapFields(v value.Value, change func(name string, part value.Value) value.Value) value.Value {
	if !v.IsNested() {
		return v
	}
	fields := slices.Clone(v.Fields())
	for i, f := range fields {
		fields[i].Value = change(f.Name, f.Value)
	}
	return value.OfFields(v.Kind() == value.List, fields)
}

// respellScalar reads a number, true or false that is in quotes.
func respellScalar(v value.Value) value.Value {
	if v.Kind() != value.String {
		return v
	}
	s, _ := v.Text()
	switch s = strings.TrimSpace(s); {
	case strings.EqualFold(s, "true"), strings.EqualFold(s, "false"):
		return value.OfBool(strings.EqualFold(s, "true"))
	case strings.HasPrefix(s, "0x"):
		if n, err := strconv.ParseUint(s[2:], 16, 64); err == nil {
			return value.OfUint(n)
		}
	case jsontree.NonFinite(s) != "":
		s = jsontree.NonFinite(s)
	}
	if _, err := strconv.ParseFloat(s, 64); err != nil {
		return v
	}
	return value.FromJSON(&jsontree.Node{Kind: jsontree.Number, Text: s})
}

var (
	// A vector's text has a number or a name in each word, and nothing but brackets and punctuation between.
	vectorWord   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s,;:=()\[\]{}<>]+[:=(]?|[(\[{<>}\])]`) })
	decimalComma = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d),(\d)`) })
	// otherSeparator shows that a comma between two digits is not what parts the numbers.
	otherSeparator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d,?\s+[-\dA-Za-z]|;`) })
)

// respellText reads a number, a vector or a list of vectors from a text, as engines' own types print themselves:
// "(1, 2)", "Vector2(1, 2)", "<1, 2>", "{X:1 Y:2}", "X=1 Y=2", "1,2" and "[(0, 0), (4, 0)]".
func respellText(v value.Value) value.Value {
	v = respellScalar(v)
	if v.Kind() != value.String {
		return v
	}
	s, _ := v.Text()
	if otherSeparator().MatchString(s) && !strings.Contains(s, "), ") && !strings.Contains(s, "], ") {
		s = decimalComma().ReplaceAllString(s, "$1.$2")
	}
	words := vectorWord().FindAllString(s, -1)
	if read, ok := readGroup(&words, 0); ok && len(words) == 0 && read.IsNested() {
		return read
	}
	return v
}

// readGroup reads the words up to a closing bracket, or to the end.
func readGroup(words *[]string, depth int) (value.Value, bool) {
	const deepest = 5
	var fields []value.Field
	name, allNamed := "", true
	for len(*words) > 0 && depth < deepest {
		word := (*words)[0]
		*words = (*words)[1:]
		var item value.Value
		switch last := word[len(word)-1]; last {
		case ':', '=':
			name = word[:len(word)-1]
			continue
		case ')', ']', '}', '>':
			return groupOf(fields, allNamed), depth > 0 && len(fields) > 0
		case '(', '[', '{', '<':
			var ok bool
			if item, ok = readGroup(words, depth+1); !ok {
				return item, false
			}
		default:
			item = numberIn(word)
			if !item.Exists() {
				if len(*words) == 0 || (*words)[0] != "{" { // only a type's name, as in Vec2 { x: 1, y: 2 }
					return item, false
				}
				continue
			}
		}
		fields, allNamed, name = append(fields, value.Field{Name: name, Value: item}), allNamed && name != "", ""
	}
	return groupOf(fields, allNamed), depth == 0 && len(fields) > 0
}

func numberIn(word string) value.Value {
	for _, spelling := range []string{word, strings.TrimSuffix(word, "f")} {
		if v := respellScalar(value.OfString(spelling)); v.Kind() != value.String && v.Kind() != value.Bool {
			return v
		}
	}
	return value.Value{}
}

func groupOf(fields []value.Field, named bool) value.Value {
	if len(fields) == 1 && fields[0].Value.IsNested() {
		return fields[0].Value // brackets round brackets
	}
	for i := range fields {
		if !named {
			fields[i].Name = ""
		}
	}
	return value.OfFields(!named, fields)
}

// nullsAsNaN reads a null among a vector's numbers as JavaScript and Godot mean it.
func nullsAsNaN(v value.Value) value.Value {
	axes, isVector := v.Axes(false)
	if !isVector {
		return v
	}
	return mapFields(v, func(name string, part value.Value) value.Value {
		if part.Kind() == value.Null && (v.Kind() == value.List || strings.EqualFold(name, axes[0]) || strings.EqualFold(name, axes[1])) {
			return value.OfFloat64(math.NaN())
		}
		return part
	})
}
