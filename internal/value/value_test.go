package value

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/testkit/mutate"
)

func parse(t *testing.T, source string) Value {
	t.Helper()
	v, err := Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestPaths(t *testing.T) {
	v := parse(t, `{"Pos": [3, 4], "hp": 1, "HP": 2, "a.b": 5, "bag": [{"name": "key"}]}`)
	for path, want := range map[string]string{
		"pos.y": "4", "Pos.0": "3", "Pos.2": "(absent)", "Pos.-1": "(absent)", "HP": "2", "Hp": "1", "a.b": "5", "bag.0.NAME": `"key"`, "hp.x": "(absent)",
	} {
		if got := v.At(path).String(); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	changed, ok := v.With("pos.x", OfInt(9))
	if _, missing := v.With("pos.w", OfInt(9)); !ok || missing || changed.At("Pos").String() != "(9, 4)" || v.At("Pos").String() != "(3, 4)" {
		t.Errorf("With turns %v into %v", v, changed)
	}
}

func TestDifference(t *testing.T) {
	for _, c := range []struct {
		a, b Value
		want string
	}{
		{parse(t, `{"p": [1, 2], "Q": nan}`), parse(t, `{"q": "NaN", "P": {"Y": 2, "X": 1}}`), "same"},
		{OfFloat32(0.1), OfFloat64(0.1), "same"},
		{OfEntity(7), OfString("7"), "same"},
		{OfUint(3), OfInt(3), "same"},
		{OfUint(math.MaxUint64), OfInt(-1), ""},
		{OfInt(1<<60 + 1), OfInt(1 << 60), ""},
		{parse(t, `{"a": {"p": [1, 2]}}`), parse(t, `{"a": {"p": [1, 3]}}`), "a.p"},
		{parse(t, `{"a": 1}`), parse(t, `{"a": 1, "b": null}`), "b"},
		{parse(t, `[1, 2, 3]`), parse(t, `[1, 2, 4]`), "2"},
		{parse(t, `[]`), parse(t, `{}`), ""},
	} {
		got, differs := Difference(c.a, c.b, 0)
		if !differs {
			got = "same"
		}
		if got != c.want || Equal(c.b, c.a) == differs {
			t.Errorf("%v against %v gives %q, want %q", c.a, c.b, got, c.want)
		}
	}
	if _, differs := Difference(OfFloat64(1), OfFloat64(1.01), 0.02); differs {
		t.Error("the tolerance is ignored")
	}
}

func TestFloatsKeepTheirBitsThroughJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := []Value{OfFloat32(7.038531e-26), OfFloat64(math.Copysign(0, -1)), OfFloat64(1 << 53), OfFloat32(1 << 52), OfFloat64(math.Inf(-1))}
	for range 20_000 {
		values = append(values, OfBits(Float32, uint64(random.Uint32())), OfBits(Float64, random.Uint64()))
	}
	for _, v := range values {
		storage := map[Kind]Storage{Float32: StoreF32, Float64: StoreF64}[v.Kind()]
		x, _ := v.Float()
		if bits, ok := storage.Bits(parse(t, string(v.AppendJSON(nil)))); !ok || bits != v.Bits() && !math.IsNaN(x) {
			t.Fatalf("%v with the bits %x comes back as %x", v, v.Bits(), bits)
		}
	}
}

func TestIDsKeepTheirSpelling(t *testing.T) {
	seen := map[ID]bool{None: true, World: true}
	for _, s := range []string{"0", "7", "007", "-1", "+7", "", "boss", "Boss", "none", "world", "~1", "18446744073709551615", "18446744073709551616"} {
		id := ParseID(s)
		if id.String() != s || seen[id] || ParseEventID(s).String() != s || ParseEventID(s) == 0 {
			t.Errorf("%q becomes the entity %v and the event %v", s, id, ParseEventID(s))
		}
		seen[id] = true
	}
	ids := []ID{ParseID("zed"), 10, ParseID("abe"), 9, SignedID(-1)}
	if slices.SortFunc(ids, ID.Compare); !slices.Equal(ids, []ID{9, 10, ParseID("-1"), ParseID("abe"), ParseID("zed")}) {
		t.Errorf("the order is %v", ids)
	}
}

func TestLayoutHoldsOnlyWhatFits(t *testing.T) {
	l, err := NewLayout("T", false, parse(t, `{"n": "i32", "u": "u64", "at": ["f32", "f64"], "who": "handle", "s": "string", "x": "any"}`))
	if err != nil || l.Words != 8 || l.Blobs != 2 {
		t.Fatalf("got %+v, %v", l, err)
	}
	good, row := parse(t, `{"n": -5, "u": 18446744073709551615, "at": [0.5, 0.1], "who": null, "s": "hi", "x": [{}, true]}`), l.NewRow()
	if !l.Pack(good, row) || l.Unpack(row).String() != good.String() {
		t.Errorf("%v comes back as %v", good, l.Unpack(row))
	}
	for path, misfit := range map[string]string{"n": "2147483648", "u": "-1", "at": "[1]", "at.0": "true", "at.1": "9007199254740993", "who": "1.5", "s": "3"} {
		if v, _ := good.With(path, parse(t, misfit)); l.Pack(v, row) {
			t.Errorf("%s takes %s", path, misfit)
		}
	}
	wide := parse(t, "["+strings.Repeat(`"f32",`, MaxLeaves+1)+"]")
	if _, err := NewLayout("T", false, wide); err == nil || !strings.Contains(err.Error(), "limit of 256") {
		t.Errorf("too wide a layout gives the error %v", err)
	}
}

func TestTextIsSafeToPrint(t *testing.T) {
	v := OfObject(Field{"\x1b", OfList(OfString("a\nb"), OfEntity(ParseID("\a")), OfOpaque("func"))})
	if got, want := v.String(), `{\x1b: ["a\nb", #\a, <func>]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if brief := []rune(OfList(make([]Value, 1e5)...).Brief()); len(brief) != briefLength {
		t.Errorf("a brief list has %d characters", len(brief))
	}
}

func FuzzBlob(f *testing.F) {
	mutate.Add(f, string(OfObject(Field{"a", OfList(OfInt(-1), OfFloat32(2), OfString("x"), OfEntity(3), OfEvent(4), OfOpaque("y"))}).AppendBlob(nil)))
	f.Add("\x0a\xff\xff\xff\xff\xff\xff\xff\xff\x7f")
	f.Add(strings.Repeat("\x0a\x01", 500))
	f.Fuzz(func(t *testing.T, blob string) {
		v := FromBlob(blob)
		once := string(v.AppendBlob(nil))
		if back := FromBlob(once); string(back.AppendBlob(nil)) != once || back.String() != v.String() {
			t.Fatalf("%v comes back as %v", v, back)
		}
	})
}
