package debugger

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASourceGivesTheEditorOnlyAFileAndALine(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"player.gd", "enemies/slime.gd", "old/enemies/slime.gd", "bosses/slime.gd", "-c", "+q"} {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ editor, source, want string }{
		{"vim", "player.gd:41", "vim +41 ROOT/player.gd"},
		{"code -r", "res://enemies/slime.gd:8:3", "code -r --goto ROOT/enemies/slime.gd:8"},
		{"subl", `C:\game\bosses\slime.gd`, "subl ROOT/bosses/slime.gd:1"},
		{"vim", filepath.Join(root, "old/enemies/slime.gd") + ":2", "vim +2 ROOT/old/enemies/slime.gd"},
		{"vim", "-c:3", "vim +3 ROOT/-c"},
		{"vim", "+q", "vim +1 ROOT/+q"},
		{"vim", "player.gd:1; echo", `no "player.gd:1; echo" is under the recording's folder or the current one`},
		{"vim", "enemies", `no "enemies" is under the recording's folder or the current one`},
		{"vim", "a\nb", "it names no file"},
		{"", "player.gd", "EDITOR is not set"},
	} {
		words, err := editorCommand(t.Context(), c.editor, c.source, []string{root})
		got := filepath.ToSlash(strings.ReplaceAll(strings.Join(words, " "), root, "ROOT"))
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s on %q: got %s, want %s", c.editor, c.source, got, c.want)
		}
	}
}
