// Package setup works out a game's engine, and installs or removes its adapter.
package setup

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// An engine is one kind of game. Its functions only plan changes, so one that fails leaves the game as it was.
type engine struct {
	name string
	// sign is what detect looks for, in the words of an error message.
	sign   string
	detect func(*project) bool
	// install returns what the user does next, in which {inspector} stands for the program's name.
	install func(*project) (next string, err error)
	remove  func(*project) error
}

// engines has the surest signs first: a Godot game may well have a package.json.
var engines = []engine{
	godot4,
	godot3,
	love,
	golang,
	pygame,
	box2d,
	web,
}

// Engines lists the names that Options.Engine takes.
func Engines() (names []string) {
	for _, e := range engines {
		names = append(names, e.name)
	}
	return names
}

// Options say what Run does.
type Options struct {
	// Engine is worked out from the game's files if it is empty.
	Engine string
	Remove bool
}

// A Change is what happened to one file.
type Change struct {
	// Path is relative to the game's folder, with forward slashes.
	Path string
	// Verb is "added", "changed" or "removed".
	Verb string
}

// A Result says what Run did.
type Result struct {
	Engine  string
	Changes []Change
	// Next tells the user what to do now. In it, {inspector} stands for the program's name.
	Next string
}

// Run installs or removes the adapter of the game in dir. A second run changes nothing.
func Run(dir string, options Options) (Result, error) {
	if info, err := os.Stat(dir); err != nil {
		return Result{}, fmt.Errorf("cannot read %s: %w", dir, errors.Unwrap(err))
	} else if !info.IsDir() {
		return Result{}, fmt.Errorf("%s is a file; give the game's folder", dir)
	}
	p := &project{dir: dir}
	e, err := choose(p, options.Engine)
	if err != nil {
		return Result{}, err
	}
	result := Result{Engine: e.name}
	if options.Remove {
		err = e.remove(p)
	} else {
		result.Next, err = e.install(p)
	}
	if err != nil {
		return Result{}, err
	}
	result.Changes, err = p.commit()
	return result, err
}

func choose(p *project, name string) (engine, error) {
	if name != "" {
		if i := slices.Index(Engines(), name); i >= 0 {
			return engines[i], nil
		}
		return engine{}, fmt.Errorf("there is no engine %q; there are %s", name, strings.Join(Engines(), ", "))
	}
	var signs []string
	for _, e := range engines {
		if e.detect(p) {
			return e, p.err
		}
		signs = append(signs, e.name+": "+e.sign)
	}
	if p.err != nil {
		return engine{}, p.err
	}
	return engine{}, fmt.Errorf("%s holds no game that has an adapter. Give the folder with one of these, or --engine:\n%s",
		p.dir, strings.Join(signs, "\n"))
}
