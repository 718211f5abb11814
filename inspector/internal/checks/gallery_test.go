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
			found := run(t, rec, Options{}).Findings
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

func TestFaultsAreFoundInAnyDialect(t *testing.T) {
	for _, item := range gallery.All() {
		rec := open(t, item.Data)
		want := summary(run(t, rec, Options{}).Findings)
		for _, d := range faithful {
			if got := summary(run(t, open(t, retell(t, rec, d)), Options{}).Findings); withoutEntities(got) != withoutEntities(want) {
				t.Errorf("%s, %s: found %q, want %q", item.File, d.name, got, want)
			}
		}
		for _, d := range lossy {
			found := run(t, open(t, retell(t, rec, d)), Options{}).Findings
			if slices.ContainsFunc(found, func(f Finding) bool { return f.Check != item.Check && !alike(f.Check, item.Check) }) {
				t.Errorf("%s, %s: found %q", item.File, d.name, summary(found))
			}
		}
	}
}

func withoutEntities(summary string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(summary), func(word string) bool { return !strings.ContainsAny(word, ":abcdefghijklmnopqrstuvwxyz") }), " ")
}

// alike allows for an ejection looking like tunnelling, where the push is not recorded.
func alike(got, want string) bool { return got == tunnelling.Name && want == wallEjection.Name }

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
