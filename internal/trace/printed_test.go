package trace

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
)

func eachLine(change func(i int, line string) string) func(string) string {
	return func(text string) string {
		var b strings.Builder
		for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
			b.WriteString(change(i, line) + "\n")
		}
		return b.String()
	}
}

func wrapped(format string) func(string) string {
	return eachLine(func(i int, line string) string {
		return strings.NewReplacer("@", line, "#", strconv.Itoa(i%10), "$", strconv.Quote(line)).Replace(format)
	})
}

func indented(indent string) func(string) string {
	return eachLine(func(_ int, line string) string {
		var b bytes.Buffer
		_ = json.Indent(&b, []byte(line), "", indent) // the lines are JSON
		return b.String()
	})
}

func asArray(text string) string {
	return "[" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", ",") + "]\n"
}

const (
	logcat    = "12-25 10:00:0#.123  4711  4730 I Unity   : @"
	traceback = "Traceback (most recent call last):\n  File \"game.py\", line 9, in <module>\n    d = {\nKeyError: 'hp'\n"
)

// printings are ways in which games' output differs from the clean trace. Each says the same.
var printings = map[string]func(string) string{
	"a banner":              func(s string) string { return "Godot Engine v4.2 - https://godotengine.org\n[INFO] {ready}\n\n" + s },
	"other JSON":            wrapped("{\"system\": \"audio\", \"level\": 3}\nsprite {\"frame\": 0, \"anim\": 2}\n{\n \"seed\": 1\n}\n[1, 2]\n@"),
	"an open brace":         wrapped("void tick() {\n@\nstate: {\"hp\": "),
	"a traceback":           func(s string) string { return s + traceback },
	"Python's logging":      wrapped("2024-01-0# 10:00:00,123 INFO:root:@"),
	"logcat":                wrapped(logcat),
	"Unity's log":           wrapped("@\nUnityEngine.Debug:Log (object)\n(Filename: Assets/Trace.cs Line: 3#)\n"),
	"colours":               wrapped("\x1b[32m[INFO]\x1b[0m @\x1b[0m"),
	"Chrome's log":          wrapped(`[1225/10000#.1:INFO:CONSOLE(12)] "@", source: file:///game.js (12)`),
	"Firefox's console":     wrapped("@ game.js:12:9"),
	"a structured log":      wrapped(`{"level":"info","message":$,"at":#}`),
	"text with no line end": wrapped("Loading...@"),
	"indented":              indented("  "),
	"broken, not indented":  indented(""),
	"indented, with logs": func(s string) string {
		return strings.ReplaceAll(indented("\t")(s), "\n}\n", "\n}\nsaved {\n") + traceback
	},
	"indented, in logcat":  func(s string) string { return wrapped(logcat)(indented(" ")(s)) },
	"indented, logged":     func(s string) string { return strings.ReplaceAll("\n"+indented(" ")(s), "\n{", "\nINFO:root:{") },
	"an array":             asArray,
	"an array, logged":     func(s string) string { return "trace: " + asArray(s) + "done\n" },
	"an array, indented":   func(s string) string { return indented("  ")(asArray(s)) },
	"an array, not closed": func(s string) string { return "[\n" + wrapped("  @,")(s) },
	"no line ends":         func(s string) string { return strings.ReplaceAll(s, "\n", "") },
	"Python's print":       strings.NewReplacer(`"`, "'", "[2, 0]", "(2, 0)", "[9, 9]", "<Vector2(9, 9)>", `"cause"`, "'id': None, 'cause'").Replace,
	"Lua's empty tables":   strings.NewReplacer(`"Move", "set"`, `"Move", "events": {}, "destroy": {}, "remove": [], "resources": [], "set"`).Replace,
	"all in quotes":        func(s string) string { return regexp.MustCompile(`([ \[])(-?\d+)`).ReplaceAllString(s, `$1"$2"`) },
	"vectors as text":      func(s string) string { return regexp.MustCompile(`\[(-?\d, \d)\]`).ReplaceAllString(s, `"($1)"`) },
	"a line that logcat split": func(s string) string {
		return wrapped(logcat)(strings.Replace(s, `"boss"`, strings.Repeat(" ", shortestLoggerCut)+"\"bo\nss\"", 1))
	},
}

var (
	logEvent = regexp.MustCompile(` ~\d+<0 Log\{message: ".*?"\}`)
	eventID  = regexp.MustCompile(`~\d+`)
)

func TestTracesAsGamesPrintThem(t *testing.T) {
	for name, print := range printings {
		printed := print(clean)
		for saved, text := range map[string]string{
			"LF": printed, "CR": strings.ReplaceAll(printed, "\n", "\r"),
			"UTF-16 and CRLF": inUTF16("\uFEFF"+strings.ReplaceAll(printed, "\n", "\r\n"), binary.LittleEndian),
		} {
			for _, piece := range []int{1, 1 << 16} {
				r, warnings, err := tryImport(text, piece)
				if err != nil || len(warnings) > 1 {
					t.Errorf("%s, %s: %v, %q", name, saved, err, warnings)
					break
				}
				whole := story(t, r)
				got := eventID.ReplaceAllString(logEvent.ReplaceAllString(whole, ""), "~1")
				if got != cleanStory || r.Meta().TickRate != 30 || strings.Contains(whole, "Log{") != (len(warnings) == 1) {
					t.Errorf("%s, %s, in pieces of %d: read %+v with %q, and\n%s", name, saved, piece, r.Meta(), warnings, whole)
					break
				}
			}
		}
	}
}

func logsOf(t *testing.T, r *tape.Recording) (logs []string) {
	t.Helper()
	for c := r.Cursor(); c.Next(); {
		for e := range c.Events().All() {
			if message, ok := e.Fields().Member("message").Text(); ok {
				logs = append(logs, c.Step().Text()+" "+message)
			}
		}
	}
	return logs
}

func TestOtherTextIsKept(t *testing.T) {
	const first = "hello\n{\"frame\": 1}\n\x1b[31mlevel 2\x1b[0m\n{\"frame\": 2}\n"
	for end, want := range map[string]string{
		"Aborted\n  at main()": "Aborted|2:(frame)   at main()",
		`{"frame": 3, "set": {"1": {"P": [1, Segmentation fault`: "Segmentation fault",
		"{\"frame\": 3, \"set\": {\"da\nKilled\nby a signal\n":   "Killed|2:(frame) by a signal",
		"{\n  \"frame\": 3,\n  \"set\": {\nKilled\n":             "Killed",
	} {
		r, warnings, err := tryImport(first+end, 7)
		check(t, err)
		if got := strings.Join(logsOf(t, r), "|"); got != "1:(start) hello|1:(start) level 2|2:(frame) "+want || !strings.HasPrefix(warnings[0], "t.jsonl:1: text that is") {
			t.Errorf("%q gives the logs %q, and the warnings %q", end, got, warnings)
		}
	}
}

func TestAFollowedGamesLastWordsShow(t *testing.T) {
	spool := tape.NewSpool()
	im := NewImporter("t.jsonl", tape.ToFile(spool))
	defer im.Abort()
	for _, line := range []string{"{\"frame\": 1}\n", "Aborted\n"} {
		_, err := im.Write([]byte(line))
		check(t, err)
		check(t, im.Sync())
	}
	if got := logsOf(t, spool.Recording()); !slices.Equal(got, []string{"1:(log) Aborted"}) {
		t.Errorf("the logs are %q", got)
	}
}

func TestACarriageReturnInAStringEndsNoLine(t *testing.T) {
	if got := story(t, mustImport(t, "{\"frame\": 1, \"set\": {\"1\": {\"Name\": \"orc\r\"}}}\n")); got != `1:(start) #1{Name: "orc\r"}`+"\n" {
		t.Errorf("got %s", got)
	}
}

const oddNumbers = `{"roles":{"position":"P","rotation":"A","solid":"S","shapes":"Shapes","velocity":"=[V.x * 60, V.y * 60]"}}
{"frame":0,"set":{"1":{"P":[1,2],"A":0}}}
{"frame":1,"set":{"1":{"P":"(1, 2)","A":null,"Shapes":[{"box":"<4, 4>"}]}}}
`

func TestNumbersAsGamesPrintThem(t *testing.T) {
	start := oddNumbers[:strings.LastIndex(oddNumbers, `{"frame"`)]
	for _, c := range []struct{ component, given, want, warning string }{
		{"P", `{"x": "1.5", "y": " -2e1", "name": "7"}`, `{x: 1.5, y: -20, name: "7"}`, ""},
		{"P", `"(1.50, -2.00)"`, "(1.5, -2)", ""},
		{"P", `"(1,50, -2,00)"`, "(1.5, -2)", ""},
		{"P", `"<Vector2(1.5, -2)>"`, "(1.5, -2)", ""},
		{"P", `"float2(1.5f, -2f)"`, "(1.5, -2)", ""},
		{"P", `"{X:1,5 Y:-2}"`, "(1.5, -2)", ""},
		{"P", `"X=1.5 Y=-2"`, "(1.5, -2)", ""},
		{"P", `"Vec2 { x: 1.5, y: -2.0 }"`, "(1.5, -2)", ""},
		{"P", `"1.5,-2"`, "(1.5, -2)", ""},
		{"P", `"(nan, -inf)"`, "(NaN, -Inf)", ""},
		{"P", `[.5, +2.]`, "(0.5, 2)", ""},
		{"P", `[null, 2]`, "(NaN, 2)", ""},
		{"P", `{"x": 1, "y": null}`, "(1, NaN)", ""},
		{"P", `null`, "none", ""},
		{"A", `null`, "NaN", ""},
		{"S", `"False"`, "false", ""},
		{"S", `True`, "true", ""},
		{"V", `{"x": "3", "y": 1}`, "(3, 1)", ""},
		{"Collider", `{"radius": null, "mask": "0xFF"}`, "{radius: none, mask: 255}", ""},
		{"Shapes", `{}`, "[]", ""},
		{"Shapes", `[{"polygon": "[(0, 0), (4,0), (0, 3)]", "name": "1"}]`, `[{polygon: [(0, 0), (4, 0), (0, 3)], name: "1"}]`, ""},
		{"Other", `["1", null, "(1, 2)"]`, `["1", none, "(1, 2)"]`, ""},
		{"P", `[20,5,100]`, "[20, 5, 100]", ":3: the position (P) has 3 numbers here, and had 2; if the game prints a decimal comma"},
		{"P", `[20,5,100,5]`, "[20, 5, 100, 5]", "decimal comma"},
		{"A", `"0,5"`, `"0,5"`, "decimal comma"},
		{"P", `"left"`, `"left"`, `the position (P) must be a vector, and is not read where it is not, as in "left"`},
	} {
		r, warnings, err := tryImport(start+fmt.Sprintf(`{"frame":1,"set":{"1":{%q:%s}}}`, c.component, c.given), 99)
		check(t, err)
		cursor := r.Cursor()
		check(t, cursor.SeekText("end"))
		if got := cursor.Get(1, c.component).String(); got != c.want || (len(warnings) > 0) != (c.warning != "") || !strings.Contains(strings.Join(warnings, ""), c.warning) {
			t.Errorf("%s: got %s with the warnings %q, want %s", c.given, got, warnings, c.want)
		}
	}
}

func TestAKeyThatLooksLikeANumberIsNamed(t *testing.T) {
	_, warnings, err := tryImport(`{"frame":0,"set":{"1.5":{},"v1.0":{},"7.0":{},"8.0":{}}}`, 99)
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], `:1: the key "7.0" is a text, and so not the entity 7`) {
		t.Errorf("got %v and %q", err, warnings)
	}
}
