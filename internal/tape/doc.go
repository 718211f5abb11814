// Package tape is the recording itself: state in flat tables, steps that
// change it, the file format, and cursors that move through it both ways.
//
// A [Builder] turns writes into steps, a [Writer] encodes them, and a
// [Pipeline] joins the two across goroutines. A [Recording] indexes a file,
// which may still be growing, and each [Cursor] on it holds the state at one
// step. docs/format.md specifies the bytes.
package tape

import "fmt"

// Limits, all far above real use. They bound what a bad file can cost.
const (
	MaxEntities      = 4 << 20
	MaxLayouts       = 4096
	MaxSystems       = 4096
	MaxStepsInFrame  = 1 << 16
	MaxEventsInFrame = 8 << 20
	// MaxFrame keeps frame numbers exact in JSON.
	MaxFrame = 1<<53 - 1

	maxRecordBytes  = 256 << 20
	maxCatalogBytes = 16 << 20
	maxStateBytes   = 1 << 30
	maxChunkBytes   = 1 << 30
)

// A LimitError reports input that is beyond one of the limits.
type LimitError struct {
	What  string
	Limit int
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("more than the limit of %d %s", e.Limit, e.What)
}
