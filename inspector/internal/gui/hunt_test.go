//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"
)

const impBesideAThinWall = `{"frames": 5, "prefabs": {"wall": {"Solid": {}}}, "entities": [
	{"DebugType": {"label": "ada"}, "Transform": {"position": [-30, 0]}, "Collider": {"size": [12, 12]}, "Velocity": {}, "Player": {}, "Input": {}},
	{"DebugType": {"label": "imp"}, "Transform": {"position": [50, 0]}, "Collider": {"size": [10, 10]}, "Velocity": {}, "Enemy": {}, "Mass": {"value": 1}},
	{"prefab": "wall", "Transform": {"position": [60, 0]}, "Collider": {"size": [4, 80]}},
	{"prefab": "wall", "Transform": {"position": [-80, 0]}, "Collider": {"size": [40, 80]}},
	{"prefab": "wall", "Transform": {"position": [0, 40]}, "Collider": {"size": [200, 60]}},
	{"prefab": "wall", "Transform": {"position": [0, -40]}, "Collider": {"size": [200, 60]}}]}`

func TestHuntPaintsItsCoverageAndListsBugsAsBranches(t *testing.T) {
	d := openText(t, "room.json", impBesideAThinWall)
	d.Key(imgui.KeyH)
	d.until("a bug's branch", func() bool { return len(d.w.Branches()) > 1 })
	d.click("Stop hunting")
	d.see("Start hunting", "frames as ada (#1)", "reached")

	found := d.w.Branches()[1]
	d.w.hunts.hideCoverage = true // its mark has the same name as its row
	d.rest()
	d.click(found.Name)
	if f := d.w.Finding; d.w.Branch() != found || !found.Unsaved || f == nil || d.w.Cursor().Pos() != f.Pos || len(found.Findings) == 0 {
		t.Errorf("the branch %s is on show, with the finding %v", d.w.Branch().Name, f)
	}
}

func TestHuntTellsOfAMistakeInItsCondition(t *testing.T) {
	d := openText(t, "room.json", impBesideAThinWall)
	d.w.hunts.until = "Helth.hp < 1"
	d.press(imgui.KeyH)
	d.see("Helth", "Start hunting")
}
