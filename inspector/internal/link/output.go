package link

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/hitstop-go/hitstop/internal/text"
)

const (
	// mostSpooledBytes is how large the file may be found before it is emptied.
	mostSpooledBytes = 4 << 20
	// How much of a game's output an error shows.
	lastOutputBytes = 64 << 10
	lastOutputLines = 20
	lastOutputWidth = 300
)

// An output holds what a game prints. It is a file, not a pipe: a game must not die of a broken pipe if the inspector goes.
type output struct {
	// writer is the game's. It appends, so that the file can be emptied under it.
	writer *os.File

	mu sync.Mutex
	// reader has a position of its own, since on Windows even ReadAt moves that of a handle.
	reader *os.File
	// taken is how much of the file has been read into tail.
	taken int64
	tail  []byte
}

func newOutput() (*output, error) {
	reader, err := os.CreateTemp("", "hitstop-output-*")
	if err != nil {
		return nil, err
	}
	writer, err := os.OpenFile(reader.Name(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, errors.Join(err, reader.Close(), os.Remove(reader.Name()))
	}
	_ = os.Remove(reader.Name()) // Windows refuses while it is open; close tries again
	return &output{writer: writer, reader: reader}, nil
}

// take returns what is new, or the end of it if there is very much, and keeps the file small.
func (o *output) take() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	info, err := o.reader.Stat()
	if err != nil || info.Size() <= o.taken {
		return nil
	}
	from := max(o.taken, info.Size()-mostSpooledBytes/4)
	fresh, _ := io.ReadAll(io.NewSectionReader(o.reader, from, info.Size()-from)) // it is only a courtesy
	o.taken = info.Size()
	if o.taken > mostSpooledBytes && o.reader.Truncate(0) == nil {
		o.taken = 0
	}
	o.tail = append(o.tail, fresh[max(len(fresh)-lastOutputBytes, 0):]...)
	o.tail = o.tail[max(len(o.tail)-lastOutputBytes, 0):]
	return fresh
}

func (o *output) close() {
	o.take()
	_ = o.writer.Close() // nothing in the file is wanted any more
	_ = o.reader.Close()
	removeWhenFree(o.reader.Name())
}

// lastLines is for an error's message.
func (o *output) lastLines() string {
	o.mu.Lock()
	tail := string(o.tail)
	o.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(strings.NewReplacer("\r", "", "\t", "    ").Replace(tail)), "\n")
	first := max(len(lines)-lastOutputLines, 0)
	// Go gives the cause of a crash before its stacks, which may be long.
	for i, line := range slices.Backward(lines[:first]) {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			first = i
			break
		}
	}
	lines = lines[first:][:min(len(lines), lastOutputLines)]
	for i := range lines {
		lines[i] = text.Shorten(lines[i], lastOutputWidth)
	}
	return strings.Join(lines, "\n")
}
