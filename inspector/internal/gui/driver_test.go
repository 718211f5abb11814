//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/backend"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/uitest"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/systems"
)

// A driver works a window that has no display.
type driver struct {
	*backend.Headless
	t      testing.TB
	w      *window
	screen uitest.Screen
	closed bool
}

func bundled() program.Program {
	return program.Program{Game: live.New(systems.Game()), Demo: program.Example{Name: "demo", Data: systems.Arena()}}
}

func privateFolders(t testing.TB) folders { return folders{config: t.TempDir(), recovery: t.TempDir()} }

func launch(t testing.TB, p program.Program, request program.WindowRequest, f folders) *driver {
	t.Helper()
	if request.Path == "" {
		request.Example = p.Demo
	}
	d := &driver{t: t, w: newWindow(p, request, f)}
	ui.SetReader(&uitest.Reader{Done: func(s uitest.Screen) { d.screen = s }})
	var err error
	if d.Headless, err = backend.NewHeadless(backend.Options{Width: 1600, Height: 1000}, d.w); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.close)
	d.rest()
	return d
}

func demo(t testing.TB) *driver {
	return launch(t, bundled(), program.WindowRequest{}, privateFolders(t))
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func openText(t testing.TB, name, content string) *driver {
	return launch(t, bundled(), program.WindowRequest{Path: writeFile(t, name, content)}, privateFolders(t))
}

// close ends the window as a signal would, and fails the test on any misuse of ImGui.
func (d *driver) close() {
	if d.closed {
		return
	}
	d.closed = true
	d.w.signalled.Store(true)
	d.Frame()
	ui.SetReader(nil)
	if err := d.Close(); err != nil {
		d.t.Error(err)
	}
}

func (d *driver) until(what string, done func() bool) {
	d.t.Helper()
	// The deadline only turns a hang into a message.
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(time.Millisecond) {
		if d.Frame(); done() {
			return
		}
		if time.Now().After(deadline) {
			d.t.Fatalf("never saw %s; the screen has: %v", what, d.screen)
		}
	}
}

// rest waits until no work is under way, bar following a file.
func (d *driver) rest() {
	d.t.Helper()
	quiet := 0
	d.until("the work end", func() bool {
		if quiet++; len(d.w.Jobs()) > min(len(d.w.Followed), 1) {
			quiet = 0
		}
		return quiet > 5 || d.w.finished
	})
}

func (d *driver) find(text string) uitest.Words {
	d.t.Helper()
	words, found := d.screen.Find(text)
	if !found {
		d.t.Fatalf("%q is not on the screen, which has: %v", text, d.screen)
	}
	return words
}

func (d *driver) see(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		d.find(text)
	}
}

func (d *driver) seeNo(text string) {
	d.t.Helper()
	if words, found := d.screen.Find(text); found {
		d.t.Fatalf("%q is on the screen", words.Text)
	}
}

func (d *driver) clickAt(at imgui.Vec2) {
	d.t.Helper()
	d.Wait(400 * time.Millisecond) // or two clicks would make a double click
	d.Click(at)
	d.rest()
}

func (d *driver) click(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		d.clickAt(d.find(text).Center())
	}
}

func (d *driver) press(chords ...imgui.Key) {
	d.t.Helper()
	for _, chord := range chords {
		d.Key(chord)
		d.rest()
	}
}

func (d *driver) enter(text string) {
	d.t.Helper()
	d.Type(text)
	d.press(imgui.KeyEnter)
}

func (d *driver) goTo(position string) {
	d.t.Helper()
	d.press(imgui.KeyG)
	if d.enter(position); !strings.Contains(position, ":") {
		position += ":Render"
	}
	d.isAt(position)
}

func (d *driver) isAt(want string) {
	d.t.Helper()
	if got := d.w.Cursor().Step().Text(); got != want {
		d.t.Fatalf("the cursor is at %s, not %s", got, want)
	}
}

func (d *driver) has(id value.ID, path, want string) {
	d.t.Helper()
	if got := d.w.Cursor().Get(id, path).Brief(); got != want {
		d.t.Fatalf("%s of %v is %s, not %s", path, id, got, want)
	}
}

// onScreen returns the pixel at an entity's centre.
func (d *driver) onScreen(id value.ID) imgui.Vec2 {
	bounds, _ := d.w.viewport.stage.BoundsOf(id)
	at := d.w.viewport.camera.ToScreen(bounds.Center())
	return d.find("World").From.Add(ui.V(float32(at.X), float32(at.Y)))
}

// The demo's cast.
const (
	player  value.ID = 1
	charger value.ID = 2
	imp     value.ID = 3
)
