//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"
)

func TestTheWindowSaysWhyABodyStoppedAndWhyTwoDidNotCollide(t *testing.T) {
	t.Setenv("VISUAL", "")
	t.Setenv("EDITOR", "")
	d := openText(t, "run.jsonl", `{"roles": {"position": "P", "size": "S", "velocity": "V", "solid": "Wall", "label": "N", "layer": "L", "mask": "M"}}
{"frame": 0, "set": {"1": {"N": "hero", "P": [0, 0], "S": [10, 10], "V": [60, 0], "M": 1}, "2": {"N": "wall", "P": [10, 0], "S": [10, 40], "Wall": {}}, "3": {"N": "lift", "P": [-20, 5], "S": [40, 6], "L": 2, "Wall": {}}}}
{"frame": 1, "system": "Solve", "source": "hero.gd:41", "set": {"1": {"V": [0, 0]}}}
`)
	d.goTo("1:Solve")
	d.press(imgui.KeyF)
	d.clickAt(d.onScreen(1))
	d.see("against wall (#2)", "hero.gd:41")
	d.click("hero.gd:41")
	d.see("Copied hero.gd:41")

	d.Hold(imgui.ModShift|imgui.KeyLeftShift, true)
	d.clickAt(d.onScreen(3))
	d.Hold(imgui.ModShift|imgui.KeyLeftShift, false)
	d.see("With lift (#3)", "filtered", "overlap 3")
	d.clickAt(d.onScreen(2))
	d.seeNo("filtered")
}
