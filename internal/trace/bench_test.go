package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// crowd is a trace of bodies that all move in every frame, with so many in each line.
func crowd(perLine int) []byte {
	const bodies, frames = 1000, 60
	random := rand.New(rand.NewPCG(1, 2))
	var b []byte
	for i := range bodies * frames {
		if i%perLine == 0 {
			b = fmt.Appendf(b, `{"frame":%d,"system":"Move","set":{`, i/bodies)
		}
		b = fmt.Appendf(b, `"%d":{"Transform":{"position":[%.6g,%.6g],"rotation":0},"Velocity":{"linear":[%.6g,%d]}},`,
			i%bodies, random.Float64()*1000, random.Float64()*1000, random.NormFloat64(), i%7)
		if (i+1)%perLine == 0 {
			b = append(b[:len(b)-1], "}}\n"...)
		}
	}
	return b
}

func BenchmarkImport(b *testing.B) {
	for _, perLine := range []int{1, 1000} {
		text := crowd(perLine)
		b.Run(fmt.Sprintf("%d/ours", perLine), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				im := NewImporter("t.jsonl", tape.ToFile(io.Discard))
				_, err := io.CopyBuffer(im, struct{ io.Reader }{bytes.NewReader(text)}, make([]byte, 64<<10))
				check(b, err)
				check(b, im.Close())
			}
		})
		b.Run(fmt.Sprintf("%d/baseline", perLine), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for line := range bytes.Lines(text) {
					var v any
					if err := json.Unmarshal(line, &v); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
