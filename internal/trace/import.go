// Package trace reads and writes traces: recordings as JSON Lines, which a
// game in any language can print. docs/traces.md specifies them.
package trace

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// Version is the newest version of traces that this build reads.
const Version = 1

// An Importer turns the bytes of a trace, written to it in pieces of any
// size, into a recording. It holds one line at a time.
type Importer struct {
	// Restart, if set, is asked for a new sink when the trace starts over, as
	// it does when a game that appends is restarted. Otherwise that is an error.
	Restart func() tape.Sink
	// Rejoin lets a run go on past a repeat of its header, if its frames go on too.
	Rejoin bool
	// Roles, in canonical spelling, are laid over the header's to tell which fields must hold numbers.
	Roles map[string]string

	name     string
	splitter splitter
	parser   jsontree.Parser
	line     int
	inArray  bool
	spread   *spread
	// wrapping is the letters of the latest prefix.
	wrapping string
	steps    *stepper
	// header is the latest one, and repeated is set from a repeat of it until the next frame.
	header   *header
	repeated bool
	// cut is the fault of a line that stops short. It is an error only once more of its run follows it.
	cut      error
	cutLine  int
	warnings []string
	warned   map[string]bool
}

// NewImporter writes to sink. The name is for messages.
func NewImporter(name string, sink tape.Sink) *Importer {
	im := &Importer{name: name, warned: map[string]bool{}}
	im.steps = newStepper(sink, im)
	return im
}

// Warnings lists what was odd about the trace but did not stop it being read.
func (im *Importer) Warnings() []string { return im.warnings }

// warn says each kind of thing once.
func (im *Importer) warn(line int, kind, message string) {
	const mostWarnings = 10
	if !im.warned[kind] && len(im.warnings) < mostWarnings {
		im.warned[kind] = true
		im.warnings = append(im.warnings, fmt.Sprintf("%s:%d: %s", im.name, line, message))
	}
}

// Write reads every line that p completes.
func (im *Importer) Write(p []byte) (int, error) {
	if err := im.splitter.split(p, im.readLine); err == errLongLine { //nolint:errorlint // only the splitter's own lacks a place
		return 0, passage{line: im.line + 1}.locate(im.name, err)
	} else if err != nil {
		return 0, err
	}
	return len(p), nil
}

// Sync makes every whole line so far readable in the sink.
func (im *Importer) Sync() error { return im.steps.sync() }

// Close reads a last line that has no line end, and finishes the recording.
func (im *Importer) Close() error {
	err := im.readLine(im.splitter.rest())
	for err == nil && im.spread != nil {
		err = im.endSpread()
	}
	if im.cut != nil {
		im.warn(im.cutLine, "cut", "the last line is cut off, so the trace is read up to the line before it")
	}
	if closeErr := im.steps.close(); err == nil && closeErr != nil {
		return fmt.Errorf("%s: %w", im.name, closeErr)
	}
	return err
}

// Abort stops the importer, leaving the sink with the steps so far.
func (im *Importer) Abort() { _ = im.steps.close() }

// keepText keeps what is no record, such as a banner or a traceback, as Log events.
func (im *Importer) keepText(line int, passage string) {
	for message := range strings.Lines(passage) {
		if strings.Contains(message, "\x1b") {
			message = colours().ReplaceAllString(message, "")
		}
		message = strings.TrimRight(message, " \t\r\n")
		if message == "" {
			continue
		}
		im.warn(line, "text", "text that is no line of the trace is kept as Log events, starting with "+text.Quote(message))
		im.steps.log(message)
	}
}

func (im *Importer) noteCut(line int, err error) {
	if im.cut == nil {
		im.cut, im.cutLine = err, line
	}
}

// firstOf prefers the fault of an earlier line that was cut off.
func (im *Importer) firstOf(err error) error {
	if im.cut != nil {
		return im.cut
	}
	return err
}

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

var (
	headerKeys = []string{"trace", "tickRate", "roles", "about", "until", "bookmarks", "game", "systems", "types", "lost", "records", "adapter"}
	stepKeys   = []string{"frame", "system", "source", "function", "set", "vars", "remove", "destroy", "events", "resources", "ns", "continues", "exact"}
)

func (im *Importer) readRecord(p passage, root *jsontree.Node) error {
	frameNode := root.Member("frame")
	if frameNode == nil && isHeader(root) {
		return im.readHeader(p, root)
	}
	if im.startsOver(root) {
		if err := im.restart(); err != nil {
			return p.locate(im.name, err)
		}
	}
	im.repeated = false
	if im.cut != nil {
		return im.cut
	}
	return p.locate(im.name, im.readStep(frameNode, root))
}

func (im *Importer) readStep(frameNode, root *jsontree.Node) error {
	if frameNode == nil {
		return errors.New(`the line has no "frame"`)
	}
	frame, ok := unquoted(frameNode).Int()
	if !ok || frame < -tape.MaxFrame || frame > tape.MaxFrame {
		return wrongType(frameNode, `"frame"`, fmt.Sprintf("a whole number within the limit of %d", int64(tape.MaxFrame)))
	}
	if im.steps.started && frame < im.steps.frame {
		return &fault{frameNode.Offset, fmt.Errorf("the frame goes backwards, from %d to %d", im.steps.frame, frame)}
	}
	im.warnOfUnknown(root, stepKeys)
	return im.steps.line(frame, root)
}

// unquoted lets a number be in quotes.
func unquoted(n *jsontree.Node) *jsontree.Node {
	if n.Kind == jsontree.String {
		return &jsontree.Node{Kind: jsontree.Number, Text: n.Text, Offset: n.Offset}
	}
	return n
}

func (im *Importer) readHeader(p passage, root *jsontree.Node) error {
	im.warnOfUnknown(root, headerKeys)
	h, err := readHeader(root)
	if err != nil {
		return p.locate(im.name, err)
	}
	same := h.TickRate == im.steps.meta.TickRate && maps.Equal(h.Roles, im.steps.meta.Roles)
	switch {
	case !im.steps.started:
		im.header, im.cut = h, nil
		err = im.steps.declare(h)
	case im.Restart != nil && same && im.Rejoin:
		im.header, im.repeated = h, true
	case im.Restart != nil:
		im.header = h
		err = im.restart()
	case im.cut != nil:
		return im.cut
	case !same:
		err = errors.New("a header must come before the first frame")
	}
	return p.locate(im.name, err)
}

func isHeader(root *jsontree.Node) bool {
	return root.Member("frame") == nil && (root.Member("trace") != nil || root.Member("roles") != nil || root.Member("tickRate") != nil)
}

// startsOver reports whether a step opens another run of the game, which is to be read.
func (im *Importer) startsOver(root *jsontree.Node) bool {
	switch {
	case im.Restart == nil || !im.steps.started:
		return false
	case im.repeated:
		frame, _ := frameOf(root)
		return im.cut != nil || frame < im.steps.frame || frame == im.steps.first || im.steps.restatedBy(root)
	}
	return im.goesBackToStart(root)
}

// goesBackToStart tells a restart from a frame that is merely out of order. Games count from 0 or 1, and need not do the same each time.
func (im *Importer) goesBackToStart(root *jsontree.Node) bool {
	frame, ok := frameOf(root)
	if !ok || frame >= im.steps.frame {
		return false
	}
	return frame == im.steps.first || frame <= 1 && frame < im.steps.first || im.steps.restatedBy(root) && frame <= max(im.steps.first, 1)
}

func frameOf(root *jsontree.Node) (int64, bool) {
	if n := root.Member("frame"); n != nil {
		return unquoted(n).Int()
	}
	return 0, false
}

// restart begins another run. A level that starts again need not repeat the header.
func (im *Importer) restart() error {
	err := im.steps.close()
	im.steps, im.cut, im.repeated = newStepper(im.Restart(), im), nil, false
	if err == nil && im.header != nil {
		err = im.steps.declare(im.header)
	}
	return err
}

func isKnown(key string, known []string) bool {
	return slices.Contains(known, key) || text.Match(key, known) >= 0
}

func knownKeys(root *jsontree.Node, known []string) (n int) {
	for i := range root.Kids {
		if isKnown(root.Kids[i].Key, known) {
			n++
		}
	}
	return n
}

func (im *Importer) warnOfUnknown(root *jsontree.Node, known []string) {
	for i := range root.Kids {
		if key := root.Kids[i].Key; !isKnown(key, known) && !im.warned[key] {
			im.warn(im.line, strings.Clone(key), text.Unknown("key", key, known).Error()+"; it is ignored")
		}
	}
}
