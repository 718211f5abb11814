//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/meter"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

func TestTheFrameMeterShowsAnEatenJump(t *testing.T) {
	frame := func(n int, hold, state string) string {
		return fmt.Sprintf(`{"frame": %d, "resources": {"Controls": {"hold": [%s]}}, "set": {"1": {"Transform": {"position": [0, 0]}, "Collider": {"size": [9, 9]}, "Brain": {"state": %q, "stamina": 7}}}}`+"\n", n, hold, state)
	}
	d := openText(t, "jumps.jsonl", frame(0, "", "run")+frame(1, `"z"`, "jump")+frame(2, "", "jump")+frame(3, "", "fall")+frame(4, "", "fall")+frame(5, `"z"`, "fall")+frame(6, "", "fall"))
	d.w.Selected = 1
	d.click("Frame meter")
	d.see("jump 2f", "fall 4f", "no jump")
	d.click("stamina", "Pin it as a lane")
	d.see("7 7f")
}

func TestAMovedPressRunsOnANewBranch(t *testing.T) {
	d := openText(t, "shot.json", `{"frames": 30, "inputs": [{"from": 5, "to": 6, "fire": true}],
		"entities": [{"Transform": {}, "Collider": {"size": [16, 16]}, "Velocity": {}, "Player": {}, "Input": {}}]}`)
	d.w.MovePress(meter.Lane{Name: "fire", Buttons: []string{"fire"}}, tape.Range{From: 5, To: 6}, 10)
	d.rest()
	d.see("Re-ran with fire at frame 15")
	var pressed []int64
	for c := d.w.Branch().Recording.Cursor(); c.Next(); {
		if c.EndsFrame() && c.Get(value.World, "Controls.fire").Truthy() {
			pressed = append(pressed, c.Frame())
		}
	}
	if ghost, _ := d.w.Ghost(); !slices.Equal(pressed, []int64{15, 16}) || ghost == nil {
		t.Errorf("fire is held in the frames %v, want 15 and 16, with the old run as ghosts", pressed)
	}
}

func TestAnExcuseCanBeSeenAndSwitchedOff(t *testing.T) {
	trace := `{"frame": 0, "set": {"1": {"Transform": {"position": [0, 0]}, "Collider": {"size": [40, 40]}, "Solid": {}}, "2": {"Transform": {"position": [12, 0]}, "Collider": {"size": [10, 10]}}}}` + "\n"
	for n := 1; n < 6; n++ {
		trace += fmt.Sprintf(`{"frame": %d}`+"\n", n)
	}
	d := openText(t, "torch.jsonl", trace)
	d.click("Excused")
	d.see("set-in-level, 1 time")
	d.click("Switch off")
	d.until("a finding", func() bool { return len(d.w.Branch().Findings) == 1 })
}

func TestSystemsAreListedOnce(t *testing.T) {
	systems := []tape.System{{Name: "Draw"}, {Name: "Move"}, {Name: "Idle"}, {Name: "Hit"}}
	var names []string
	for _, row := range systemRows(systems, []tape.StepHead{{System: "Hit"}, {System: "Move"}, {System: "Hit"}, {System: "Move"}, {System: "Draw"}}) {
		names = append(names, row.Name)
	}
	if got := strings.Join(names, " "); got != "Idle Hit Move Draw" {
		t.Errorf("the rows are %s", got)
	}
}
