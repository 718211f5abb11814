package why

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// open reads a trace in which single quotes stand for double ones.
func open(t *testing.T, lines ...string) *tape.Recording {
	t.Helper()
	return openBytes(t, []byte(strings.ReplaceAll(strings.Join(lines, "\n"), "'", `"`)+"\n"), source.Options{})
}

func openBytes(t *testing.T, data []byte, options source.Options) *tape.Recording {
	t.Helper()
	file, err := source.OpenBytes(t.Context(), "test", data, options)
	check(t, err)
	t.Cleanup(func() { check(t, file.Close()) })
	return file.Recording
}

func trim(t *testing.T, r *tape.Recording, from, to int64) *tape.Recording {
	t.Helper()
	var out bytes.Buffer
	check(t, tape.Copy(t.Context(), &out, r, tape.Range{From: from, To: to}, nil))
	return openBytes(t, out.Bytes(), source.Options{})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

func step(frame int, system, rest string) string {
	return fmt.Sprintf(`{'frame':%d,'system':'%s'%s}`, frame, system, rest)
}
