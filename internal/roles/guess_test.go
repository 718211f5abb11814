package roles_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
)

func TestGuessing(t *testing.T) {
	for _, c := range []struct {
		header, first, second string
		want                  map[string]string
	}{
		{"", `"1":{"Name":"hero","Rect":{"x":0,"y":0,"w":9,"h":9}},"2":{"Wall":{},"Rect":{"x":9,"y":0,"w":9,"h":9}}`, "",
			map[string]string{"label": "Name", "position": "Rect", "size": "Rect", "anchor": "min", "solid": "Wall"}},
		{"", `"1":{"Body":{"m_pos":"(0, 0)","linear_velocity":[60,0],"scale":{"x":1,"y":1},"is_static":false},"Circle":{"radius":3},"Life":{"hp":3}}`,
			`"1":{"Body":{"m_pos":"(1, 0)","linear_velocity":[60,0],"scale":{"x":1,"y":1},"is_static":false}}`,
			map[string]string{"position": "Body.m_pos", "velocity": "Body.linear_velocity", "radius": "Circle.radius", "solid": "Body.is_static", "health": "Life.hp"}},
		{"", `"1":{"Hero":{"x":0,"y":0,"width":4,"height":8,"vx":2,"vy":0}},"2":{"Thing":{"x":0,"y":8,"width":40,"height":8,"type":"wall"}}`,
			`"1":{"Hero":{"x":2,"y":0,"width":4,"height":8,"vx":2,"vy":0}}`,
			map[string]string{"position": "Hero|Thing", "size": "Hero|Thing", "anchor": "min", "velocity": "=[Hero.vx, Hero.vy] * 60",
				"label": "Thing.type", "solid": "='wall' in (Thing.type ?? '')"}},
		{"", `"1":{"Sprite":{"rect":{"x":0,"y":0,"w":9,"h":9},"hitbox":{"x":1,"y":1,"w":7,"h":7}}}`, "",
			map[string]string{"position": "Sprite.hitbox", "size": "Sprite.hitbox", "anchor": "min"}},
		{"", `"1":{"N":{"global_position":[0,0],"parts":[{"circle":2}],"shapes":["round"],"groups":["walls"]}}`, "",
			map[string]string{"position": "N.global_position", "shapes": "N.parts", "solid": "='walls' in (N.groups ?? '')"}},
		{"", `"1":{"A":{"pos_x":0,"pos_y":0}},"2":{"B":{"px":0,"py":0}}`, "", map[string]string{"position": "=[A.pos_x ?? B.px, A.pos_y ?? B.py]"}},
		{"", `"1":{"Transform":{"position":[0,0]},"Shape":{"size":[2,2]}}`, "", map[string]string{"size": "Shape.size"}},
		{"", `"1":{"Transform":{"position":[0,0]},"Collider":{"radius":2},"Name":"hero"}`, "", nil},
		{"", `"1":{"Name":"hero","Velocity":{"x":1,"y":2}}`, "", nil},
		{`{"roles":{"position":null}}`, `"1":{"Pos":[0,0]}`, "", nil},
	} {
		trace := fmt.Appendf(nil, "%s\n{\"frame\":0,\"set\":{%s}}\n{\"frame\":1,\"set\":{%s}}", c.header, c.first, c.second)
		f, err := source.OpenBytes(t.Context(), "t.jsonl", trace, source.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got := roles.Guess(f.Recording)
		if !maps.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", c.first, got, c.want)
		}
		f.SetRoles(got)
		lens := roles.NewLens(f.Recording)
		for role := range roles.Count {
			if got[role.String()] != "" && !lens.Knows(role) {
				t.Errorf("%s: the guess %s does not work as the %v", c.first, got[role.String()], role)
			}
		}
	}
}
