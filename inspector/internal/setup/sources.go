package setup

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/adapters"
)

// searchDepth is how many folders down a game's code may be.
const searchDepth = 3

// foreignFolders hold other people's code, or what a build made.
var foreignFolders = []string{"node_modules", "venv", "env", "build", "dist", "vendor", "extern", "external", "third_party", "box2d"}

// findSources returns the game's own files that have one of these extensions and match a pattern, the shallowest first.
func (p *project) findSources(pattern *regexp.Regexp, extensions ...string) (found []string) {
	depth := func(name string) int { return strings.Count(name, "/") }
	_ = fs.WalkDir(os.DirFS(p.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".": // what cannot be read is no sign of an engine
		case entry.IsDir():
			if depth(name) >= searchDepth || entry.Name()[0] == '.' || slices.Contains(foreignFolders, strings.ToLower(entry.Name())) {
				return fs.SkipDir
			}
		case entry.Type().IsRegular() && slices.Contains(extensions, path.Ext(name)):
			if text, _ := os.ReadFile(p.path(name)); pattern.Match(text) && !p.isAdapter(name) {
				found = append(found, name)
			}
		}
		return nil
	})
	slices.SortStableFunc(found, func(a, b string) int { return depth(a) - depth(b) })
	return found
}

// A joinedFile is an adapter that a game gets as one file, though it is kept as several.
type joinedFile struct {
	// root is the file of adapters.Files that the others are reached from.
	root string
	// include matches a line that stands for another file of its folder, and captures that file's name.
	include *regexp.Regexp
}

// text returns the root with each file in place of the first line that includes it.
func (j joinedFile) text(p *project) string {
	seen := map[string]bool{}
	var expand func(name string) string
	expand = func(name string) string {
		if seen[name] {
			return ""
		}
		seen[name] = true
		data, err := adapters.Files.ReadFile(path.Join(path.Dir(j.root), name))
		p.fail(err)
		return j.include.ReplaceAllStringFunc(string(data), func(line string) string {
			return expand(j.include.FindStringSubmatch(line)[1])
		})
	}
	return expand(path.Base(j.root))
}

// writeAdapter plans to write one of an adapter's files. It never replaces a file of the game's own.
func (p *project) writeAdapter(name, text string) {
	if p.has(name) && !p.isAdapter(name) {
		p.fail(fmt.Errorf("%s is the game's own file, and the adapter needs its name; rename it", p.path(name)))
	}
	// A copy that was made by hand, or by a link to Hitstop's source, has no stamp.
	old, _ := p.read(name)
	old = strings.ReplaceAll(old, "\r\n", "\n")
	if old != text && old != stamped(text) {
		p.keepIfEdited(name)
		p.write(name, stamped(text))
	}
}

// freeName returns the adapter's name, or its second one if the game has a file of its own so named in that folder.
func (p *project) freeName(folder string, suffixes ...string) string {
	for _, suffix := range suffixes {
		if name := path.Join(folder, moduleName+suffix); p.has(name) && !p.isAdapter(name) {
			return spareModuleName
		}
	}
	return moduleName
}

// deleteNamed plans to remove the adapter's files from a folder, under either of its names.
func (p *project) deleteNamed(folder string, suffixes ...string) {
	for _, suffix := range suffixes {
		for _, base := range []string{moduleName, spareModuleName} {
			p.deleteOurs(path.Join(folder, base+suffix))
		}
	}
}
