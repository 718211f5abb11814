package adapters_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"testing"
)

// debianGame copies a game that somebody else wrote from its Debian package, and installs the adapter. Nothing else is added to it.
func (e engine) debianGame(t *testing.T, name string, files func() fs.FS) game {
	t.Helper()
	need(t, append([]string{"/usr/games/" + name}, e.needs...)...)
	g := e.copyOf(t, t.TempDir())
	if err := os.CopyFS(g.dir, files()); err != nil {
		t.Fatal(err)
	}
	g.inspector(0, "init")
	g.build()
	return g
}

// requireWalkingPlayer checks that the player has a shape, art and these variables, and goes right between two frames.
func (g game) requireWalkingPlayer(run trace, from, to int, variables ...string) {
	g.tb.Helper()
	if start, end := g.position(run, from, "player"), g.position(run, to, "player"); end[0] <= start[0] {
		g.tb.Errorf("the player went from %v to %v", start, end)
	}
	player, _ := run.find(to, "player")
	if player["Collider"] == nil || player["Art"] == nil {
		g.tb.Errorf("the player has the collider %s and the art %s", player["Collider"], player["Art"])
	}
	vars := decode[entity](g.tb, player["Vars"])
	for _, name := range variables {
		if vars[name] == nil {
			g.tb.Errorf("the player lacks the variable %s", name)
		}
	}
	if run.events["AdapterProblem"]+run.events["Panic"] > 0 {
		g.tb.Errorf("the run has the events %v", run.events)
	}
}

func TestMrRescueIsSeenAsItIs(t *testing.T) {
	t.Parallel()
	g := love.debianGame(t, "mrrescue", func() fs.FS {
		archive := must(zip.OpenReader("/usr/share/games/mrrescue/mrrescue.love"))
		t.Cleanup(func() { _ = archive.Close() })
		return archive
	})
	enter := []string{"return"}
	g.play("run.jsonl", 360, 3, []held{{5, 6, enter}, {20, 21, enter}, {40, 41, enter}, {60, 61, enter}, {330, 360, []string{"right"}}})
	run := g.readTrace("run.jsonl")
	g.requireWalkingPlayer(run, 330, 360, "water", "temperature", "onGround")
	if !slices.ContainsFunc(slices.Collect(maps.Values(run.worlds[360])), func(e entity) bool {
		return bytes.Contains(e["TileMap"], []byte(`"tileSize":16`))
	}) {
		t.Error("there is no tile map with tiles of 16")
	}
	g.requireField(run, 360, "Human", "Identity.shape", `"getBBox()"`)
}

func TestWhichWayIsUpIsSeenAsItIs(t *testing.T) {
	t.Parallel()
	g := pygame.debianGame(t, "whichwayisup", func() fs.FS { return followedLinks{os.DirFS("/usr/share/games/whichwayisup")} })
	g.command = []string{debianPython, "run_game.py"}
	// Z goes through the menus and the opening dialogue.
	var inputs []held
	for frame := 5; frame < 800; frame += 6 {
		inputs = append(inputs, held{frame, frame + 2, []string{"z"}})
	}
	g.play("run.jsonl", 860, 3, append(inputs, held{830, 860, []string{"right"}}))
	run := g.readTrace("run.jsonl")
	g.requireWalkingPlayer(run, 830, 860, "life", "on_ground", "current_animation")
	g.requireField(run, 860, "Tile", "Identity.shape", `"rect"`)
	g.requireField(run, 860, "Spider", "Identity.found", "true")
}

// followedLinks shows each symbolic link as the file that it points to, which for a package's font is outside its folder.
type followedLinks struct{ fs.FS }

func (f followedLinks) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(f.FS, name)
	for i, entry := range entries {
		info, err := fs.Stat(f.FS, path.Join(name, entry.Name()))
		if err != nil {
			return nil, err
		}
		entries[i] = fs.FileInfoToDirEntry(info)
	}
	return entries, err
}
