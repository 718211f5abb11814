//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"bytes"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/replay"
)

func TestAClickFollowsALink(t *testing.T) {
	type actor struct {
		Name    string
		Target  *actor
		Friends []*actor
		Tiles   []int
	}
	tiles := make([]int, 1000)
	fox, hen, cub := &actor{Name: "fox", Tiles: tiles}, &actor{Name: "hen", Tiles: tiles}, &actor{Name: "cub"}
	fox.Target, hen.Friends = hen, []*actor{cub}
	var file bytes.Buffer
	r := replay.New(&file, replay.Options{Roles: replay.Roles{Label: "Actor.Name"}})
	replay.TrackMap(r, "Actor", &map[int]*actor{1: fox, 2: hen, 3: cub})
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}

	d := openText(t, "links.hsr", file.String())
	d.w.Selected = 1
	d.rest()
	d.Move(d.find("<left out").Center())
	d.Wait(2 * time.Second)
	d.see("Options.Keep")
	for i, field := range []string{"Actor.Target", "Actor.Friends.0"} {
		row := d.find(field)
		at := row.Center()
		at.X = row.To.X - 10
		if d.clickAt(at); d.w.Selected != value.ID(i+2) {
			t.Fatalf("a click on %s selects %v", field, d.w.Selected)
		}
		d.seeNo("Copy the value")
	}
}

func TestNamedEntitiesAreListedByTheirNumbers(t *testing.T) {
	d := openText(t, "names.jsonl", `{"frame": 0, "set": {"imp-10": {"A": 1}, "hero": {"A": 1}, "imp-2": {"A": 1}, "7": {"A": 1}}}`)
	var above float32
	for _, id := range []string{"#7", "#hero", "#imp-2", "#imp-10"} {
		y := d.find(id).From.Y
		if y <= above {
			t.Errorf("%s is out of order in %v", id, d.screen)
		}
		above = y
	}
}
