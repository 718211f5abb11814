package text

import (
	"math"
	"slices"
	"testing"
)

func TestDecodeInAnyPieces(t *testing.T) {
	for file, want := range map[string]string{
		"":                                   "",
		"{}":                                 "{}",
		"\xEF\xBB\xBF{é}":                    "{é}",
		"\xFF\xFE{\x00\x3D\xD8\xE1\xDD}\x00": "{🗡}",
		"\xFE\xFF\x00{\xD8\x3D\xDD\xE1\x00}": "{🗡}",
		"{\x00\x75\x65}\x00":                 "{敵}",
		"\x00{\x65\x75\x00}":                 "{敵}",
		"\xFF\xFE{\x00\x3D\xD8a\x00\xE1\xDD}\x00": "{\uFFFDa\uFFFD}",
	} {
		if got := string(Decode([]byte(file))); got != want {
			t.Errorf("%q decodes to %q, want %q", file, got, want)
		}
		for size := 1; size < len(file) && len(file) > 2; size++ {
			var d Decoder
			var got []byte
			for piece := range slices.Chunk([]byte(file), size) {
				got = d.Append(got, piece)
			}
			if string(got) != want {
				t.Errorf("%q in pieces of %d decodes to %q, want %q", file, size, got, want)
			}
		}
	}
}

func TestWording(t *testing.T) {
	systems := []string{"Input", "Movement", "Collision", "CollisionResponse"}
	for _, c := range []struct{ got, want string }{
		{Clean("100%s ## \"敵\""), "100%s ## \"敵\""},
		{Clean("a\n\x1b[2J\u009b\u202e\xff"), `a\n\x1b[2J\u009b\u202e\xff`},
		{Shorten("勇者の剣", 4), "勇者の剣"},
		{Shorten("勇者の剣です", 4), "勇者の…"},
		{Quote("a\tb"), `"a\tb"`},
		{Number(math.Copysign(0, -1)), "0"},
		{Number(10), "10"},
		{Number(99.999), "100"},
		{Number(-1234.56), "-1234.6"},
		{Number(0.016666), "0.0167"},
		{Number(1e30), "1e+30"},
		{Number(math.Inf(1)), "Inf"},
		{Number(math.NaN()), "NaN"},
		{Count(1, "entity"), "1 entity"},
		{Count(2, "entity"), "2 entities"},
		{Count(0, "key"), "0 keys"},
		{Count(3, "match"), "3 matches"},
		{Nearest("colision", systems), "Collision"},
		{Nearest("Mvoement", systems), "Movement"},
		{Nearest("Audio", systems), ""},
		{Unknown("system", "move", systems).Error(), `unknown system "move" (did you mean "Movement"?)`},
		{Unknown("system", "\x1b", systems[:2]).Error(), `unknown system "\x1b" (known: Input, Movement)`},
		{Unknown("rule", "x", nil).Error(), `unknown rule "x" (there are none)`},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestMatchPrefersExactSpelling(t *testing.T) {
	known := []string{"hp", "HP", "Épée", "\x88\xda"}
	for name, want := range map[string]int{"HP": 1, "Hp": 0, "éPÉE": 2, "\x88\xda": 3, "\x93\xae": -1, "mp": -1} {
		if got := Match(name, known); got != want {
			t.Errorf("%q matches %d, want %d", name, got, want)
		}
	}
}
