//go:build unix

package link

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/testkit/linkgame"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// isRunning takes an orphan that nobody has reaped to have ended.
func isRunning(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}

func TestAGameIsEndedWithItsChildren(t *testing.T) {
	for name, flags := range map[string][]string{"closed": nil, "crashed": {"-crash", "3"}} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "pids")
			r := start(t, newLauncher(t, linkgame.Command(append(flags, "-child", file)...)), target.Start{})
			listed, err := os.ReadFile(file)
			ok(t, err)
			var game, child int
			if _, err = fmt.Sscan(string(listed), &game, &child); err != nil || !isRunning(game) || !isRunning(child) {
				t.Fatalf("%s are not running: %v", listed, err)
			}
			if err := r.Play(t.Context(), holding(5)...); target.Ended(err) != (flags != nil) {
				t.Errorf("it played with the error %v", err)
			}
			ok(t, r.Close())
			eventually(t, "both end", func() bool { return !isRunning(game) && !isRunning(child) })
		})
	}
}

// startByHand runs the game as its editor would.
func startByHand(t *testing.T, frames int) (wait func() string) {
	command := linkgame.Command("-quit", strconv.Itoa(frames))
	game, output := exec.CommandContext(t.Context(), command[0], command[1:]...), new(strings.Builder)
	game.Stdout, game.Stderr = output, output
	ok(t, game.Start())
	return func() string {
		ok(t, game.Wait())
		return output.String()
	}
}

func listen(t *testing.T) (*Launcher, wire.Ticket) {
	t.Setenv("HOME", t.TempDir())
	l := newLauncher(t, nil)
	spelled, err := l.Listen()
	ok(t, err)
	ticket, _ := wire.ParseTicket(spelled)
	return l, ticket
}

func TestAPausedGamePlaysOnWhenTheInspectorGoes(t *testing.T) {
	l, _ := listen(t)
	wait := startByHand(t, 500)
	r := start(t, l, target.Start{Audience: target.Player})
	ok(t, r.Pause(t.Context()))
	ok(t, r.socket.Close()) // with no goodbye, as when it is killed
	if output := wait(); output != "played 500 frames\n" {
		t.Errorf("the game printed %q", output)
	}
}

func TestAGameDoesNotWaitForAnInspectorThatDoesNotRead(t *testing.T) {
	listen(t) // which admits the game, and then never starts a run
	if output := startByHand(t, 100)(); output != "played 100 frames\n" {
		t.Errorf("the game printed %q", output)
	}
}

func TestTheTicketIsPrivateAndGoesWithTheInspector(t *testing.T) {
	l, ticket := listen(t)
	published, err := os.ReadFile(wire.TicketFile())
	ok(t, err)
	info, err := os.Stat(wire.TicketFile())
	if ok(t, err); info.Mode().Perm() != 0o600 || string(published) != ticket.String()+"\n" {
		t.Errorf("the file is %v, and holds %q", info.Mode(), published)
	}
	if address := l.lobby.listener.Addr().String(); address != ticket.Address() {
		t.Errorf("it listens on %s", address)
	}
	l.Close()
	if _, err := os.Stat(wire.TicketFile()); err == nil {
		t.Error("the ticket is still there")
	}
	if _, next := listen(t); next.Token == ticket.Token {
		t.Error("the token came twice")
	}

	// One that is left behind costs a game nothing.
	ok(t, os.WriteFile(wire.TicketFile(), published, 0o600))
	if output := startByHand(t, 3)(); output != "played 3 frames\n" {
		t.Errorf("the game printed %q", output)
	}
}

func TestALauncherMayEndBeforeItsGameConnects(t *testing.T) {
	launcher := filepath.Join(t.TempDir(), "xdg-open")
	ok(t, os.WriteFile(launcher, []byte("#!/bin/sh\necho \"$HITSTOP_LINK\" >\"$0.part\" && mv \"$0.part\" \"$0.ticket\"\n"), 0o700))
	started := make(chan error, 1)
	go func() {
		_, err := tryToStart(t, newLauncher(t, []string{launcher}), target.Start{Audience: target.Watcher})
		started <- err
	}()
	var ticket []byte
	eventually(t, "the hand-over", func() bool { ticket, _ = os.ReadFile(launcher + ".ticket"); return len(ticket) > 0 })
	t.Setenv(wire.TicketVariable, string(ticket))
	command := linkgame.Command()
	game := exec.CommandContext(t.Context(), command[0], command[1:]...)
	ok(t, game.Start())
	t.Cleanup(func() { _ = game.Wait() }) // the test's context ends it
	ok(t, <-started)
}

func TestAGodotThatQuitsWithoutConnectingIsNotWaitedFor(t *testing.T) {
	godot := filepath.Join(t.TempDir(), "godot")
	ok(t, os.WriteFile(godot, []byte("#!/bin/sh\n"), 0o700))
	p, err := startProcess([]string{godot}, nil, wire.Ticket{Mode: wire.Headless}, nil, nil)
	ok(t, err)
	defer p.end()
	eventually(t, "it is given up", func() bool {
		select {
		case <-p.gaveUp():
			return true
		default:
			return false
		}
	})
}
