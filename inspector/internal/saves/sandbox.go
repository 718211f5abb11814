package saves

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Sandbox is the temporary folder of one process of a game. It must be closed. The methods of a nil one do nothing.
type Sandbox struct {
	game *Game
	dir  string
	// isolated is false if the game uses its real saves, which are then only noted.
	isolated bool

	mu   sync.Mutex
	kept *Kept
	// noted is how much of Python's journal is in kept, and told is whether Changes has returned all of kept.
	noted  int64
	told   bool
	closed bool
}

// Isolate makes a throwaway copy of some saves, or of today's if from is nil.
func (g *Game) Isolate(from *Kept) (*Sandbox, error) { return g.open(true, from) }

// Watch leaves the game its real saves, and notes what they were at its start.
func (g *Game) Watch() (*Sandbox, error) { return g.open(false, nil) }

func (g *Game) open(isolated bool, from *Kept) (*Sandbox, error) {
	dir, err := os.MkdirTemp("", "hitstop-saves-*")
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder for the game's saves: %w", err)
	}
	s := &Sandbox{game: g, dir: dir, isolated: isolated}
	err = s.Reset(from)
	if err == nil && isolated && g.system.linksHome {
		err = s.linkTheRest()
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot copy the game's saves: %w", err)
	}
	return s, nil
}

func (s *Sandbox) home() string { return filepath.Join(s.dir, "home") }

// Reset puts the saves back to some, or to today's if from is nil, for a game that starts over in the same process.
func (s *Sandbox) Reset(from *Kept) (err error) {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if from == nil || !s.isolated {
		if from, err = s.game.snapshot(); err != nil {
			return err
		}
	}
	s.kept, s.noted, s.told = &Kept{Files: slices.Clone(from.Files)}, 0, false
	if s.isolated {
		if err := s.fillHome(); err != nil {
			return err
		}
	}
	return s.preparePython()
}

func (s *Sandbox) fillHome() (err error) {
	for _, r := range s.game.system.roots {
		if err := os.MkdirAll(filepath.Join(s.home(), r.inside), 0o700); err != nil {
			return err
		}
	}
	// A Root follows no link out of its folder, so nothing below can reach the real home folder.
	home, err := os.OpenRoot(s.home())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, home.Close()) }()
	for _, folder := range s.game.folders {
		if inside, ok := s.game.placeOf(folder); ok {
			_ = home.RemoveAll(inside) // most are only possible names, and some cannot be names at all
		}
	}
	return s.game.fill(home, s.kept)
}

// linkTheRest gives the toolchain what it needs: all of the home folder, and its own parts of the config and data folders.
func (s *Sandbox) linkTheRest() error {
	for _, r := range s.game.system.roots {
		if r.real == "" || r.name == loveRoot || r.name == godotRoot {
			continue
		}
		if err := s.linkEntries(r, r.real, r.inside); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sandbox) linkEntries(r root, real, inside string) error {
	entries, _ := os.ReadDir(real) // a folder that is missing has nothing to link to
	for _, entry := range entries {
		from, to := filepath.Join(real, entry.Name()), filepath.Join(inside, entry.Name())
		isSave := s.game.owns(r.name + "/" + entry.Name())
		isRoot := slices.ContainsFunc(s.game.system.roots, func(other root) bool { return other.inside == to })
		var err error
		switch {
		case isSave && real == r.real, isRoot:
		case r.name != homeRoot && !slices.Contains(toolFolders, entry.Name()):
		case s.game.system.holdsRoot(to):
			err = s.linkEntries(r, from, to)
		default:
			err = os.Symlink(from, filepath.Join(s.home(), to))
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// Environment returns the variables to start the game with, as NAME=VALUE.
func (s *Sandbox) Environment() (env []string) {
	if s == nil {
		return nil
	}
	if s.isolated {
		env = slices.Clone(s.game.system.pinned)
		for _, r := range s.game.system.roots {
			if r.variable != "" {
				env = append(env, r.variable+"="+filepath.Join(s.home(), r.inside))
			}
		}
	}
	pythonPath := strings.TrimSuffix(s.pythonDir()+string(os.PathListSeparator)+os.Getenv("PYTHONPATH"), string(os.PathListSeparator))
	return append(env, "PYTHONPATH="+pythonPath)
}

// Changes returns all the saves that the game is known to have started with, if the last call did not. Otherwise it returns nil.
func (s *Sandbox) Changes() *Kept {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readJournal()
	if s.told {
		return nil
	}
	s.told = true
	return &Kept{Files: slices.Clone(s.kept.Files)}
}

// Close removes the folder, once the game has ended. Changes still works.
func (s *Sandbox) Close() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readJournal()
	s.closed = true
	_ = os.RemoveAll(s.dir) // it removes links and not what they lead to; what is left is in the system's temporary folder
}
