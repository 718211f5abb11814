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
	output := flag.String("o", "platformer.hsr", "record to this file")
	scripted := flag.Bool("script", false, "play a fixed script, with no window")
	fixed := flag.Bool("fix", false, "switch on the cure")
	flag.Parse()

	w := newWorld(*fixed)
	if err := w.record(*output); err != nil {
		log.Fatal(err)
	}
	var err error
	if *scripted {
		playScript(w)
	} else {
		err = playInWindow(w)
	}
	if err := errors.Join(err, w.rec.Close()); err != nil {
		log.Fatal(err)
	}
}

// record tells the recorder where the game keeps things, and what they mean.
func (w *world) record(path string) (err error) {
	w.rec, err = replay.Create(path, replay.Options{TickRate: 1 / dt, Roles: replay.Roles{
		Label: "Body.Name", Position: "Body.Pos", Anchor: "min", Size: "Body.Size", Velocity: "Body.Vel",
		Solid: "Body.Tile", Color: "Body.Color", KnockbackVelocity: "Body.hit.vel", KnockbackTime: "Body.hit.left",
	}})
	replay.TrackSlice(w.rec, "Body", &w.bodies, func(b *body) replay.ID { return b.ID })
	replay.TrackResource(w.rec, "Controls", &w.controls)
	return err
}

// playScript runs right into the slime, and then back to the left.
func playScript(w *world) {
	for range 110 {
		w.update(controls{Run: 1})
	}
	for range 70 {
		w.update(controls{Run: -1})
	}
}
