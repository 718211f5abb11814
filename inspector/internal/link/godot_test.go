package link

import (
	"os"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/wire"
)

func TestGodotIsStartedAtAFixedRate(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("HITSTOP_PICTURE", "")
	if err := os.Mkdir("old", 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("old/project.godot", []byte("config_version=4\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		command string
		mode    wire.Mode
		want    string
	}{
		{"bin/Godot_v4.3-stable_win64.exe --path game", wire.Play, "--fixed-fps 60 --path game HITSTOP_PACE=1"},
		{"godot", wire.Headless, "--fixed-fps 60 --headless HITSTOP_PACE=1"},
		{"godot --path old", wire.Headless, "--fixed-fps 60 --no-window --path old HITSTOP_PACE=1"},
		{"godot --fixed-fps 30 --headless", wire.Headless, "--fixed-fps 30 --headless HITSTOP_PACE=30"},
		{"./mygame --fixed-fps 60", wire.Play, "--fixed-fps 60 HITSTOP_PACE=1"},
		{"flatpak run org.godotengine.Godot -v", wire.Play, "run org.godotengine.Godot --fixed-fps 60 -v HITSTOP_PACE=1"},
		{"open -a Godot -W", wire.Play, "-a Godot -W --args --fixed-fps 60 HITSTOP_PACE=1"},
		{"open -a Godot --args -v", wire.Play, "-a Godot --args --fixed-fps 60 -v HITSTOP_PACE=1"},
		{"flatpak run org.love2d.love2d", wire.Headless, "run org.love2d.love2d"},
		{"godot --editor", wire.Play, "--editor"},
		{"godot/love godot", wire.Headless, "godot"},
	} {
		words := strings.Fields(c.command)
		args, env := forGodot(words[0], words[1:], c.mode)
		if got := strings.Join(append(args, env...), " "); got != c.want {
			t.Errorf("%s got %q, want %q", c.command, got, c.want)
		}
	}
}
