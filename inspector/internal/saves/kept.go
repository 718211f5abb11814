// Package saves keeps a game's save files out of harm's way. docs/saves.md describes it for users.
//
// A run that nobody plays gets a Sandbox: a throwaway home folder with a copy of the game's saves.
// Every run notes the saves that it started with as a Kept, which goes into its recording and fills the Sandbox of a replay.
package saves

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// What a recording keeps.
const (
	MostKeptBytes = 4 << 20
	mostKeptFiles = 1024
)

// A File is one save, as it was when the game started.
type File struct {
	// Name is a root's name and a path under it, such as "love/cave/slot1.txt". It is the same on every system.
	Name string `json:"name"`
	Data []byte `json:"data,omitempty"`
	// Absent is set if nothing was there but the Files under that name.
	Absent bool `json:"absent,omitempty"`
	// TooLarge is set if the file was left out for the limit. A replay gets a copy of it as it is then.
	TooLarge bool `json:"tooLarge,omitempty"`
}

// Kept is the saves that a run started with.
type Kept struct {
	Files []File `json:"files"`
}

// Of returns the saves that a recording holds, or nil if it does not say what they were.
func Of(r *tape.Recording) (*Kept, error) {
	payload, err := r.Saves()
	if payload == nil || err != nil {
		return nil, err
	}
	return parse(payload)
}

func parse(payload []byte) (*Kept, error) {
	var kept Kept
	if err := json.Unmarshal(payload, &kept); err != nil {
		return nil, fmt.Errorf("its save files cannot be read: %w", err)
	}
	for _, f := range kept.Files {
		if !isSafeName(f.Name) {
			return nil, fmt.Errorf("it holds a save file named %s, which is not a path inside a save folder", text.Quote(f.Name))
		}
	}
	return &kept, nil
}

func isSafeName(name string) bool {
	_, err := filepath.Localize(name)
	return err == nil && fs.ValidPath(name) && strings.Contains(name, "/") && !strings.Contains(name, `\`)
}

// Payload is the form that Of reads.
func (k *Kept) Payload() []byte {
	payload, _ := json.Marshal(k) // it holds only text and bytes
	return payload
}

// Names lists the files whose contents are kept, and those that were too large.
func (k *Kept) Names() (kept, tooLarge []string) {
	for _, f := range k.Files {
		if f.TooLarge {
			tooLarge = append(tooLarge, f.Name)
		} else if !f.Absent {
			kept = append(kept, f.Name)
		}
	}
	return kept, tooLarge
}

// add keeps the files that it does not have yet, the smallest first, as far as the limits allow.
func (k *Kept) add(files []File) {
	room := MostKeptBytes
	known := map[string]bool{}
	for _, f := range k.Files {
		room -= len(f.Data)
		known[f.Name] = true
	}
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(len(a.Data), len(b.Data)) })
	for _, f := range files {
		if known[f.Name] || !isSafeName(f.Name) {
			continue
		}
		if !f.Absent && (len(f.Data) > room || len(k.Files) >= mostKeptFiles) {
			f = File{Name: f.Name, TooLarge: true}
		}
		room -= len(f.Data)
		known[f.Name] = true
		k.Files = append(k.Files, f)
	}
}
