//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

func isWhole(v value.Value) bool { return v.Kind() == value.Uint || v.Kind() == value.Int }

// inHex writes a colour or a set of layer bits, neither of which can be read in decimal.
func inHex(lens *roles.Lens, path string, v value.Value) (string, bool) {
	n, ok := v.Integer()
	if !ok || !isWhole(v) || v.Kind() == value.Int && n > math.MaxInt64 {
		return "", false
	}
	plays := func(r roles.Role) bool { return strings.EqualFold(lens.Path(r), path) }
	switch {
	case plays(roles.Color) && n <= 0xffffff:
		return fmt.Sprintf("#%06x", n), true
	case n > 9 && (plays(roles.Color) || plays(roles.Layer) || plays(roles.Mask)):
		return fmt.Sprintf("%#x", n), true
	}
	return "", false
}

// brief writes a field's value for the inspector.
func brief(lens *roles.Lens, path string, v value.Value) string {
	hex, ok := inHex(lens, path, v)
	if !ok {
		return v.Brief()
	}
	if n, _ := v.Integer(); !strings.EqualFold(lens.Path(roles.Color), path) && (n == math.MaxUint32 || n == math.MaxUint64) {
		return "all bits"
	}
	return hex
}

// distinct writes two values of a field briefly, unless rounding would make them look the same.
func distinct(lens *roles.Lens, path string, a, b value.Value) (string, string) {
	if first, second := brief(lens, path, a), brief(lens, path, b); first != second {
		return first, second
	}
	return a.String(), b.String()
}

// forTyping writes a field's value with every digit, as parseTyped reads it.
func forTyping(lens *roles.Lens, path string, v value.Value) string {
	if hex, ok := inHex(lens, path, v); ok {
		return hex
	}
	if v.Kind() == value.String {
		s, _ := v.Text()
		return s
	}
	if parts := v.Fields(); v.IsVector() && len(parts) == 2 && strings.Contains(path, ".") {
		return parts[0].Value.String() + ", " + parts[1].Value.String()
	}
	return string(v.AppendJSON(nil))
}

func cutHexPrefix(typed string) (string, bool) {
	if digits, ok := strings.CutPrefix(typed, "#"); ok {
		return digits, true
	}
	return strings.CutPrefix(strings.ToLower(typed), "0x")
}

// parseTyped takes JSON, and also what the inspector shows: "(1, 2)" or "1, 2", "0xff" and "#ff8800".
func parseTyped(typed string, like value.Value) (value.Value, error) {
	if like.Kind() == value.String {
		return value.OfString(typed), nil
	}
	typed = strings.TrimSpace(typed)
	if like.IsVector() && !strings.ContainsAny(typed, "[{") {
		pair, err := value.Parse("[" + strings.Trim(typed, "()") + "]")
		if err != nil || !pair.IsVector() {
			return pair, errors.New("write two numbers, as in 1, 2")
		}
		axes, _ := like.Axes(false)
		like, _ = like.With(axes[0], pair.Member("x"))
		like, _ = like.With(axes[1], pair.Member("y"))
		return like, nil
	}
	if digits, isHex := cutHexPrefix(typed); isHex && isWhole(like) {
		n, err := strconv.ParseUint(digits, 16, 64)
		if err != nil {
			return like, errors.New("write hexadecimal digits, as in 0xff or #ff8800")
		}
		return value.OfUint(n), nil
	}
	return value.Parse(strings.TrimPrefix(typed, "#"))
}
