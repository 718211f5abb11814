//go:build linux

package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// mustExit runs one of the commands that TestMain has put on the path, and returns what it used.
func mustExit(t *testing.T, status int, args ...string) *syscall.Rusage {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "inspector", args...)
	if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%q ended with %v:\n%s", args, cmd.ProcessState, output)
	}
	return cmd.ProcessState.SysUsage().(*syscall.Rusage)
}

func TestAShrinkThatIsHungUpOnKeepsItsBestResult(t *testing.T) {
	t.Chdir(t.TempDir())
	// The game counts its starts, and hangs from the third on, so that the signal comes in mid-work.
	const game = `echo >>starts; [ "$(wc -l <starts)" -lt 3 ] || { touch stuck; exec sleep 60; }; exec tracegame`
	if err := os.WriteFile("dash.json", []byte(`{"inputs": [{"from": 1, "to": 3, "hold": ["dash"]}, {"from": 50}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	mustExit(t, 0, "run", "-o", "bug.hsr", "--inputs", "dash.json", "--", "tracegame")
	shrink := exec.CommandContext(t.Context(), "inspector", "shrink", "bug.hsr", "--check", "tunnelling", "-o", "small.hsr", "--", "sh", "-c", game)
	if err := shrink.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); !exists("stuck") && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	if err := errors.Join(shrink.Process.Signal(syscall.SIGHUP), shrink.Wait()); shrink.ProcessState.ExitCode() != statusInterrupted {
		t.Fatalf("it ended with %v", err)
	}
	mustExit(t, statusFound, "check", "small.hsr")
}

func TestCheckingAChangingTileMapTakesTheMemoryOfAFew(t *testing.T) {
	const side, changes, mostMiB = 1000, 60, 400 // a copy for each change would take over 600
	var trace strings.Builder
	for frame := range changes {
		cells := strings.Repeat(".", frame) + strings.Repeat("#", side) + strings.Repeat(".", side*side-side-frame)
		fmt.Fprintf(&trace, `{"frame":%d,"set":{"map":{"TileMap":{"rows":%q,"columns":%d,"tileSize":16}}}}`+"\n", frame, cells, side)
	}
	path := filepath.Join(t.TempDir(), "dig.jsonl")
	if err := os.WriteFile(path, []byte(trace.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	used := mustExit(t, 0, "check", path).Maxrss >> 10
	t.Logf("it took %d MiB", used)
	if used > mostMiB {
		t.Errorf("that is over %d", mostMiB)
	}
}
