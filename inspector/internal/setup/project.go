package setup

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/adapters"
	"github.com/hitstop-go/hitstop/internal/outfile"
)

// signature is in the first line of every adapter's file, and tells it from a game's own file of that name.
const signature = "Hitstop adapter"

// A project is a game's folder, and the changes planned for it. Names are relative to it, with forward slashes.
type project struct {
	dir     string
	planned []plannedFile
	// notes tell the user what the list of changes does not.
	notes []string
	// err is the first failure. It stops commit, so callers need not check each step.
	err error
}

type plannedFile struct {
	Change
	text string
}

func (p *project) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p *project) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *project) note(text string) { p.notes = append(p.notes, text) }

// read returns a file as it is on disk, and whether it is there.
func (p *project) read(name string) (string, bool) {
	if info, err := os.Stat(p.path(name)); err != nil || info.IsDir() {
		if errors.Is(err, fs.ErrPermission) {
			p.fail(err)
		}
		return "", false
	}
	data, err := os.ReadFile(p.path(name))
	p.fail(err)
	return string(data), true
}

func (p *project) has(name string) bool {
	_, err := os.Stat(p.path(name))
	return err == nil
}

// write plans to give a file this text, unless it has it.
func (p *project) write(name, text string) {
	switch old, exists := p.read(name); {
	case !exists:
		p.planned = append(p.planned, plannedFile{Change{name, "added"}, text})
	case old != text:
		p.planned = append(p.planned, plannedFile{Change{name, "changed"}, text})
	}
}

// delete plans to remove a file, if it is there.
func (p *project) delete(name string) {
	isPlanned := slices.ContainsFunc(p.planned, func(file plannedFile) bool { return file.Path == name })
	if p.has(name) && !isPlanned {
		p.planned = append(p.planned, plannedFile{Change: Change{name, "removed"}})
	}
}

// isAdapter reports whether a file is there and is one of ours, of any version.
func (p *project) isAdapter(name string) bool {
	text, _ := p.read(name)
	first, _, _ := strings.Cut(text, "\n")
	return strings.Contains(first, signature)
}

// copyAdapter plans to copy a file or folder of adapters.Files into the game, and to remove
// what only earlier versions had. It never replaces a file of the game's own.
func (p *project) copyAdapter(from, to string) {
	current := map[string]bool{}
	p.eachAdapterFile(from, to, func(source, name string) {
		data, err := adapters.Files.ReadFile(source)
		p.fail(err)
		p.writeAdapter(name, string(data))
		current[name] = true
	})
	for _, name := range p.adapterFilesIn(to) {
		if !current[name] {
			p.deleteOurs(name)
		}
	}
}

// deleteAdapter plans to undo copyAdapter, of this version or any other.
func (p *project) deleteAdapter(folder string) {
	for _, name := range p.adapterFilesIn(folder) {
		p.deleteOurs(name)
	}
}

func (p *project) eachAdapterFile(from, to string, visit func(source, name string)) {
	p.fail(fs.WalkDir(adapters.Files, from, func(source string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			visit(source, to+strings.TrimPrefix(source, from))
		}
		return err
	}))
}

// commit makes the planned changes in order, and returns those that it made.
func (p *project) commit() (made []Change, err error) {
	if p.err != nil {
		return nil, p.err
	}
	for _, file := range p.planned {
		if err := p.apply(file); err != nil {
			return made, err
		}
		made = append(made, file.Change)
	}
	return made, nil
}

func (p *project) apply(file plannedFile) error {
	target := p.path(file.Path)
	if file.Verb != "removed" {
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		return outfile.WriteBytes(target, []byte(file.text))
	}
	if err := os.Remove(target); err != nil {
		return err
	}
	for folder := path.Dir(file.Path); folder != "."; folder = path.Dir(folder) {
		// Removing a folder fails unless it is empty, but a link to a folder would go whatever that holds.
		info, err := os.Lstat(p.path(folder))
		if err != nil || !info.IsDir() || os.Remove(p.path(folder)) != nil {
			break
		}
	}
	return nil
}

// withLineEndsOf gives lines the line ends that text uses.
func withLineEndsOf(text, lines string) string {
	if strings.Contains(text, "\r\n") {
		return strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return lines
}
