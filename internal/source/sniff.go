package source

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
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

// token matches strings (with the colon that makes one a key), comments and brackets, even in text that is not quite JSON.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"\s*:?|//.*|/\*(?s:.*?)\*/|[][{}]`)
})

// kindByKeys goes by the first telling key of an outermost object.
func kindByKeys(start string) (Kind, bool) {
	depth, hasFrame := 0, false
	for rest := start; !hasFrame || depth > 0; {
		at := token().FindStringIndex(rest)
		if at == nil {
			break
		}
		found := rest[at[0]:at[1]]
		rest = rest[at[1]:]
		switch key, isKey := strings.CutSuffix(found, ":"); {
		case found == "{" || found == "[":
			depth++
		case found == "}" || found == "]":
			depth = max(depth-1, 0)
		case isKey && depth == 1 && key[0] == '"':
			switch strings.ToLower(strings.Trim(strings.TrimSpace(key), `"`)) {
			case "frame":
				hasFrame = true // unless it is a scene's "frames" misspelt, which the rest of the object tells
			case "trace", "roles", "set", "system", "events":
				return Trace, true
			case "entities", "prefabs", "tiles", "crowds", "inputs", "rules", "frames", "seed":
				return Scene, true
			}
		}
	}
	return Trace, hasFrame
}

// sniff tells files apart by content. The extension decides only when that
// says nothing, so that a broken file gets the errors of its own kind.
func sniff(path string, start []byte) (Kind, bool) {
	if tape.IsRecording(start) {
		return Recording, true
	}
	if kind, ok := kindByKeys(string(text.Decode(start))); ok {
		return kind, true
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".jsonl", ".ndjson":
		return Trace, true
	case ".json", ".jsonc":
		return Scene, true
	case ".hsr":
		return Recording, true
	}
	return "", false
}
