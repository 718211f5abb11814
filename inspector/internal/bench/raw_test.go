package bench

import (
	"os"
	"reflect"
	"testing"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A take is one run of a crowd, kept in two ways.
type take struct {
	file *os.File
	// raw is the baseline for size and seeking: for each frame, the memory of the
	// columns and events at its end, through the fastest zstd.
	raw [][]byte
}

func newTake(tb testing.TB, n, frames int) take {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false))
	check(tb, err)
	c, t := warmCrowd(tb, n), take{file: create(tb)}
	c.recordTo(tb, tape.ToFile(t.file))
	var memory []byte
	for range frames {
		c.run(tb, 1)
		memory = appendRaw(memory[:0], c.ecs)
		t.raw = append(t.raw, encoder.EncodeAll(memory, nil))
	}
	check(tb, c.Close())
	return t
}

func (t take) rawSize() (size int64) {
	for _, frame := range t.raw {
		size += int64(len(frame))
	}
	return size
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
