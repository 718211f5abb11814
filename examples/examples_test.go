package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hitstop-go/hitstop/internal/testkit/walkthrough"
	"github.com/hitstop-go/hitstop/internal/testkit/xtest"
	"github.com/hitstop-go/hitstop/replay"
)

// copyOf puts an example in a module of its own, where it can use only what is public.
func copyOf(t *testing.T, example string) *walkthrough.Shell {
	t.Helper()
	shell := walkthrough.New(t)
	if err := os.CopyFS(shell.Dir, os.DirFS(example)); err != nil {
		t.Fatal(err)
	}
	shell.MakeModule()
	return shell
}

func TestReadmesOfRecordedGames(t *testing.T) {
	for _, example := range []string{"platformer", "ctrace"} {
		t.Run(example, func(t *testing.T) {
			if _, err := exec.LookPath("cc"); err != nil && example == "ctrace" {
				t.Skip("there is no C compiler")
			}
			shell := copyOf(t, example)
			shell.InstallInspector()
			if len(shell.Follow(filepath.Join(example, "README.md"))) == 0 {
				t.Error("the window never opened on an MTV")
			}
		})
	}
}

func TestReadmeOfOwnECS(t *testing.T) { copyOf(t, "ownecs").Follow("ownecs/README.md") }

func TestYourGameFromAnEmptyFolder(t *testing.T) {
	if len(walkthrough.New(t).Follow("../docs/your-game.md")) == 0 {
		t.Error("the window never opened on an MTV")
	}
}

func TestPlatformerRecordsWhileItIsPlayed(t *testing.T) {
	display := xtest.Start(t, 1024, 600)
	shell := copyOf(t, "platformer")
	shell.Run(0, "go build -o game .")
	path := filepath.Join(shell.Dir, "played.hsr")
	game := display.Launch(filepath.Join(shell.Dir, "game"), "-o", path)
	game.WaitTitle("Platformer")
	display.Move(512, 300)
	display.Hold("Right", true)
	game.WaitFor("the key to reach the recording", func() bool { return isRunningRight(path) })
	display.Hold("Right", false)
	game.RequestClose()
	if status := game.Wait(); status != 0 {
		t.Errorf("the game exited %d:\n%s", status, game.Output())
	}
}

// isRunningRight reads the last frame of a recording that is still growing.
func isRunningRight(path string) bool {
	recording, err := replay.Open(path)
	if err != nil {
		return false
	}
	defer recording.Close() //nolint:errcheck // it was only read
	cursor := recording.Cursor()
	if cursor.Seek("end") != nil {
		return false
	}
	run, _ := cursor.Moment().Resource("World.controls.Run").Float()
	return run > 0
}
