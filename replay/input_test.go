package replay_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/replay"
)

func TestInputsComeBackUnchangedAndAreRecorded(t *testing.T) {
	play := func(r *replay.Recorder) {
		if r.Seed(-7) != -7 || r.Dt(0.25) != 0.25 || !r.Button("right", true) || r.Button("left", false) || r.Axis("aim", 0.5) != 0.5 {
			t.Error("an input was changed")
		}
		r.System("Move")
		r.Button("jump", true)
		r.EndFrame()
		r.System("Move")
		r.Button("right", true)
		r.Seed(8)
		r.EndFrame()
	}
	play(nil)
	c := record(t, replay.Options{}, play).Cursor()
	for _, want := range [][3]string{
		{"0", "Setup", `{"seed":-7,"laterSeeds":[]}`},
		{"1:(input)", "Controls", `{"hold":["right"],"axes":{"aim":0.5}}`},
		{"1:(input)", "Time", `{"dt":0.25}`},
		{"1:Move", "Controls.hold", `["jump","right"]`},
		{"2:Move", "Controls", `{"hold":["right"],"axes":{}}`},
		{"2:Move", "Setup.laterSeeds", `[8]`},
	} {
		check(t, c.SeekText(want[0]))
		if got := c.Get(value.World, want[1]).AppendJSON(nil); string(got) != want[2] {
			t.Errorf("at %s, %s is %s", want[0], want[1], got)
		}
	}
}

func TestInputsThatCannotBePlayedBackAreToldOf(t *testing.T) {
	var told []string
	r := replay.New(io.Discard, replay.Options{OnWarning: func(w string) { told = append(told, w) }, OnError: func(err error) { told = append(told, err.Error()) }})
	replay.TrackResource(r, "Controls", new(struct{ Jump bool }))
	r.Button("jump", true)
	r.Button("jump", false)
	r.EndFrame()
	if r.Close() == nil || len(told) != 2 || !strings.Contains(told[0], `"jump" was read twice`) || !strings.Contains(told[1], "under another name") {
		t.Errorf("it said %q", told)
	}
}

func TestConnectWithNoInspector(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	if r := replay.Connect(replay.Options{}); r != nil || r.Headless() || r.Hurried() {
		t.Error("there is a recorder")
	}
	path := filepath.Join(t.TempDir(), "run.hsr")
	t.Setenv("HITSTOP_TRACE", path)
	r := replay.Connect(replay.Options{})
	r.EndFrame()
	check(t, r.Close())
	recording, err := replay.Open(path)
	check(t, err)
	check(t, recording.Close())
	t.Setenv("HITSTOP_LINK", "off")
	if replay.Connect(replay.Options{}) != nil {
		t.Error("it records though it is switched off")
	}
}
