package roles_test

import (
	"fmt"
	"testing"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// look opens a one-line trace with some roles.
func look(t *testing.T, set, line string) (*roles.Lens, *tape.Cursor) {
	t.Helper()
	file, err := source.OpenBytes(t.Context(), "t.jsonl", fmt.Appendf(nil, "{\"roles\":{%s}}\n{\"frame\":0,%s}", set, line), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c := file.Cursor()
	if !c.Next() {
		t.Fatal(c.Err())
	}
	return roles.NewLens(file.Recording), c
}

func TestRolesSetLater(t *testing.T) {
	lens, c := look(t, ``, `"set":{"1":{"Pos":[1,2],"Transform":{"position":"here"}}}`)
	if _, ok := lens.Vector(roles.Position, c.State(), 1); ok {
		t.Fatal("a text is taken for a position")
	}
	c.Recording().SetRoles(map[string]string{"position": "pos"})
	lens.Refresh()
	if path, ok := lens.PathIn(roles.Position, c.State(), 1); !ok || path != "Pos" {
		t.Errorf("the position is at %q", path)
	}
}

func TestNames(t *testing.T) {
	lens, c := look(t, ``, `"set":{"1":{"DebugType":{"label":"a\u001b\n"},"Sprite":{"color":"#ff8000"}},"2":{"Transform":{"position":[0,0]},"Collider":{"radius":1},"Health":{},"Enemy":{}}}`)
	s := c.State()
	rgb, _ := lens.RGB(s, 1)
	got := fmt.Sprintf("%q|%s|%s|%s|%x", lens.Label(s, 1), lens.Name(s, 1), lens.Name(s, 9), lens.Describe(s, 2), rgb)
	if want := `"a\x1b\n"|a\x1b\n (#1)|#9|enemy circle|ff8000`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestKnockbackRunsWhileItsTimerDoes(t *testing.T) {
	lens, c := look(t, ``, `"set":{"1":{"Knockback":{"velocity":[3,0],"remainingTime":0.1}},"2":{"Knockback":{"velocity":[3,0],"remainingTime":0}},"3":{"Knockback":{"velocity":[3,0]}},"4":{}}`)
	for i, want := range []bool{true, false, true, false} {
		if k, running := lens.Knockback(c.State(), tape.Slot(i+1)); running != want {
			t.Errorf("entity %d: %+v, running %v", i+1, k, running)
		}
	}
}

func TestEvents(t *testing.T) {
	lens, c := look(t, ``, `"events":[{"type":"collision","A":0,"B":"wall","MTV":{"x":-1,"y":0},"posA":[1,2],"posB":[3,4],"toi":0.5},`+
		`{"type":"Damaged","entity":2,"source":3,"a":4},{"type":"Collision","a":1}]`)
	events := c.Events()
	contact, ok := lens.Contact(events.At(0))
	if got := fmt.Sprint(contact); !ok || lens.Kind(events.At(0)) != roles.Collision || got != "{0 wall (-1, 0) (1, 2) (3, 4) 0 true true false true}" {
		t.Errorf("the contact is %s", got)
	}
	if damaged := events.At(1); lens.Subject(damaged) != 2 || lens.Source(damaged) != 3 || lens.Names(damaged, 4) {
		t.Errorf("the damage names %v", lens.Entities(nil, damaged))
	}
	if _, ok := lens.Contact(events.At(2)); ok {
		t.Error("one entity makes a contact")
	}
}
