// Package text reads text as people save it and shows it without letting it
// act as anything but text.
package text

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode returns a whole file as UTF-8 with no byte-order mark.
func Decode(data []byte) []byte {
	var d Decoder
	out := d.Append(nil, data)
	return append(out, d.held...)
}

type encoding uint8

const (
	undecided encoding = iota
	utf8Text
	utf16Little
	utf16Big
)

// A Decoder turns a stream of UTF-8 or UTF-16 into UTF-8, in pieces that may
// end anywhere. Unlike a transforming reader it has no end of input, so it can
// follow a file that is still growing.
type Decoder struct {
	encoding encoding
	held     []byte
}

// Append decodes src onto dst, holding back an unfinished character.
func (d *Decoder) Append(dst, src []byte) []byte {
	if len(d.held) > 0 {
		src, d.held = append(d.held, src...), nil
	}
	if d.encoding == undecided {
		if len(src) < 3 {
			d.held = bytes.Clone(src)
			return dst
		}
		d.encoding, src = sniff(src)
	}
	if d.encoding == utf8Text {
		return append(dst, src...)
	}
	for len(src) >= 2 {
		r, size := d.unit(src), 2
		if r >= 0xD800 && r < 0xDC00 {
			if len(src) < 4 {
				break
			}
			if r = utf16.DecodeRune(r, d.unit(src[2:])); r != utf8.RuneError {
				size = 4
			}
		}
		dst, src = utf8.AppendRune(dst, r), src[size:]
	}
	d.held = bytes.Clone(src)
	return dst
}

func (d *Decoder) unit(b []byte) rune {
	if d.encoding == utf16Big {
		return rune(b[0])<<8 | rune(b[1])
	}
	return rune(b[1])<<8 | rune(b[0])
}

// sniff also knows UTF-16 with no mark, since JSON always starts in ASCII.
func sniff(b []byte) (encoding, []byte) {
	switch {
	case bytes.HasPrefix(b, []byte{0xEF, 0xBB, 0xBF}):
		return utf8Text, b[3:]
	case b[0] == 0xFF && b[1] == 0xFE:
		return utf16Little, b[2:]
	case b[0] == 0xFE && b[1] == 0xFF:
		return utf16Big, b[2:]
	case b[0] != 0 && b[1] == 0:
		return utf16Little, b
	case b[0] == 0 && b[1] != 0:
		return utf16Big, b
	}
	return utf8Text, b
}
