package asserts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/internal/source"
)

// run has a hero who jumps a frame after the first press and not after the second, and who is hurt in frames 8, 10 and 20 as it stands in spikes.
func run() []byte {
	var trace strings.Builder
	trace.WriteString(`{"frame": 0, "set": {"2": {"DebugType": {"label": "spikes"}, "Transform": {"position": [30, 0]}, "Collider": {"size": [10, 10]}}, ` +
		`"1": {"DebugType": {"label": "hero"}, "Transform": {"position": [0, 0]}, "Collider": {"size": [10, 10]}, "Own": {"vy": 0, "hp": 9}}}}` + "\n")
	holds := map[int]string{2: `"z"`, 3: `"z"`, 12: `"tap:z"`}
	speeds, hp := map[int]int{3: -5}, 9
	for frame := 1; frame <= 22; frame++ {
		if frame == 8 || frame == 10 || frame == 20 {
			hp--
		}
		fmt.Fprintf(&trace, `{"frame": %d, "system": "Input", "resources": {"Controls": {"hold": [%s]}}}`+"\n", frame, holds[frame])
		fmt.Fprintf(&trace, `{"frame": %d, "system": "Play", "set": {"1": {"Transform": {"position": [%d, 0]}, "Own": {"vy": %d, "hp": %d}}}}`+"\n", frame, min(3*frame, 30), speeds[frame], hp)
	}
	return []byte(trace.String())
}

func TestAsserts(t *testing.T) {
	const hurt = "Own.hp < old(Own.hp)"
	for want, a := range map[string]Assert{
		"fails in 9":          {Never: "label == 'hero' && Transform.position.x > 25", Within: Forever},
		"fails in 0":          {Never: "Own.hp == 9", Within: Forever},
		"fails in 7":          {Never: "label == 'hero' && overlaps('spikes')", Within: Forever},
		"fails in 3":          {Never: "held('Z') && Own.vy < 0", Within: Forever},
		"fails in 2 12":       {Never: "pressed('z')", Within: Forever},
		"fails in 15":         {After: "label == 'hero' && pressed('z')", Expect: "Own.vy < 0", Within: 3},
		"fails in 14":         {After: "pressed('z')", Expect: "Own.vy < 0", Within: 2},
		"fails in 10":         {After: hurt, Never: hurt, Within: 5},
		"fails in 10 20":      {After: hurt, Never: hurt, Within: Forever},
		"holds":               {After: hurt, Never: hurt, Within: 1},
		"holds ":              {After: hurt, Expect: "overlaps('spikes')", Within: 0},
		`did you mean "hp"`:   {Never: "Own.hpp < 0", Within: Forever},
		`did you mean "hero"`: {Never: "label == 'heor' && Own.hp < 0", Within: Forever},
		`"spikes"`:            {Never: "overlaps('spike')", Within: Forever},
		"was not tried ":      {Never: "pressed('zz') && Own.hp > 0", Within: Forever},
		"was not tried":       {After: "pressed('q')", Expect: "Own.vy < 0", Within: 1},
	} {
		a.Name = "rule"
		if got := outcome(t, a); got != strings.TrimSpace(want) && (!strings.HasPrefix(got, "the assert") || !strings.Contains(got, want)) {
			t.Errorf("%+v: %s, want %s", a, got, want)
		}
	}
}

func outcome(t *testing.T, a Assert) string {
	t.Helper()
	file, err := source.OpenBytes(t.Context(), "run", run(), source.Options{})
	if err != nil || a.Validate() != nil {
		t.Fatal(err, a.Validate())
	}
	defer func() { _ = file.Close() }() // it was only read
	report, err := checks.Run(t.Context(), file.Recording, checks.Options{Enable: []string{a.Name}, Custom: []checks.Custom{a.Check()}}, nil)
	switch {
	case err != nil:
		t.Fatal(err)
	case len(report.Skipped) > 0 && report.Skipped[0].IsMistake:
		return report.Skipped[0].Mistake()
	case len(report.Skipped) > 0:
		return "was not tried"
	case len(report.Findings) == 0:
		return "holds"
	}
	words := "fails in"
	for _, f := range report.Findings {
		words += fmt.Sprint(" ", f.Pos.Frame)
	}
	return words
}
