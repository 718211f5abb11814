package debugger_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/testkit/linkgame"
	"github.com/hitstop-go/hitstop/internal/value"
)

func TestMain(m *testing.M) {
	linkgame.RunIfAsked()
	os.Exit(m.Run())
}

// A driver does for a session what the window does.
type driver struct {
	*debugger.Session
	t *testing.T
}

func newDriver(t *testing.T, p program.Program) driver {
	recovery := t.TempDir()
	d := driver{debugger.New(p, recovery, func() {}), t}
	t.Cleanup(func() {
		d.Close(false)
		if left, err := os.ReadDir(recovery); len(left) > 0 || err != nil {
			t.Errorf("left behind: %v, %v", left, err)
		}
	})
	return d
}

// until ticks until something is so. A failure that it was not waiting for ends the test.
func (d driver) until(what string, done func() bool) {
	d.t.Helper()
	// The deadline only turns a hang into a message.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		if d.Tick(time.Second/60, target.Input{}); done() {
			return
		}
		if d.Failure != nil || time.Now().After(deadline) {
			d.t.Fatalf("never saw %s; the failure is %v, and the notice %q", what, d.Failure, d.Notice)
		}
	}
}

func (d driver) rest() {
	d.t.Helper()
	quiet := 0
	d.until("the work end", func() bool {
		if quiet++; len(d.Jobs()) > 0 || d.Failure != nil {
			quiet = 0
		}
		return quiet > 2
	})
}

// do acts, and waits for all that comes of it.
func (d driver) do(act func()) {
	d.t.Helper()
	act()
	d.rest()
}

func (d driver) fails(words ...string) {
	d.t.Helper()
	d.until("a failure", func() bool { return d.Failure != nil })
	says(d.t, d.Failure.Error(), words...)
	d.Failure = nil
}

func says(t *testing.T, got string, words ...string) {
	t.Helper()
	for _, want := range words {
		if !strings.Contains(got, want) {
			t.Fatalf("%q does not say %q", got, want)
		}
	}
}

func (d driver) goTo(position string) {
	d.t.Helper()
	d.JumpToText(position, func(err error) { d.t.Fatal(err) })
	d.rest()
}

func (d driver) isAt(want string) {
	d.t.Helper()
	if got := d.Cursor().Step().Text(); got != want {
		d.t.Fatalf("the cursor is at %s, not %s", got, want)
	}
}

func (d driver) has(id value.ID, path, want string) {
	d.t.Helper()
	if got := d.Cursor().Get(id, path).Brief(); got != want {
		d.t.Fatalf("%s of %v is %s, not %s", path, id, got, want)
	}
}

func (d driver) breakOn(condition string) {
	d.t.Helper()
	b, err := d.Compile(condition)
	if err != nil {
		d.t.Fatal(err)
	}
	d.AddBreakpoint(b)
}

func (d driver) lastFrame() int64 {
	frames, _ := d.Branch().Recording.Frames()
	return frames.To
}

func (d driver) paused() bool { return d.Mode() == debugger.Paused }
