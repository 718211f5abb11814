//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/internal/testkit/xtest"
)

func testBinary(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func launchProbe(t *testing.T, scale int) (*xtest.Display, *xtest.Process) {
	t.Helper()
	d := xtest.Start(t, 640*scale, 400*scale)
	d.Move(630*scale, 150*scale)
	d.Setenv(probeVariable, "1")
	d.Setenv(scaleVariable, strconv.Itoa(scale))
	return d, d.Launch(testBinary(t))
}

func near(a, b color.RGBA) bool {
	within := func(x, y uint8) bool { return max(x, y)-min(x, y) <= 1 }
	return within(a.R, b.R) && within(a.G, b.G) && within(a.B, b.B)
}

func filled(screen *image.RGBA, area image.Rectangle, want color.RGBA) bool {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if !near(screen.RGBAAt(x, y), want) {
				return false
			}
		}
	}
	return true
}

func TestWindowDraws(t *testing.T) {
	for _, scale := range []int{1, 2} {
		t.Run("scale "+strconv.Itoa(scale), func(t *testing.T) {
			d, p := launchProbe(t, scale)
			expect := func(what string, x0, y0, x1, y1 int, want color.RGBA) {
				t.Helper()
				area := image.Rect(x0*scale, y0*scale, x1*scale, y1*scale)
				p.WaitFor(what, func() bool { return filled(d.Image(), area, want) })
			}
			expect("a plain fill", 400, 0, 450, 100, color.RGBA{B: 255})
			expect("half white over blue", 450, 0, 500, 100, color.RGBA{R: 128, G: 128, B: 255})
			expect("the inside of a clip", 520, 0, 560, 100, color.RGBA{R: 255})
			expect("the left of a clip", 500, 0, 520, 100, color.RGBA{})
			expect("the right of a clip", 560, 0, 600, 100, color.RGBA{})
			expect("160,000 vertices", 400, 200, 600, 400, color.RGBA{G: 255})
			expect("a shape after them", 490, 140, 510, 160, color.RGBA{R: 255})
			d.Key("F2")
			expect("a glyph from a grown texture", 30, 180, 80, 260, color.RGBA{R: 255, G: 255, B: 255})
			if strings.Contains(p.Output(), "imgui:") {
				t.Error("ImGui reported an error")
			}
		})
	}
}

func TestWindowTakesInput(t *testing.T) {
	d, p := launchProbe(t, 1)
	d.Click(50, 25)
	p.WaitOutput("clicked")
	for chord, want := range map[string]string{
		"space": "Space ctrl=false", "ctrl+s": "S ctrl=true", "F12": "F12 ctrl=false",
		"period": "Period ctrl=false", "9": "9 ctrl=false", "Left": "LeftArrow ctrl=false",
	} {
		d.Key(chord)
		p.WaitOutput("key " + want)
	}
	d.Scroll(-1)
	p.WaitOutput("wheel -1")
	d.Drag(xtest.Right, 410, 120, 450, 180)
	p.WaitOutput("right drag {40 60}")

	d.Click(50, 70)
	d.Type("Hello, 100%")
	p.WaitOutput(`text "Hello, 100%"`)
	d.Key("ctrl+a", "ctrl+x")
	p.WaitOutput(`text ""`)
	d.Type(">")
	d.Key("ctrl+v")
	p.WaitOutput(`text ">Hello, 100%"`)

	p.RequestClose()
	p.WaitOutput("close request 1")
	p.RequestClose()
	if status := p.Wait(); status != 0 {
		t.Errorf("exit status %d", status)
	}
	if files, err := os.ReadDir(d.Dir); err != nil || len(files) > 0 {
		t.Errorf("the working directory holds %v (%v)", files, err)
	}
}

func TestWindowSleepsYetResponds(t *testing.T) {
	d, p := launchProbe(t, 1)
	waitAsleep := func() {
		t.Helper()
		p.WaitTitle("frame")
		p.WaitFor("frames to stop", func() bool {
			before := p.Title()
			time.Sleep(lingerTime / 2)
			return p.Title() == before
		})
	}
	waitAsleep()
	p.Signal(os.Interrupt)
	p.WaitOutput("woken")

	waitAsleep()
	d.Move(50, 25)
	p.WaitOutput("tooltip")

	d.Click(50, 70)
	time.Sleep(lingerTime)
	for range 3 {
		before := d.Image()
		p.WaitFor("the caret to blink", func() bool { return !bytes.Equal(d.Image().Pix, before.Pix) })
	}
}

func TestRunWithoutADisplay(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only X11 has a display that can be taken away")
	}
	command := exec.Command(testBinary(t))
	command.Env = append(os.Environ(), probeVariable+"=1", scaleVariable+"=", "DISPLAY=")
	output, err := command.CombinedOutput()
	var exit *exec.ExitError
	if !errors.As(err, &exit) || exit.ExitCode() != noDisplayStatus {
		t.Errorf("got %v, want ErrNoDisplay; output: %s", err, output)
	}
}
