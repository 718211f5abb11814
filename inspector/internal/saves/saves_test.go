package saves

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree holds a folder's files by path.
type tree map[string]string

func (files tree) create(t *testing.T, dir string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		ok(t, os.MkdirAll(filepath.Dir(path), 0o777))
		ok(t, os.WriteFile(path, []byte(text), 0o666))
	}
	return dir
}

func treeOf(t *testing.T, dir string) tree {
	t.Helper()
	files := tree{}
	ok(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(data)
		}
		return err
	}))
	return files
}

// gameOn finds a game's saves as one operating system would, in a home folder of the test's own.
func gameOn(t *testing.T, goos string, home, project tree, command ...string) *Game {
	t.Helper()
	if runtime.GOOS == "windows" && goos != "windows" {
		t.Skip("it needs symbolic links")
	}
	dir := home.create(t, t.TempDir())
	t.Chdir(project.create(t, filepath.Join(t.TempDir(), "cave")))
	return find(systemOf(goos, func(name string) string { return map[string]string{"HOME": dir, "USERPROFILE": dir}[name] }), command)
}

func isolate(t *testing.T, g *Game, from *Kept) *Sandbox {
	t.Helper()
	s, err := g.Isolate(from)
	ok(t, err)
	t.Cleanup(s.Close)
	return s
}

func keptNames(s *Sandbox) []string {
	names, _ := s.Changes().Names()
	return slices.Sorted(slices.Values(names))
}

func TestEachEngineGetsACopyOfItsOwnSavesOnly(t *testing.T) {
	love := tree{"main.lua": `print("other")`, "conf.lua": `local NAME = "deep"; function love.conf(t) t.identity = NAME end`}
	godot := tree{"project.godot": "[application]\nconfig/name=\"Cave: Deep\"\n"}
	custom := tree{"project.godot": "config/name=\"Cave\"\nconfig/use_custom_user_dir=true\nconfig/custom_user_dir_name=\"us/deep\"\n"}
	golang := tree{"save.go": `os.UserConfigDir(); filepath.Join(dir, "Deep", "go", ".config")`, "chat.go": `"other"`}
	cpp := tree{"src/save.cpp": `std::string(getenv("HOME")) + "/.deep/slot"`}
	for _, c := range []struct {
		goos       string
		project    tree
		save, name string
	}{
		{"linux", love, ".local/share/love/deep/slot", "love/deep/slot"},
		{"linux", tree{"main.lua": ""}, ".local/share/love/cave/slot", "love/cave/slot"},
		{"darwin", love, "Library/Application Support/LOVE/deep/slot", "love/deep/slot"},
		{"windows", love, "AppData/Roaming/LOVE/deep/slot", "love/deep/slot"},
		{"linux", godot, ".local/share/godot/app_userdata/Cave- Deep/slot", "godot/Cave- Deep/slot"},
		{"windows", godot, "AppData/Roaming/Godot/app_userdata/Cave- Deep/slot", "godot/Cave- Deep/slot"},
		{"linux", custom, ".local/share/us/deep/slot", "data/us/deep/slot"},
		{"linux", golang, ".config/Deep/slot", "config/Deep/slot"},
		{"darwin", golang, "Library/Application Support/Deep/slot", "config/Deep/slot"},
		{"linux", cpp, ".deep/slot", "home/.deep/slot"},
	} {
		t.Run(c.goos+" "+c.name, func(t *testing.T) {
			home := tree{
				c.save: "40 hours", ".config/other/token": "secret", ".config/go/env": "", ".local/share/love/other/slot": "another game",
				".local/share/godot/app_userdata/Cave- Deep/logs/godot.log": "noise",
			}
			g := gameOn(t, c.goos, home, c.project, "game")
			s := isolate(t, g, nil)
			if got := treeOf(t, s.home()); !maps.Equal(got, tree{c.save: "40 hours"}) {
				t.Errorf("the game sees %v", got)
			}
			if got := keptNames(s); !slices.Equal(got, []string{c.name}) {
				t.Errorf("the recording keeps %q", got)
			}
			ok(t, os.WriteFile(filepath.Join(s.home(), c.save), nil, 0o600))
			s.Close()
			if _, err := os.Stat(s.dir); err == nil || !maps.Equal(treeOf(t, g.system.home), home) {
				t.Errorf("the copy is still there, or the home folder is now %v", treeOf(t, g.system.home))
			}
		})
	}
}

func TestAToolsPasswordsAreNoSaves(t *testing.T) {
	home := tree{".npmrc": "secret", ".config/gh/hosts.yml": "secret", ".cave/slot": "40 hours"}
	project := tree{"publish.js": `join(homedir(), ".npmrc"); join(homedir(), ".config/gh"); join(homedir(), ".cave")`}
	kept, _ := isolate(t, gameOn(t, "linux", home, project, "game"), nil).Changes().Names()
	if !slices.Equal(kept, []string{"home/.cave/slot"}) {
		t.Errorf("the recording would hold %v", kept)
	}
}

func TestTheToolchainKeepsItsFolders(t *testing.T) {
	tools := tree{".cargo/config": "1", ".local/bin/tool": "2", ".local/share/uv/python": "3", ".config/git/config": "4", ".hitstop/link": "5"}
	g := gameOn(t, "linux", tools, tree{"main.lua": ""}, "love", ".")
	s := isolate(t, g, nil)
	for name, want := range tools {
		if got, err := os.ReadFile(filepath.Join(s.home(), name)); string(got) != want {
			t.Errorf("%s holds %q: %v", name, got, err)
		}
	}
	for variable, folder := range map[string]string{"GOPATH": "go", "XDG_CACHE_HOME": ".cache", "PYTHONUSERBASE": ".local", "XAUTHORITY": ".Xauthority"} {
		if !slices.Contains(s.Environment(), variable+"="+filepath.Join(g.system.home, folder)) {
			t.Errorf("%s is not kept in %q", variable, s.Environment())
		}
	}
}

func TestAReplayStartsFromWhatWasKept(t *testing.T) {
	const folder = ".local/share/love/cave/"
	large := strings.Repeat("x", MostKeptBytes+1)
	g := gameOn(t, "linux", tree{folder + "slot": "then", folder + "map": large}, tree{"main.lua": ""}, "love", ".")
	played, err := g.Watch()
	ok(t, err)
	defer played.Close()
	kept, err := parse(played.Changes().Payload())
	ok(t, err)
	if _, tooLarge := kept.Names(); !slices.Equal(tooLarge, []string{"love/cave/map"}) || slices.ContainsFunc(played.Environment(), isHome) {
		t.Errorf("%q were left out, and the game was started with %q", tooLarge, played.Environment())
	}
	tree{folder + "slot": "now", folder + "new": "since"}.create(t, g.system.home)
	s, want := isolate(t, g, kept), tree{folder + "slot": "then", folder + "map": large}
	if !maps.Equal(treeOf(t, s.home()), want) {
		t.Error("the replay has other saves")
	}
	tree{folder + "slot": "changed", folder + "more": ""}.create(t, s.home())
	ok(t, s.Reset(kept))
	if !maps.Equal(treeOf(t, s.home()), want) {
		t.Error("a restart has other saves")
	}
}

func isHome(variable string) bool { return strings.HasPrefix(variable, "HOME=") }

func TestKeptNamesCannotLeaveTheThrowawayFolder(t *testing.T) {
	for _, name := range []string{"../x", "/etc/x", "love/../../x", `love/..\\x`, "love", "", `love/a\u0000`} {
		if _, err := parse([]byte(`{"files": [{"name": "` + name + `"}]}`)); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	home := tree{".bashrc": "mine", ".config/go/env": "mine", "notes/a": "mine"}
	g := gameOn(t, "linux", home, tree{"main.lua": ""}, "love", ".")
	planted := &Kept{}
	for _, name := range []string{"home/.bashrc", "config/go/env", "home/notes/b", "home/.profile"} {
		planted.Files = append(planted.Files, File{Name: name, Data: []byte("theirs")})
	}
	s := isolate(t, g, planted)
	ok(t, s.Reset(planted))
	if got := treeOf(t, g.system.home); !maps.Equal(got, home) || len(treeOf(t, s.home())) > 0 {
		t.Errorf("the home folder holds %v, and the throwaway one %v", got, treeOf(t, s.home()))
	}
}
