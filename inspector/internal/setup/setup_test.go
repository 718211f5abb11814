package setup

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// files holds a folder's texts by path. A folder within it is there too, with no text.
type files map[string]string

func (f files) create(t *testing.T) string {
	t.Helper()
	p := &project{dir: t.TempDir()}
	for name, text := range f {
		p.write(name, text)
	}
	if _, err := p.commit(); err != nil {
		t.Fatal(err)
	}
	return p.dir
}

func filesIn(t *testing.T, dir string) files {
	t.Helper()
	found, p := files{}, &project{dir: dir}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		found[name], _ = p.read(name)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return found
}

func mustRun(t *testing.T, dir string, options Options) Result {
	t.Helper()
	result, err := Run(dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRemoveRestoresEveryByte(t *testing.T) {
	const godot4, ours = "config_version=5\n", `="*res://addons/hitstop_adapter/hitstop.gd"`
	const goMod = "module game\n\ngo 1.22\n\nrequire github.com/hajimehoshi/ebiten/v2 v2.6.0\n"
	for name, c := range map[string]struct {
		game               files
		engine, file, want string
	}{
		"love":           {files{"main.lua": "x = 1"}, "love", "main.lua", "init\nx = 1"},
		"love, empty":    {files{"main.lua": ""}, "love", "main.lua", `require("hitstop")`},
		"love, Windows":  {files{"main.lua": "\uFEFFx = 1\r\n"}, "love", "main.lua", "\uFEFFrequire(\"hitstop\") -- added by inspector init\r\nx"},
		"love, Latin-1":  {files{"main.lua": "-- L\xd6VE\n"}, "love", "main.lua", "init\n-- L\xd6VE"},
		"love, script":   {files{"main.lua": "#!/usr/bin/love\nx = 1\n"}, "love", "main.lua", "love\nrequire"},
		"love, own name": {files{"main.lua": "", "hitstop.lua": "return {}"}, "love", "main.lua", `require("hitstop_adapter")`},

		"godot 3":             {files{"project.godot": "config_version=4"}, "godot3", "project.godot", "[autoload]\n\nHitstop" + ours},
		"godot, Windows":      {files{"project.godot": "config_version=5\r\n"}, "godot4", "project.godot", ours + "\r\n"},
		"godot, autoloads":    {files{"project.godot": godot4 + "[autoload]\n\nA=\"a\"\n"}, "godot4", "project.godot", ours + "\nA="},
		"godot, no autoloads": {files{"project.godot": godot4 + "\n[autoload]\n\n"}, "godot4", "project.godot", ours},
		"godot, own autoload": {files{"project.godot": godot4 + "[autoload]\nHitstop=\"a\"\n"}, "godot4", "project.godot", "Adapter" + ours},
		"godot, own class":    {files{"project.godot": godot4, "fx/a.gd": "class_name Hitstop\n"}, "godot4", "project.godot", "Adapter" + ours},
		"godot, add-ons":      {files{"project.godot": godot4, "addons/a/a.gd": "", "package.json": "{}"}, "godot4", "project.godot", ours},

		"web":            {files{"index.html": "<script src=a.js></script>"}, "web", "hitstop.js", "class Session"},
		"web, own name":  {files{"package.json": "{}", "hitstop.js": "let frames"}, "web", "hitstop_adapter.d.ts", "attach"},
		"pygame":         {files{"a.py": "import sys, pygame as pg\n", "docs/a.html": "<script>"}, "pygame", "hitstop/__init__.py", "def solid"},
		"pygame, folder": {files{"code/run.py": "import pygame\npygame.display.set_mode()", "code/hitstop.py": ""}, "pygame", "code/hitstop_adapter/__init__.py", "def solid"},
		"box2d":          {files{"include/a.h": "#include <box2d/box2d.h>", "src/a.cpp": "world->Step(dt, 8, 3);"}, "box2d", "src/hitstop.h", "class Wire"},

		"go":            {files{"go.mod": goMod}, "go", "go.work", "ebiten/v2 => github.com/hajimehoshi/ebiten/v2 v2.6.0"},
		"go, workspace": {files{"go.mod": goMod, "go.work": "go 1.22\r\n\r\nuse ."}, "go", "go.work", "raised by inspector init from 1.22\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := c.game.create(t)
			before := filesIn(t, dir)
			engine := mustRun(t, dir, Options{}).Engine
			if text := filesIn(t, dir)[c.file]; engine != c.engine || !strings.Contains(text, c.want) {
				t.Errorf("the engine is %s, and %s is %q", engine, c.file, text)
			}
			if changes := mustRun(t, dir, Options{}).Changes; len(changes) > 0 {
				t.Errorf("a second run made %v", changes)
			}
			mustRun(t, dir, Options{Remove: true})
			if after := filesIn(t, dir); !maps.Equal(before, after) {
				t.Errorf("%q became %q", before, after)
			}
		})
	}
}

func TestRemoveKeepsWhatTheUserDidSince(t *testing.T) {
	dir := files{"project.godot": "config_version=5\n"}.create(t)
	mustRun(t, dir, Options{})
	// The editor drops comments, and may name a script by its id.
	p := &project{dir: dir}
	p.write(godotSettings, "config_version=5\n[autoload]\nHitstop=\"*uid://abc\"\nMine=\"a\"\n")
	p.write(godotScript+".uid", "uid://abc\n")
	if _, err := p.commit(); err != nil {
		t.Fatal(err)
	}
	mustRun(t, dir, Options{Remove: true})
	if got := filesIn(t, dir); !maps.Equal(got, files{".": "", godotSettings: "config_version=5\n[autoload]\nMine=\"a\"\n"}) {
		t.Errorf("left %q", got)
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	for want, game := range map[string]files{
		"holds no game":       {"notes.txt": ""},
		"the game's own file": {"project.godot": "", godotFolder + "/world.gd": "extends Node\n"},
		"Box2D 3":             {"a.cpp": "#include <box2d/box2d.h>\nb2World_Step(world, dt, 4);"},
		"go.mod:1":            {"go.mod": "nonsense\n"},
	} {
		dir := game.create(t)
		before := filesIn(t, dir)
		if _, err := Run(dir, Options{}); err == nil || !strings.Contains(err.Error(), want) || !maps.Equal(before, filesIn(t, dir)) {
			t.Errorf("%q: got %v, want %q and no change", game, err, want)
		}
	}
}

func TestAGoGameFindsTheRecorder(t *testing.T) {
	game := files{"go.mod": "module game\n\ngo 1.22\n", "game.go": "package game\n\nimport _ \"" + hitstopModule + "/replay\"\n"}
	for name, workspace := range map[string]files{"alone": {}, "in a workspace": {"go.work": "go 1.22\n\nuse ./game\n"}} {
		t.Run(name, func(t *testing.T) {
			for file, text := range game {
				workspace["game/"+file] = text
			}
			dir := filepath.Join(workspace.create(t), "game")
			mustRun(t, dir, Options{})
			list := exec.Command("go", "list", "-deps", ".")
			list.Dir = dir
			if out, err := list.CombinedOutput(); err != nil || !strings.Contains(string(out), hitstopModule+"/replay\n") {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}
