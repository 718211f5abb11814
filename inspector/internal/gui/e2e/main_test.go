//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

// Package e2e drives the real window under Xvfb, with real key presses and clicks.
package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/app"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/uitest"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/testkit/xtest"
	"github.com/hitstop-go/hitstop/systems"
)

// screenVariable makes the test binary the inspector. It names a file that is
// kept up to date with the window's words, so that tests can read and aim.
const screenVariable = "HITSTOP_TEST_SCREEN"

func TestMain(m *testing.M) {
	path := os.Getenv(screenVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	var last []byte
	ui.SetReader(&uitest.Reader{Done: func(screen uitest.Screen) {
		data, err := json.Marshal(screen)
		if err == nil && !bytes.Equal(data, last) {
			last, err = data, outfile.WriteBytes(path, data)
		}
		if err != nil {
			panic(err)
		}
	}})
	app.Main(app.Options{Game: systems.Game(), Demo: systems.Arena()})
}

// A user is someone in front of one window.
type user struct {
	*xtest.Display
	*xtest.Process
	t          *testing.T
	screenFile string
	clicks     int
}

func sitDown(t *testing.T, width, height int) *user {
	return &user{Display: xtest.Start(t, width, height), t: t}
}

func (u *user) launch(args ...string) {
	u.t.Helper()
	self, err := os.Executable()
	if err != nil {
		u.t.Fatal(err)
	}
	u.screenFile = filepath.Join(u.t.TempDir(), "screen.json")
	u.Setenv(screenVariable, u.screenFile)
	u.Process = u.Launch(self, args...)
}

func (u *user) screen() (screen uitest.Screen) {
	if data, err := os.ReadFile(u.screenFile); err == nil {
		if err := json.Unmarshal(data, &screen); err != nil {
			u.t.Fatal(err)
		}
	}
	return screen
}

func (u *user) see(texts ...string) {
	u.t.Helper()
	seen := false
	defer func() {
		if !seen {
			u.t.Logf("the screen has: %v", u.screen())
		}
	}()
	u.Process.WaitFor(fmt.Sprintf("%q on the screen", texts), func() bool { return u.screen().Has(texts...) })
	seen = true
}

func (u *user) click(text string) {
	u.t.Helper()
	u.see(text)
	u.WaitStill()
	words, _ := u.screen().Find(text)
	u.Click(int(words.Center().X), int(words.Center().Y))
	u.clicks++
}

// frame reads the frame's number from the Why panel, which shows it while paused.
func (u *user) frame() (frame int) {
	u.t.Helper()
	u.Process.WaitFor("a frame's number", func() bool {
		match := regexp.MustCompile(`(?:move|left|right|up|down|exist) in frame (\d+)`).FindStringSubmatch(u.screen().String())
		if match != nil {
			frame, _ = strconv.Atoi(match[1])
		}
		return match != nil
	})
	return frame
}

// answer types a path into the file dialog that a key opens.
func (u *user) answer(key, path string) {
	u.t.Helper()
	u.Key(key)
	u.see("File name")
	u.Type(path)
	u.Key("Return")
}

func (u *user) quit() {
	u.t.Helper()
	if u.RequestClose(); u.Wait() != 0 || u.Output() != "" {
		u.t.Errorf("the window did not close cleanly: %s", u.Output())
	}
}

// dungeonTrace builds and runs the C example.
func dungeonTrace(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	program, trace := filepath.Join(dir, "dungeon"), filepath.Join(dir, "dungeon.jsonl")
	for _, command := range [][]string{{"cc", "-o", program, "../../../../examples/ctrace/dungeon.c", "-lm"}, {program, trace}} {
		if out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, out)
		}
	}
	return trace
}
