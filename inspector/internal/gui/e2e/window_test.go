//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package e2e

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
)

// inspected returns what the Inspector shows, which fills the upper right of the window.
func (u *user) inspected() string {
	u.WaitStill()
	screen := u.screen()
	top, _ := screen.Find("Inspector")
	bottom, _ := screen.Find("Why did it move?")
	return screen.Within(top.From.Sub(ui.V(20, 0)), ui.V(1e6, bottom.From.Y)).String()
}

func TestPlayRewindInspectSaveAndReopen(t *testing.T) {
	u := sitDown(t, 1280, 720)
	u.launch()
	u.see("MTV depth 2.89", "knockback 150/s", "knockback 300/s")

	// Slowly, so that the pause comes soon after the hit even on a busy machine.
	for _, speed := range []string{"1/2×", "1/4×", "1/8×"} {
		u.Key("minus")
		u.see(speed)
	}
	u.Key("space")
	u.see("Pause to see why it moved.")
	u.Process.WaitFor("the hit to pass", func() bool { return !u.screen().Has("MTV depth 2.89") })
	u.Key("space")
	u.Process.WaitFor("the reason for a later frame's move", func() bool { return u.frame() > 37 })
	for frame := u.frame(); frame > 37; frame-- {
		u.Key("Left")
		u.Process.WaitFor("one frame back", func() bool { return u.frame() == frame-1 })
	}
	u.Key("Escape")
	u.see("Select an entity")
	u.click("#2")
	u.see("charger (#2)", "MTV depth 2.89")
	before := u.inspected()
	if want := "Knockback.velocity | velocity | (300, 0) | Knockback.remainingTime | remainingTime | 0.1"; !strings.Contains(before, want) {
		t.Fatalf("the Inspector shows %s", before)
	}

	path := filepath.Join(t.TempDir(), "hit.hsr")
	u.answer("ctrl+s", path)
	u.see("Saved frames 0 to 600")
	u.quit()

	u.launch(path, "--at", "37", "--entity", "charger")
	u.see("MTV depth 2.89")
	if after := u.inspected(); after != before {
		t.Errorf("before saving: %s\nafter reopening: %s", before, after)
	}
	u.quit()
}

func TestTheWallBugsCauseIsWithinThreeClicksAndItsCureIsOneMore(t *testing.T) {
	u := sitDown(t, 1280, 720)
	u.launch()
	u.click("wall-ejection")
	u.see("Knockback moved it 25 right")
	u.click("from the collision with player")
	u.see("Frame 247: Collision of player (#1) and imp (#3)", "after Collision", "MTV depth 1.59")
	if u.clicks > 3 {
		t.Errorf("it took %d clicks", u.clicks)
	}
	u.click("Try sweep")
	u.see("No findings on this branch", "ghosts: demo", "other run", "other: (484, 120.1)")
}

func TestAGameInCShowsItsBugAndItsArrows(t *testing.T) {
	trace := dungeonTrace(t)
	u := sitDown(t, 1280, 720)
	u.launch(trace)
	u.see("MTV depth")
	u.click("phantom-contact")
	u.see("after detect", "knight (#0)")
	u.quit()
}

func TestLivePlayIsOfferedAgainAfterASignalOrACrash(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			u := sitDown(t, 1280, 720)
			u.launch("--at", "0", "--entity", "player")
			u.see("(120, 200)")
			u.Key("l")
			u.see("You are playing")
			u.Hold("w", true)
			u.see("(0, -90)")
			u.Signal(signal)
			u.Wait()
			u.Hold("w", false)

			u.launch()
			u.click("Recover")
			u.WaitTitle("recovered (not saved)")
			u.click("#1")
			u.see("(0, -90)")
		})
	}
}

func TestEverythingIsInViewOnSmallLargeAndSharpScreens(t *testing.T) {
	for _, screen := range []struct{ width, height, scale int }{{1280, 720, 1}, {1920, 1080, 1}, {2560, 1440, 2}} {
		t.Run(fmt.Sprint(screen), func(t *testing.T) {
			u := sitDown(t, screen.width, screen.height)
			u.Setenv("HITSTOP_SCALE", strconv.Itoa(screen.scale))
			u.launch()
			u.see("wall-ejection")
			u.WaitStill()
			names := []string{"Help", "Go to the start", "Go to frame", "Branch", "Play live", "Render", "Branches", "knockback 150/s", "knockback 300/s", "MTV depth 2.89"}
			u.see(names...)
			for _, name := range names {
				words, _ := u.screen().Find(name)
				height := int(words.To.Y - words.From.Y)
				if words.From.X < 0 || int(words.To.X) > screen.width || int(words.To.Y) > screen.height || height < 14*screen.scale {
					t.Errorf("%s lies from %v to %v", name, words.From, words.To)
				}
			}
		})
	}
}
