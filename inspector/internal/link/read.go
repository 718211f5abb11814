package link

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/trace"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

const (
	maxMessageBytes = 1 << 20
	maxDataBytes    = 128 << 20
	maxInputs       = 1024
	// graceToExit is how long after closing the link a game has to show its exit status.
	graceToExit = 3 * time.Second
)

// errGone is the connection ending, which is no fault of what the game sent.
var errGone = errors.New("the game closed the link")

// read takes in all that the game sends, and then works out how it ended.
func (r *run) read() {
	defer close(r.disconnected)
	in := reader{run: r, in: bufio.NewReaderSize(r.in, maxMessageBytes), line: 1}
	err := r.locked(in.hello)
	for err == nil {
		in.line++
		err = in.next()
	}
	r.mu.Lock()
	closed, hung, frame := r.err != nil, r.hung, r.frame
	r.mu.Unlock()
	switch {
	case closed:
	case !errors.Is(err, errGone):
		err = fmt.Errorf("line %d from the game: %w", in.line, err)
		r.dismiss(err)
		_ = r.locked(func() error { r.end(err); return nil })
	default:
		stopped := r.howItStopped(frame, hung)
		_ = r.locked(func() error { r.noteEnding(stopped); r.end(stopped); return nil })
	}
}

// locked does some work, unless the run has ended: a game that is kept for restarting may still send.
func (r *run) locked(work func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil {
		return nil
	}
	return work()
}

func (r *run) howItStopped(frame int64, hung time.Duration) *target.Stopped {
	stopped := &target.Stopped{Frame: frame, How: target.Quit, Detail: "it closed the link"}
	if hung > 0 {
		stopped.How, stopped.Detail = target.Hung, fmt.Sprintf("no answer for %v", hung)
	} else if r.process.exitsWithin(graceToExit) {
		stopped.Detail = r.process.status()
		if !r.process.cmd.ProcessState.Success() {
			stopped.How = target.Crashed
		}
	}
	r.dismiss(nil)
	stopped.Output = r.process.lastOutput()
	return stopped
}

// noteEnding counts the frame in which a game quit as played. After a crash it records
// the frame that the game did not finish, so that playing the recording again gets there too.
func (r *run) noteEnding(stopped *target.Stopped) {
	if r.frame < 0 {
		return
	}
	if stopped.How == target.Quit {
		r.frame = max(r.stream.Stop(), r.frame)
		stopped.Frame = r.frame
		return
	}
	frame := max(r.stream.Stop(), r.frame+1)
	var input value.Value
	if i := int64(len(r.inputs)) - 1 - (r.asked - frame); i >= 0 && i < int64(len(r.inputs)) {
		input = wire.Input(r.inputs[i].Hold, r.inputs[i].Axes)
	}
	r.recordCrash(frame, input, fmt.Sprintf("the game %s (%s)", stopped.How, stopped.Detail), stopped.Output)
}

// A reader tells a game's messages from its trace.
type reader struct {
	*run
	in     *bufio.Reader
	parser jsontree.Parser
	line   int
}

func (r *reader) hello() error {
	version, ok := r.peer.hello.Member("version").Integer()
	if !ok {
		return errors.New(`the hello has no "version"`)
	} else if version != wire.Version {
		return fmt.Errorf("the game speaks version %d of the link, and this inspector speaks version %d", int64(version), wire.Version)
	}
	return r.addControls(r.peer.hello)
}

func (r *reader) next() error {
	line, err := r.in.ReadSlice('\n')
	start := bytes.TrimSpace(line)
	switch {
	case err != nil && !errors.Is(err, bufio.ErrBufferFull):
		return errGone
	case len(start) == 0:
		return nil
	case start[0] != '{':
		return fmt.Errorf("it is not a JSON object: %s", text.Quote(text.Shorten(string(start), 60)))
	case err != nil:
		return r.longLine(line)
	}
	if bytes.Contains(line, []byte(`"link"`)) {
		root, syntax := r.parser.Parse(string(line))
		if syntax != nil {
			return fmt.Errorf("it is not JSON: %w", syntax)
		}
		if slices.ContainsFunc(root.Kids, func(kid jsontree.Node) bool { return kid.Key == "link" }) {
			return r.message(value.FromJSON(root))
		}
	}
	return r.locked(func() error {
		r.noteProblems(line)
		return r.writeTrace(line)
	})
}

// longLine passes on a line of the trace in pieces. The importer has its own limit.
func (r *reader) longLine(piece []byte) (err error) {
	if bytes.HasPrefix(bytes.TrimLeft(piece, "{ "), []byte(`"link"`)) {
		return fmt.Errorf("the message is longer than the limit of %d MiB", maxMessageBytes>>20)
	}
	var whole []byte
	for more := true; ; {
		if err := r.locked(func() error { return r.writeTrace(piece) }); err != nil {
			return err
		}
		if len(whole) < trace.MaxLineBytes {
			whole = append(whole, piece...)
		}
		if !more {
			return r.locked(func() error { r.noteProblems(whole); return nil })
		}
		piece, err = r.in.ReadSlice('\n')
		more = errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !more {
			return errGone
		}
	}
}

func (r *reader) message(m value.Value) error {
	kind, _ := m.Member("link").Text()
	if kind == "data" {
		return r.data(m.Member("bytes"))
	}
	return r.locked(func() error {
		defer r.wake()
		switch kind {
		case "end":
			return r.endFrame(m.Member("frame"))
		case "reply":
			return r.reply(m.Member("error"))
		case "inputs":
			return r.addControls(m)
		}
		return text.Unknown("message", kind, []string{"end", "reply", "inputs", "data"})
	})
}

// wake needs the lock. Whoever waits for the last of many frames is left to sleep through the others.
func (r *run) wake() {
	if r.frame < r.asked {
		return
	}
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

func (r *reader) data(size value.Value) error {
	left, ok := size.Integer()
	if !ok || left > maxDataBytes {
		return fmt.Errorf(`"bytes" must be a whole number within the limit of %d MiB`, maxDataBytes>>20)
	}
	for left > 0 {
		piece, err := r.in.Peek(min(int(left), r.in.Size()))
		if err != nil {
			return errGone
		}
		if err := r.locked(func() error { return r.writeData(piece) }); err != nil {
			return err
		}
		_, _ = r.in.Discard(len(piece)) // it is in the buffer
		left -= uint64(len(piece))
	}
	return nil
}

func (r *reader) endFrame(number value.Value) error {
	bits, ok := number.Integer()
	frame, first := int64(bits), r.frame < 0
	leaps := !first && frame > r.frame+1
	if leaps && r.leap == (tape.Range{}) {
		r.leap = tape.Range{From: r.frame, To: frame}
	}
	overruns := !first && frame > r.asked
	switch {
	case !ok || frame < 0 || frame > tape.MaxFrame:
		return errors.New(`an end needs a "frame", which is a whole number from 0`)
	case frame < r.frame:
		return fmt.Errorf("the frame goes backwards, from %d to %d", r.frame, frame)
	case overruns && r.leap != (tape.Range{}) && (leaps || r.held):
		return fmt.Errorf("the game skipped from frame %d to frame %d, so its inputs would land on the wrong frames; it must count every frame", r.leap.From, r.leap.To)
	case overruns && r.held:
		return fmt.Errorf("the game played frame %d, though it was held at frame %d", frame, r.asked)
	}
	if err := r.recorder.endFrame(frame); err != nil {
		return err
	}
	if frame != r.frame {
		r.frame, r.frameEnded = frame, time.Now()
	}
	if first {
		r.asked = frame
	}
	return nil
}

func (r *reader) reply(problem value.Value) error {
	if r.onReply == nil {
		return errors.New("it is a reply, and no command waits for one")
	}
	// An edit's step belongs to the frame that ended last.
	if err := r.recorder.endFrame(max(r.frame, 0)); err != nil {
		return err
	}
	var err error
	if why, _ := problem.Text(); why != "" {
		err = refusal(why)
	}
	r.onReply(err)
	r.onReply = nil
	return nil
}

// A refusal is a game's reason for not obeying a command. The link goes on.
type refusal string

func (r refusal) Error() string {
	return "the game refused: " + text.Shorten(text.Clean(string(r)), 300)
}

func (r *reader) addControls(m value.Value) error {
	for key, known := range map[string]*[]string{"buttons": &r.controls.Buttons, "axes": &r.controls.Axes} {
		for _, name := range wire.Names(m.Member(key)) {
			if slices.Contains(*known, name) {
				continue
			}
			if len(r.controls.Buttons)+len(r.controls.Axes) == maxInputs {
				return fmt.Errorf("the game has more inputs than the limit of %d", maxInputs)
			}
			*known = append(*known, name)
		}
	}
	return nil
}
