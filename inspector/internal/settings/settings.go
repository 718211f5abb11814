// Package settings is the file beside a game that holds its roles, tolerances,
// choice of checks and mutes. docs/settings.md describes it.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/asserts"
	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/text"
)

const (
	// FileName is the name that is looked for.
	FileName = "hitstop.json"
	// None is given in place of a path to have no settings.
	None = "none"

	mostBytes = 4 << 20
)

// Settings are immutable. The zero value changes nothing, and is kept in no file.
type Settings struct {
	// Path is where the file is, or will be once something is saved.
	Path string
	// Roles are in canonical spelling.
	Roles   map[string]string
	Mutes   []Mute
	Asserts []asserts.Assert
	// Buttons and Axes are inputs that the game has, beside those that its adapter finds.
	Buttons, Axes []string
	// Warnings name what this version does not know. That stays in the file.
	Warnings []string

	tolerances world.Tolerances
	// switched has true for a check whose hints count as findings, and false for one that is off.
	switched map[string]bool
	// refused names the excuses that are switched off.
	refused []string
	text    string
}

// Find reads the file that was chosen, if one was. Otherwise it takes the nearest in or
// above the folder of each of some places in turn, and last of all the working folder.
// If there is none, the settings are empty, and will be saved beside the first place.
func Find(chosen string, places ...string) (Settings, error) {
	if chosen == None {
		return Settings{}, nil
	} else if chosen != "" {
		return read(chosen)
	}
	folders := make([]string, 0, len(places)+1)
	for _, place := range append(slices.Clone(places), ".") {
		if info, err := os.Stat(place); err != nil || !info.IsDir() {
			place = filepath.Dir(place)
		}
		folders = append(folders, place)
	}
	for _, folder := range folders {
		if path, ok := nearest(folder); ok {
			return read(path)
		}
	}
	return Settings{Path: filepath.Join(folders[0], FileName)}, nil
}

// ForCommand is Find for a game that a command starts. Its folder may be an argument, as in "love games/cave".
func ForCommand(chosen string, command []string) (Settings, error) {
	var places []string
	for _, word := range slices.Backward(command) {
		if _, err := os.Stat(word); err == nil {
			places = append(places, word)
		}
	}
	s, err := Find(chosen, places...)
	if _, missing := os.Stat(s.Path); missing != nil && s.Path != "" && (len(places) == 0 || places[0] == command[0]) {
		s.Path = FileName // not beside the engine, or among what a build makes
	}
	return s, err
}

// nearest looks no higher than the top of a repository, since what is above that is not about this game.
func nearest(folder string) (path string, found bool) {
	for {
		if info, err := os.Stat(filepath.Join(folder, FileName)); err == nil && !info.IsDir() {
			return filepath.Join(folder, FileName), true
		}
		full, err := filepath.Abs(folder)
		if _, notTop := os.Lstat(filepath.Join(folder, ".git")); err != nil || notTop == nil || filepath.Dir(full) == full {
			return "", false
		}
		folder = filepath.Join(folder, "..")
	}
}

func read(path string) (Settings, error) {
	var data []byte
	info, err := os.Stat(path)
	if err == nil && info.Size() > mostBytes {
		err = fmt.Errorf("it is larger than the limit of %d MiB", mostBytes>>20)
	} else if err == nil {
		data, err = os.ReadFile(path)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return Settings{}, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return parse(path, string(text.Decode(data)))
}

// RolesUnder returns the file's roles with some others laid over them.
func (s Settings) RolesUnder(others ...map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, s.Roles)
	for _, set := range others {
		maps.Copy(all, set)
	}
	return all
}

// Tolerances returns those that the file sets, for a recording's SetTolerances.
func (s Settings) Tolerances() map[string]float64 {
	t := s.tolerances
	return map[string]float64{"slop": t.Slop, "penetration": t.Penetration, "graze": t.Graze, "jitter": t.Jitter}
}

// Options fills in what some options leave open. A check that they enable runs even if the file switches it off.
func (s Settings) Options(given checks.Options) checks.Options {
	o, t := withAsserts(given, s.Asserts...), s.tolerances
	o.Slop, o.Penetration = cmp.Or(o.Slop, t.Slop), cmp.Or(o.Penetration, t.Penetration)
	o.Graze, o.Jitter = cmp.Or(o.Graze, t.Graze), cmp.Or(o.Jitter, t.Jitter)
	o.Refuse = slices.Concat(o.Refuse, s.refused)
	known := checkNames(o)
	for _, name := range slices.Sorted(maps.Keys(s.switched)) {
		switch {
		case text.Match(name, known) < 0:
		case s.switched[name]:
			o.Raise = append(slices.Clip(o.Raise), name)
		case text.Match(name, given.Enable) < 0:
			o.Disable = append(slices.Clip(o.Disable), name)
		}
	}
	return o
}

func checkNames(options checks.Options) (names []string) {
	for _, info := range checks.All() {
		names = append(names, info.Name)
	}
	for _, custom := range options.Custom {
		names = append(names, custom.Name)
	}
	return names
}
