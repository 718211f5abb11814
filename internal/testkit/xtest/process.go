package xtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// stopGrace is how long a process may take to obey SIGTERM at the end of a test.
const stopGrace = 2 * time.Second

// Process is a program that a [Display] started.
type Process struct {
	display *Display
	command *exec.Cmd
	log     string
	exited  chan struct{}
	window  string
}

// Launch starts a program and returns once its window is shown, focused and as
// large as the screen. The path must be absolute or found on PATH.
func (d *Display) Launch(path string, args ...string) *Process {
	d.t.Helper()
	command := exec.Command(path, args...)
	command.Env, command.Dir = d.env, d.Dir
	p := d.start(command)
	p.WaitFor("the window", func() bool {
		ids, err := d.tryXdotool("search", "--onlyvisible", "--pid", strconv.Itoa(p.PID()))
		p.window, _, _ = strings.Cut(ids, "\n")
		return err == nil
	})
	// Ebitengine sets its own size once more when it shows its first frame.
	p.WaitFor("the first frame", func() bool {
		return slices.ContainsFunc(d.Image().Pix, func(level uint8) bool { return level != 0 && level != 0xFF })
	})
	time.Sleep(inputGap)
	p.Resize(d.size.X, d.size.Y)
	d.xdotool("windowfocus", "--sync", p.window)
	time.Sleep(inputGap)
	return p
}

func (d *Display) start(command *exec.Cmd) *Process {
	d.t.Helper()
	// With a pipe instead of a file, Wait would also wait for any child that lives on, as xclip does.
	log, err := os.Create(filepath.Join(d.t.TempDir(), "output"))
	d.check(err)
	defer func() { d.check(log.Close()) }()
	command.Stdout, command.Stderr = log, log
	endWithParent(command)
	d.check(command.Start())

	p := &Process{display: d, command: command, log: log.Name(), exited: make(chan struct{})}
	go func() {
		_ = command.Wait() // The outcome is in ProcessState.
		close(p.exited)
	}()
	d.t.Cleanup(p.stop)
	return p
}

// stop asks first, so that Xvfb removes its socket. Signals fail only if the process has ended.
func (p *Process) stop() {
	_ = p.command.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(stopGrace):
		_ = p.command.Process.Kill()
		<-p.exited
	}
	if t := p.display.t; t.Failed() {
		t.Logf("output of %s:\n%s", filepath.Base(p.command.Path), p.Output())
	}
}

// PID returns the process's id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Output returns what the process has written to standard output and error.
func (p *Process) Output() string {
	p.display.t.Helper()
	output, err := os.ReadFile(p.log)
	p.display.check(err)
	return string(output)
}

// Title returns the window's title.
func (p *Process) Title() string {
	p.display.t.Helper()
	return p.display.xdotool("getwindowname", p.window)
}

// Resize gives the window a size, at the top left of the screen.
func (p *Process) Resize(width, height int) {
	p.display.t.Helper()
	p.display.xdotool("windowmove", p.window, "0", "0", "windowsize", p.window, strconv.Itoa(width), strconv.Itoa(height))
}

// Running reports whether the process has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Signal sends the process a signal.
func (p *Process) Signal(signal os.Signal) {
	p.display.t.Helper()
	p.display.check(p.command.Process.Signal(signal))
}

// Wait waits for the process to end, and returns its exit status, or -1 after a fatal signal.
func (p *Process) Wait() int {
	p.display.t.Helper()
	p.display.WaitFor("the process to end", func() bool { return !p.Running() })
	return p.command.ProcessState.ExitCode()
}

// WaitFor is like [Display.WaitFor], but fails at once if the process ends first.
func (p *Process) WaitFor(what string, done func() bool) {
	p.display.t.Helper()
	p.display.WaitFor(what, func() bool {
		p.display.t.Helper()
		running := p.Running()
		if done() {
			return true
		}
		if !running {
			p.display.t.Fatalf("waiting for %s: the process ended with %s", what, p.command.ProcessState)
		}
		return false
	})
}

// WaitOutput waits until the process's output contains text.
func (p *Process) WaitOutput(text string) {
	p.display.t.Helper()
	p.WaitFor("the output "+strconv.Quote(text), func() bool { return strings.Contains(p.Output(), text) })
}

// WaitTitle waits until the window's title contains text.
func (p *Process) WaitTitle(text string) {
	p.display.t.Helper()
	p.WaitFor("the title "+strconv.Quote(text), func() bool { return strings.Contains(p.Title(), text) })
}
