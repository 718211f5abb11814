package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (f files) writeInto(t *testing.T, dir string) {
	t.Helper()
	p := &project{dir: dir}
	for name, text := range f {
		p.write(name, text)
	}
	if _, err := p.commit(); err != nil {
		t.Fatal(err)
	}
}

func TestAnEditedFileIsKeptAndListed(t *testing.T) {
	const edited = "hitstop/init.lua"
	for _, options := range []Options{{}, {Remove: true}} {
		dir := files{"main.lua": "x = 1\n"}.create(t)
		mustRun(t, dir, Options{})
		mine := filesIn(t, dir)[edited] + "-- my change\n"
		files{edited: mine}.writeInto(t, dir)
		result, kept := mustRun(t, dir, options), editedFolder+"/"+edited+".1.bak"
		if filesIn(t, dir)[kept] != mine || !slices.Contains(result.Changes, Change{kept, "kept"}) {
			t.Errorf("with %+v it did %v", options, result.Changes)
		}
	}
}

func TestAnUpgradeReplacesWhatAnEarlierVersionWroteWithoutACopy(t *testing.T) {
	dir := files{"main.lua": ""}.create(t)
	mustRun(t, dir, Options{})
	old := strings.ReplaceAll(stamped("-- "+signature+" of old\nreturn {}\n"), "\n", "\r\n")
	files{"hitstop/init.lua": old, "hitstop/gone.lua": old, "hitstop/mine.lua": "return 1"}.writeInto(t, dir)
	want := []Change{{"hitstop/init.lua", "changed"}, {"hitstop/gone.lua", "removed"}}
	if got := mustRun(t, dir, Options{}).Changes; !slices.Equal(got, want) {
		t.Errorf("it did %v", got)
	}
}

func TestRemoveLeavesALinkedFolder(t *testing.T) {
	shared, dir := files{"theirs/a.gd": ""}.create(t), files{"project.godot": "config_version=5\n"}.create(t)
	if err := os.Symlink(shared, filepath.Join(dir, "addons")); err != nil {
		t.Skip(err)
	}
	mustRun(t, dir, Options{})
	mustRun(t, dir, Options{Remove: true})
	if _, err := os.Stat(filepath.Join(dir, "addons", "theirs", "a.gd")); err != nil || len(filesIn(t, shared)) != 3 {
		t.Errorf("the shared folder holds %d files and folders: %v", len(filesIn(t, shared)), err)
	}
}

func TestRemoveTakesOutOurLineAndListsTheUsers(t *testing.T) {
	dir := files{"main.lua": ""}.create(t)
	mustRun(t, dir, Options{})
	files{"main.lua": "require 'hitstop'  --added by inspector init\nx = 1\n", "hero.lua": "\nlocal h = require(\"hitstop\")\n"}.writeInto(t, dir)
	notes := strings.Join(mustRun(t, dir, Options{Remove: true}).Notes, "\n")
	if main := filesIn(t, dir)["main.lua"]; main != "x = 1\n" || !strings.Contains(notes, "hero.lua:2: local h") {
		t.Errorf("main.lua is %q, and it said %q", main, notes)
	}
}

func TestTheGameMayBeOneFolderDown(t *testing.T) {
	dir := files{"package.json": "{}", "docs/index.html": "<script>", "game/main.lua": ""}.create(t)
	if result := mustRun(t, dir, Options{}); result.Engine != "love" || !slices.Contains(result.Changes, Change{"game/main.lua", "changed"}) {
		t.Errorf("it did %+v", result)
	}
	_, err := Run(files{"a/main.lua": "", "b/project.godot": ""}.create(t), Options{})
	if err == nil || !strings.Contains(err.Error(), "several games; give the folder of one: a, b") {
		t.Errorf("with two games, the error is %v", err)
	}
}
