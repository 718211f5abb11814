package xtest

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestDisplaysAreSeparateAndScreenshotsHaveTheirSize(t *testing.T) {
	d, other := Start(t, 320, 200), Start(t, 64, 64)
	if d.number == other.number {
		t.Fatalf("both displays are :%s", d.number)
	}
	d.Move(12, 34)
	if got := d.xdotool("getmouselocation"); !strings.HasPrefix(got, "x:12 y:34") {
		t.Errorf("the pointer is at %s", got)
	}
	path := filepath.Join(t.TempDir(), "new", "shot.png")
	d.Screenshot(path)
	file, err := os.Open(path)
	d.check(err)
	shot, err := png.Decode(file)
	d.check(err)
	d.check(file.Close())
	if shot.Bounds() != image.Rect(0, 0, 320, 200) {
		t.Errorf("bounds = %v", shot.Bounds())
	}
}

func TestProcessesEndWithTheTest(t *testing.T) {
	var p *Process
	t.Run("owner", func(t *testing.T) { p = Start(t, 64, 64).start(exec.Command("sleep", "600")) })
	if p != nil && p.Running() {
		t.Error("the process outlived its test")
	}
}

// verdict notes how a test would have been stopped.
type verdict struct {
	testing.TB
	text string
}

func (v *verdict) Skipf(format string, args ...any) { v.text = "skip: " + fmt.Sprintf(format, args...) }
func (v *verdict) Fatalf(format string, args ...any) {
	v.text = "fail: " + fmt.Sprintf(format, args...)
}

func TestMissingToolsSkipButFailInCI(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the tools are looked for only on Linux")
	}
	t.Setenv("PATH", t.TempDir())
	for ci, want := range map[string]string{"": "skip: ", "true": "fail: "} {
		t.Setenv("CI", ci)
		v := &verdict{TB: t}
		requireTools(v)
		if !strings.HasPrefix(v.text, want) || !strings.Contains(v.text, "apt-get install xvfb") {
			t.Errorf("CI=%q: got %q", ci, v.text)
		}
	}
}
