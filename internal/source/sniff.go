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

var telltale = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)"(trace|roles|frame|set|system|events|entities|prefabs|tiles|crowds|inputs|rules|frames|seed)"\s*:`)
})

// sniff tells files apart by their first telling key. The extension decides
// only when there is none, so that a broken file gets the errors of its own kind.
func sniff(path string, start []byte) (Kind, bool) {
	if tape.IsRecording(start) {
		return Recording, true
	}
	for _, match := range telltale().FindAllSubmatch(text.Decode(start), 3) {
		switch strings.ToLower(string(match[1])) {
		case "frame":
			// It may be a scene's "frames" misspelt; the next key tells.
			if strings.Contains(string(start), `"entities"`) && !strings.EqualFold(filepath.Ext(path), ".jsonl") {
				continue
			}
			return Trace, true
		case "trace", "roles", "set", "system", "events":
			return Trace, true
		default:
			return Scene, true
		}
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
