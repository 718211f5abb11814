package replay_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/replay"
)

const (
	victimPathVariable = "HITSTOP_TEST_VICTIM"
	victimTickRate     = 60
	victimBodies       = 300
)

func TestMain(m *testing.M) {
	if path := os.Getenv(victimPathVariable); path != "" {
		fmt.Fprintln(os.Stderr, playUntilKilled(path))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

type victimBody struct {
	ID int
	X  float64
}

func victimX(id int, frame int64) float64 { return float64(id) * float64(frame*frame%1009) / 7 }

// playUntilKilled records in real time, and prints each frame that it has finished.
func playUntilKilled(path string) error {
	r, err := replay.Create(path, replay.Options{TickRate: victimTickRate})
	bodies := make([]victimBody, victimBodies)
	for i := range bodies {
		bodies[i].ID = i
	}
	replay.TrackSlice(r, "Body", &bodies, func(b victimBody) int { return b.ID })
	for frame := int64(1); err == nil; frame++ {
		r.System("Move")
		for i := range bodies {
			bodies[i].X = victimX(i, frame)
		}
		r.EndFrame()
		_, err = fmt.Println(frame)
		time.Sleep(time.Second / victimTickRate)
	}
	return err
}

func TestKilledGameLosesAtMostASecond(t *testing.T) {
	binary, err := os.Executable()
	check(t, err)
	random := rand.New(rand.NewPCG(1, 1))
	for range 4 {
		killAt, within := victimTickRate+5+random.Int64N(100), time.Duration(random.Int64N(int64(time.Second/victimTickRate)))
		t.Run(fmt.Sprint("after frame ", killAt), func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "killed.hsr")
			played := playAndKill(t, binary, path, killAt, within)
			recording := openPath(t, path)
			if _, last := recording.Frames(); played < killAt || last < played-victimTickRate {
				t.Fatalf("of %d frames played, %d are in the file", played, last)
			}
			c := recording.Cursor()
			for c.Next() {
				for id := 0; id < victimBodies; id += 37 {
					if x, _ := c.Moment().Get(replay.ID(id), "Body.X").Float(); x != victimX(id, c.Moment().Frame()) {
						t.Fatalf("in frame %d, body %d is at %v", c.Moment().Frame(), id, x)
					}
				}
			}
			check(t, c.Err())
		})
	}
}

func playAndKill(t *testing.T, binary, path string, killAt int64, within time.Duration) (played int64) {
	game := exec.CommandContext(t.Context(), binary)
	game.Env, game.Stderr = append(os.Environ(), victimPathVariable+"="+path), os.Stderr
	out, err := game.StdoutPipe()
	check(t, err)
	check(t, game.Start())
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if played++; played == killAt {
			time.Sleep(within)
			check(t, game.Process.Kill())
		}
	}
	if game.Wait() == nil {
		t.Fatal("the game ended by itself")
	}
	return played
}
