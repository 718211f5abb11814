package trace

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/hitstop-go/hitstop/internal/text"
)

// MaxLineBytes bounds one line, and a record that is spread over several.
const MaxLineBytes = 128 << 20

// A splitter cuts a stream of text into lines, whatever its encoding and line ends.
type splitter struct {
	decoder text.Decoder
	partial []byte
	// afterCR is set if the last line ended in a CR, so that an LF after it ends nothing.
	afterCR bool
	// searched is how much of partial is known to end no line.
	searched int
	// quoted says whether a string is open at the byte counted of partial.
	counted int
	quoted  bool
}

var errLongLine = fmt.Errorf("the line is longer than the limit of %d MiB", MaxLineBytes>>20)

// split hands over every line that p completes.
func (s *splitter) split(p []byte, take func(line string) error) error {
	s.makeRoom(2 * len(p))
	s.partial = s.decoder.Append(s.partial, p)
	start := 0
	var whole string // all the lines share one string, which saves making each
	for end := s.lineEnd(0); end >= 0; end = s.lineEnd(start) {
		if whole == "" {
			whole = string(s.partial)
		}
		line, endsCRLF := whole[start:end], s.afterCR && start == end && whole[end] == '\n'
		start, s.afterCR = end+1, whole[end] == '\r'
		s.searched, s.counted, s.quoted = start, start, false
		if endsCRLF {
			continue
		}
		if err := take(line); err != nil {
			return err
		}
	}
	if start > 0 {
		s.partial = append(s.partial[:0], s.partial[start:]...)
	}
	s.searched, s.counted = len(s.partial), s.counted-start
	if len(s.partial) > MaxLineBytes {
		return errLongLine
	}
	return nil
}

// lineEnd finds the end of the line that starts at start, or returns -1.
func (s *splitter) lineEnd(start int) int {
	// Looking a little way at a time keeps a file that has no LF at all from being searched again for each line.
	const stride = 4096
	for s.searched < len(s.partial) {
		window := s.partial[s.searched:min(s.searched+stride, len(s.partial))]
		lf := bytes.IndexByte(window, '\n')
		if lf >= 0 {
			window = window[:lf]
		}
		cr := bytes.IndexByte(window, '\r')
		switch {
		case cr >= 0 && (cr+1 == lf || !s.inString(start, s.searched+cr)):
			return s.searched + cr
		case cr >= 0:
			s.searched += cr + 1
		case lf >= 0:
			return s.searched + lf
		default:
			s.searched += len(window)
		}
	}
	return -1
}

// inString reports whether a CR is inside a string of a line of JSON, where fprintf's %s may have put it.
func (s *splitter) inString(start, at int) bool {
	if s.afterCR || s.partial[start] != '{' || at+1 < len(s.partial) && s.partial[at+1] == '{' {
		return false
	}
	for ; s.counted < at; s.counted++ {
		if c := s.partial[s.counted]; c == '\\' {
			s.counted++
		} else if c == '"' {
			s.quoted = !s.quoted
		}
	}
	return s.quoted
}

// makeRoom grows the line in a few large steps, since append's many small ones would leave five times its size as garbage.
func (s *splitter) makeRoom(more int) {
	if need := len(s.partial) + more; need > cap(s.partial) {
		size := 4 * need
		if size > MaxLineBytes/2 {
			size = MaxLineBytes + more
		}
		s.partial = append(make([]byte, 0, max(size, need)), s.partial...)
	}
}

// rest returns a last line that has no line end.
func (s *splitter) rest() string {
	line := string(s.partial)
	s.partial, s.searched, s.counted = nil, 0, 0
	return line
}

// trimLine takes off what is no part of a line: files joined end to end keep their byte-order marks, and a crash can leave zeros.
func trimLine(line string) string {
	if line != "" && line[0] == '{' && line[len(line)-1] == '}' {
		return line
	}
	return strings.TrimRight(strings.TrimPrefix(strings.TrimLeft(line, "\x00"), "\uFEFF"), "\x00\r")
}
