package systems

import (
	"fmt"
	"strconv"
)

// Color is 0xRRGGBB. Scenes write it "#rrggbb".
type Color uint32

// MarshalText writes the colour as "#rrggbb".
func (c Color) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "#%06x", uint32(c)), nil }

// UnmarshalText reads "#rrggbb".
func (c *Color) UnmarshalText(text []byte) error {
	if len(text) == len("#rrggbb") && text[0] == '#' {
		if rgb, err := strconv.ParseUint(string(text[1:]), 16, 24); err == nil {
			*c = Color(rgb)
			return nil
		}
	}
	return fmt.Errorf(`a colour looks like "#ff8800", not %.20q`, text)
}
