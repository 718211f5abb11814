package saves

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// What is copied for each run. A game with more than this does not see the rest.
const (
	mostCopiedBytes = 256 << 20
	mostCopiedFiles = 10_000
	deepestSave     = 12
)

// engineCaches are what Godot itself keeps among a game's saves.
var engineCaches = []string{"logs", "shader_cache", "vulkan", "objectdb_snapshots", ".recovery_mode_lock"}

// A listed save is a file as it is on the disk now.
type listed struct {
	name, path string
	size       int64
}

// list finds the files in the game's save folders. It follows links, since people link their saves to a synced folder.
func (g *Game) list() (files []listed) {
	visited := 0
	var visit func(name, path string, depth int)
	visit = func(name, path string, depth int) {
		visited++
		info, err := os.Stat(path)
		if err != nil || depth > deepestSave || visited > mostCopiedFiles {
			return
		}
		if info.Mode().IsRegular() {
			files = append(files, listed{name, path, info.Size()})
		} else if info.IsDir() {
			entries, _ := os.ReadDir(path) // the game could not read it either
			for _, entry := range entries {
				if depth > 0 || strings.HasPrefix(name, loveRoot+"/") || !slices.Contains(engineCaches, entry.Name()) {
					visit(name+"/"+entry.Name(), filepath.Join(path, entry.Name()), depth+1)
				}
			}
		}
	}
	for _, folder := range g.folders {
		rootName, rest, _ := strings.Cut(folder, "/")
		if r, ok := g.system.root(rootName); ok && r.real != "" {
			visit(folder, filepath.Join(r.real, filepath.FromSlash(rest)), 0)
		}
	}
	slices.SortStableFunc(files, func(a, b listed) int { return int(min(max(a.size-b.size, -1), 1)) })
	return files
}

// snapshot reads the game's saves as they are now.
func (g *Game) snapshot() (*Kept, error) {
	var files []File
	room := int64(MostKeptBytes)
	for _, save := range g.list() {
		room -= save.size
		if room < 0 {
			files = append(files, File{Name: save.name, TooLarge: true})
			continue
		}
		data, err := os.ReadFile(save.path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("cannot read the game's saves: %w", err)
		}
		files = append(files, File{Name: save.name, Data: data})
	}
	kept := new(Kept)
	kept.add(files)
	return kept, nil
}

// fill puts some saves in their places in a throwaway home folder. It takes only those of the game's own
// folders, so that a recording from a stranger cannot plant a file that some other program would read.
func (g *Game) fill(home *os.Root, kept *Kept) error {
	today := map[string]listed{}
	for _, save := range g.list() {
		today[save.name] = save
	}
	room := int64(mostCopiedBytes)
	for _, f := range kept.Files {
		inside, ok := g.placeOf(f.Name)
		if !ok || f.Absent {
			continue
		}
		if err := home.MkdirAll(filepath.Dir(inside), 0o700); err != nil {
			return err
		}
		if !f.TooLarge {
			if err := home.WriteFile(inside, f.Data, 0o600); err != nil {
				return err
			}
		} else if save, exists := today[f.Name]; exists && save.size <= room {
			room -= save.size
			if err := copyInto(home, inside, save.path); err != nil {
				return err
			}
		}
	}
	return nil
}

// placeOf returns where in the throwaway home folder a save goes, if it is one of this game's.
func (g *Game) placeOf(name string) (string, bool) {
	if !g.owns(name) {
		return "", false
	}
	rootName, rest, _ := strings.Cut(name, "/")
	r, ok := g.system.root(rootName)
	if !ok && rootName == dataRoot {
		r, ok = g.system.root(configRoot) // Windows has one folder for both
	}
	return filepath.Join(r.inside, filepath.FromSlash(rest)), ok
}

func copyInto(home *os.Root, inside, path string) error {
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	to, err := home.Create(inside)
	if err == nil {
		_, err = io.Copy(to, from)
		err = errors.Join(err, to.Close())
	}
	return errors.Join(err, from.Close())
}
