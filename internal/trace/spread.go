package trace

import (
	"strings"
)

// shortestLoggerCut is the least length at which loggers are known to break a line in two.
const shortestLoggerCut = 1000

// A spread is an object that is still open at the end of a line. It may be a record
// that is pretty-printed, one that a crash cut off, or other text with a brace in it.
type spread struct {
	text strings.Builder
	line int
	// from and at are where the unread part of its first line starts, and where its brace is.
	from, at int
	prefix   string
	depth    int
	// last is the latest line that is not blank.
	last string
}

func newSpread(p passage, from, at int) *spread {
	s := &spread{line: p.line, from: from, at: at, prefix: p.text[from:at], last: p.text[at:]}
	s.text.WriteString(p.text)
	s.depth = depthOf(s.last, 0)
	return s
}

// depthOf counts the braces that are open after some text, up to where none is.
func depthOf(text string, depth int) int {
	for i, quoted := 0, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"' || c == '\n':
			quoted = !quoted && c == '"'
		case quoted:
		case c == '{':
			depth++
		case c == '}':
			depth--
			if depth == 0 {
				return 0
			}
		}
	}
	return depth
}

// withoutPrefix takes off a prefix like that of the first line, as logcat puts on every line.
func (s *spread) withoutPrefix(line string) (string, bool) {
	if n := len(s.prefix); n > 0 && len(line) >= n && lettersOf(s.prefix) != "" && lettersOf(line[:n]) == lettersOf(s.prefix) {
		return line[n:], true
	}
	return line, false
}

func (im *Importer) continueSpread(line string) error {
	s := im.spread
	own, hadPrefix := s.withoutPrefix(line)
	if im.startsAfresh(own) {
		if err := im.endSpread(); err != nil {
			return err
		}
		return im.scan(passage{line, im.line}, 0)
	}
	if hadPrefix && len(s.last) >= shortestLoggerCut { // broken anywhere, even in a string
		s.text.WriteString(own)
		s.depth = depthOf(s.text.String()[s.at:], 0)
	} else {
		s.text.WriteByte('\n')
		s.text.WriteString(own)
		s.depth = depthOf(own, s.depth)
	}
	if strings.TrimSpace(own) != "" {
		s.last = own
	}
	switch {
	case s.text.Len() > MaxLineBytes:
		return passage{line: s.line}.locate(im.name, errLongLine)
	case s.depth <= 0:
		return im.endSpread()
	}
	return nil
}

// startsAfresh reports whether a line opens a record of its own, rather than going on with the spread.
func (im *Importer) startsAfresh(line string) bool {
	at := strings.IndexByte(line, '{')
	if at < 0 {
		return false
	}
	before := strings.TrimSpace(im.spread.last)
	if prefix := strings.TrimSpace(line[:at]); strings.HasSuffix(prefix, `":`) || strings.HasSuffix(prefix, `':`) {
		return false
	} else if valueIsDue := strings.ContainsAny(before[len(before)-1:], ":,["); prefix == "" && !valueIsDue && len(before) < shortestLoggerCut {
		return true
	} else if at > 0 && prefix == "" {
		return false
	}
	if line == "{" {
		return strings.Contains(im.spread.text.String()[im.spread.at:], "\n ") // an inner brace would be indented too
	}
	root, _, err := im.parser.ParsePrinted(line, at)
	return err == nil && (root.Member("frame") != nil || isHeader(root)) && im.isRecord(root, line[:at])
}

// endSpread reads what has been gathered, which is all that there will be.
func (im *Importer) endSpread() error {
	s := im.spread
	im.spread = nil
	p := passage{strings.TrimRight(s.text.String(), " \t\n"), s.line}
	root, end, syntax := im.parser.ParsePrinted(p.text, s.at)
	switch {
	case syntax == nil && im.isRecord(root, s.prefix):
		after, err := im.take(p, root, s.prefix, end)
		if err != nil {
			return err
		}
		return im.scan(p, after)
	case syntax != nil && isMeant(p.text, s.from, s.at):
		if first, more, _ := strings.Cut(p.text[min(syntax.Offset, len(p.text)):], "\n"); s.depth > 0 && !syntax.CutOff && more != "" && first[0] == '"' {
			// It was cut off in a string, and what follows is other text.
			syntax.CutOff = true
			defer im.keepText(s.line+1, more)
		}
		return im.broken(p, s.at, syntax)
	}
	im.keepText(s.line, p.text[s.from:])
	return nil
}
