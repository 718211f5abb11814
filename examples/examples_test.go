package examples

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/check"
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
	shell := walkthrough.New(t)
	shell.InstallInspector()
	if len(shell.Follow("../docs/your-game.md")) == 0 {
		t.Error("the window never opened on an MTV")
	}
}

func TestPlatformerHasOnlyItsPlantedBug(t *testing.T) {
	shell := copyOf(t, "platformer")
	for flag, want := range map[string][]string{"": {"seam-snag"}, "-fix": nil} {
		shell.Run(0, "go run . -script -o run.hsr "+flag)
		recording, err := replay.Open(filepath.Join(shell.Dir, "run.hsr"))
		if err != nil {
			t.Fatal(err)
		}
		result, err := check.Scan(t.Context(), recording, check.Options{})
		if err := errors.Join(err, recording.Close()); err != nil {
			t.Fatal(err)
		}
		found := result.Warnings
		for _, f := range slices.Concat(result.Findings, result.Hints) {
			found = append(found, f.Check)
		}
		if found = slices.Compact(found); !slices.Equal(found, want) {
			t.Errorf("with the flags %q, the checks say %q", flag, found)
		}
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
