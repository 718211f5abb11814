package hunt

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/systems"
)

// saving passes a built-in game off as a linked one that can save.
type saving struct {
	replayed
	starts, restores int
}

type savingRun struct {
	target.Run
	game   *saving
	buffer *buffer
	slots  map[int]*tape.Cursor
}

func (s *saving) Start(ctx context.Context, how target.Start, out io.Writer) (target.Run, error) {
	s.starts++
	r := &savingRun{game: s, slots: map[int]*tape.Cursor{}}
	return r, r.begin(ctx, how, out)
}

func (r *savingRun) begin(ctx context.Context, how target.Start, out io.Writer) (err error) {
	r.buffer = new(buffer)
	r.Run, err = r.game.Target.Start(ctx, how, io.MultiWriter(out, r.buffer))
	return err
}

func (r *savingRun) Can(target.Ability) error { return nil }

func (r *savingRun) Save(_ context.Context, slot int) error {
	if err := r.Sync(); err != nil {
		return err
	}
	recording, err := r.buffer.recording()
	if err != nil {
		return err
	}
	r.slots[slot] = recording.Cursor()
	return r.slots[slot].SeekNear(tape.EndOf(r.Frame()))
}

func (r *savingRun) Restore(ctx context.Context, slot int, out io.Writer) error {
	r.game.restores++
	return cmp.Or(r.Close(), r.begin(ctx, target.Start{From: r.slots[slot]}, out))
}

func TestAGameThatCanSaveIsStartedOnce(t *testing.T) {
	soloTest(t)
	game := &saving{replayed: replayed{maze{3, 24, 1, true}.target()}}
	if s := hunted(t, game, Options{Frames: 3000}); game.starts != 1 || game.restores < 2 || s.Places < 30 || len(s.Bugs) > 0 {
		t.Errorf("%v, after %d starts and %d restores", s, game.starts, game.restores)
	}
}

// brittle is a game that can save, and crashes at one frame.
type brittle struct{ saving }

type brittleRun struct{ *savingRun }

func (b *brittle) Start(ctx context.Context, how target.Start, out io.Writer) (target.Run, error) {
	r := &savingRun{game: &b.saving, slots: map[int]*tape.Cursor{}}
	return brittleRun{r}, r.begin(ctx, how, out)
}

func (r brittleRun) Play(ctx context.Context, inputs ...target.Input) error {
	const lastFrame = 40
	left := int(lastFrame - r.Frame())
	if len(inputs) < left {
		return r.savingRun.Play(ctx, inputs...)
	}
	return cmp.Or[error](r.savingRun.Play(ctx, inputs[:left]...), &target.Stopped{How: target.Crashed, Frame: lastFrame})
}

func TestAnEarlyCrashOfAGameThatCanSaveIsReported(t *testing.T) {
	t.Parallel()
	game := &brittle{saving{replayed: replayed{maze{3, 24, 1, true}.target()}}}
	if s := hunted(t, game, Options{Frames: 200}); len(s.Bugs) != 1 || s.Bugs[0].Finding.Check != Crash {
		t.Errorf("%v: %v", s, checksOf(s))
	}
}

func TestStrokesAfterACrashAreNoPartOfThePath(t *testing.T) {
	h, err := New(&brittle{saving{replayed: replayed{maze{3, 24, 1, true}.target()}}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	d := driver{hunt: h}
	defer d.close()
	if err := d.returnTo(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	played, err := d.hold(t.Context(), strokesOf(target.Input{}, 100), func() error { return nil })
	if framesOf(played) != 41 || !target.Ended(err) {
		t.Errorf("a crash after frame 40 left %d frames: %v", framesOf(played), err)
	}
}

// counted is a game that must be replayed, and counts what that costs.
type counted struct {
	replayed
	starts, exchanges int
}

type countedRun struct {
	target.Run
	game *counted
}

func (c *counted) Start(ctx context.Context, how target.Start, out io.Writer) (target.Run, error) {
	c.starts++
	run, err := c.replayed.Start(ctx, how, out)
	return countedRun{run, c}, err
}

func (r countedRun) Play(ctx context.Context, inputs ...target.Input) error {
	r.game.exchanges++
	return r.Run.Play(ctx, inputs...)
}

func TestAGameIsStartedAgainOnlyIfThatPays(t *testing.T) {
	const room = `{"prefabs": {"wall": {"DebugType": {"label": "wall"}, "Solid": {}}}, "entities": [
		{"DebugType": {"label": "ada"}, "Transform": {"position": [0, 0]}, "Collider": {"size": [12, 12]}, "Velocity": {}, "Player": {}, "Input": {}},
		{"prefab": "wall", "Transform": {"position": [-100, 0]}, "Collider": {"size": [40, 240]}},
		{"prefab": "wall", "Transform": {"position": [100, 0]}, "Collider": {"size": [40, 240]}},
		{"prefab": "wall", "Transform": {"position": [0, -100]}, "Collider": {"size": [240, 40]}},
		{"prefab": "wall", "Transform": {"position": [0, 100]}, "Collider": {"size": [240, 40]}}]}`
	for frames, starts := range map[int64]int{6000: 1, 15_000: 2} {
		t.Run(fmt.Sprint(frames), func(t *testing.T) {
			soloTest(t)
			game := &counted{replayed: replayed{sceneOf(systems.Game(), room)}}
			s := hunted(t, game, Options{Frames: frames})
			if game.starts != starts || int64(game.exchanges) > frames/longestMove || s.Places < 9 {
				t.Errorf("%v, in %d starts and %d exchanges", s, game.starts, game.exchanges)
			}
		})
	}
}
