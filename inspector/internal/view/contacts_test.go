package view

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/plane"
)

func wantOverlap(t *testing.T, s *Stage, want plane.Bounds) {
	t.Helper()
	c := camera(want.Center().X, want.Center().Y, 8)
	if got := inked(draw(t, s, c, only(Overlaps)), faded(mtvColor, 0.34)); !near(got, c.boundsToScreen(want), 0.5) {
		t.Errorf("the overlap is at %v to %v, want %v", c.ToWorld(got.Min), c.ToWorld(got.Max), want)
	}
}

func TestContactStaysWhereItHappenedUntilTheFrameEnds(t *testing.T) {
	s, c := stageAt(t, "0", hit(separated)...)
	for _, step := range []struct{ pos, says string }{
		{"1", "hero 25%  ·  bat 75%"}, {"1:Move", ""}, {"1:Detect", "hero out of bat"}, {"1:Respond", "hero 25%  ·  bat 75%"}, {"2", ""},
	} {
		seek(t, s, c, step.pos)
		list := draw(t, s, camera(8, 0, 8), only(MTVs))
		if drawn := inked(list, mtvColor).Exists(); drawn != (step.says != "") {
			t.Errorf("at %s, MTV drawn = %v", step.pos, drawn)
		}
		if step.says != "" {
			wantText(t, list, "MTV depth 4", step.says)
			wantOverlap(t, s, rect(xy(6, -10), xy(10, 10)))
		}
	}
}

func TestSharesAreInferredOnlyFromMovesThatFitTheMTV(t *testing.T) {
	lines := hit("")
	s, _ := stageAt(t, "1:Respond", lines...)
	wantText(t, draw(t, s, camera(8, 0, 8), only(MTVs)), "hero 25%  ·  bat 75%")

	lines[3] = strings.Replace(lines[3], "[19, 0]", "[19, 2]", 1)
	s, _ = stageAt(t, "1:Respond", lines...)
	wantText(t, draw(t, s, camera(8, 0, 8), only(MTVs)), "hero out of bat")
}

func TestWhereAContactWasMeasured(t *testing.T) {
	start := `{"frame": 0, "set": {"1": ` + box(-9, 0, 20, 20, "") + `, "2": ` + box(16, 0, 20, 20, `, "Solid": {}`) + `}}`
	step := func(x float64, more string) string {
		return `{"frame": 1, "set": {"1": ` + at(x, 0) + `}, "events": [{"type": "Collision", "a": 1, "b": 2, "mtv": [-4, 0]` + more + `}]}`
	}
	const positions = `, "posA": [0, 5], "posB": [16, 0]`
	for name, test := range map[string]struct {
		lines []string
		want  plane.Bounds
	}{
		"moved first":      {[]string{start, step(0, "")}, rect(xy(6, -10), xy(10, 10))},
		"moved and pushed": {[]string{start, step(-4, "")}, rect(xy(6, -10), xy(10, 10))},
		"stated":           {[]string{start, step(-4, positions)}, rect(xy(6, -5), xy(10, 10))},
		"stated by corner": {[]string{`{"trace": 1, "roles": {"anchor": "min"}}`, start, step(-4, positions)}, rect(xy(16, 5), xy(20, 20))},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := stageAt(t, "1", test.lines...)
			wantOverlap(t, s, test.want)
		})
	}
}

func TestMTVsAreComputedForAGameThatReportsNone(t *testing.T) {
	lines := hit("")
	lines[2] = `{"frame": 1, "system": "Detect"}`
	s, c := stageAt(t, "1:Respond", lines...)
	wantText(t, draw(t, s, camera(8, 0, 8), only(MTVs)), "MTV depth 4 (computed)", "hero 25%")
	wantOverlap(t, s, rect(xy(6, -10), xy(10, 10)))
	if seek(t, s, c, "2"); inked(draw(t, s, camera(8, 0, 8), only(MTVs)), mtvColor).Exists() {
		t.Error("the contact outlived its frame")
	}
}

func TestAPileOfBodiesIsComputedOnlyInPart(t *testing.T) {
	var pile []string
	for i := range 150 {
		pile = append(pile, fmt.Sprintf(`"%d": %s`, i, box(0, 0, 1, 1, "")))
	}
	s, _ := stageAt(t, "0", `{"frame": 0, "set": {`+strings.Join(pile, ",")+`}}`)
	wantText(t, draw(t, s, camera(0, 0, 50), DefaultOptions()), "Too many overlaps")
}

func TestMTVArrowIsReadableAndHonestAtAnyZoom(t *testing.T) {
	s, _ := stageAt(t, "1:Detect", hit(separated)...)
	options := only(MTVs)
	for zoom := 1e-6; zoom < 1e7; zoom *= 3 {
		ink := inked(draw(t, s, camera(8, 0, zoom), options), mtvColor)
		length, truth := 450-ink.Min.X, 4*zoom
		if ink.Max.X > 451 || length < 20 || ink.Min.X < 0 {
			t.Fatalf("at zoom %g the arrow covers %v; want it to point left from 450, with its head in view", zoom, ink)
		}
		shown := s.painter.shown
		if shown.has(stretchedKey) != (length > truth+0.01) || shown.has(cutKey) != (length < truth-0.01) {
			t.Errorf("at zoom %g an arrow of %g px stands for %g px, and is marked wrongly", zoom, length, truth)
		}
	}
}

func TestKnockbackEndsWhereTheGameWillPutIt(t *testing.T) {
	s, _ := stageAt(t, "0", `{"trace": 1, "tickRate": 10}`,
		`{"frame": 0, "set": {"1": `+box(0, 0, 20, 20, `, "Knockback": {"velocity": [0, 100], "remainingTime": 0.25}`)+`}}`)
	c := camera(0, 0, 5)
	list := draw(t, s, c, only(Knockbacks))
	wantText(t, list, "knockback 100/s", "0.25 s left", "30 to go")
	if got := inked(list, landingLine.color); !near(got, c.boundsToScreen(rect(xy(-10, 20), xy(10, 40))), 1) {
		t.Errorf("it ends at %v", c.ToWorld(got.Center()))
	}
}
