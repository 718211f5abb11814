// Package setup works out a game's engine, and installs or removes its adapter.
package setup

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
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
	// Path is relative to the folder that was given, with forward slashes.
	Path string
	// Verb is "added", "changed", "removed", or "kept" for the copy of a file that the user had edited.
	Verb string
}

// A Result says what Run did.
type Result struct {
	Engine  string
	Changes []Change
	// Notes say what the list of changes does not.
	Notes []string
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
	folder, err := gameFolder(dir, options.Engine)
	if err != nil {
		return Result{}, err
	}
	p := &project{dir: filepath.Join(dir, folder)}
	e, err := choose(p, options.Engine)
	if err != nil {
		return Result{}, err
	}
	if folder != "." {
		p.note("The game is in the folder " + folder + ".")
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
	if options.Remove && len(result.Changes) > 0 {
		p.noteLeftoverUses()
	}
	for i := range result.Changes {
		result.Changes[i].Path = path.Join(folder, result.Changes[i].Path)
	}
	result.Notes = p.notes
	return result, err
}

// gameFolder returns "." unless the game is one folder down, as it often is in a repository.
func gameFolder(dir, wanted string) (string, error) {
	top := &project{dir: dir}
	here := detected(top, wanted)
	// Any repository may have a package.json for its tools, or a page for its manual.
	if here != "" && here != web.name {
		return ".", nil
	}
	pages := top.findSources(scriptTag, ".html")
	isWebHere := top.has("package.json") || slices.ContainsFunc(pages, func(page string) bool { return path.Dir(page) == "." })
	entries, _ := os.ReadDir(dir) // choose says that it found no game
	var games, webGames []string
	for _, entry := range entries {
		if !entry.IsDir() || entry.Name()[0] == '.' || slices.Contains(foreignFolders, strings.ToLower(entry.Name())) {
			continue
		}
		inner := &project{dir: filepath.Join(dir, entry.Name())}
		switch name := detected(inner, wanted); {
		case name == "", name == golang.name && here != "": // beside a page, Go is its server
		case name != web.name:
			games = append(games, entry.Name())
		case !isWebHere && (inner.has("package.json") || inner.has("index.html")):
			webGames = append(webGames, entry.Name())
		}
	}
	if len(games) == 0 {
		games = webGames
	}
	if len(games) == 0 || (len(games) > 1 && isWebHere) {
		return ".", nil
	}
	if len(games) > 1 {
		return "", fmt.Errorf("%s holds several games; give the folder of one: %s", dir, strings.Join(games, ", "))
	}
	return games[0], nil
}

// detected returns the name of a folder's engine, or "". If one is wanted, no other counts.
func detected(p *project, wanted string) string {
	for _, e := range engines {
		if (wanted == "" || wanted == e.name) && e.detect(p) {
			return e.name
		}
	}
	return ""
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
