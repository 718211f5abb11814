package link

import (
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/wire"
)

func TestGodotIsStartedAtAFixedRate(t *testing.T) {
	for _, c := range []struct {
		command string
		mode    wire.Mode
		want    string
	}{
		{"bin/Godot_v4.3-stable_win64.exe --path game", wire.Play, "--fixed-fps 60"},
		{"godot3-server", wire.Headless, "--fixed-fps 60 --headless"},
		{"godot --fixed-fps 30 --headless", wire.Headless, ""},
		{"godot --editor", wire.Play, ""},
		{"godot/love godot", wire.Headless, ""},
	} {
		if flags, _ := forGodot(strings.Fields(c.command), c.mode); strings.Join(flags, " ") != c.want {
			t.Errorf("%s got %q, want %q", c.command, flags, c.want)
		}
	}
}
