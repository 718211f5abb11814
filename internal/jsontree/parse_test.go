package jsontree

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/testkit/mutate"
)

func show(n *Node) string {
	if n.Kind < Array {
		return fmt.Sprintf("%c:%s", "_bns"[n.Kind], n.Text)
	}
	kids := make([]string, len(n.Kids))
	for i := range n.Kids {
		kids[i] = n.Kids[i].Key + "=" + show(&n.Kids[i])
	}
	return "(" + strings.Join(kids, " ") + ")"
}

func TestParse(t *testing.T) {
	var p Parser
	for src, want := range map[string]string{
		`{"b": [1.50, -0, 1e+020], "a": {"": null}, "b": true}`:     `(b=(=n:1.50 =n:-0 =n:1e+020) a=(=_:) b=b:true)`,
		"// note\r\n[1, /* two, */ 3,] // end":                      `(=n:1 =n:3)`,
		`[nan, -nan(ind), NaN, +Inf, -Infinity, 1.#QNAN0, -1.#INF]`: `(=n:NaN =n:NaN =n:NaN =n:Inf =n:-Inf =n:NaN =n:-Inf)`,
		`"\u00e9\ud83d\udde1\udcff\/\n// ` + "\t" + `"`:             "s:é🗡\xff/\n// \t",
	} {
		if n, err := p.Parse(src); err != nil || show(n) != want {
			t.Errorf("%s gives %v, %v", src, n, err)
		}
	}
	if n, err := p.Parse(" /* nothing */ \n"); n != nil || err != nil {
		t.Errorf("a blank text gives %v, %v", n, err)
	}
}

func TestErrorsHavePlaceAndCause(t *testing.T) {
	for src, want := range map[string]string{
		"{\n  \"é\": 1 \"b\": 2}":         `2:10 expected a comma or }, found ""b": 2}"`,
		`[1,,2]`:                          `1:4 expected a value`,
		`[0,05]`:                          `1:4 expected a value`,
		`[--inf]`:                         `1:2 expected a value`,
		`{"a" 1}`:                         `1:6 expected a colon`,
		`["C:\game"]`:                     `1:5 expected an escape`,
		"[\"a\nb\"]":                      `1:2 the string is not closed on its line`,
		`[] []`:                           `1:4 expected nothing more`,
		`/* open`:                         `1:1 the comment is never closed`,
		strings.Repeat("[", MaxDepth+1):   `1:101 nested deeper than the limit`,
		"[" + strings.Repeat("1,", 9<<20): `1:1 more than the limit of 8388608 values`,
	} {
		_, err := new(Parser).Parse(src)
		if err == nil {
			t.Fatalf("%.40s is accepted", src)
		}
		line, column := Position(src, err.Offset)
		if got := fmt.Sprintf("%d:%d %v", line, column, err); !strings.HasPrefix(got, want) {
			t.Errorf("%.40s gives %s, want %s", src, got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]bool{"12": true, "12.0": true, "1.2e1": true, "12.5": false, "1e30": false, "NaN": false} {
		if n, ok := (&Node{Kind: Number, Text: text}).Int(); ok != want || ok && n != 12 {
			t.Errorf("%s as a whole number is %d, %v", text, n, ok)
		}
	}
	if x, ok := (&Node{Kind: String, Text: "-Inf"}).Float(32); !ok || !math.IsInf(x, -1) {
		t.Errorf(`"-Inf" is %v, %v`, x, ok)
	}
	for _, n := range []Node{{Kind: String, Text: "1"}, {Kind: Number, Text: "1e39"}} {
		if x, ok := n.Float(32); ok {
			t.Errorf("%s reads as the float32 %v", show(&n), x)
		}
	}
}

func FuzzParse(f *testing.F) {
	mutate.Add(f, `{"a": [1, -2.5e3, "x\u00e9\n"], "b": {"c": null}} // end`)
	f.Add("\xed\xb3\xbf\u2066\\\"")
	f.Fuzz(func(t *testing.T, src string) {
		var p Parser
		if _, err := p.Parse(src); err != nil && (err.Offset > len(src) || json.Valid([]byte(src)) && !err.OverLimit) {
			t.Fatalf("refused at %d: %v", err.Offset, err)
		}
		quoted, err := json.Marshal(Text(src))
		var back Text
		if err != nil || json.Unmarshal(quoted, &back) != nil || string(back) != src {
			t.Fatalf("as the string %s it reads back as %q (%v)", quoted, back, err)
		}
	})
}
