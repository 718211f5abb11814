package saves

import (
	"embed"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A Python game saves wherever it likes, so moving the usual folders is not enough. Python runs any
// sitecustomize.py on its path before the game, and ours redirects the game's file calls, whichever adapter it has.
//
//go:embed python/*.py
var pythonFiles embed.FS

// mostJournalBytes allows for base64, and for the names of files that are too large to keep.
const mostJournalBytes = 4 * MostKeptBytes

// pythonPlan is what python/hitstop_saves.py reads.
type pythonPlan struct {
	Isolated  bool `json:"isolated"`
	MostBytes int  `json:"mostBytes"`
	// Roots gives each root's real folder, and StandIns what the environment says in its place.
	Roots    map[string]string `json:"roots"`
	StandIns map[string]string `json:"standIns"`
	// Variables are the real values of those that were redirected. One that was not set is empty.
	Variables map[string]string `json:"variables"`
	// Absent are the names that the game must not find, and Known those that are kept already.
	Absent []string `json:"absent"`
	Known  []string `json:"known"`
}

func (s *Sandbox) pythonDir() string { return filepath.Join(s.dir, "python") }

func (s *Sandbox) preparePython() error {
	sources, err := fs.Sub(pythonFiles, "python")
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(s.pythonDir()), os.CopyFS(s.pythonDir(), sources)); err != nil {
		return err
	}
	plan := pythonPlan{
		Isolated: s.isolated, MostBytes: MostKeptBytes, Absent: []string{}, Known: []string{},
		Roots: map[string]string{}, StandIns: map[string]string{}, Variables: map[string]string{},
	}
	if home := s.game.system.home; home != "" {
		plan.Roots[homeRoot] = home
	}
	for _, r := range s.game.system.roots {
		if r.real == "" || r.name == loveRoot || r.name == godotRoot {
			continue
		}
		plan.Roots[r.name] = r.real
		if s.isolated {
			plan.StandIns[r.name] = filepath.Join(s.home(), r.inside)
		}
		if s.isolated && r.variable != "" {
			plan.Variables[r.variable] = os.Getenv(r.variable)
		}
	}
	for _, f := range s.kept.Files {
		plan.Known = append(plan.Known, f.Name)
		if f.Absent {
			plan.Absent = append(plan.Absent, f.Name)
		}
	}
	spelled, _ := json.Marshal(plan) // it holds only text
	if err := os.WriteFile(filepath.Join(s.pythonDir(), "plan.json"), spelled, 0o600); err != nil {
		return err
	}
	return s.fillOverlay()
}

// fillOverlay puts the kept saves where a Python game finds them in place of the real ones.
func (s *Sandbox) fillOverlay() (err error) {
	dir := filepath.Join(s.pythonDir(), "overlay")
	if err := os.Mkdir(dir, 0o700); err != nil || !s.isolated {
		return err
	}
	overlay, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, overlay.Close()) }()
	for _, f := range s.kept.Files {
		if f.Absent || f.TooLarge {
			continue
		}
		name := filepath.FromSlash(f.Name)
		if err := errors.Join(overlay.MkdirAll(filepath.Dir(name), 0o700), overlay.WriteFile(name, f.Data, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// readJournal takes in the saves that a Python game has read since the last call. The lock is held.
func (s *Sandbox) readJournal() {
	if s.closed || s.kept == nil {
		return
	}
	journal, err := os.Open(filepath.Join(s.pythonDir(), "read.jsonl"))
	if err != nil {
		return // the game has read none, or is not in Python
	}
	defer journal.Close() //nolint:errcheck // it was only read
	lines := json.NewDecoder(io.NewSectionReader(journal, s.noted, mostJournalBytes-s.noted))
	start := s.noted
	var files []File
	for {
		var f File
		if lines.Decode(&f) != nil {
			break // a line that is still being written is read next time
		}
		files = append(files, f)
		s.noted = start + lines.InputOffset()
	}
	if len(files) > 0 {
		s.kept.add(files)
		s.told = false
	}
}
