package fonts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
)

func write(t *testing.T, root, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFindTakesTheBestSoundFileOfEachGroup(t *testing.T) {
	root := t.TempDir()
	write(t, root, "NotoSansCJK-Regular.ttc", goregular.TTF[:40])
	write(t, root, "ipag.ttf", goregular.TTF)
	write(t, root, "Unrelated.ttf", goregular.TTF)
	want := []string{
		write(t, root, "z/deep/DejaVuSans.ttf", goregular.TTF),
		write(t, root, "wqy/wqy-microhei.ttc", goregular.TTF),
	}
	if got := find([]string{filepath.Join(root, "missing"), root}); !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestLoad(t *testing.T) {
	root := t.TempDir()
	font, err := Load(write(t, root, "good.ttf", goregular.TTF))
	if err != nil {
		t.Fatal(err)
	}
	if glyph, err := font.GlyphIndex(nil, 'A'); glyph == 0 || err != nil {
		t.Errorf("glyph of A = %d, %v", glyph, err)
	}
	if _, err := Load(write(t, root, "bad.ttf", []byte("text"))); err == nil || !strings.Contains(err.Error(), "bad.ttf") {
		t.Errorf("error = %v, want one that names the file", err)
	}
}
