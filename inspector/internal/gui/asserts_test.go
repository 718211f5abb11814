//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/internal/tape"
)

const drains = `{"frame": 0, "set": {"1": {"DebugType": {"label": "hero"}, "Transform": {"position": [0, 0]}, "Tank": {"fuel": 2}}}}
{"frame": 1, "system": "Burn", "set": {"1": {"Tank": {"fuel": 1}}}}
{"frame": 2, "system": "Burn", "set": {"1": {"Tank": {"fuel": 0}}}}
`

func TestAnAssertIsMadeFromAField(t *testing.T) {
	d := openText(t, "drains.jsonl", drains)
	d.w.Selected = 1
	d.goTo("2:Burn")
	d.click("fuel", "Make an assert…")
	d.see("It fails 1 time in this run, first in frame 2")
	d.click("Save")
	d.until("its finding", func() bool { return len(d.w.Branch().Findings) == 1 })
	saved, err := os.ReadFile(d.w.Settings.Path)
	if err != nil || !strings.Contains(string(saved), `"never": "label == \"hero\" && Tank.fuel == 0"`) {
		t.Errorf("the settings are %s (%v)", saved, err)
	}
}

func TestABookmarkIsSavedAndShared(t *testing.T) {
	d := openText(t, "drains.jsonl", drains)
	d.goTo("1:Burn")
	d.press(imgui.ModCtrl | imgui.KeyB)
	d.enter("half empty")
	d.see("Bookmark at frame 1: half empty")
	page := filepath.Join(t.TempDir(), "bug.html")
	d.w.Share(page, tape.Range{To: 2})
	d.rest()
	d.close()
	d = launch(t, bundled(), program.WindowRequest{Path: page}, privateFolders(t))
	d.see("Bookmark at frame 1: half empty")
	d.isAt("1:Burn")
}
