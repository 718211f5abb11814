package source

import (
	"regexp"
	"strings"
	"sync"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/trace"
)

// Kind is what a file holds.
type Kind string

// The kinds of file.
const (
	Recording Kind = "recording"
	Trace     Kind = "trace"
	Scene     Kind = "scene"
)

const sniffBytes = 64 << 10

// token matches strings (with the colon that makes one a key), comments and braces, even in text that is not quite JSON.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\\r\n]|\\.)*"\s*:?|(?m:^|\s)//[^\r\n]*|/\*(?s:.*?)\*/|[{}]`)
})

// kindByKeys goes by the first telling key of each outermost object. Only a trace has more
// than one, so what looks like a scene may be some JSON that a game printed before its trace.
func kindByKeys(start string) (kind Kind) {
	depth, hasFrame, told := 0, false, false
	for rest := start; !hasFrame || depth > 0; {
		at := token().FindStringIndex(rest)
		if at == nil {
			break
		}
		found := rest[at[0]:at[1]]
		rest = rest[at[1]:]
		switch key, isKey := strings.CutSuffix(found, ":"); {
		case found == "{":
			depth++
		case found == "}":
			depth = max(depth-1, 0)
			// A brace too many in a scene must not make its next part look like a record.
			told = told && (depth > 0 || strings.IndexAny(strings.TrimSpace(rest), ",]}") == 0)
		case isKey && depth == 1 && key[0] == '"' && !told:
			switch strings.ToLower(strings.Trim(strings.TrimSpace(key), `"`)) {
			case "frame":
				hasFrame = true // unless it is a scene's "frames" misspelt, which the rest of the object tells
			case "trace", "roles", "set", "system", "events":
				return Trace
			case "entities", "prefabs", "tiles", "crowds", "inputs", "rules", "frames", "seed":
				kind, hasFrame, told = Scene, false, true
			}
		}
	}
	if hasFrame {
		return Trace
	}
	return kind
}

// sniff tells files apart by content. The extension decides only when that
// says nothing, so that a broken file gets the errors of its own kind.
func sniff(path string, start []byte) (Kind, bool) {
	if tape.IsRecording(start) {
		return Recording, true
	}
	decoded := string(text.Decode(start))
	if kind := kindByKeys(decoded); kind != "" {
		return kind, true
	}
	if named := KindNamed(path); named == Trace || (named == Recording || named == Scene) && !trace.Resembles(decoded) {
		return named, true
	}
	// A game may print any amount of other text before its trace.
	return Trace, trace.Resembles(decoded) || len(start) == sniffBytes && !strings.Contains(decoded, "\x00")
}
