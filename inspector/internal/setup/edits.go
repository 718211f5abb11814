package setup

import (
	"crypto/sha256"
	_ "embed" // for unstamped.txt
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

// editedFolder gets a copy of each of the adapter's files that the user has changed, before that is replaced or removed.
const editedFolder = "hitstop-edited"

// unstamped lists the digests of the files that were installed before they had stamps.
//
//go:embed unstamped.txt
var unstamped string

// A stamp follows the signature, and holds the digest of the rest of the file as it was installed.
var stamp = regexp.MustCompile(`\A([^\n]*?` + signature + `) \(([0-9a-f]{12})\)`)

// digest leaves out carriage returns, which Git may add.
func digest(text string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.ReplaceAll(text, "\r", ""))))
}

func stamped(text string) string {
	return strings.Replace(text, signature, signature+" ("+digest(text)+")", 1)
}

// isEdited reports whether one of the adapter's files differs from what any version of init wrote.
func isEdited(text string) bool {
	if match := stamp.FindStringSubmatch(text); match != nil {
		return digest(match[1]+text[len(match[0]):]) != match[2]
	}
	return !strings.Contains(unstamped, digest(text)+" ")
}

// keepIfEdited plans to copy a file, under a name that no engine takes for a script.
func (p *project) keepIfEdited(name string) {
	text, exists := p.read(name)
	if !exists || !isEdited(text) {
		return
	}
	for n := 1; ; n++ {
		kept := fmt.Sprintf("%s.%d.bak", path.Join(editedFolder, name), n)
		if earlier, taken := p.read(kept); !taken {
			p.planned = append(p.planned, plannedFile{Change{kept, "kept"}, text})
			p.note(fmt.Sprintf("%s had been edited. Your version is now %s.", name, kept))
			return
		} else if earlier == text {
			return
		}
	}
}

// deleteOurs plans to remove a file if it is one of the adapter's.
func (p *project) deleteOurs(name string) {
	if p.isAdapter(name) {
		p.keepIfEdited(name)
		p.delete(name)
		p.delete(name + ".uid") // Godot makes one for each script
	}
}

// adapterFilesIn lists what any version of the adapter has put in a folder.
func (p *project) adapterFilesIn(folder string) (names []string) {
	if p.isAdapter(folder) {
		return []string{folder}
	}
	_ = fs.WalkDir(os.DirFS(p.path(folder)), ".", func(name string, entry fs.DirEntry, err error) error { // it need not exist
		// A copy that the user has made, such as init.lua.old, is theirs.
		if err == nil && !entry.IsDir() && sourceName.MatchString(entry.Name()) && p.isAdapter(path.Join(folder, name)) {
			names = append(names, path.Join(folder, name))
		}
		return nil
	})
	return names
}

var (
	sourceName = regexp.MustCompile(`^\w+(\.d)?\.\w+$`)
	// usesAdapter matches a line that loads the adapter, or in Godot calls its autoload.
	usesAdapter = regexp.MustCompile(`\b(require|import|from|include|src)\b.*\bhitstop(_adapter)?\b|\bHitstop(Adapter)?\.\w`)
)

// noteLeftoverUses lists the user's own lines that need the adapter which has been removed. They are not ours to change.
func (p *project) noteLeftoverUses() {
	const mostLines = 20
	var lines []string
	for _, name := range p.findSources(usesAdapter, ".lua", ".py", ".gd", ".js", ".mjs", ".ts", ".html", ".cpp", ".cc", ".cxx", ".h", ".hpp") {
		text, _ := p.read(name)
		for i, line := range strings.Split(text, "\n") {
			if usesAdapter.MatchString(line) && len(lines) < mostLines {
				lines = append(lines, fmt.Sprintf("  %s:%d: %.100s", name, i+1, strings.TrimSpace(line)))
			}
		}
	}
	if len(lines) > 0 {
		p.note("Your own code still uses the adapter, and will not run until you take these lines out, with the calls that depend on them:\n" +
			strings.Join(lines, "\n"))
	}
}
