package saves

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// pythonGame uses its saves in each of the usual ways, and prints what it finds.
const pythonGame = `# It stands for a game that imports pygame.
import glob, os, pathlib, pickle, shelve, shutil, sqlite3, tempfile
home = pathlib.Path.home()
print(open("levels/1.json").read(), open("state.json").read(), (home / "best.txt").read_text(), os.path.exists("unlocked"))
print(sorted(glob.glob("saves/*")), open("saves/a").read())
open("unlocked", "w").close()
with open("state.json", "a") as f: f.write("!")
(home / "best.txt").write_text("99")
os.remove(home / "campaign.sav")
with tempfile.NamedTemporaryFile("w", dir="saves", delete=False) as f: f.write("new")
os.replace(f.name, "saves/a")
os.rename("saves/b", "saves/c")
shutil.copy("saves/c", home / "copy")
shutil.move(str(home / ".cave" / "old"), str(home / ".cave" / "older"))
print(sorted(os.listdir("saves")), open("saves/a").read(), [p.name for p in (home / ".cave").rglob("*")].count("x"))
shutil.rmtree(home / ".cave")
os.makedirs(home / ".cave" / "new")
with open(home / ".cave" / "new" / "p", "wb") as f: pickle.dump(1, f)
with shelve.open(str(home / "shelf")) as shelf: shelf["k"] = 1
database = sqlite3.connect("scores.db"); database.execute("create table t (x)"); database.commit(); database.close()
sqlite3.connect(":memory:").execute("create table t (x)")
try: open(home / "campaign.sav")
except FileNotFoundError as error: print(os.path.basename(error.filename), "is gone")
print(open("state.json").read(), (home / "best.txt").read_text(), os.listdir(home / ".cave"), os.path.getsize("scores.db") > 0)
`

const pythonPrints = `level state 12 False
['saves/a', 'saves/b'] first
['a', 'c'] new 1
campaign.sav is gone
state! 99 ['new'] True
`

var (
	pythonHome    = tree{"best.txt": "12", "campaign.sav": "40 hours", ".cave/old/x": "x", ".netrc": "secret"}
	pythonProject = tree{"game.py": pythonGame, "levels/1.json": "level", "state.json": "state", "saves/a": "first", "saves/b": "second"}
)

func runPython(t *testing.T, s *Sandbox, args ...string) string {
	t.Helper()
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip("it needs python3")
	}
	game := exec.CommandContext(t.Context(), python, args...)
	game.Env = slices.Concat(os.Environ(), []string{"HOME=" + s.game.system.home}, s.Environment())
	output, err := game.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func newPythonGame(t *testing.T, home, project tree) *Game {
	g := gameOn(t, "linux", home, project, "python3", "game.py")
	t.Setenv("HOME", g.system.home)
	return g
}

func TestAPythonGameSeesItsOwnChangesAndLeavesNone(t *testing.T) {
	g := newPythonGame(t, pythonHome, pythonProject)
	s := isolate(t, g, nil)
	if got := runPython(t, s, "game.py"); got != pythonPrints {
		t.Errorf("it printed\n%s", got)
	}
	if home, project := treeOf(t, g.system.home), treeOf(t, "."); !maps.Equal(home, pythonHome) || !maps.Equal(project, pythonProject) {
		t.Errorf("it left %v and %v", home, slices.Sorted(maps.Keys(project)))
	}
	want := []string{"game/saves/a", "game/saves/b", "game/state.json", "home/.cave/old/x", "home/best.txt", "home/campaign.sav"}
	if got := keptNames(s); !slices.Equal(got, want) {
		t.Errorf("the recording keeps %q", got)
	}
}

func TestAPythonGameThatWasPlayedReplaysFromItsOldSavesAndTodaysLevel(t *testing.T) {
	g := newPythonGame(t, pythonHome, pythonProject)
	played, err := g.Watch()
	ok(t, err)
	defer played.Close()
	if got := runPython(t, played, "game.py"); got != pythonPrints || treeOf(t, g.system.home)["best.txt"] != "99" {
		t.Fatalf("it did not use its real saves, and printed\n%s", got)
	}
	tree{"levels/1.json": "fixed"}.create(t, ".")
	want := strings.Replace(pythonPrints, "level", "fixed", 1)
	if got := runPython(t, isolate(t, g, played.Changes()), "game.py"); got != want {
		t.Errorf("where it was played, it printed\n%s", got)
	}
	kept := &Kept{Files: played.kept.Files}
	fresh := newPythonGame(t, tree{}, tree{"game.py": pythonGame, "levels/1.json": "fixed"})
	if got := runPython(t, isolate(t, fresh, kept), "game.py"); got != want {
		t.Errorf("on a new machine, it printed\n%s", got)
	}
}

func TestPythonToolsAndLibrariesAreLeftAlone(t *testing.T) {
	g := newPythonGame(t, pythonHome, tree{
		"build.py":                       `open("built", "w").close(); import sitecustomize; print(sitecustomize.OWNER)`,
		"game.py":                        "# pygame\nimport login",
		"site-packages/login.py":         `import os; open(os.path.expanduser("~/.netrc")).read()`,
		"site-packages/sitecustomize.py": `OWNER = "the user"`,
	})
	t.Setenv("PYTHONPATH", "site-packages")
	s := isolate(t, g, nil)
	printed := runPython(t, s, "build.py")
	if _, err := os.Stat("built"); err != nil || printed != "the user\n" {
		t.Errorf("a build tool printed %q, and its output is missing: %v", printed, err)
	}
	runPython(t, s, "game.py")
	if got := keptNames(s); len(got) > 0 {
		t.Errorf("the recording keeps %q", got)
	}
}
