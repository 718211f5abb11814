package hunt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// savedStates is how many of a linked game's slots are used. The game pays for each in memory.
const savedStates = 1024

// A startFailure is a game that would not start.
type startFailure struct{ error }

func (f *startFailure) Unwrap() error { return f.error }

// A driver runs one game, which it can bring back to the end of any path.
type driver struct {
	hunt *Hunt
	run  target.Run
	// buffer is the recording since the last return, and cursor reads it.
	buffer *buffer
	cursor *tape.Cursor
	// path leads to where the game stands, by way of restored: the state that the recording begins with.
	path, restored *path

	// slots has the paths whose ends a linked game has saved. The first is the start.
	slots    []*path
	nextSlot int
	// mustReplay is set once a restore has failed.
	mustReplay bool
	// isOffBudget is set for one that is no part of the search.
	isOffBudget bool
	// startTook is how long the game last took to start.
	startTook time.Duration
}

// restores reports whether returning costs no frames.
func (d *driver) restores() bool {
	_, rewinds := d.hunt.target.(target.Rewinder)
	return !d.mustReplay && (rewinds || len(d.slots) > 0)
}

// close ends the game.
func (d *driver) close() {
	if d.run != nil {
		_ = d.run.Close() // its recording is in memory, which cannot fail
		d.run, d.slots = nil, nil
	}
}

// returnTo restores the latest state that it can along a path, and plays the rest. The cursor is nil if the game did not start.
func (d *driver) returnTo(ctx context.Context, p *path) error {
	d.buffer, d.cursor = new(buffer), nil
	err := d.restore(ctx, p)
	if err != nil && ctx.Err() == nil && d.restores() {
		// Some state cannot be rebuilt, such as a field that is an interface.
		d.buffer, d.mustReplay = new(buffer), true
		err = d.restore(ctx, p)
	}
	if err != nil {
		return err
	}
	if err := d.sync(); err != nil {
		return err
	}
	if err := d.hunt.compileUntil(d.cursor.Recording()); err != nil {
		d.cursor = nil
		return err
	}
	// The path is set first, so that it covers whatever is found on the way.
	d.path = p
	err = d.replay(ctx, p.since(d.restored))
	return errors.Join(err, d.sync(), d.cursor.SeekNear(tape.EndOf(tape.MaxFrame)))
}

func (d *driver) replay(ctx context.Context, inputs []target.Input) error {
	// The opening is the user's own run, which is no part of the search.
	free := min(max(int(d.hunt.opening.length()-d.restored.length()), 0), len(inputs))
	if err := d.run.Play(ctx, inputs[:free]...); err != nil {
		return err
	}
	for batch := range slices.Chunk(inputs[free:], target.Batch) {
		if _, err := d.play(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) restore(ctx context.Context, p *path) error {
	if saver, ok := d.run.(target.Saver); ok && d.restores() {
		d.restored = p
		for !slices.Contains(d.slots, d.restored) {
			d.restored = d.restored.before
		}
		return saver.Restore(ctx, slices.Index(d.slots, d.restored), d.buffer)
	}
	d.close()
	how, err := d.startFor(p)
	if err != nil {
		return err
	}
	began := time.Now()
	run, err := d.hunt.target.Start(ctx, how, d.buffer)
	if err != nil {
		return &startFailure{err}
	}
	d.run, d.startTook = run, time.Since(began)
	saver, isSaver := run.(target.Saver)
	if !isSaver || d.mustReplay || run.Can(target.CanSave) != nil {
		return nil
	}
	// A game whose start cannot be saved is replayed instead.
	hasSaved := saver.Save(ctx, 0) == nil
	if hasSaved {
		d.slots, d.nextSlot = make([]*path, savedStates), 0
	}
	return nil
}

// startFor starts a built-in game at the last checkpoint along a path, and any other at its beginning.
func (d *driver) startFor(p *path) (how target.Start, err error) {
	d.hunt.mu.Lock()
	latest, from := d.hunt.checkpoints.latestOn(p)
	d.hunt.mu.Unlock()
	how, d.restored = d.hunt.start(), nil
	if from == nil || d.mustReplay {
		return how, nil
	}
	r, err := from.recording()
	if err != nil {
		return how, err
	}
	how.From, d.restored = r.Cursor(), latest
	return how, how.From.SeekNear(tape.EndOf(latest.end))
}

// checkpoint makes the present moment one that can be restored, if the game allows.
func (d *driver) checkpoint(ctx context.Context) error {
	if !d.restores() || d.path == nil {
		return nil
	}
	if saver, saves := d.run.(target.Saver); saves {
		d.nextSlot = d.nextSlot%(savedStates-1) + 1
		d.slots[d.nextSlot] = d.path
		return saver.Save(ctx, d.nextSlot)
	}
	d.hunt.mu.Lock()
	defer d.hunt.mu.Unlock()
	d.hunt.checkpoints.put(d.path, d.buffer)
	return nil
}

// hold plays strokes, and returns those that the budget had room for and the game got to. It leaves the path as it is. While the
// game plays, another goroutine calls meanwhile, for which the recording ends where it did before. So a hunt stays deterministic.
func (d *driver) hold(ctx context.Context, strokes []stroke, meanwhile func() error) ([]stroke, error) {
	var failure error
	var work sync.WaitGroup
	defer work.Wait() // also if the game panics
	work.Go(func() {
		defer catchPanic(&failure)
		failure = meanwhile()
	})
	before := d.run.Frame()
	frames, err := d.play(ctx, inputsOf(strokes))
	work.Wait()
	// A game that crashes does not finish the frame whose input is to blame.
	frames = min(frames, int(d.run.Frame()-before)+1)
	return firstFrames(strokes, frames), cmp.Or(err, failure, d.sync())
}

func (d *driver) play(ctx context.Context, inputs []target.Input) (int, error) {
	if d.isOffBudget {
		return len(inputs), d.run.Play(ctx, inputs...)
	}
	frames, err := d.hunt.spend(len(inputs))
	if err != nil {
		return 0, err
	}
	before := d.run.Frame()
	err = d.run.Play(ctx, inputs[:frames]...)
	d.hunt.mu.Lock()
	d.hunt.budget.played += d.run.Frame() - before
	d.hunt.mu.Unlock()
	if err == nil && frames < len(inputs) {
		err = errOver
	}
	return frames, err
}

// sync lets the cursor read all that has been played.
func (d *driver) sync() (err error) {
	if err := d.run.Sync(); err != nil {
		return err
	}
	if d.cursor == nil {
		d.cursor, err = d.hunt.open(snapshot{d.buffer, 0})
		return err
	}
	return d.cursor.Recording().Grow(int64(len(d.buffer.bytes())))
}
