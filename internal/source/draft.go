package source

import (
	"io"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/trace"
)

const draftEvery = 250 * time.Millisecond

// WriteDraft keeps out up to date with a growing recording until stop is called, so that a file is left
// if the program is killed. The draft is a trace, whatever the name asks for, and the caller then writes over it.
func WriteDraft(out io.Writer, path string, r *tape.Recording) (stop func()) {
	flush := func() error { return nil }
	if withoutGz(path) != path {
		packer := gzip.NewWriter(out)
		out, flush = packer, packer.Flush
	}
	draft, stopped := trace.NewDraft(out, r), make(chan struct{})
	var writing sync.WaitGroup
	writing.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(draftEvery):
			}
			if _, hasFrames := r.Frames(); hasFrames && (draft.CatchUp() != nil || flush() != nil) {
				return // writing the real file will meet the same error
			}
		}
	})
	return func() {
		close(stopped)
		writing.Wait()
	}
}
