package tape

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
)

// A lane is stored in one of two forms, named by its first byte. Byte planes
// suit values that repeat, and floats. Lengths suit noisy differences: each word's
// length in bits is compressed, and its other digits, which are random, are kept as they are.
const (
	// laneSparse is set beside the mask of planes when a bitmap leaves out the lane's zeros.
	laneSparse  = 0x10
	laneLengths = 0x20
)

// differences writes a lane of what a predictor left over. It overwrites the words.
func (s *outStream) differences(words []uint32) {
	isWide := func(w uint32) bool { return w > 0xff }
	if len(words) >= shortPlane && isNoisy(words) && slices.ContainsFunc(words, isWide) {
		s.lengthsAndDigits(words)
	} else {
		s.lane(words)
	}
}

// isNoisy reports whether, in a sample, enough words are not zero and their low digits seldom repeat.
func isNoisy(words []uint32) bool {
	const samples = 64
	var seen [256]bool
	nonZero, distinct, digits, stride := 0, 0, 0, len(words)/samples
	for i := range samples {
		if w := words[i*stride]; w != 0 {
			nonZero++
			digits += min(bits.Len32(w), 8)
			if !seen[byte(w)] {
				seen[byte(w)] = true
				distinct++
			}
		}
	}
	return nonZero > samples/4 && distinct > 2 && 2*distinct > min(nonZero, 1<<(digits/nonZero))
}

// lengthsAndDigits writes a plane of lengths, then the digits below each word's leading one, lowest first.
func (s *outStream) lengthsAndDigits(words []uint32) {
	s.planes, s.digits = resize(s.planes, len(words)), resize(s.digits, 4*len(words)+8)
	size := splitDigits(words, s.planes, s.digits)
	s.control = append(s.control, laneLengths)
	s.plane(s.planes)
	s.int(size)
	s.bulk = append(s.bulk, s.digits[:size]...)
}

// splitDigits returns how many bytes of digits it filled.
func splitDigits(words []uint32, lengths, digits []byte) int {
	var pending uint64
	var at, held uint
	lengths = lengths[:len(words)]
	for i, w := range words {
		// A float's exponent gives the leading one twice as fast as bits.Len32 does on some AMD processors.
		n := uint(math.Float64bits(float64(w|1))>>52 - 1023)
		lengths[i] = byte(n + uint((w|-w)>>31))
		pending |= uint64(w&^(1<<(n&31))) << (held & 7)
		le.PutUint64(digits[at:at+8:at+8], pending)
		held += n
		at, pending, held = at+held>>3, pending>>(held&56), held&7
	}
	return int(at + (held+7)>>3)
}

func (s *inStream) lengthsAndDigits(words []uint32) {
	const padding = "\x00\x00\x00\x00\x00\x00\x00\x00" // so that every word can be read with one wide load
	lengths := s.plane(len(words), &s.scratch.plane)
	digits := s.take(&s.bulk, s.upTo(len(s.bulk)))
	s.scratch.digits = append(append(s.scratch.digits[:0], digits...), padding...)
	if s.err != nil || joinDigits(words, lengths, s.scratch.digits) != len(digits) {
		s.fail(errMalformed)
		clear(words)
	}
}

// joinDigits is the inverse of splitDigits. It returns how many bytes it used, or -1.
func joinDigits(words []uint32, lengths, digits []byte) int {
	var at uint // in bits
	words = words[:len(lengths)]
	for i, length := range lengths {
		from := at >> 3
		if length > 32 || from+8 > uint(len(digits)) {
			return -1
		}
		all := uint64(1)<<(length&63) - 1
		below := all >> 1
		words[i] = uint32(le.Uint64(digits[from:from+8:from+8])>>(at&7)&below | (all - below))
		at += uint(length) - uint(all&1)
	}
	return int((at + 7) >> 3)
}

// lane writes one word for each row, as byte planes. It overwrites the words.
func (s *outStream) lane(words []uint32) {
	if isZero(words) {
		s.control = append(s.control, 0)
		return
	}
	var used uint32
	nonZero := 0
	for _, w := range words {
		used |= w
		nonZero += int((w | -w) >> 31)
	}
	var mask byte
	for p := range 4 {
		if byte(used>>(8*p)) != 0 {
			mask |= 1 << p
		}
	}
	if len(words) < 32 || nonZero*4 > len(words)*3 {
		s.control = append(s.control, mask)
	} else {
		s.control = append(s.control, mask|laneSparse)
		s.planes = resize(s.planes, (len(words)+7)/8)
		words = dropZeros(words, s.planes)
		s.plane(s.planes)
	}
	s.planes = resize(s.planes, len(words))
	for ; mask != 0; mask &= mask - 1 {
		shift, plane := uint(8*bits.TrailingZeros8(mask))&31, s.planes[:len(words)]
		for i, w := range words {
			plane[i] = byte(w >> shift)
		}
		s.plane(plane)
	}
}

// isZero compares the words with themselves, one place on, which is faster than any loop.
func isZero(words []uint32) bool {
	return len(words) == 0 || words[0] == 0 && bytes.Equal(bytesOf(words[1:]), bytesOf(words[:len(words)-1]))
}

// dropZeros packs the other words to the front, and marks in bitmap where they were.
func dropZeros(words []uint32, bitmap []byte) []uint32 {
	kept := 0
	for group := range bitmap {
		eight := words[group*8 : min(group*8+8, len(words))]
		if len(eight) == 8 && eight[0]|eight[1]|eight[2]|eight[3]|eight[4]|eight[5]|eight[6]|eight[7] == 0 {
			bitmap[group] = 0
			continue
		}
		var marks uint32
		for i, w := range eight {
			set := (w | -w) >> 31
			marks |= set << (uint(i) & 7)
			words[kept] = w
			kept += int(set)
		}
		bitmap[group] = byte(marks)
	}
	return words[:kept]
}

func (s *inStream) lane(words []uint32) {
	mask := byte(s.upTo(laneLengths))
	if mask == laneLengths {
		s.lengthsAndDigits(words)
		return
	}
	packed, bitmap := words, []byte(nil)
	if mask&laneSparse != 0 {
		bitmap = s.plane((len(words)+7)/8, &s.scratch.bitmap)
		marked := 0
		for _, b := range bitmap {
			marked += bits.OnesCount8(b)
		}
		if spare := -len(words) & 7; len(bitmap) > 0 && bits.LeadingZeros8(bitmap[len(bitmap)-1]) < spare {
			s.fail(errMalformed)
			bitmap, marked = nil, 0
		}
		packed = words[len(words)-marked:]
	}
	clear(words)
	for mask &= 15; mask != 0; mask &= mask - 1 {
		shift, plane := uint(8*bits.TrailingZeros8(mask))&31, s.plane(len(packed), &s.scratch.plane)
		target := packed[:len(plane)]
		for i, b := range plane {
			target[i] |= uint32(b) << shift
		}
	}
	// The packed words sit at the end, so spreading from the front never overtakes them.
	next := 0
	for group, marks := range bitmap {
		for ; marks != 0; marks &= marks - 1 {
			w := packed[next]
			packed[next] = 0
			words[group*8+bits.TrailingZeros8(marks)] = w
			next++
		}
	}
}
