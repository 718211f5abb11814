// Package text reads text as people save it and shows it without letting it
// act as anything but text.
package text

import (
	"bytes"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a whole file as UTF-8 with no byte-order mark.
func Decode(data []byte) []byte {
	var d Decoder
	out := d.Append(nil, data)
	return append(out, d.held...)
}

// A Decoder turns a stream of UTF-8 or UTF-16 into UTF-8, in pieces that may
// end anywhere. Unlike a transforming reader it has no end of input, so it can
// follow a file that is still growing.
type Decoder struct {
	toUTF8 transform.Transformer
	held   []byte
}

// Append decodes src onto dst, holding back an unfinished character.
func (d *Decoder) Append(dst, src []byte) []byte {
	const longestMark = 3
	if len(d.held) > 0 {
		src, d.held = append(d.held, src...), nil
	}
	if d.toUTF8 == nil && len(src) < longestMark {
		d.held = bytes.Clone(src)
		return dst
	}
	if d.toUTF8 == nil {
		d.toUTF8 = unicode.BOMOverride(withoutMark(src))
	}
	// Two bytes of UTF-16 take at most three of UTF-8, so the only error is an unfinished character.
	room := slices.Grow(dst, len(src)*3/2)
	written, read, _ := d.toUTF8.Transform(room[len(dst):cap(room)], src, false)
	d.held = bytes.Clone(src[read:])
	return room[:len(dst)+written]
}

// withoutMark knows UTF-16 by its zeros, since JSON always starts in ASCII. Other bytes pass as they are, so names in Shift JIS survive.
func withoutMark(start []byte) transform.Transformer {
	switch {
	case start[0] != 0 && start[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case start[0] == 0 && start[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop
}
