package bench

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/workload"
	"github.com/hitstop-go/hitstop/systems"
)

// rawFrames is the baseline for size and seeking: for each frame that follows the
// warm-up, the memory of the columns and events at its end, through the fastest zstd.
func rawFrames(tb testing.TB, n, frames int) (compressed [][]byte) {
	s, err := scene.Parse(systems.Game(), "crowd", workload.Crowd(n))
	check(tb, err)
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false))
	check(tb, err)
	var raw []byte
	for frame := int64(1); len(compressed) < frames; frame++ {
		*s.World.Input() = s.Input(frame)
		if s.World.RunFrame(); frame > warmUp {
			raw = appendRaw(raw[:0], s.World)
			compressed = append(compressed, encoder.EncodeAll(raw, nil))
		}
	}
	return compressed
}

// appendRaw leaves out the rows of absent components, which would only slow the baseline down.
func appendRaw(raw []byte, w *ecs.World) []byte {
	raw = append(raw, memoryOf(reflect.ValueOf(w.Slots()))...)
	for _, column := range w.Columns() {
		values, size := memoryOf(column.Values()), int(column.Type().Size())
		raw = append(raw, memoryOf(reflect.ValueOf(column.Present()))...)
		for slot := range tape.Bits(column.Present()).All() {
			raw = append(raw, values[int(slot)*size:][:size]...)
		}
	}
	for _, q := range w.Queues() {
		for _, slice := range []reflect.Value{q.Values(), reflect.ValueOf(q.IDs()), reflect.ValueOf(q.Causes())} {
			raw = append(raw, memoryOf(slice)...)
		}
	}
	return raw
}

func memoryOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}
