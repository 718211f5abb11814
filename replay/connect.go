package replay

import (
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// Connect records to an inspector that has started this game or is listening for it, and lets that
// pause, step, edit and replay the game. If there is none it returns nil, which does nothing.
// With HITSTOP_TRACE set to a path, it records to that file. See also [Options.LetTestersSave].
//
// A paused game waits in the frame's first call of Button, Axis, Dt or System. If the inspector
// goes, the game plays on, unless it is [Recorder.Headless].
func Connect(options Options) *Recorder {
	if r := connect(options); r != nil {
		return r
	}
	return recordForTester(options)
}

func connect(options Options) *Recorder {
	spelled, given := os.LookupEnv(wire.TicketVariable)
	if path := os.Getenv(wire.TraceVariable); !given && path != "" {
		r, err := Create(path, options)
		if err != nil {
			log.Print(err)
		}
		return r
	} else if !given {
		published, _ := os.ReadFile(wire.TicketFile()) // without it, nobody is listening
		spelled = string(published)
	}
	ticket, ok := wire.ParseTicket(spelled)
	if !ok {
		return nil
	}
	can := []value.Value{value.OfString("set")}
	if options.Destroy != nil {
		can = append(can, value.OfString("destroy"))
	}
	hello := wire.Line("link", "hello",
		value.Field{Name: "version", Value: value.OfInt(wire.Version)},
		wire.Text("token", ticket.Token),
		wire.Text("name", filepath.Base(os.Args[0])),
		value.Field{Name: "can", Value: value.OfList(can...)},
		value.Field{Name: wire.Welcome, Value: value.OfBool(true)})
	patience := linkPatience
	if given {
		patience = launchedPatience
	}
	conn := dial(ticket, hello)
	if conn == nil || !conn.awaitWelcome(patience) {
		return nil
	}
	if ticket.Mode == wire.Headless {
		options.PictureEvery, options.Budget = -1, -1
	}
	r := start(tape.ToFile(conn), options)
	r.file = conn
	r.link = &link{
		conn: conn, ticket: ticket, destroy: options.Destroy, held: ticket.Mode != wire.Play, ended: -1,
		usualDt: 1 / tape.Meta{TickRate: options.TickRate}.Rate(),
	}
	if r.Err() != nil {
		r.link.abandon(1)
	}
	return r
}

// Headless reports whether an inspector is playing the game with nobody watching. The game should then
// open no window, and run its frames in a loop as fast as it can. The recorder ends the process when the inspector has done.
func (r *Recorder) Headless() bool {
	return r != nil && r.link != nil && r.link.ticket.Mode == wire.Headless
}

// Hurried reports whether the inspector has more recorded frames waiting to be played. A game with
// a window gets through them far sooner if it runs the next at once, and not at its next tick.
func (r *Recorder) Hurried() bool {
	return r != nil && r.link != nil && len(r.link.conn.commands) > 0 && r.isHeld()
}

func (r *Recorder) isHeld() bool {
	if !r.enter() {
		return false
	}
	defer r.leave()
	return r.link.held
}

// A link is the game's end of docs/link.md. The methods of a nil one leave everything as the game has it.
type link struct {
	conn    *connection
	ticket  wire.Ticket
	destroy func(ID)
	usualDt float64

	held bool
	// begun is set once the running frame may be played, and ended is the last frame that the inspector was told of.
	begun bool
	ended int64
	// step is the command that the running frame obeys, if any, and hold and axes are its input.
	step value.Value
	hold []string
	axes map[string]float64
	// heldBefore is the hold of the step before.
	heldBefore []string
	// waitedFrames counts down the frames whose measured length may include a pause.
	waitedFrames int
}

// take makes a step the one that the running frame obeys.
func (l *link) take(step value.Value) {
	l.held, l.step, l.heldBefore = true, step, l.hold
	l.hold, l.axes = wire.ReadInput(step.Member("input"))
}

func (l *link) seeds() []string {
	if l == nil {
		return nil
	}
	return l.ticket.Seeds
}

func (l *link) control(c control, players float64) float64 {
	switch {
	case l == nil || !l.step.Member("input").Exists():
		return players
	case c.isAxis:
		return l.axes[c.name]
	case slices.Contains(l.hold, c.name):
		return 1
	}
	return 0
}

func (l *link) frameLength(measured float64) float64 {
	switch {
	case l == nil:
	case l.step.Exists():
		if dt, given := l.step.Member("dt").Float(); given {
			return dt
		}
		return l.usualDt
	case l.waitedFrames > 0:
		return min(measured, l.usualDt)
	}
	return measured
}

func (l *link) announce(c control) {
	if l != nil {
		key := map[bool]string{false: "buttons", true: "axes"}[c.isAxis]
		l.conn.add(wire.Line("link", "inputs", value.Field{Name: key, Value: value.OfList(value.OfString(c.name))}))
	}
}

// abandon closes the link. A game that nobody watches has nothing left to do.
func (l *link) abandon(status int) {
	if l.ticket.Mode == wire.Headless {
		os.Exit(status)
	}
	l.conn.cut()
}

// enterFrame is enter for a call that belongs to a frame, and so ends frame 0 and waits for a pause to end.
func (r *Recorder) enterFrame() bool {
	if !r.enter() {
		return false
	}
	if r.frame == 0 {
		r.look()
		r.leaveFrameZero()
	}
	r.awaitFrame()
	if r.stopped {
		r.leave()
		return false
	}
	return true
}

// awaitFrame obeys the inspector until the next frame may be played. It reports whether that had yet to be done.
func (r *Recorder) awaitFrame() bool {
	l := r.link
	if l == nil || l.begun || r.stopped {
		return false
	}
	l.begun, l.step, l.waitedFrames = true, (value.Value{}), l.waitedFrames-1
	if l.ended < 0 {
		r.pipe.EndFrame()
		r.tellEnd(0)
	}
	for !l.step.Exists() && !r.stopped {
		if l.held {
			// The game may have read its clock for this frame before the wait, and then the next one is long.
			l.waitedFrames = 2
		}
		command, open := l.conn.next(l.held)
		if !open {
			r.stopped = true
			l.abandon(0)
		} else if !command.Exists() {
			break
		} else {
			r.obey(command)
		}
	}
	return true
}

// reportFrame follows a frame's last step. A game that made no call before EndFrame has to wait for its next frame here.
func (r *Recorder) reportFrame(waitNow bool) {
	if r.link == nil || r.stopped {
		return
	}
	r.link.begun = false
	r.tellEnd(r.frame - 1)
	if waitNow {
		r.awaitFrame()
	}
}

func (r *Recorder) tellEnd(frame int64) {
	r.link.ended = frame
	r.tell(wire.Line("link", "end", value.Field{Name: "frame", Value: value.OfInt(frame)}))
}

// tell sends a message after every step so far. A held game waits for that, so that a crash in the next frame loses nothing.
func (r *Recorder) tell(message []byte) {
	conn, held := r.link.conn, r.link.held
	send := func(w *tape.Writer) error {
		err := w.Flush()
		conn.add(message)
		if !held {
			conn.sendSoon()
		}
		return err
	}
	if !held {
		r.pipe.Then(send)
		return
	}
	r.fail(r.pipe.Do(send))
	conn.send()
}
