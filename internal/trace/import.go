// Package trace reads and writes traces: recordings as JSON Lines, which a
// game in any language can print. docs/traces.md specifies them.
package trace

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// Version is the newest version of traces that this build reads.
const Version = 1

// MaxLineBytes bounds one line.
const MaxLineBytes = 128 << 20

// An Importer turns the bytes of a trace, written to it in pieces of any
// size, into a recording. It holds one line at a time.
type Importer struct {
	// Restart, if set, is asked for a new sink when the trace starts over, as
	// it does when a game that appends is restarted. Otherwise that is an error.
	Restart func() tape.Sink

	name     string
	decoder  text.Decoder
	parser   jsontree.Parser
	partial  []byte
	line     int
	steps    *stepper
	warnings []string
	warned   map[string]bool
}

// NewImporter writes to sink. The name is for messages.
func NewImporter(name string, sink tape.Sink) *Importer {
	return &Importer{name: name, steps: newStepper(sink), warned: map[string]bool{}}
}

// Warnings lists what was odd about the trace but did not stop it being read.
func (im *Importer) Warnings() []string { return im.warnings }

func (im *Importer) warn(cause string) {
	const mostWarnings = 10
	if !im.warned[cause] && len(im.warnings) < mostWarnings {
		im.warned[cause] = true
		im.warnings = append(im.warnings, fmt.Sprintf("%s:%d: %s", im.name, im.line, cause))
	}
}

// Write reads every line that p completes.
func (im *Importer) Write(p []byte) (int, error) {
	searched := len(im.partial)
	im.partial = im.decoder.Append(im.partial, p)
	rest := im.partial
	for {
		end := bytes.IndexByte(rest[searched:], '\n')
		if end < 0 {
			break
		}
		end += searched
		if err := im.readLine(string(rest[:end]), false); err != nil {
			return 0, err
		}
		rest, searched = rest[end+1:], 0
	}
	if len(rest) > MaxLineBytes {
		return 0, fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB", im.name, im.line+1, MaxLineBytes>>20)
	}
	if len(rest) < len(im.partial) {
		im.partial = append(im.partial[:0], rest...)
	}
	return len(p), nil
}

// Sync makes every whole line so far readable in the sink.
func (im *Importer) Sync() error { return im.steps.sync() }

// Close reads a last line that has no line end, and finishes the recording.
func (im *Importer) Close() error {
	// A crash can leave a file padded with zeros.
	err := im.readLine(strings.TrimRight(string(im.partial), "\x00"), true)
	im.partial = nil
	if closeErr := im.steps.close(); err == nil && closeErr != nil {
		return fmt.Errorf("%s: %w", im.name, closeErr)
	}
	return err
}

// Abort stops the importer, leaving the sink with the steps so far.
func (im *Importer) Abort() { _ = im.steps.close() }

// A fault is a mistake at one place in a line.
type fault struct {
	offset int32
	cause  error
}

func (f *fault) Error() string { return f.cause.Error() }

func wrongType(n *jsontree.Node, what, want string) error {
	found := n.Kind.String()
	if n.Kind == jsontree.Number {
		found = text.Shorten(n.Text, 30)
	}
	return &fault{n.Offset, fmt.Errorf("%s must be %s, not %s", what, want, found)}
}

func (im *Importer) readLine(line string, last bool) error {
	im.line++
	// Files joined end to end keep their byte-order marks.
	line = strings.TrimPrefix(line, "\uFEFF")
	root, syntax := im.parser.Parse(line)
	var err error
	switch {
	case syntax != nil && last && syntax.CutOff:
		im.warn("the last line is cut off, so the trace is read up to the line before it")
	case syntax != nil:
		err = &fault{int32(syntax.Offset), fmt.Errorf("the line is not JSON: %w", syntax)}
	case root != nil:
		err = im.readObject(root)
	}
	if f := (*fault)(nil); errors.As(err, &f) {
		_, column := jsontree.Position(line, int(f.offset))
		return fmt.Errorf("%s:%d:%d: %w", im.name, im.line, column, f.cause)
	} else if err != nil {
		return fmt.Errorf("%s:%d: %w", im.name, im.line, err)
	}
	return nil
}

var (
	headerKeys = []string{"trace", "tickRate", "roles", "about", "game", "systems", "types", "lost"}
	stepKeys   = []string{"frame", "system", "set", "remove", "destroy", "events", "resources", "ns", "continues"}
)

func (im *Importer) readObject(root *jsontree.Node) error {
	if root.Kind != jsontree.Object {
		return wrongType(root, "a line", "an object")
	}
	frameNode := root.Member("frame")
	if frameNode == nil {
		if root.Member("trace") == nil && root.Member("roles") == nil && root.Member("tickRate") == nil {
			return errors.New(`the line has no "frame"`)
		}
		im.warnOfUnknown(root, headerKeys)
		if err := im.restartIf(im.steps.started); err != nil {
			return err
		}
		return im.steps.header(root)
	}
	frame, ok := frameNode.Int()
	if !ok || frame < -tape.MaxFrame || frame > tape.MaxFrame {
		return wrongType(frameNode, `"frame"`, fmt.Sprintf("a whole number within the limit of %d", int64(tape.MaxFrame)))
	}
	if err := im.restartIf(im.steps.started && frame < im.steps.frame && frame <= im.steps.first); err != nil {
		return err
	}
	if im.steps.started && frame < im.steps.frame {
		return &fault{frameNode.Offset, fmt.Errorf("the frame goes backwards, from %d to %d", im.steps.frame, frame)}
	}
	im.warnOfUnknown(root, stepKeys)
	return im.steps.line(frame, root)
}

func (im *Importer) restartIf(startsOver bool) error {
	if !startsOver || im.Restart == nil {
		return nil
	}
	err := im.steps.close()
	im.steps = newStepper(im.Restart())
	return err
}

func (im *Importer) warnOfUnknown(root *jsontree.Node, known []string) {
	for i := range root.Kids {
		if key := root.Kids[i].Key; text.Match(key, known) < 0 {
			im.warn(text.Unknown("key", key, known).Error() + "; it is ignored")
		}
	}
}
