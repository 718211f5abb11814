package hitstop_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/hitstop-go/hitstop/"

// layers lists the packages from the top down. Each may import only those of
// later lines, and of its own family. A name ending in "/..." is a family.
var layers = [][]string{
	{"cmd/inspector", "examples/...", "internal/testkit/bench/...", "inspector/internal/bench"},
	{"internal/testkit/walkthrough"},
	{"inspector/bugtest"},
	{"inspector/app"},
	{"inspector/internal/cli/..."},
	{"inspector/internal/setup"},
	{"adapters/..."},
	{"inspector/internal/gui/..."},
	{"inspector/internal/live"},
	{"inspector/internal/debugger"},
	{"inspector/internal/program"},
	{"inspector/internal/hunt", "inspector/internal/doctor"},
	{"inspector/internal/lab"},
	{"inspector/internal/link"},
	{"inspector/internal/target", "inspector/internal/saves"},
	{"inspector/internal/settings"},
	{"inspector/internal/picture", "inspector/internal/page"},
	{"inspector/internal/view"},
	{"inspector/internal/why", "inspector/internal/asserts", "inspector/internal/meter"},
	{"inspector/internal/query/...", "inspector/internal/fonts"},
	{"inspector/check"},
	{"inspector/internal/checks"},
	{"inspector/internal/world"},
	{"internal/testkit/workload", "internal/testkit/mutate", "internal/testkit/xtest", "internal/testkit/linkgame", "internal/testkit/godotweb", "testdata/gallery"},
	{"systems"},
	{"replay"},
	{"internal/source"},
	{"internal/trace"},
	{"internal/capture", "internal/wire", "internal/derive"},
	{"internal/roles"},
	{"internal/expression"},
	{"internal/tape/..."},
	{"internal/value", "internal/outfile"},
	{"internal/plane", "internal/clock"},
	{"ecs/scene"},
	{"ecs"},
	{"geom"},
	{"internal/jsontree"},
	{"internal/text"},
}

var graphics = []string{"github.com/AllenDang/cimgui-go/...", "github.com/hajimehoshi/ebiten/...", "github.com/ebitengine/..."}

// restricted says who alone may import some packages.
var restricted = []struct{ packages, importers []string }{
	{graphics, []string{"inspector/internal/gui/...", "examples/..."}},
	// The command line and the window run games through debugger, so that both apply the same settings.
	{[]string{"inspector/internal/lab"}, []string{
		"inspector/app", "inspector/bugtest", "inspector/internal/bench", "inspector/internal/debugger", "inspector/internal/doctor",
		"inspector/internal/hunt", "inspector/internal/program",
	}},
	{[]string{"systems"}, []string{"cmd/inspector", "examples/...", "internal/testkit/workload", "internal/testkit/bench"}},
	{[]string{"ecs/..."}, []string{
		"ecs/scene", "systems", "cmd/inspector", "examples/...", "internal/testkit/workload", "internal/testkit/bench",
		"inspector/internal/live", "inspector/app", "inspector/bugtest",
	}},
}

// lensMakers are the only packages that may make a roles.Lens. World says what a recording means. The rest
// read labels, raw fields and the types of events: for names and searches, for mutes, and to choose what to shrink.
var lensMakers = []string{
	"internal/roles", "inspector/internal/world", "inspector/internal/query/...", "inspector/internal/settings",
	"inspector/internal/debugger", "inspector/internal/lab",
}

// unknown says what some packages must not reach, even through others.
var unknown = []struct{ packages, reached []string }{
	{[]string{"replay"}, append([]string{"ecs/...", "systems", "golang.org/x/image/..."}, graphics...)},
	{[]string{"internal/plane"}, []string{"internal/tape", "internal/value"}},
	{[]string{"systems", "ecs/..."}, []string{"replay", "inspector/...", "internal/tape"}},
	{[]string{"inspector/app", "inspector/bugtest", "inspector/internal/live"}, []string{"systems"}},
	{
		[]string{
			"inspector/check", "inspector/internal/query/...", "inspector/internal/debugger", "inspector/internal/checks",
			"inspector/internal/lab", "inspector/internal/picture", "inspector/internal/view",
		},
		append([]string{"ecs/...", "systems"}, graphics...),
	},
	{[]string{"inspector/internal/cli/...", "inspector/internal/gui/..."}, []string{"ecs/...", "systems"}},
	{[]string{"inspector/internal/view"}, []string{"golang.org/x/image/..."}},
}

// A listed package is what go list says of one. This module's paths are relative to it.
type listed struct {
	ImportPath              string
	Standard                bool
	Imports, Deps, CgoFiles []string
	own                     bool
}

func matches(path string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		family, isFamily := strings.CutSuffix(pattern, "/...")
		return path == family || isFamily && strings.HasPrefix(path, family+"/")
	})
}

// layerOf returns a package's line in layers and the name that it has there, or -1.
func layerOf(path string) (int, string) {
	for i, layer := range layers {
		for _, pattern := range layer {
			if matches(path, pattern) {
				return i, pattern
			}
		}
	}
	return -1, ""
}

func violations(packages map[string]listed) (found []string) {
	for _, p := range packages {
		if p.own {
			found = slices.Concat(found, importViolations(p, packages), reachViolations(p, packages))
		}
	}
	slices.Sort(found)
	return found
}

func importViolations(p listed, packages map[string]listed) (found []string) {
	layer, family := layerOf(p.ImportPath)
	if layer < 0 {
		return []string{p.ImportPath + " is not among the layers"}
	}
	for _, path := range p.Imports {
		complain := func(why string) { found = append(found, fmt.Sprintf("%s imports %s, %s", p.ImportPath, path, why)) }
		if its, name := layerOf(path); its >= 0 && its <= layer && name != family {
			complain("which is not below it")
		}
		if matches(p.ImportPath, "geom", "ecs") && !packages[path].Standard {
			complain("which is not in the standard library")
		}
		for _, rule := range restricted {
			if matches(path, rule.packages...) && !matches(p.ImportPath, rule.importers...) {
				complain("which is kept for " + strings.Join(rule.importers, ", "))
			}
		}
	}
	return found
}

func reachViolations(p listed, packages map[string]listed) (found []string) {
	if len(p.CgoFiles) > 0 && !matches(p.ImportPath, "inspector/internal/gui/...", "examples/...") {
		found = append(found, p.ImportPath+" uses cgo")
	}
	for _, path := range p.Deps {
		if p.ImportPath == "replay" && len(packages[path].CgoFiles) > 0 && !packages[path].Standard {
			found = append(found, "replay needs cgo for "+path)
		}
		for _, rule := range unknown {
			if matches(p.ImportPath, rule.packages...) && matches(path, rule.reached...) {
				found = append(found, p.ImportPath+" must not know "+path)
			}
		}
	}
	return found
}

func listPackages(t *testing.T) map[string]listed {
	t.Helper()
	// Reading the folders here tells the test cache that the result depends on their files.
	if err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	list := exec.CommandContext(t.Context(), "go", "list", "-e", "-deps", "-json=ImportPath,Standard,Imports,Deps,CgoFiles", "./...")
	list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=1"), t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	packages := map[string]listed{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		p.ImportPath, p.own = strings.CutPrefix(p.ImportPath, module)
		for _, paths := range [][]string{p.Imports, p.Deps} {
			for i := range paths {
				paths[i] = strings.TrimPrefix(paths[i], module)
			}
		}
		packages[p.ImportPath] = p
	}
	return packages
}

func TestImportsPointDown(t *testing.T) {
	packages := listPackages(t)
	if !packages["geom"].own {
		t.Fatal("go list did not list this module")
	}
	for _, violation := range violations(packages) {
		t.Error(violation)
	}
}

func TestOnlyAFewPackagesReadRoles(t *testing.T) {
	makers := 0
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || entry.IsDir() {
			return err
		}
		if strings.Contains(read(t, path), "roles.NewLens(") {
			makers++
			if !matches(filepath.ToSlash(filepath.Dir(path)), lensMakers...) {
				t.Errorf("%s makes a lens of its own; ask world, or debugger", path)
			}
		}
		return nil
	})
	if err != nil || makers == 0 {
		t.Fatalf("found %d files that make a lens: %v", makers, err)
	}
}

func TestWrongImportsAreCaught(t *testing.T) {
	for want, p := range map[string]listed{
		"not among the layers":        {ImportPath: "internal/stray"},
		"not below it":                {ImportPath: "internal/tape", Imports: []string{"internal/roles"}},
		"not in the standard library": {ImportPath: "ecs", Imports: []string{"geom"}},
		"kept for":                    {ImportPath: "inspector/app", Imports: []string{"github.com/hajimehoshi/ebiten/v2"}},
		"must not know ecs":           {ImportPath: "replay", Deps: []string{"ecs"}},
		"uses cgo":                    {ImportPath: "internal/tape", CgoFiles: []string{"fast.go"}},
	} {
		p.own = true
		if got := violations(map[string]listed{p.ImportPath: p}); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%+v: got %q, want one with %q", p, got, want)
		}
	}
}
