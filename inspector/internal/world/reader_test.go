package world

import (
	"fmt"
	"testing"
)

func TestRolesFindABodyHoweverItIsSpelt(t *testing.T) {
	for name, c := range map[string]struct{ roles, entity, want string }{
		"the defaults, in any case":        {``, `"transform":{"Position":{"Y":2,"X":1}},"Collider":{"size":[4,6]},"Solid":{}`, "(1, 2) (4, 6) true false"},
		"one rectangle, from its corner":   {`"position":"R","size":"R","anchor":"MIN"`, `"R":{"w":4,"h":6,"x":10,"y":20}`, "(12, 23) (4, 6) false false"},
		"two corners":                      {`"position":"R","size":"R"`, `"R":{"Min":{"X":10,"Y":20},"Max":{"X":14,"Y":26}}`, "(12, 23) (4, 6) false false"},
		"two corners, whatever the anchor": {`"position":"R","size":"R","anchor":"min"`, `"R":{"min":[10,20],"max":[14,26]}`, "(12, 23) (4, 6) false false"},
		"an empty tag, and an empty field": {`"position":"E","solid":"Wall","projectile":"E.shot"`, `"E":{"x":1,"y":2,"shot":""},"Wall":""`, "(1, 2) (0, 0) true false"},
		"a circle has no corner":           {`"position":"P","radius":"R","anchor":"min"`, `"P":[1,2,9],"R":3`, "(1, 2) (6, 6) false false"},
		"one number is a square":           {`"position":"P","size":"S"`, `"P":[1,2],"S":8`, "(1, 2) (8, 8) false false"},
		"any component":                    {`"position":"*.at"`, `"Hp":3,"Bag":[],"Imp":{"at":[1,2]}`, "(1, 2) (0, 0) false false"},
		"the first alternative":            {`"position":"Gone | Body | Sprite"`, `"Sprite":[9,9],"Body":[1,2]`, "(1, 2) (0, 0) false false"},
		"inside a list":                    {`"position":"Parts.1.at|Parts.0.at"`, `"Parts":[{"at":[1,2]}]`, "(1, 2) (0, 0) false false"},
		"flags that are fields":            {`"position":"E","solid":"E.wall","projectile":"E.shot"`, `"E":{"x":1,"y":2,"wall":0,"shot":true}`, "(1, 2) (0, 0) false true"},
	} {
		e := play(t, `{"roles":{`+c.roles+`}}`, `{"frame":0,"set":{"a":{`+c.entity+`}}}`).named("a")
		if got := fmt.Sprint(e.Middle(), e.Area().Size(), e.Solid, e.Projectile); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
