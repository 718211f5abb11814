// Package trace reads and writes traces: recordings as JSON Lines, which a
// game in any language can print. docs/traces.md specifies them.
package trace

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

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

	name    string
	decoder text.Decoder
	parser  jsontree.Parser
	partial []byte
	line    int
	steps   *stepper
	// cut is the fault of a line that stops short. It is an error only once another line follows it.
	cut      error
	cutLine  int
	warnings []string
	warned   map[string]bool
}

// NewImporter writes to sink. The name is for messages.
func NewImporter(name string, sink tape.Sink) *Importer {
	return &Importer{name: name, steps: newStepper(sink), warned: map[string]bool{}}
}

// Warnings lists what was odd about the trace but did not stop it being read.
func (im *Importer) Warnings() []string { return im.warnings }

func (im *Importer) warn(line int, cause string) {
	const mostWarnings = 10
	if !im.warned[cause] && len(im.warnings) < mostWarnings {
		im.warned[cause] = true
		im.warnings = append(im.warnings, fmt.Sprintf("%s:%d: %s", im.name, line, cause))
	}
}

// Write reads every line that p completes.
func (im *Importer) Write(p []byte) (int, error) {
	searched := len(im.partial)
	im.makeRoom(2 * len(p))
	im.partial = im.decoder.Append(im.partial, p)
	rest := im.partial
	for {
		end := bytes.IndexByte(rest[searched:], '\n')
		if end < 0 {
			break
		}
		end += searched
		if err := im.readLine(string(rest[:end])); err != nil {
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

// makeRoom grows the line in a few large steps, since append's many small ones would leave five times its size as garbage.
func (im *Importer) makeRoom(more int) {
	if need := len(im.partial) + more; need > cap(im.partial) {
		size := 4 * need
		if size > MaxLineBytes/2 {
			size = MaxLineBytes + more
		}
		im.partial = append(make([]byte, 0, max(size, need)), im.partial...)
	}
}

// Sync makes every whole line so far readable in the sink.
func (im *Importer) Sync() error { return im.steps.sync() }

// Close reads a last line that has no line end, and finishes the recording.
func (im *Importer) Close() error {
	err := im.readLine(string(im.partial))
	if im.partial = nil; im.cut != nil {
		im.warn(im.cutLine, "the last line is cut off, so the trace is read up to the line before it")
	}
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

func (im *Importer) readLine(line string) error {
	im.line++
	// Files joined end to end keep their byte-order marks, and a crash can leave one padded with zeros.
	line = strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\x00\r")
	root, syntax := im.parser.Parse(line)
	if syntax != nil {
		if root = im.restartWithin(line); root == nil {
			return im.notJSON(line, syntax)
		}
	}
	if im.startsOver(root) {
		if err := im.restart(); err != nil {
			return im.locate(line, err)
		}
	}
	switch {
	case root == nil:
		return nil
	case im.cut != nil:
		return im.cut
	}
	return im.locate(line, im.readObject(root))
}

func (im *Importer) notJSON(line string, syntax *jsontree.SyntaxError) error {
	if im.cut != nil {
		return im.cut
	}
	if syntax.OverLimit {
		return im.locate(line, &fault{int32(syntax.Offset), fmt.Errorf("the line is refused: %w", syntax)})
	}
	err := im.locate(line, &fault{int32(syntax.Offset), fmt.Errorf("the line is not JSON: %w", syntax)})
	// Editors and shell redirects put a line end even after a line that was cut off.
	if syntax.CutOff && strings.HasPrefix(strings.TrimSpace(line), "{") {
		im.cut, im.cutLine = err, im.line
		return nil
	}
	return err
}

func (im *Importer) locate(line string, err error) error {
	if f, ok := errors.AsType[*fault](err); ok {
		_, column := jsontree.Position(line, int(f.offset))
		return fmt.Errorf("%s:%d:%d: %w", im.name, im.line, column, f.cause)
	} else if err != nil {
		return fmt.Errorf("%s:%d: %w", im.name, im.line, err)
	}
	return nil
}

var (
	headerKeys = []string{"trace", "tickRate", "roles", "about", "game", "systems", "types", "lost"}
	stepKeys   = []string{"frame", "system", "source", "set", "remove", "destroy", "events", "resources", "ns", "continues", "exact"}
)

func (im *Importer) readObject(root *jsontree.Node) error {
	if root.Kind != jsontree.Object {
		return wrongType(root, "a line", "an object")
	}
	if isHeader(root) {
		im.warnOfUnknown(root, headerKeys)
		return im.steps.header(root)
	}
	frameNode := root.Member("frame")
	if frameNode == nil {
		return errors.New(`the line has no "frame"`)
	}
	frame, ok := frameNode.Int()
	if !ok || frame < -tape.MaxFrame || frame > tape.MaxFrame {
		return wrongType(frameNode, `"frame"`, fmt.Sprintf("a whole number within the limit of %d", int64(tape.MaxFrame)))
	}
	if im.steps.started && frame < im.steps.frame {
		return &fault{frameNode.Offset, fmt.Errorf("the frame goes backwards, from %d to %d", im.steps.frame, frame)}
	}
	im.warnOfUnknown(root, stepKeys)
	return im.steps.line(frame, root)
}

func isHeader(root *jsontree.Node) bool {
	return root.Member("frame") == nil && (root.Member("trace") != nil || root.Member("roles") != nil || root.Member("tickRate") != nil)
}

// startsOver reports whether a line opens another run of the game, which is to be read.
func (im *Importer) startsOver(root *jsontree.Node) bool {
	if im.Restart == nil || root == nil || !im.steps.started && im.cut == nil {
		return false
	}
	if n := root.Member("frame"); n != nil {
		frame, ok := n.Int()
		return ok && frame < im.steps.frame && frame <= im.steps.first
	}
	return isHeader(root)
}

var lineStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\{\s*"(trace|frame)"`) })

// restartWithin finds the first line of a new run glued to the half line that a crash left.
func (im *Importer) restartWithin(line string) *jsontree.Node {
	const mostTried = 8
	if im.Restart == nil {
		return nil
	}
	for _, match := range lineStart().FindAllStringIndex(line, mostTried) {
		if root, _ := im.parser.Parse(line[match[0]:]); im.startsOver(root) {
			return root
		}
	}
	return nil
}

func (im *Importer) restart() error {
	err := im.steps.close()
	im.steps, im.cut = newStepper(im.Restart()), nil
	return err
}

func (im *Importer) warnOfUnknown(root *jsontree.Node, known []string) {
	for i := range root.Kids {
		if key := root.Kids[i].Key; text.Match(key, known) < 0 {
			im.warn(im.line, text.Unknown("key", key, known).Error()+"; it is ignored")
		}
	}
}
