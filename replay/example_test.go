package replay_test

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/hitstop-go/hitstop/replay"
)

type Crate struct {
	ID         int
	X, Y, W, H float64
}

// A game on plain structs records two systems, and the recording is read back one system at a time.
func Example() {
	path, cleanUp := scratchFile()
	defer cleanUp()
	crates := []Crate{{ID: 1, X: 0, W: 10, H: 10}, {ID: 2, X: 16, W: 10, H: 10}}

	rec, err := replay.Create(path, replay.Options{
		TickRate: 60,
		Roles:    replay.Roles{Position: "Crate", Size: "Crate", Anchor: "min"},
	})
	if err != nil {
		log.Print(err) // rec is nil, and the game runs unrecorded
	}
	replay.TrackSlice(rec, "Crate", &crates, func(c Crate) int { return c.ID })
	for range 2 {
		rec.System("Move")
		crates[0].X += 4
		rec.System("Collide")
		if depth := crates[0].X + crates[0].W - crates[1].X; depth > 0 {
			rec.Contact(1, 2, -depth, 0)
			crates[0].X -= depth
		}
		rec.EndFrame()
	}
	if err := rec.Close(); err != nil {
		log.Print(err)
	}

	recording, err := replay.Open(path)
	if err != nil {
		log.Panic(err)
	}
	for c := recording.Cursor(); c.Next(); {
		m := c.Moment()
		fmt.Println(m.Frame(), m.System(), "x =", m.Get(1, "Crate.X"))
		for _, e := range m.Events() {
			fmt.Println(" ", e.Type, e.Fields)
		}
	}
	if err := recording.Close(); err != nil {
		log.Print(err)
	}
	// Output:
	// 0 (start) x = 0
	// 1 Move x = 4
	// 1 Collide x = 4
	// 2 Move x = 8
	// 2 Collide x = 6
	//   Collision {a: #1, b: #2, mtv: (-2, 0)}
}

// A flight recorder keeps the last five seconds of a long game, and saves them on request or on a panic.
func ExampleNewFlight() {
	path, cleanUp := scratchFile()
	defer cleanUp()
	health := map[string]int{"hero": 1000}

	rec := replay.NewFlight(5*time.Second, replay.Options{TickRate: 60})
	defer rec.SaveOnPanic(path)
	replay.Track(rec, "Health", maps.All(health))
	for health["hero"] > 0 {
		health["hero"]--
		rec.EndFrame()
	}
	if err := errors.Join(rec.Save(path), rec.Close()); err != nil {
		log.Print(err)
	}

	recording, err := replay.Open(path)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(recording.Frames())
	if c := recording.Cursor(); c.Seek("990") == nil {
		fmt.Println(c.Moment().Get(replay.IDOf("hero"), "Health"))
	}
	if err := recording.Close(); err != nil {
		log.Print(err)
	}
	// Output:
	// 701 1000
	// 10
}

func scratchFile() (path string, cleanUp func()) {
	dir, err := os.MkdirTemp("", "replay")
	if err != nil {
		log.Panic(err)
	}
	return filepath.Join(dir, "run.hsr"), func() {
		if err := os.RemoveAll(dir); err != nil {
			log.Print(err)
		}
	}
}
