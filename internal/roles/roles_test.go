package roles_test

import (
	"fmt"
	"math"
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

func TestBody(t *testing.T) {
	v := func(x, y float64) roles.Vec { return roles.Vec{X: x, Y: y} }
	for name, c := range map[string]struct {
		roles, entity string
		want          roles.Body
	}{
		"the defaults, in any case": {
			``, `"transform":{"Position":{"Y":2,"X":1},"ROTATION":0.5},"Collider":{"size":[4,6],"layer":2,"mask":-1},"Solid":{}`,
			roles.Body{Center: v(1, 2), Size: v(4, 6), Rotation: 0.5, Layer: 2, Solid: true},
		},
		"one rectangle, from its corner": {
			`"position":"Rect","size":"Rect","anchor":"MIN"`, `"Rect":{"w":4,"h":6,"x":10,"y":20}`, roles.Body{Center: v(12, 23), Size: v(4, 6)},
		},
		"two corners": {`"position":"R","size":"R"`, `"R":{"Min":{"X":10,"Y":20},"Max":{"X":14,"Y":26}}`, roles.Body{Center: v(12, 23), Size: v(4, 6)}},
		"two corners, whatever the anchor": {
			`"position":"R","size":"R","anchor":"min"`, `"R":{"min":[10,20],"max":[14,26]}`, roles.Body{Center: v(12, 23), Size: v(4, 6)},
		},
		"an empty tag is there, and an empty field is false": {
			`"position":"E","solid":"Wall","projectile":"E.shot"`, `"E":{"x":1,"y":2,"shot":""},"Wall":""`, roles.Body{Center: v(1, 2), Solid: true},
		},
		"a circle has no corner": {`"position":"P","radius":"R","anchor":"min"`, `"P":[1,2,9],"R":3`, roles.Body{Center: v(1, 2), Radius: 3}},
		"one number is a square": {`"position":"P","size":"S"`, `"P":[1,2],"S":8`, roles.Body{Center: v(1, 2), Size: v(8, 8)}},
		"any component":          {`"position":"*.at"`, `"Hp":3,"Bag":[],"Imp":{"at":[1,2]}`, roles.Body{Center: v(1, 2)}},
		"the first alternative":  {`"position":"Gone | Body | Sprite"`, `"Sprite":[9,9],"Body":[1,2]`, roles.Body{Center: v(1, 2)}},
		"inside a list":          {`"position":"Parts.1.at|Parts.0.at"`, `"Parts":[{"at":[1,2]}]`, roles.Body{Center: v(1, 2)}},
		"flags that are fields": {
			`"position":"E","solid":"E.wall","projectile":"E.shot"`, `"E":{"x":1,"y":2,"wall":0,"shot":true}`, roles.Body{Center: v(1, 2), Projectile: true},
		},
	} {
		lens, cursor := look(t, c.roles, `"set":{"0":{`+c.entity+`}}`)
		if c.want.Mask = math.MaxUint64; c.want.Layer == 0 {
			c.want.Layer = math.MaxUint64
		}
		if got, ok := lens.Body(cursor.State(), 1); !ok || got != c.want {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, ok, c.want)
		}
	}
}

func TestRolesSetLater(t *testing.T) {
	lens, c := look(t, ``, `"set":{"1":{"Pos":[1,2],"Transform":{"position":"here"}}}`)
	if _, ok := lens.Body(c.State(), 1); ok {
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
