package trace

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/hitstop-go/hitstop/internal/jsontree"
)

// A record is one of a trace's JSON objects. It is usually a line, but games
// print records among other text, behind a logger's prefix, spread over many
// lines, or as the items of one array. This file finds them.

// A passage is some text of the file and the number of its first line.
type passage struct {
	text string
	line int
}

var (
	// recordStart matches what is plainly meant as a record. Any key may come first, since many languages keep no order.
	recordStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\{\s*\\?["']?(frame|trace|tickRate|roles|system|set|events|destroy|remove|resources|source)\\?["']?\s*[:=]`)
	})
	// colours matches a terminal's codes for them.
	colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*[mK]") })
)

// Resembles reports whether some text has the start of a trace's record in it.
func Resembles(text string) bool { return recordStart().MatchString(text) }

func (im *Importer) readLine(line string) error {
	im.line++
	line = trimLine(line)
	if im.spread != nil {
		return im.continueSpread(line)
	}
	return im.scan(passage{line, im.line}, 0)
}

// scan reads all the records and text in a passage, from one of its bytes on.
func (im *Importer) scan(p passage, at int) (err error) {
	for err == nil {
		at = im.skipPunctuation(p.text, at)
		if at == len(p.text) {
			break
		}
		at, err = im.next(p, at)
	}
	return err
}

// skipPunctuation passes over space, comments, and the brackets and commas of an array of records.
func (im *Importer) skipPunctuation(line string, at int) int {
	for at < len(line) && line[at] != '{' {
		at = jsontree.SkipSpace(line, at)
		if at == len(line) {
			break
		}
		after := jsontree.SkipSpace(line, at+1)
		endsOrOpens := after == len(line) || line[after] == '{'
		switch c := line[at]; {
		case c == '[' && endsOrOpens:
			im.inArray = true
		case c == ']' && im.inArray:
			im.inArray = false
		case c != ',' || !endsOrOpens && line[after] != ']':
			return at
		}
		at = after
	}
	return at
}

// next reads the first record from a byte on, or else the rest as text. It returns where it stopped.
func (im *Importer) next(p passage, from int) (int, error) {
	// The tries are few, so that a line of many braces is not parsed over and over.
	const mostTried = 8
	line := p.text
	for at, tries := from, 0; tries < mostTried; tries++ {
		skip := strings.IndexByte(line[at:], '{')
		if skip < 0 {
			break
		}
		at += skip
		if inner, ok := escapedRecord(line, at); ok {
			im.noteWrapping(line[from:at])
			return len(line), im.scan(passage{inner, p.line}, 0)
		}
		root, end, syntax := im.parser.ParsePrinted(line, at)
		switch prefix := line[from:at]; {
		case syntax == nil && im.isRecord(root, prefix):
			return im.take(p, root, prefix, end)
		case syntax != nil && syntax.CutOff && im.spread == nil:
			im.spread = newSpread(p, from, at)
			return len(line), nil
		case syntax != nil && isMeant(line, from, at):
			return len(line), im.broken(p, at, syntax)
		}
		at++
	}
	if strings.TrimSpace(line[:from]) == "" {
		from = 0 // a traceback's indentation is part of it
	}
	im.keepText(p.line, line[from:])
	return len(line), nil
}

// take reads a record, and decides what to make of the rest of its line.
func (im *Importer) take(p passage, root *jsontree.Node, prefix string, end int) (int, error) {
	if prefix != "" {
		im.noteWrapping(prefix)
		if strings.HasSuffix(strings.TrimSpace(prefix), "[") {
			im.inArray = true
		}
	}
	wasInArray, after := im.inArray, im.skipPunctuation(p.text, end)
	rest := p.text[after:]
	if rest != "" && prefix == "" && !wasInArray && strings.ContainsRune(`}],"`, rune(rest[0])) {
		return after, p.locate(im.name, &fault{int32(after), errors.New("the line is not JSON: it goes on after its last brace")})
	}
	if err := im.readRecord(p, root); err != nil || prefix == "" || Resembles(rest) {
		return after, err
	}
	return len(p.text), nil // a logger's suffix
}

// escapedRecord finds a record inside a JSON string, as structured loggers and browsers' consoles write it.
func escapedRecord(line string, at int) (string, bool) {
	if !strings.HasPrefix(line[at:], `{\"`) && !strings.HasPrefix(line[at:], `{ \"`) {
		return "", false
	}
	n, _, err := new(jsontree.Parser).ParsePrinted(`"`+line[at:], 0)
	if err != nil || !Resembles(n.Text) {
		return "", false
	}
	return strings.TrimSpace(n.Text), true
}

// isRecord tells a trace's own objects from other JSON that a game prints.
func (im *Importer) isRecord(root *jsontree.Node, prefix string) bool {
	has := func(key string, kind jsontree.Kind) bool { n := root.Member(key); return n != nil && n.Kind == kind }
	hasFrame := root.Member("frame") != nil
	switch {
	case hasFrame && prefix == "", has("set", jsontree.Object), has("events", jsontree.Array), has("roles", jsontree.Object), has("trace", jsontree.Number):
		return true
	case hasFrame:
		// Behind a prefix it might be the frame of an animation.
		return knownKeys(root, stepKeys) > 1 || len(root.Kids) == 1 && lettersOf(prefix) == im.wrapping
	case prefix == "" && isHeader(root) && !im.steps.started:
		return true
	}
	return len(root.Kids) > 0 && prefix == "" && knownKeys(root, stepKeys) == len(root.Kids) || isHeader(root) && knownKeys(root, headerKeys) == len(root.Kids)
}

// isMeant reports whether an object that does not parse is plainly a record.
func isMeant(line string, from, at int) bool {
	const longestStart = 200
	start := line[at:min(at+longestStart, len(line))]
	if match := recordStart().FindStringIndex(start); match != nil && match[0] == 0 {
		// Behind a prefix, as in "state: {frame: 2}", it takes more to be sure.
		return at == from || strings.Contains(start[:match[1]], `"`)
	}
	// It may be cut off within its first key, or start with one of its own.
	return at == from && (!strings.Contains(start, ":") && strings.HasPrefix(start+`"`, `{"`) || strings.Contains(line[at:], `"frame"`))
}

// noteWrapping deals with the text before a record. A logger's prefix, which differs
// only in its digits from line to line, is kept once.
func (im *Importer) noteWrapping(prefix string) {
	if letters := lettersOf(prefix); letters != im.wrapping {
		im.wrapping = letters
		im.keepText(im.line, prefix)
	}
}

func lettersOf(prefix string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, prefix)
}

// broken deals with a record that does not parse.
func (im *Importer) broken(p passage, at int, syntax *jsontree.SyntaxError) error {
	if syntax.OverLimit {
		return p.locate(im.name, &fault{int32(syntax.Offset), fmt.Errorf("the line is refused: %w", syntax)})
	}
	err := p.locate(im.name, &fault{int32(syntax.Offset), fmt.Errorf("the line is not JSON: %w%s", syntax, adviceOn(p.text, at, syntax))})
	if glued, ok := im.restartWithin(p.text, at); ok {
		im.noteCut(p.line, err)
		return im.scan(p, glued)
	}
	if !syntax.CutOff && depthOf(p.text[at:], 0) <= 0 || strings.HasSuffix(p.text, "}") && !syntax.CutOff {
		return im.firstOf(err)
	}
	// A crash leaves half a record, often with its last words straight after.
	im.noteCut(p.line, err)
	if !syntax.CutOff {
		line, _ := jsontree.Position(p.text, syntax.Offset)
		im.keepText(p.line+line-1, p.text[syntax.Offset:])
	}
	return nil
}

// adviceOn names the usual causes of a broken record.
func adviceOn(line string, at int, syntax *jsontree.SyntaxError) string {
	isDigit := func(i int) bool { return i >= 0 && i < len(line) && line[i] >= '0' && line[i] <= '9' }
	switch i := syntax.Offset; {
	case isDigit(i) && isDigit(i-2) && line[i-1] == ',':
		return "; if that is a decimal comma, make the game print numbers in the C locale"
	case syntax.CutOff && at > 0 && len(line) >= shortestLoggerCut:
		return "; loggers such as Android's cut long lines short, so print a line for each entity"
	case i <= at+len("{\n    ") && !syntax.CutOff:
		return "; print the line with a JSON encoder"
	}
	return ""
}

// restartWithin finds the first record of a new run, glued to the half line that a crash left.
func (im *Importer) restartWithin(line string, from int) (at int, found bool) {
	const mostTried = 8
	if im.Restart == nil {
		return 0, false
	}
	for _, match := range recordStart().FindAllStringIndex(line[from+1:], mostTried) {
		at = from + 1 + match[0]
		if root, _, err := im.parser.ParsePrinted(line, at); err == nil && im.isRecord(root, "") && (isHeader(root) || im.goesBackToStart(root)) {
			return at, true
		}
	}
	return 0, false
}

func (p passage) locate(name string, err error) error {
	if f, ok := errors.AsType[*fault](err); ok {
		line, column := jsontree.Position(p.text, int(f.offset))
		return fmt.Errorf("%s:%d:%d: %w", name, p.line+line-1, column, f.cause)
	} else if err != nil {
		return fmt.Errorf("%s:%d: %w", name, p.line, err)
	}
	return nil
}
