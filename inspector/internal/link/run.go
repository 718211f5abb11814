package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

const (
	canRestart = "restart"
	// What may be sent ahead of the game. Godot's WebSocket has buffers of a fixed size.
	mostStepsAhead = 256
	mostBytesAhead = 32 << 10
)

var errClosed = errors.New("the link is closed")

// A run is one connection from a game. It implements target.Playable, target.Editor and target.Saver.
type run struct {
	*peer
	launcher  *Launcher
	audience  target.Audience
	abilities []string
	// changed wakes the one goroutine that waits on the game.
	changed chan struct{}
	// done closes when the recording is finished, and disconnected when nothing more is read.
	done, disconnected chan struct{}
	closing            sync.Once

	mu       sync.Mutex
	controls target.Controls
	recorder
	// frame is the last that the game ended, or -1, and frameEnded is when.
	frame      int64
	frameEnded time.Time
	// While the game is held, asked is the last frame that it may play, and inputs are the steps up to it.
	held   bool
	asked  int64
	inputs []target.Input
	// leap is the first frames that had no end of their own, since that was last looked into.
	leap tape.Range
	// onReply, while a command waits, takes the game's answer.
	onReply func(refusal error)
	remarks []string
	// hung is how long the game was waited for in vain, if it was.
	hung time.Duration
	// err is why nothing more is recorded.
	err error
}

func startRun(l *Launcher, game *peer, audience target.Audience, out io.Writer) *run {
	r := &run{
		peer: game, launcher: l, audience: audience, abilities: wire.Names(game.hello.Member("can")),
		changed: make(chan struct{}, 1), done: make(chan struct{}), disconnected: make(chan struct{}),
		recorder: recorder{out: out, sandbox: game.process.saves(), storage: game.pageSaves}, frame: -1, held: audience != target.Player,
		controls: target.Controls{Buttons: slices.Clone(l.Inputs.Buttons), Axes: slices.Clone(l.Inputs.Axes)},
	}
	go r.read()
	return r
}

func (r *run) timeout() time.Duration { return r.launcher.AnswerTimeout() }

func (r *run) can(ability string) bool { return slices.Contains(r.abilities, ability) }

var abilityWords = map[target.Ability]string{
	target.CanSet: "set a field", target.CanDestroy: "destroy an entity", target.CanSave: "save and restore its state",
}

func (r *run) Can(ability target.Ability) error {
	if !r.can(string(ability)) {
		return fmt.Errorf("this game's link cannot %s", abilityWords[ability])
	}
	return nil
}

func (r *run) Controls() target.Controls {
	r.mu.Lock()
	defer r.mu.Unlock()
	return target.Controls{Buttons: slices.Clone(r.controls.Buttons), Axes: slices.Clone(r.controls.Axes)}
}

func (r *run) Frame() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.frame
}

func (r *run) Done() <-chan struct{} { return r.done }

func (r *run) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if errors.Is(r.err, errClosed) {
		return nil
	}
	return r.err
}

func (r *run) Warnings() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Concat(r.warnings(), r.remarks)
}

func (r *run) warn(remark string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remarks = append(r.remarks, remark)
}

func (r *run) Output() string { return r.process.lastOutput() }

func (r *run) Sync() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sync()
}

// wait returns once ready, which runs under the lock, is true. While the game is held, the limit starts again with each frame.
func (r *run) wait(ctx context.Context, limit time.Duration, ready func() bool) error {
	began, timer := time.Now(), time.NewTimer(limit)
	defer timer.Stop()
	for {
		r.mu.Lock()
		isReady, err := ready(), r.err
		if r.held && r.frameEnded.After(began) {
			began = r.frameEnded
		}
		r.mu.Unlock()
		left := limit - time.Since(began)
		switch {
		case isReady:
			return nil
		case err != nil:
			return err
		case left <= 0:
			r.giveUp(limit)
			continue
		}
		timer.Reset(left)
		select {
		case <-r.changed:
		case <-r.done:
		case <-ctx.Done():
			return ctx.Err()
		case <-timer.C:
		}
	}
}

// giveUp ends a game that does not answer. What it has sent is still read.
func (r *run) giveUp(waited time.Duration) {
	r.mu.Lock()
	r.hung = waited
	r.mu.Unlock()
	_ = r.socket.Close() // the reader sees to the rest
	<-r.done
}

// tell sends commands. If the game has gone, waiting for its answer says how.
func (r *run) tell(lines ...[]byte) {
	if err := r.command(r.timeout(), lines...); errors.Is(err, os.ErrDeadlineExceeded) {
		r.giveUp(r.timeout())
	}
}

// line spells a command.
func line(do string, fields ...value.Field) []byte { return wire.Line("do", do, fields...) }

func stepLine(input target.Input) []byte {
	fields := []value.Field{{Name: "input", Value: wire.Input(input.Hold, input.Axes)}}
	if input.Dt != 0 {
		fields = append(fields, value.Field{Name: "dt", Value: value.OfFloat64(max(input.Dt, 0))})
	}
	return line("step", fields...)
}

func (r *run) Play(ctx context.Context, inputs ...target.Input) error {
	for len(inputs) > 0 {
		var lines [][]byte
		for size := 0; len(lines) < min(len(inputs), mostStepsAhead); {
			var next []byte
			if i := len(lines); i > 0 && inputs[i].Equal(inputs[i-1]) {
				next = lines[i-1]
			} else {
				next = stepLine(inputs[i])
			}
			size += len(next)
			if size >= mostBytesAhead && len(lines) > 0 {
				break
			}
			lines = append(lines, next)
		}
		if err := r.step(ctx, lines, inputs[:len(lines)]); err != nil {
			return err
		}
		inputs = inputs[len(lines):]
	}
	return nil
}

func (r *run) Advance(ctx context.Context) error { return r.step(ctx, [][]byte{line("step")}, nil) }

func (r *run) step(ctx context.Context, lines [][]byte, inputs []target.Input) error {
	if err := r.Pause(ctx); err != nil {
		return err
	}
	r.mu.Lock()
	r.asked, r.inputs = r.asked+int64(len(lines)), slices.Clone(inputs)
	r.mu.Unlock()
	r.tell(lines...)
	if err := r.caughtUp(ctx); err != nil || !r.hasLeapt() {
		return err
	}
	// Leaving out an end is allowed, and skipping a frame is not. A game that skipped has steps left over,
	// and by the time that it answers another command it has played past the last frame that it was asked for.
	return r.ask(ctx, line("pause"), func() { r.leap = tape.Range{} })
}

func (r *run) hasLeapt() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.leap != tape.Range{}
}

func (r *run) caughtUp(ctx context.Context) error {
	limit := r.timeout()
	if r.audience != target.Nobody {
		limit = forever
	}
	return r.wait(ctx, limit, func() bool { return r.frame >= r.asked && r.onReply == nil })
}

// Pause also waits out a command whose caller was cancelled.
func (r *run) Pause(ctx context.Context) error {
	if err := r.caughtUp(ctx); err != nil || r.isHeld() {
		return err
	}
	return r.ask(ctx, line("pause"), func() { r.held, r.asked = true, r.frame })
}

func (r *run) isHeld() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.held
}

func (r *run) Resume() error {
	r.mu.Lock()
	r.held, r.inputs = false, nil
	err := r.err
	r.mu.Unlock()
	if err == nil {
		r.tell(line("play"))
	}
	return err
}

// ask sends a command that has a reply. If the game agrees, then runs under the lock, before any later line is read.
func (r *run) ask(ctx context.Context, command []byte, then func()) error {
	var refusal error
	r.mu.Lock()
	r.onReply = func(err error) {
		refusal = err
		if err == nil && then != nil {
			then()
		}
	}
	r.mu.Unlock()
	r.tell(command)
	if err := r.caughtUp(ctx); err != nil {
		return err
	}
	return refusal
}

func (r *run) Save(ctx context.Context, slot int) error { return r.askOfSlot(ctx, "save", slot, nil) }

func (r *run) Restore(ctx context.Context, slot int, out io.Writer) error {
	var finished error
	err := r.askOfSlot(ctx, "restore", slot, func() {
		finished = r.finish()
		// The game's first end says which frame it has gone back to.
		r.recorder, r.frame, r.asked = recorder{out: out}, -1, 0
	})
	if err != nil {
		return err
	}
	return finished
}

func (r *run) askOfSlot(ctx context.Context, do string, slot int, then func()) error {
	if err := cmp.Or(r.Can(target.CanSave), r.Pause(ctx)); err != nil {
		return err
	}
	return r.ask(ctx, line(do, value.Field{Name: "slot", Value: value.OfInt(int64(slot))}), then)
}

// Close returns only a failure to record.
func (r *run) Close() error {
	r.closing.Do(func() {
		r.mu.Lock()
		idle := r.err == nil && r.frame >= r.asked && r.onReply == nil
		r.end(errClosed)
		r.mu.Unlock()
		if !idle || !r.launcher.keepSpare(r) {
			r.dismiss(nil)
			<-r.disconnected
		} else if r.process == nil {
			r.tell(line("play"))
		}
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.finish()
}

// end finishes the recording, the first time. The lock is held.
func (r *run) end(why error) {
	if r.err == nil {
		r.err = cmp.Or(r.finish(), why)
		close(r.done)
	}
}

// dismiss closes the link, telling the game of any fault, and ends its process.
func (r *run) dismiss(fault error) {
	bye := line("bye")
	if fault != nil {
		bye = line("bye", wire.Text("error", fault.Error()))
	}
	_ = r.command(graceToQuit, bye) // the game may have gone
	_ = r.socket.Close()
	r.process.end()
}

// restart has a spare run's game connect again, through another door.
func (r *run) restart(ctx context.Context, d *door, limit time.Duration) (*peer, error) {
	defer r.socket.Close() //nolint:errcheck // the game has closed it already
	r.tell(line("restart", wire.Text("ticket", d.ticket.String())))
	return d.admit(ctx, r.process, limit)
}
