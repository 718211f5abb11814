package checks

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/systems"
	"github.com/hitstop-go/hitstop/testdata/gallery"
)

func TestGalleryShowsEachCheckAlone(t *testing.T) {
	shown := map[string]bool{}
	for _, item := range gallery.All() {
		shown[item.Check] = true
		t.Run(item.File, func(t *testing.T) {
			rec := open(t, item.Data)
			if item.About == "" {
				t.Error("it has no about line")
			}
			found := bugsIn(t, rec)
			if got := checksIn(found); !slices.Equal(got, []string{item.Check}) {
				t.Fatalf("found %q", summary(found))
			}
			for _, f := range found {
				t.Log(f.Pos, f.Message)
				c := rec.Cursor()
				if err := c.Seek(f.Pos); err != nil || c.Step().System != f.System {
					t.Errorf("%v is a step of %s, not %s (%v)", f.Pos, c.Step().System, f.System, err)
				}
				if !strings.Contains(f.Message, " (#") || f.Cure == "" || len(f.Evidence.Outlines) == 0 {
					t.Errorf("it lacks a label, a cure or an outline: %+v", f)
				}
			}
		})
	}
	for _, info := range All() {
		if !shown[info.Name] {
			t.Errorf("nothing shows %s", info.Name)
		}
	}
}

// hides reports whether a dialect loses a check's evidence. In any other, the fault must still be found.
func (d dialect) hides(check string) bool {
	// The dialects keep no art, no signals, and no health of what cannot be invincible.
	lost := []string{"art-mismatch", "hidden-collider", "unheard-overlap", "lost-knockback"}
	if d.every > 0 { // too few frames are left of these short scenes for the checks that count them
		return !slices.Contains([]string{"non-finite", "stuck-knockback", "seam-snag"}, check)
	}
	if d.scale != 0 {
		lost = append(lost, "rounding-bias")
	}
	if d.scale != 0 && d.format != "" {
		lost = append(lost, "fast-diagonal")
	}
	if d.pace > 1 { // its fall is then no longer than coyote time
		lost = append(lost, "false-ground")
	}
	if d.turned { // these know which way is down
		lost = append(lost, "platform-slip", "wall-stick", "false-ground")
	}
	if d.oneStep {
		lost = append(lost, "wall-stick", "self-hit")
	}
	if d.oneStep || d.unnamed {
		lost = append(lost, "phantom-contact")
	}
	if d.silent {
		lost = append(lost, "bad-mtv", "missed-contact", "phantom-contact", "double-hit", "stale-entity", "harmless-hazard", "knockback-inward")
	}
	return slices.Contains(lost, check)
}

func TestFaultsAreFoundInAnyDialect(t *testing.T) {
	for _, item := range gallery.All() {
		if strings.Count(item.File, ".") > 1 {
			continue // the dialects have only boxes and circles
		}
		rec := open(t, item.Data)
		want := summary(bugsIn(t, rec))
		for i, d := range slices.Concat(faithful, lossy) {
			found := bugsIn(t, open(t, retell(t, rec, d)))
			switch got := summary(found); {
			case d.hides(item.Check):
				if slices.ContainsFunc(found, func(f Finding) bool { return f.Check != item.Check }) {
					t.Errorf("%s, %s: found %q, want no other check", item.File, d.name, got)
				}
			case i < len(faithful) && withoutEntities(got) != withoutEntities(want), !slices.Equal(checksIn(found), []string{item.Check}):
				t.Errorf("%s, %s: found %q, want %q", item.File, d.name, got, want)
			}
		}
	}
}

func withoutEntities(summary string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(summary), func(word string) bool { return !strings.ContainsAny(word, ":abcdefghijklmnopqrstuvwxyz") }), " ")
}

func TestArenaHasOneBugThatSweepCures(t *testing.T) {
	found := run(t, open(t, systems.Arena()), Options{}).Findings
	if len(found) != 1 || found[0].Check != wallEjection.Name {
		t.Fatalf("found %q, want one wall-ejection", summary(found))
	}
	for _, word := range []string{"imp", "thin wall", "Knockback carried it 25"} {
		if !strings.Contains(found[0].Message, word) {
			t.Errorf("%q does not say %q", found[0].Message, word)
		}
	}
	swept := bytes.Replace(systems.Arena(), []byte("{"), []byte(`{"rules": {"sweep": true},`), 1)
	if found := run(t, open(t, swept), Options{}).Findings; len(found) > 0 {
		t.Errorf("with sweep, found %q", summary(found))
	}
}
