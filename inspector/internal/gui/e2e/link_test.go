//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/testkit/xtest"
)

const platformer = "../../../../examples/platformer"

func goBuild(t *testing.T, args ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), "go", append([]string{"build"}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// mend builds the platformer with the cure written into its source.
func mend(t *testing.T, game string) {
	t.Helper()
	buggy, _ := filepath.Abs(filepath.Join(platformer, "collide.go"))
	source, err := os.ReadFile(buggy)
	if err != nil {
		t.Fatal(err)
	}
	mended, overlay := filepath.Join(t.TempDir(), "collide.go"), filepath.Join(t.TempDir(), "overlay.json")
	replacements, _ := json.Marshal(map[string]map[string]string{"Replace": {buggy: mended}})
	for path, content := range map[string]string{mended: strings.Replace(string(source), "if b.world.fixed {", "{", 1), overlay: string(replacements)} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	goBuild(t, "-overlay", overlay, "-o", game, platformer)
}

// command runs the inspector with no window.
func (u *user) command(status int, want string, args ...string) {
	u.t.Helper()
	self, _ := os.Executable()
	cmd := exec.CommandContext(u.t.Context(), self, args...)
	cmd.Env = append(os.Environ(), screenVariable+"=unused")
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), want) {
		u.t.Fatalf("%v ended with %v, and printed:\n%s", args, cmd.ProcessState, out)
	}
}

func TestThePlatformerIsPlayedPausedEditedShrunkAndMended(t *testing.T) {
	// The game gets a screen and a keyboard of its own.
	u, gameScreen := sitDown(t, 1280, 720), xtest.Start(t, 1024, 400)
	game, bugs := filepath.Join(t.TempDir(), "game"), t.TempDir()
	goBuild(t, "-o", game, platformer)
	u.launch("--", "env", "DISPLAY="+gameScreen.Name(), game)
	u.see("The game is running")
	gameScreen.Focus("Platformer")
	gameScreen.Hold("Right", true)
	u.see("Paused the game on a new finding: seam-snag", "caught on the seam")
	gameScreen.Hold("Right", false)

	u.Key("End")
	u.see("an edit changes it")
	u.click("Body.Pos")
	u.see("Enter sets it in the running game.")
	u.Key("ctrl+a")
	u.Type("100, 20")
	u.Key("Return")
	u.see("Changed the running game", "after your edit")
	u.Key("Right")
	u.see("end of frame", ", 20.5)")

	u.click("seam-snag")
	u.Key("ctrl+t")
	u.see("Write the test")
	u.Type(bugs)
	u.Key("Return")
	u.see("seam-snag.hsr, of 2 entities")
	u.command(1, "seam-snag at", "test", bugs, "--", game)

	mend(t, game)
	u.command(0, "no findings", "test", bugs, "--", game)
	u.click("Run again with today's code")
	u.see("Ran the same inputs with today's code", "No findings on this branch", "ghosts: env")
}
