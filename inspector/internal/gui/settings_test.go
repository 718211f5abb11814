//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/program"
)

const ghostTrace = `{"frame":0,"set":{"1":{"Name":"ghost","Rect":{"x":0,"y":0,"w":4,"h":4}},"2":{"Wall":{},"Rect":{"x":15,"y":-20,"w":2,"h":40}}}}
{"frame":1,"system":"Move","set":{"1":{"Rect":{"x":10,"y":0,"w":4,"h":4}}}}
{"frame":2,"system":"Move","set":{"1":{"Rect":{"x":20,"y":0,"w":4,"h":4}}}}
{"frame":3,"system":"Move","set":{"1":{"Rect":{"x":30,"y":0,"w":4,"h":4}}}}`

func TestGuessesRolesAndMutesAreSavedBesideTheGame(t *testing.T) {
	request := program.WindowRequest{Path: writeFile(t, "own.jsonl", ghostTrace)}
	d := launch(t, bundled(), request, privateFolders(t))
	d.see("rest on guesses", "tunnelling")
	d.click("Show them")
	d.see("position?")
	d.click("Role radius")
	d.enter("=Rect.w /")
	d.see("the expression ends too soon")
	d.press(imgui.ModCtrl | imgui.KeyA)
	d.enter("=Rect.w * 0")
	d.click("They are right")
	d.seeNo("rest on guesses")
	d.click("tunnelling", "Mute this…")
	d.press(imgui.KeyEnter)
	d.see(`needs a "reason"`)
	d.enter("It haunts")
	d.see("No findings but those that are muted")
	d.close()

	saved, err := os.ReadFile(filepath.Join(filepath.Dir(request.Path), "hitstop.json"))
	for _, part := range []string{`"anchor": "min"`, `"radius": "=Rect.w * 0"`, `{"check": "tunnelling", "label": "ghost", "reason": "It haunts"}`} {
		if !strings.Contains(string(saved), part) {
			t.Errorf("%s is not in the settings (%v):\n%s", part, err, saved)
		}
	}
	d = launch(t, bundled(), request, privateFolders(t))
	d.seeNo("rest on guesses")
	d.click("Muted")
	d.see("It haunts")
	d.click("Unmute")
	if len(d.w.Branch().Findings) != 1 {
		t.Errorf("after unmuting, the findings are %v", d.w.Branch().Findings)
	}
}

func TestGuessesCanBeDropped(t *testing.T) {
	d := openText(t, "own.jsonl", ghostTrace)
	d.click("Drop them")
	d.see("--role position")
	d.seeNo("rest on guesses")
}
