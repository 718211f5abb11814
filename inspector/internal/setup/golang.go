package setup

import (
	"cmp"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

var golang = engine{
	name:    "go",
	sign:    "go.mod",
	detect:  func(p *project) bool { return p.has("go.mod") },
	install: installGo,
	remove:  removeGo,
}

const (
	hitstopModule = "github.com/hitstop-go/hitstop"
	// A workspace that we made starts with workspaceHeading. In any workspace, our lines lie between the two marks.
	workspaceHeading     = "// Made by inspector init.\n"
	blockStart, blockEnd = "\n// Added by inspector init:\n", "// End of what inspector init added.\n"
	raisedNote           = " // raised by inspector init from "
)

// pinned starts the paths of the modules that stay at the game's own version, though Hitstop's window wants newer ones.
// Package replay needs none of them.
var pinned = []string{"github.com/hajimehoshi/", "github.com/ebitengine/", "golang.org/x/image"}

var (
	workspaceBlock = regexp.MustCompile(`(?s)` + strings.ReplaceAll(regexp.QuoteMeta(blockStart)+`.*?`+regexp.QuoteMeta(blockEnd), "\n", `\r?\n`))
	goLine         = regexp.MustCompile(`(?m)^go[ \t]+(\d\S*)`)
	raisedGoLine   = regexp.MustCompile(`(?m)^(go[ \t]+)\S+` + raisedNote + `(\d[\w.]*)`)
)

func installGo(p *project) (string, error) {
	game, err := readModule(p.dir)
	if err != nil {
		return "", err
	}
	clone, hitstop, err := findClone()
	if err != nil {
		return "", err
	}
	if game.Module.Mod.Path == hitstopModule {
		return "", errors.New("this is Hitstop's own module; give your game's folder")
	}
	name := findWorkspace(p)
	text, exists := p.read(name)
	if !exists {
		text = workspaceHeading + "go " + cmp.Or(goVersion(game), goVersion(hitstop)) + "\n\nuse .\n"
	}
	text = withoutOurLines(text)
	work, err := modfile.ParseWork(p.path(name), []byte(text), nil)
	if err != nil {
		return "", err
	}
	lines, raised := pins(game, hitstop, work)
	if !uses(work, filepath.Dir(p.path(name)), clone) {
		lines = "use " + modfile.AutoQuote(filepath.ToSlash(clone)) + "\n" + lines
	}
	if lines != "" {
		text += withLineEndsOf(text, blockStart+lines+blockEnd)
	}
	p.write(name, withGoAtLeast(text, goVersion(hitstop)))
	next := "Import " + hitstopModule + "/replay and call replay.Connect, as docs/your-game.md shows.\nThen run: {inspector} -- go run ."
	if len(raised) > 0 {
		next += "\nIn this workspace the game gets newer versions of " + strings.Join(raised, ", ") + "."
	}
	return next, nil
}

func removeGo(p *project) error {
	name := findWorkspace(p)
	text, exists := p.read(name)
	if !exists {
		return nil
	}
	text = withoutOurLines(text)
	if strings.HasPrefix(text, workspaceHeading) && goLine.ReplaceAllString(text, "") == workspaceHeading+"\n\nuse .\n" {
		p.delete(name)
		p.delete(name + ".sum")
	} else {
		p.write(name, text)
	}
	return nil
}

func withoutOurLines(workspace string) string {
	return raisedGoLine.ReplaceAllString(workspaceBlock.ReplaceAllString(workspace, ""), "$1$2")
}

// withGoAtLeast raises a workspace's go line, which may not be older than any of its modules'.
func withGoAtLeast(workspace, least string) string {
	at := goLine.FindStringSubmatchIndex(workspace)
	if at == nil || version.Compare("go"+workspace[at[2]:at[3]], "go"+least) >= 0 {
		return workspace
	}
	return workspace[:at[2]] + least + raisedNote + workspace[at[2]:]
}

// pins returns the lines that keep the game's engine as it is, and the other modules that Hitstop raises.
func pins(game, hitstop *modfile.File, work *modfile.WorkFile) (lines string, raised []string) {
	replaced := slices.Concat(game.Replace, work.Replace)
	for _, need := range game.Require {
		module := need.Mod
		isRaised := slices.ContainsFunc(hitstop.Require, func(r *modfile.Require) bool {
			return r.Mod.Path == module.Path && semver.Compare(r.Mod.Version, module.Version) > 0
		})
		isReplaced := slices.ContainsFunc(replaced, func(r *modfile.Replace) bool { return r.Old.Path == module.Path && r.Old.Version == "" })
		switch {
		case !isRaised || isReplaced:
		case slices.ContainsFunc(pinned, func(prefix string) bool { return strings.HasPrefix(module.Path, prefix) }):
			lines += fmt.Sprintf("replace %s => %[1]s %s\n", module.Path, module.Version)
		default:
			raised = append(raised, module.Path)
		}
	}
	return lines, raised
}

func uses(work *modfile.WorkFile, workDir, module string) bool {
	return slices.ContainsFunc(work.Use, func(use *modfile.Use) bool {
		dir := use.Path
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(workDir, dir)
		}
		used, _ := os.Stat(dir)
		wanted, _ := os.Stat(module)
		return os.SameFile(used, wanted)
	})
}

// findWorkspace returns the nearest go.work if the game is part of it, since a new one would hide it.
func findWorkspace(p *project) string {
	dir, _ := filepath.Abs(p.dir)
	for name := "go.work"; ; name, dir = path.Join("..", name), filepath.Dir(dir) {
		if text, exists := p.read(name); exists {
			if work, err := modfile.ParseWork(name, []byte(text), nil); err != nil || uses(work, dir, p.dir) {
				return name
			}
			return "go.work"
		}
		if dir == filepath.Dir(dir) {
			return "go.work"
		}
	}
}

// findClone returns Hitstop's source: where $HITSTOP says, or else where this program was built from.
func findClone() (string, *modfile.File, error) {
	_, thisFile, _, _ := runtime.Caller(0)
	dir, err := filepath.Abs(cmp.Or(os.Getenv("HITSTOP"), filepath.Join(thisFile, "..", "..", "..", "..")))
	if err != nil {
		return "", nil, err
	}
	if module, err := readModule(dir); err == nil && module.Module.Mod.Path == hitstopModule {
		return dir, module, nil
	}
	return "", nil, fmt.Errorf("a Go game builds against Hitstop's source, which is not in %s; set HITSTOP to the path of your clone", dir)
}

func readModule(dir string) (*modfile.File, error) {
	name := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	module, err := modfile.Parse(name, data, nil)
	if err == nil && module.Module == nil {
		return nil, fmt.Errorf("%s has no module line", name)
	}
	return module, err
}

func goVersion(module *modfile.File) string {
	if module.Go == nil {
		return ""
	}
	return module.Go.Version
}
