package capture

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/value"
)

func TestPatchWritesInPlaceOnlyWhatDiffers(t *testing.T) {
	type shape struct{ Radius float32 }
	type body struct {
		Pos   geom.Vec
		Shape *shape
		Held  any
		Path  []int
		Score map[string]int
		Next  *body
		hp    *int8
	}
	for _, c := range []struct{ path, to, problem string }{
		{"Pos", "[1.5, 2]", ""}, {"Shape.Radius", "0.25", ""}, {"Held.Radius", "7", ""}, {"Path.1", "9", ""},
		{"Path", "[4]", ""}, {"Score.a", "3", ""}, {"hp", "5", ""},
		{"hp", "500", "does not fit"}, {"Path", `[4, 5, "x"]`, "does not fit"}, {"Pos", `[9, "x"]`, "does not fit"},
		{"Next", "{}", "cannot be replaced"}, {"Held", "3", "cannot be replaced"},
	} {
		collider, held := &shape{0.1}, &shape{2}
		b := body{Shape: collider, Held: held, Path: []int{1, 2}, Score: map[string]int{"a": 1}, hp: new(int8(1))}
		target := reflect.ValueOf(&b).Elem()
		before := ValueOf(target)
		to, _ := value.Parse(c.to)
		changed, _ := before.With(c.path, to)
		wanted, _ := value.Parse(string(changed.AppendJSON(nil)))
		err := Patch(target, before, wanted)
		if (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s = %s: %v", c.path, c.to, err)
		}
		if err != nil {
			wanted = before
		}
		if got := ValueOf(target).AppendJSON(nil); string(got) != string(wanted.AppendJSON(nil)) || b.Shape != collider || b.Held != any(held) {
			t.Errorf("%s = %s gave %s, or moved a pointer", c.path, c.to, got)
		}
	}
}
