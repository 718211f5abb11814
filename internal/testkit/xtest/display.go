// Package xtest drives a real window in tests, on an X server of the test's own.
//
// It needs Xvfb and xdotool. Without them a test is skipped, or fails if CI is
// "true". Any method fails the test when it goes wrong, and all processes end
// with the test.
//
// There is no window manager. A launched window is given the focus and made to
// fill the screen, so its coordinates are the screen's.
package xtest

import (
	"bufio"
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const (
	installLine = "sudo apt-get install xvfb xdotool libgl1 libgl1-mesa-dri libglx-mesa0 libx11-6 " +
		"libxcursor1 libxext6 libxi6 libxinerama1 libxrandr2 libxrender1"
	// patience is generous because it is used up only by a test that fails.
	patience     = 60 * time.Second
	pollInterval = 25 * time.Millisecond
)

// Display is a running X server.
type Display struct {
	// Home holds the config and cache folders of launched programs. They share
	// it, so one finds what the last one saved.
	Home string
	// Dir is the working directory of launched programs, and starts empty.
	Dir string

	t           testing.TB
	number      string
	size        image.Point
	framebuffer string
	env         []string
}

// Start starts a server on a free display, with a screen of the given size.
func Start(t testing.TB, width, height int) *Display {
	t.Helper()
	requireTools(t)
	screenDir := t.TempDir()
	d := &Display{
		Home: t.TempDir(), Dir: t.TempDir(), t: t,
		size: image.Pt(width, height), framebuffer: filepath.Join(screenDir, "Xvfb_screen0"),
	}
	d.number = d.startServer(screenDir)
	d.env = append(os.Environ(),
		"DISPLAY=:"+d.number, "WAYLAND_DISPLAY=", "HITSTOP_SCALE=", "XMODIFIERS=",
		"LIBGL_ALWAYS_SOFTWARE=1", "LC_ALL=C.UTF-8", "HOME="+d.Home,
		"XDG_CONFIG_HOME="+filepath.Join(d.Home, ".config"), "XDG_CACHE_HOME="+filepath.Join(d.Home, ".cache"),
		"XDG_DATA_HOME="+filepath.Join(d.Home, ".local/share"), "XDG_STATE_HOME="+filepath.Join(d.Home, ".local/state"))
	return d
}

func requireTools(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("window tests run only on Linux")
	}
	for _, tool := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(tool); err == nil {
			continue
		}
		stop := t.Skipf
		if os.Getenv("CI") == "true" {
			stop = t.Fatalf
		}
		stop("window tests need %s: %s", tool, installLine)
	}
}

// startServer returns the display's number, which Xvfb prints once it is ready.
func (d *Display) startServer(screenDir string) string {
	d.t.Helper()
	reader, writer, err := os.Pipe()
	d.check(err)
	defer func() { d.check(reader.Close()) }()

	command := exec.Command("Xvfb", "-displayfd", "3", "-nolisten", "tcp", "-noreset", "-nocursor",
		"-screen", "0", fmt.Sprintf("%dx%dx24", d.size.X, d.size.Y), "-dpi", "96", "-fbdir", screenDir)
	command.ExtraFiles = []*os.File{writer}
	server := d.start(command)
	d.check(writer.Close())

	d.check(reader.SetReadDeadline(time.Now().Add(patience)))
	number, err := bufio.NewReader(reader).ReadString('\n')
	if err != nil {
		d.t.Fatalf("Xvfb did not start: %v\n%s", err, server.Output())
	}
	return strings.TrimSpace(number)
}

// Name returns the display's name, for DISPLAY.
func (d *Display) Name() string { return ":" + d.number }

// Focus waits for a window that another program has opened, and gives it the keyboard.
func (d *Display) Focus(title string) {
	d.t.Helper()
	d.WaitFor("the window "+title, func() bool {
		_, err := d.tryXdotool("search", "--onlyvisible", "--name", title, "windowfocus", "--sync")
		return err == nil
	})
}

// Setenv sets a variable for the programs that are started from now on.
func (d *Display) Setenv(name, value string) {
	d.env = append(d.env, name+"="+value)
}

// WaitFor polls until done reports true, and fails the test if it never does.
func (d *Display) WaitFor(what string, done func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			d.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (d *Display) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *Display) tryXdotool(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, "xdotool", args...)
	command.Env = d.env
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("xdotool %q: %w: %s", args, err, output)
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

func (d *Display) xdotool(args ...string) string {
	d.t.Helper()
	output, err := d.tryXdotool(args...)
	d.check(err)
	return output
}
