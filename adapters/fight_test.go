package adapters_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestAFightIsSeen runs each game under testdata/fight, in which the player's sword hits the enemy once and knocks it
// to the right, and a bullet skips over a wall.
func TestAFightIsSeen(t *testing.T) {
	for _, e := range engines {
		folder := filepath.Join("testdata", "fight", e.name)
		if _, err := os.Stat(folder); err != nil {
			continue
		}
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			g := e.install(t, folder)
			g.play("fight.jsonl", 90, 1, nil)
			hit := g.requireOneEvent("fight.jsonl", "Damaged", "enemy", "sword")
			if knockback := g.requireOneEvent("fight.jsonl", "KnockbackApplied", "enemy"); knockback != hit {
				t.Errorf("the hit is in frame %d, and its knockback in frame %d", hit, knockback)
			}
			type finding struct{ Check, Message string }
			findings := decode[struct{ Findings []finding }](t, g.inspector(1, "check", "fight.jsonl", "--json")).Findings
			if len(findings) != 1 || findings[0].Check != "tunnelling" || !strings.Contains(findings[0].Message, "bullet") {
				t.Errorf("the findings are %v, want the bullet's tunnelling alone", findings)
			}
		})
	}
}

// requireOneEvent checks that a type of event, stated or inferred, is in one frame and names these entities. It returns the frame.
func (g game) requireOneEvent(file, eventType string, labels ...string) int {
	g.tb.Helper()
	type match struct {
		Frame  int
		Entity string
	}
	matches := decode[struct{ Matches []match }](g.tb, g.inspector(0, "find", file, "event("+strconv.Quote(eventType)+")", "--json")).Matches
	if len(matches) == 0 || matches[0].Frame != matches[len(matches)-1].Frame {
		g.tb.Fatalf("%s should be in one frame, and is in %v", eventType, matches)
	}
	run := g.readTrace(file)
	for _, label := range labels {
		_, id := run.find(matches[0].Frame, label)
		if !slices.ContainsFunc(matches, func(m match) bool { return m.Entity == id }) {
			g.tb.Errorf("%s names %v, and not the %s", eventType, matches, label)
		}
	}
	return matches[0].Frame
}
