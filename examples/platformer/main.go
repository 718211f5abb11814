// Command platformer is an Ebitengine game on plain structs that records itself
// with package replay. It has a bug; README.md shows how to find it.
package main

import (
	"errors"
	"flag"
	"log"

	"github.com/hitstop-go/hitstop/replay"
)

func main() {
	output := flag.String("o", "platformer.hsr", "record to this file, unless an inspector is waiting")
	scripted := flag.Bool("script", false, "play a fixed script, with no window")
	fixed := flag.Bool("fix", false, "switch on the fix")
	flag.Parse()

	w := newWorld(*fixed)
	if err := w.record(*output); err != nil {
		log.Fatal(err)
	}
	var err error
	switch {
	case w.rec.Headless():
		for { // until the inspector, which gives the inputs, ends the process
			w.update(controls{})
		}
	case *scripted:
		playScript(w)
	default:
		err = playInWindow(w)
	}
	if err := errors.Join(err, w.rec.Close()); err != nil {
		log.Fatal(err)
	}
}

// record tells the recorder where the game keeps things, and what they mean.
func (w *world) record(path string) (err error) {
	options := replay.Options{TickRate: 60, Static: []string{"Level"}, PictureEvery: 1, Destroy: w.remove, Roles: replay.Roles{
		Label: "*.Name", Position: "*.Pos", Anchor: "min", Size: "Body.Size", Velocity: "Body.Vel", Grounded: "Body.grounded",
		Tiles: "Level.Rows", TileSize: "=16", TileKinds: "Level.Kinds", Sensor: "='pickup' in Body.Tags",
		KnockbackVelocity: "Body.hit.vel", KnockbackTime: "Body.hit.left", Color: "Body.Color",
	}}
	if w.rec = replay.Connect(options); w.rec == nil {
		w.rec, err = replay.Create(path, options)
	}
	replay.TrackVar(w.rec, "Level", &w.level)
	replay.TrackVar(w.rec, "Body", &w.bodies)
	replay.TrackResource(w.rec, "World", w)
	return err
}

// playScript runs over the hill, jumps up through the ledge for the coin, drops on to the slime's floor and meets it.
func playScript(w *world) {
	for _, move := range []struct {
		frames int
		controls
	}{
		{121, controls{Run: 1}}, {20, controls{}}, {1, controls{Jump: true}}, {40, controls{}},
		{70, controls{Run: 1}}, {45, controls{Run: -1}},
	} {
		for range move.frames {
			w.update(move.controls)
		}
	}
}
