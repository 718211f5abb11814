package tape

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// When the Writer cuts. Short chunks make seeks quick and bound what damage
// takes; long ones spend less on keyframes.
const (
	runBytes         = 256 << 10
	longestRunBytes  = 32 << 20 // cut even in mid-frame
	chunkFrames      = 60
	busyChunkFrames  = 24
	busyChunkBytes   = 4 << 20
	largeChunkBytes  = 64 << 20
	catalogsPerBytes = 20 // a spare catalog is written once this many times its size has gone by
)

// A Writer encodes steps into records. After an error it must not be used again.
type Writer struct {
	sink    Sink
	catalog catalog
	order   systemOrder
	encoder stepEncoder
	foreign []Foreign

	catalogStale              bool
	catalogSize, sinceCatalog int

	started, open, inChunk bool
	frame                  int64
	frameSteps             int
	chunkFrames, keyBytes  int

	run      outStream
	runHead  outStream
	runSteps int
	runFirst int64
	key      Step
	control  []byte
	payload  []byte
}

// NewWriter returns a writer that has written nothing yet.
func NewWriter(sink Sink, meta Meta) *Writer {
	w := &Writer{sink: sink}
	w.encoder.state.reset()
	w.encoder.trends, w.encoder.spelled = trends{}, map[uint64]bool{}
	w.SetMeta(meta)
	return w
}

// SetMeta replaces what the recording says about itself. Call it before the first step.
func (w *Writer) SetMeta(meta Meta) {
	meta.Systems = slices.Clone(meta.Systems)
	w.catalog.meta, w.order, w.catalogStale = meta, systemOrder{}, true
	w.encoder.dt = 1 / float32(meta.Rate())
}

// Write adds a step that a Builder committed. Frames may not go backwards.
func (w *Writer) Write(s *Step) error {
	if len(s.layouts) > len(w.catalog.layouts) {
		w.catalog.layouts, w.catalogStale = s.layouts, true
	}
	if !w.started || s.Frame != w.frame {
		if err := w.startFrame(s.Frame); err != nil {
			return err
		}
	}
	w.frameSteps++
	if w.frameSteps > MaxStepsInFrame {
		return &LimitError{"steps in one frame", MaxStepsInFrame}
	}
	if IsSystem(s.System) && w.order.see(&w.catalog.meta.Systems, s.System) {
		w.catalogStale = true
	}
	if len(w.catalog.meta.Systems) > MaxSystems {
		return &LimitError{"systems", MaxSystems}
	}
	if w.runSteps == 0 {
		w.runFirst = s.Frame
	}
	w.runSteps++
	w.open = true
	w.runHead.uint(uint64(s.Frame - w.runFirst))
	w.runHead.text(s.System)
	w.runHead.uint(uint64(max(s.Nanos, 0)))
	if err := w.encoder.step(&w.run, s); err != nil || w.run.size() < longestRunBytes {
		return err
	}
	return w.Flush()
}

func (w *Writer) startFrame(frame int64) error {
	if frame < -MaxFrame || frame > MaxFrame || w.started && frame < w.frame {
		return fmt.Errorf("frame %d cannot follow frame %d", frame, w.frame)
	}
	if err := w.EndFrame(); err != nil {
		return err
	}
	full := !w.inChunk || w.chunkIsFull()
	if full {
		if err := w.Flush(); err != nil {
			return err
		}
	}
	w.started, w.frame, w.frameSteps, w.order.previous = true, frame, 0, ""
	w.chunkFrames++
	w.encoder.frame.reset()
	if full {
		return w.startChunk()
	}
	return nil
}

func (w *Writer) chunkIsFull() bool {
	changes := w.encoder.decoded - w.keyBytes
	return w.chunkFrames >= chunkFrames || w.chunkFrames >= busyChunkFrames && changes >= busyChunkBytes || changes >= largeChunkBytes
}

func (w *Writer) startChunk() error {
	w.catalogStale = w.catalogStale || w.sinceCatalog > catalogsPerBytes*w.catalogSize
	if err := w.putCatalog(0); err != nil {
		return err
	}
	w.encoder.state.key(&w.key)
	w.encoder.state.reset()
	w.encoder.startChunk()
	if err := w.encoder.step(&w.run, &w.key); err != nil {
		return err
	}
	w.inChunk, w.chunkFrames, w.keyBytes = true, 1, w.encoder.decoded
	h := header{kind: keyRecord, first: w.frame, last: w.frame}
	if len(w.key.Born)+len(w.key.Changes) > 0 {
		h.flags = flagFilled
	}
	defer w.run.reset()
	return w.put(h, w.run.control, w.run.bulk)
}

// EndFrame says that the current frame has no more steps.
func (w *Writer) EndFrame() error {
	w.open = false
	if w.run.size() >= runBytes {
		return w.Flush()
	}
	return nil
}

// Flush hands every step so far to the sink.
func (w *Writer) Flush() error {
	if w.runSteps == 0 {
		return nil
	}
	if err := w.putCatalog(0); err != nil {
		return err
	}
	w.control = binary.AppendUvarint(w.control[:0], uint64(w.runSteps))
	w.control = append(append(w.control, w.runHead.control...), w.run.control...)
	h := header{kind: runRecord, first: w.runFirst, last: w.frame}
	if w.open {
		h.flags = flagOpen
	}
	err := w.put(h, w.control, w.run.bulk)
	w.run.reset()
	w.runHead.reset()
	w.runSteps = 0
	return err
}

func (w *Writer) putCatalog(flags uint8) error {
	if !w.catalogStale {
		return nil
	}
	data, err := w.catalog.marshal()
	if err != nil {
		return err
	}
	err = w.put(header{kind: catalogRecord, flags: flags, first: w.frame, last: w.frame}, data, nil)
	w.catalogStale, w.catalogSize, w.sinceCatalog = false, len(w.payload), 0
	return err
}

func (w *Writer) put(h header, control, bulk []byte) error {
	w.payload = appendPayload(w.payload[:0], control, bulk)
	if max(len(control), len(w.payload)) > maxRecordBytes {
		return &LimitError{"MiB in one step", maxRecordBytes >> 20}
	}
	w.sinceCatalog += len(w.payload)
	return w.sink.put(record{h, w.payload})
}

// Close flushes, and finishes the file with a spare catalog and the index.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		return err
	}
	if err := w.putForeign(); err != nil {
		return err
	}
	w.catalogStale = true
	if err := w.putCatalog(flagFinal); err != nil {
		return err
	}
	return w.sink.close()
}
