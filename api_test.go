package hitstop_test

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var update = flag.Bool("update", false, "add new names to "+apiFile)

const apiFile = "testdata/api.txt"

// TestAPIOnlyGrows holds the promise that a program written against a release keeps compiling.
func TestAPIOnlyGrows(t *testing.T) {
	data, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	promised, now := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' }), publicAPI(t)
	for _, line := range promised {
		if !slices.Contains(now, line) {
			t.Errorf("promised, but gone or changed: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile(apiFile, []byte(strings.Join(now, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range now {
		if !slices.Contains(promised, line) {
			t.Errorf("new, and about to be promised for good (if so, run with -update): %s", line)
		}
	}
}

func publicAPI(t *testing.T) (lines []string) {
	t.Helper()
	config := &packages.Config{Mode: packages.NeedName | packages.NeedTypes, Env: append(os.Environ(), "CGO_ENABLED=0"), Context: t.Context()}
	loaded, err := packages.Load(config, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load the module: %v", err)
	}
	for _, p := range loaded {
		path := strings.TrimPrefix(p.PkgPath, module)
		if p.Name == "main" || strings.Contains(path, "internal/") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				for _, line := range declarations(object) {
					lines = append(lines, path+": "+line)
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// declarations gives a line for a name, and for a type one more for each exported field and method.
func declarations(object types.Object) []string {
	qualify := func(p *types.Package) string {
		if p == object.Pkg() {
			return ""
		}
		return strings.TrimPrefix(p.Path(), module)
	}
	named, isType := object.Type().(*types.Named)
	if _, declares := object.(*types.TypeName); !declares || !isType {
		line := types.ObjectString(object, qualify)
		if c, ok := object.(*types.Const); ok {
			line += " = " + c.Val().ExactString()
		}
		return []string{line}
	}
	name, kind := types.TypeString(named, qualify), types.TypeString(named.Underlying(), qualify)
	var members []string
	methods := named.Methods()
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		kind = "struct"
		for f := range underlying.Fields() {
			if f.Exported() {
				members = append(members, fmt.Sprintf("field %s.%s %s", object.Name(), f.Name(), types.TypeString(f.Type(), qualify)))
			}
		}
	case *types.Interface:
		if underlying.IsMethodSet() {
			kind, methods = "interface", underlying.Methods()
		}
	}
	for m := range methods {
		if m.Exported() {
			members = append(members, types.ObjectString(m, qualify))
		}
	}
	return append(members, "type "+name+" "+kind)
}
