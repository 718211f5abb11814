package link

import (
	"errors"
	"io"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/saves"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/trace"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// stepCrash is the step that the inspector adds when a game crashes or hangs.
const stepCrash = "(crash)"

// A stream turns what a game sends into steps: a *trace.Importer or a *tape.Relay.
type stream interface {
	io.Writer
	EndFrame(frame int64) error
	Pipeline() *tape.Pipeline
	Stop() int64
	Abort()
}

// A recorder writes one run to out, in whichever form the game sends it.
type recorder struct {
	out      io.Writer
	stream   stream
	finished bool
	problems []target.Problem

	// storage is a page's saves, until they are written.
	storage *saves.Kept
	// sandbox is nil if the recording is to have no saves.
	sandbox                 *saves.Sandbox
	hasFrameZero            bool
	savesKept, savesLeftOut []string
}

var errMixed = errors.New("a game sends either trace lines or data, never both")

func (r *recorder) startTrace() {
	if r.stream == nil {
		r.stream = trace.NewImporter("its trace", tape.ToFile(r.out))
	}
}

func (r *recorder) writeTrace(lines []byte) error {
	r.startTrace()
	if _, isTrace := r.stream.(*trace.Importer); !isTrace {
		return errMixed
	}
	_, err := r.stream.Write(lines)
	return err
}

func (r *recorder) writeData(data []byte) error {
	if r.stream == nil {
		r.stream = tape.NewRelay(tape.ToFile(r.out))
	}
	if _, isData := r.stream.(*tape.Relay); !isData {
		return errMixed
	}
	_, err := r.stream.Write(data)
	return err
}

func (r *recorder) endFrame(frame int64) error {
	r.startTrace()
	if err := r.stream.EndFrame(frame); err != nil {
		return err
	}
	r.hasFrameZero = r.hasFrameZero || frame == 0
	if frame%framesBetweenSaves == 0 {
		r.keepSaves()
	}
	return nil
}

func (r *recorder) warnings() (all []string) {
	if importer, isTrace := r.stream.(*trace.Importer); isTrace {
		all = slices.Clone(importer.Warnings())
	}
	if len(r.savesLeftOut) > 0 {
		all = append(all, savesWarning(r.savesLeftOut))
	}
	return all
}

func (r *recorder) sync() error {
	if r.stream == nil || r.finished {
		return r.finishError()
	}
	r.keepSaves()
	return r.stream.Pipeline().Sync()
}

// finish may be called again.
func (r *recorder) finish() error {
	if r.stream != nil && !r.finished {
		r.keepSaves()
		r.stream.Abort()
	}
	r.finished = true
	return r.finishError()
}

func (r *recorder) finishError() error {
	if r.stream == nil {
		return nil
	}
	return r.stream.Pipeline().Err()
}

// recordCrash adds a Panic event, and the frame's input if that is known.
func (r *recorder) recordCrash(frame int64, input value.Value, message, output string) {
	pipe := r.stream.Pipeline()
	if layout, row, ok := pack(pipe, wire.ControlsResource, false, input); ok {
		pipe.Column(layout).Set(tape.WorldSlot, row)
	}
	if layout, row, ok := pack(pipe, roles.PanicEvent, true, value.OfObject(wire.Text("message", message), wire.Text("stack", output))); ok {
		const lastUnnamed = value.FirstUnnamedEvent + 1<<40 // beyond any that the trace has used
		copy(pipe.Emit(layout, lastUnnamed, 0).Blobs, row.Blobs)
	}
	pipe.Commit(frame, stepCrash, 0)
}

func pack(pipe *tape.Pipeline, name string, isEvent bool, v value.Value) (layout *value.Layout, row value.Row, ok bool) {
	if !v.Exists() {
		return nil, row, false
	}
	layout, err := pipe.Layout(name, isEvent, value.ShapeOf(v))
	if err != nil {
		return nil, row, false
	}
	row = layout.NewRow()
	return layout, row, layout.Pack(v, row)
}
