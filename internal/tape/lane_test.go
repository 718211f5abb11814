package tape

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func readLane(control, bulk []byte, n int) ([]uint32, *inStream) {
	in, words := &inStream{control: control, bulk: bulk, scratch: new(scratch)}, make([]uint32, n)
	in.lane(words)
	return words, in
}

func TestLanesComeBackInEveryForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name string
		form byte // of a long lane
		word func() uint32
	}{
		{"zeros", 0, func() uint32 { return 0 }},
		{"small", 1, func() uint32 { return 1 + random.Uint32N(200) }},
		{"repeating", 15, func() uint32 { return 0x3f800001 + 0x101<<random.IntN(2) }},
		{"sparse", laneSparse | 15, func() uint32 { return random.Uint32() * (random.Uint32N(16) / 15) }},
		{"every length", laneLengths, func() uint32 { return random.Uint32() >> random.IntN(33) }},
		{"longest", laneLengths, func() uint32 { return random.Uint32() | 1<<31 }},
	} {
		for _, n := range []int{1, 31, shortPlane - 1, shortPlane, 1001, 70_000} {
			want := make([]uint32, n)
			for i := range want {
				want[i] = c.word()
			}
			out := outStream{}
			out.differences(slices.Clone(want))
			got, in := readLane(out.control, out.bulk, n)
			if in.err != nil || !slices.Equal(got, want) || len(in.control)+len(in.bulk) > 0 {
				t.Errorf("%s, %d words: they came back changed, or not all was read (%v)", c.name, n, in.err)
			}
			if n > 1000 && out.control[0] != c.form {
				t.Errorf("%s, %d words: the form is %#x, want %#x", c.name, n, out.control[0], c.form)
			}
		}
	}
}

func TestLengthsMustAccountForTheirDigits(t *testing.T) {
	for name, c := range map[string]struct {
		lengths []byte
		digits  int
		ok      bool
	}{
		"exact":         {[]byte{0, 1, 9, 32}, 5, true},
		"too few":       {[]byte{32, 32, 32, 32}, 1, false},
		"too many":      {[]byte{0, 1, 9, 32}, 6, false},
		"over one word": {[]byte{33}, 4, false},
	} {
		control := slices.Concat([]byte{laneLengths}, c.lengths, []byte{byte(c.digits)})
		if _, in := readLane(control, bytes.Repeat([]byte{0xff}, c.digits), len(c.lengths)); (in.err == nil) != c.ok {
			t.Errorf("%s: the error is %v", name, in.err)
		}
	}
}
