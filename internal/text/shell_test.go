package text

import (
	"runtime"
	"testing"
)

func TestShellWordsAreQuotedForThisSystemsShell(t *testing.T) {
	for _, c := range []struct{ word, unix, windows string }{
		{"runs/a.hsr", "runs/a.hsr", "runs/a.hsr"},
		{"", "''", `""`},
		{"Bob's run", `'Bob'\''s run'`, `"Bob's run"`},
		{`C:\My Games\`, `'C:\My Games\'`, `"C:\My Games\\"`},
		{`has("Hit")`, `'has("Hit")'`, `"has(\"Hit\")"`},
	} {
		want := c.unix
		if runtime.GOOS == "windows" {
			want = c.windows
		}
		if got := ShellWord(c.word); got != want {
			t.Errorf("%s is written %s, want %s", c.word, got, want)
		}
	}
}
