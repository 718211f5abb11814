package trace

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tryImport feeds the text in pieces of one size.
func tryImport(text string, piece int) (*tape.Recording, []string, error) {
	spool := tape.NewSpool()
	im := NewImporter("t.jsonl", tape.ToFile(spool))
	for p := range slices.Chunk([]byte(text), piece) {
		if _, err := im.Write(p); err != nil {
			im.Abort()
			return nil, nil, err
		}
	}
	err := im.Close()
	return spool.Recording(), im.Warnings(), err
}

func mustImport(t testing.TB, text string) *tape.Recording {
	t.Helper()
	r, warnings, err := tryImport(text, 1<<16)
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	return r
}

// story writes each step on a line, with the whole state after it and its events.
func story(t testing.TB, r *tape.Recording) string {
	t.Helper()
	var b strings.Builder
	c := r.Cursor()
	for c.Next() {
		b.WriteString(c.Step().Text())
		state := c.State()
		if resources := state.Components(tape.WorldSlot); len(resources.Fields()) > 0 {
			fmt.Fprintf(&b, " world%v", resources)
		}
		for _, slot := range state.Entities() {
			fmt.Fprintf(&b, " %v%v", value.OfEntity(state.IDs[slot]), state.Components(slot))
		}
		for e := range c.Events().All() {
			fmt.Fprintf(&b, " %v<%v %s%v", e.ID(), e.Cause(), e.Layout.Name, e.Fields())
		}
		b.WriteString("\n")
	}
	check(t, c.Err())
	return b.String()
}

const clean = `{"trace": 1, "tickRate": 30, "roles": {"position": "Pos"}}
{"frame": 4, "set": {"1": {"Pos": [0, 0], "Name": {"text": "勇者 🗡"}}, "boss": {"Pos": [9, 9]}}}
{"frame": 5, "system": "Move", "set": {"1": {"Pos": [2, 0]}}}
{"frame": 5, "system": "Hit", "events": [{"id": 7, "type": "Collision", "a": 1, "b": "boss", "mtv": [-2, 0]}]}
{"frame": 8, "system": "Move", "remove": {"1": ["Name"]}, "destroy": ["boss"], "events": [{"type": "Died", "cause": 7}]}
`

const cleanStory = `4:(start) #1{Pos: (0, 0), Name: {text: "勇者 🗡"}} #boss{Pos: (9, 9)}
5:Move #1{Pos: (2, 0), Name: {text: "勇者 🗡"}} #boss{Pos: (9, 9)}
5:Hit #1{Pos: (2, 0), Name: {text: "勇者 🗡"}} #boss{Pos: (9, 9)} 7<0 Collision{a: #1, b: #boss, mtv: (-2, 0)}
8:Move #1{Pos: (2, 0)} ~1<7 Died{}
`

func inUTF16(text string, order binary.AppendByteOrder) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		b = order.AppendUint16(b, unit)
	}
	return string(b)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, text := range map[string]string{
		"clean":                 clean,
		"byte-order mark":       "\uFEFF" + clean,
		"a mark on every line":  strings.ReplaceAll(clean, "\n", "\n\uFEFF"),
		"CRLF":                  crlf,
		"UTF-16 LE":             inUTF16("\uFEFF"+crlf, binary.LittleEndian),
		"UTF-16 BE":             inUTF16("\uFEFF"+crlf, binary.BigEndian),
		"UTF-16 LE, no mark":    inUTF16(clean, binary.LittleEndian),
		"UTF-16 BE, no mark":    inUTF16(clean, binary.BigEndian),
		"blank lines":           "\n \t\n" + strings.ReplaceAll(clean, "\n", "\n\r\n\n"),
		"no last line end":      strings.TrimSuffix(clean, "\n"),
		"padded with zeros":     clean + "\x00\x00\x00\x00",
		"comments and commas":   "// a run\n" + strings.ReplaceAll(clean, "}\n", ",} /* ok */\n"),
		"ids as other numbers":  strings.NewReplacer(`"a": 1`, `"a": 1.0`, `"cause": 7`, `"cause": "7"`, `"frame": 8`, `"frame": 8.0`).Replace(clean),
		"keys in another case":  strings.NewReplacer("trace", "Trace", "tickRate", "TICKRATE", "position", "Position", "frame", "Frame", "set", "SET", "type", "Type", "cause", "Cause").Replace(clean),
		"names in another case": strings.NewReplacer(`"Pos": [2`, `"pos": [2`, `["Name"]`, `["NAME"]`, `8, "system": "Move"`, `8, "system": "move"`).Replace(clean),
	} {
		for _, piece := range []int{1, 3, 1 << 16} {
			r, warnings, err := tryImport(text, piece)
			if err != nil || len(warnings) > 0 {
				t.Fatalf("%s: %v %v", name, err, warnings)
			}
			if got, meta := story(t, r), r.Meta(); got != cleanStory || meta.TickRate != 30 || meta.Roles["position"] != "Pos" {
				t.Errorf("%s, in pieces of %d: read %+v and\n%s", name, piece, meta, got)
			}
		}
	}
}

func TestCutInTheLastLine(t *testing.T) {
	before := cleanStory[:strings.Index(cleanStory, "8:Move")]
	line := `{"frame": 8, "system": "M\u00f6ve\n", "set": {"1": {"A": [true, null, -1.5e+3, -nan, "敵"]}}}`
	whole := clean[:strings.Index(clean, `{"frame": 8`)]
	for size := 1; size < len(line); size++ {
		for _, end := range []string{"", "\r\n\r\n", "\x00\x00"} {
			r, warnings, err := tryImport(whole+line[:size]+end, 50)
			if err != nil || len(warnings) != 1 || !strings.HasPrefix(warnings[0], "t.jsonl:5: the last line is cut off") || story(t, r) != before {
				t.Fatalf("cut to %q: %v, %q", line[:size]+end, err, warnings)
			}
		}
	}
	wide := inUTF16(whole+line, binary.LittleEndian)
	if r, warnings, err := tryImport(wide[:len(wide)-9], 50); err != nil || len(warnings) != 1 || story(t, r) != before {
		t.Errorf("cut within a UTF-16 unit: %v, %q", err, warnings)
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	const start = "{\"frame\": 5}\n\n"
	for text, want := range map[string]string{
		start + `{"frame": 6, "set": {` + "\n\n" + start:         `3:22: the line is not JSON: the text ends where it needs a key`,
		start + `{"frame": 6, "é": {'a': 1}}`:                    `3:20: the line is not JSON: expected a key in double quotes`,
		start + `{"frame": 6, "set": {"1": {"P": [0,05]}}}`:      `3:36: the line is not JSON`,
		start + `{"frame": 6, "set": {"1": {"P": {"x": 20,5}}}}`: `3:42: the line is not JSON: expected a key in double quotes, found "5}}}}"; if that is a decimal comma`,
		start + `{"frame": 6, "set": [{"A": 1}]}`:                `use tostring(id)`,
		start + `{"frame": 6}}`:                                  `3:13: the line is not JSON: it goes on after its last brace`,
		start + `{ frame: 6, set: { a: [Object] } }`:             `3:3: the line is not JSON: expected a key in double quotes, found "frame: 6, set: …"; print the line with a JSON encoder`,
		start + `I/Game: {"frame": 6, "set" {}}`:                 `3:28: the line is not JSON: expected a colon`,
		start + "{\n \"frame\": 6\n \"set\": {}\n}":              `5:2: the line is not JSON: expected a comma or }`,
		start + "{\n \"frame\": 6,\n \"system\": 3\n}":           `5:12: "system" must be a string`,
		start + `{"frmae": 6, "set": {}}`:                        `3: the line has no "frame"`,
		start + `{"frame": "six"}`:                               `not a string`,
		`{"roles": {"size": "=[1,"}}`:                            `1:12: the role size, "=[1,": column 5`,
		`{"trace": 1, "types": [{"name": "A", "shape": 3}]}`:     `3 is not a field type`,
		start + `{"frame": 4}`:                                   `3:11: the frame goes backwards, from 5 to 4`,
		start + `{"frame": 6.5}`:                                 `3:11: "frame" must be a whole number`,
		start + `{"frame": 9007199254740992}`:                    `within the limit of 9007199254740991`,
		start + `{"system": "A"}`:                                `3: the line has no "frame"`,
		start + `{"frame": 6, "system": 3}`:                      `"system" must be a string, not 3`,
		start + `{"frame": 6, "set": {"1": 2}}`:                  `an entity must be an object of components`,
		start + `{"frame": 6, "remove": {"1": "A"}}`:             `must be a list of component names`,
		start + `{"frame": 6, "destroy": [{}]}`:                  `an entity's id must be a number or a string`,
		start + `{"frame": 6, "events": [{"a": 1}]}`:             `3:25: an event needs a "type"`,
		start + `{"frame": 6, "exact": [{"type": 0}]}`:           `among the header's 0 "types"`,
		start + `{"trace": 1, "tickRate": 30}`:                   `3: a header must come before the first frame`,
		start + `{"frame": 6, "x":` + strings.Repeat("[", 200):   `the line is refused: nested deeper than the limit of 100`,
		`{"trace": 2}`:                                 `1: the trace is in version 2, newer than`,
		`{"trace": 1, "tickRate": 0}`:                  `"tickRate" must be a number above 0`,
		`{"roles": {"anchor": "top"}}`:                 `the anchor must be "center" or "min"`,
		`{"trace": 1, "lost": [{"from": 3, "to": 1}]}`: `each range in "lost"`,
	} {
		if _, _, err := tryImport(text, 1<<16); err == nil || !strings.HasPrefix(err.Error(), "t.jsonl:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error\n%v, want\n%s", text, err, want)
		}
	}
}

func TestUnknownKeyWarnsOnce(t *testing.T) {
	_, warnings, err := tryImport("{\"frame\": 1}\n{\"frame\": 2, \"evnets\": []}\n{\"frame\": 3, \"evnets\": []}\n", 99)
	if want := `t.jsonl:2: unknown key "evnets" (did you mean "events"?); it is ignored`; err != nil || !slices.Equal(warnings, []string{want}) {
		t.Errorf("got %v and %q", err, warnings)
	}
}

func TestLinesBecomeSteps(t *testing.T) {
	const start = `{"frame":0,"set":{"1":{"A":0}}}` + "\n"
	for name, c := range map[string]struct{ lines, want string }{
		"a line for each entity is one step": {
			`{"frame":1,"system":"S","set":{"1":{"A":1}}}` + "\n" + `{"frame":1,"system":"S","set":{"2":{"A":2}}}`, "1:S #1{A: 1} #2{A: 2}\n",
		},
		"a second value starts a step": {
			`{"frame":1,"set":{"1":{"A":1}}}` + "\n" + `{"frame":1,"set":{"1":{"a":2}}}`, "1:(frame) #1{A: 1}\n1:(frame) #1{A: 2}\n",
		},
		"so does a second value of a resource": {
			`{"frame":1,"resources":{"R":1}}` + "\n" + `{"frame":1,"resources":{"R":null}}`, "1:(frame) world{R: 1} #1{A: 0}\n1:(frame) #1{A: 0}\n",
		},
		"so does removing what was just set": {
			`{"frame":1,"set":{"1":{"B":1}}}` + "\n" + `{"frame":1,"remove":{"1":["B"]}}`, "1:(frame) #1{A: 0, B: 1}\n1:(frame) #1{A: 0}\n",
		},
		"so does destroying it": {
			`{"frame":1,"set":{"2":{"A":1}}}` + "\n" + `{"frame":1,"destroy":[2]}`, "1:(frame) #1{A: 0} #2{A: 1}\n1:(frame) #1{A: 0}\n",
		},
		"so do events after a write": {
			`{"frame":1,"set":{"1":{"A":1}}}` + "\n" + `{"frame":1,"events":[{"type":"E"}]}`, "1:(frame) #1{A: 1}\n1:(frame) #1{A: 1} ~1<0 E{}\n",
		},
		"what is not there may be taken away": {`{"frame":1,"remove":{"1":["B"],"9":["A"]},"destroy":[9]}`, "1:(frame) #1{A: 0}\n"},
		"C's non-finite numbers":              {`{"frame":1,"set":{"1":{"A":[nan,-nan,inf,-inf,1.#INF,-nan(ind)]}}}`, "1:(frame) #1{A: [NaN, NaN, Inf, -Inf, Inf, NaN]}\n"},
		"large whole numbers":                 {`{"frame":1,"set":{"1":{"A":[1712345678901234,18446744073709551615,-1e300]}}}`, "1:(frame) #1{A: [1712345678901234, 18446744073709551615, -1e+300]}\n"},
		"no cause, as C writes it": {
			`{"frame":1,"events":[{"id":1,"type":"E","cause":0},{"id":2,"type":"E","cause":-1},{"id":0,"type":"E"},{"id":3,"type":"E","cause":0,"frame":4}]}`,
			"1:(frame) #1{A: 0} 1<0 E{} 2<0 E{} 0<0 E{} 3<0 E{frame_: 4}\n",
		},
		"names in Shift JIS": {
			"{\"frame\":1,\"set\":{\"1\":{\"\x88\xda\":1,\"\x93\xae\":2}}}", `1:(frame) #1{A: 0, \x88\xda: 1, \x93\xae: 2}` + "\n",
		},
		"fields that differ only in case": {
			`{"frame":1,"set":{"1":{"A":{"x":1,"X":2}}}}` + "\n" + `{"frame":2,"set":{"1":{"A":{"x":1,"z":3}}}}`, "1:(frame) #1{A: {x: 1, X: 2}}\n2:(frame) #1{A: {x: 1, z: 3}}\n",
		},
	} {
		if got := strings.TrimPrefix(story(t, mustImport(t, start+c.lines)), "0:(start) #1{A: 0}\n"); got != c.want {
			t.Errorf("%s: got\n%swant\n%s", name, got, c.want)
		}
	}
}

func TestComponentWithEverChangingKeys(t *testing.T) {
	var text, want strings.Builder
	for frame := range tape.MaxLayouts + 10 {
		fmt.Fprintf(&text, `{"frame":%d,"system":"S","set":{"1":{"Seen":{"k%d":1}}}}`+"\n", frame, frame)
		fmt.Fprintf(&want, "%d:S #1{Seen: {k%d: 1}}\n", frame, frame)
	}
	if story(t, mustImport(t, text.String())) != want.String() {
		t.Error("the values differ")
	}
}

func TestRestart(t *testing.T) {
	headless := clean[strings.Index(clean, "\n")+1:]
	for name, text := range map[string]string{
		"with a header":         clean + clean,
		"with none":             headless + headless,
		"after a half line":     clean + `{"frame": 9, "sys` + "\n" + clean,
		"glued to half a line":  clean + `{"frame": 9, "set": {"1": ` + clean,
		"glued, with no header": headless + `{"frame": 9, "sys` + headless,
	} {
		var runs []*tape.Recording
		sink := func() tape.Sink {
			spool := tape.NewSpool()
			runs = append(runs, spool.Recording())
			return tape.ToFile(spool)
		}
		im := NewImporter("t.jsonl", sink())
		im.Restart = sink
		_, err := im.Write([]byte(text))
		if closeErr := im.Close(); err != nil || closeErr != nil || len(runs) != 2 {
			t.Fatalf("%s: %d runs, %v, %v", name, len(runs), err, closeErr)
		}
		if story(t, runs[0]) != cleanStory || story(t, runs[1]) != cleanStory {
			t.Errorf("%s: the runs are\n%s\n%s", name, story(t, runs[0]), story(t, runs[1]))
		}
	}
}

func allocatedMiB(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 20
}

func TestEndlessLineIsRefused(t *testing.T) {
	im := NewImporter("t.jsonl", tape.ToFile(io.Discard))
	defer im.Abort()
	piece := bytes.Repeat([]byte("x"), 1<<20)
	var err error
	used := allocatedMiB(func() {
		for written := 0; err == nil && written <= MaxLineBytes+len(piece); written += len(piece) {
			_, err = im.Write(piece)
		}
	})
	if err == nil || !strings.Contains(err.Error(), "t.jsonl:1: the line is longer than the limit of 128 MiB") || used > 2*MaxLineBytes>>20 {
		t.Errorf("got the error %v, having taken %d MiB", err, used)
	}
}

func TestHugeNumbersCostNothing(t *testing.T) {
	used := allocatedMiB(func() {
		got := story(t, mustImport(t, `{"frame":0}`+"\n"+`{"frame":9007199254740991,"set":{"4000000000":{"P":[1e308,1e999]},"99999999999999999999999":{}}}`))
		if want := "0:(start)\n9007199254740991:(frame) #4000000000{P: (1e+308, Inf)} #99999999999999999999999{}\n"; got != want {
			t.Errorf("got\n%s", got)
		}
	})
	if used > 32 {
		t.Errorf("it took %d MiB", used)
	}
}
