package lab

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"
	"unicode"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/outfile"
)

// TestSetup says how a generated test gets at the game.
type TestSetup struct {
	// Import is the package that the expressions need, or "" if they are in the test's own.
	Import string
	// Game is a Go expression of type ecs.Game.
	Game string
	// Options, if set, is a Go expression of type bugtest.Options.
	Options string
}

// TestFiles are the files that WriteTest made.
type TestFiles struct {
	Scene, Test string
	// Command runs the test, from its folder.
	Command string
}

const testTemplate = `package {{.Package}}

import (
	"testing"

	"github.com/hitstop-go/hitstop/inspector/bugtest"
	{{with .Import}}{{printf "%q" .}}{{end}}
)

// When this was written, the scene gave this finding:
// {{.Message}}
func {{.Func}}(t *testing.T) {
	bugtest.Run(t, {{.Game}}, {{printf "%q" .Scene}}, {{printf "%q" .Check}}, {{.Options}})
}
`

// WriteTest puts a shrunk scene under dir/testdata, and beside that a Go test
// that fails for as long as the scene shows the finding. It replaces no file.
func WriteTest(dir string, shrunk Shrunk, setup TestSetup) (TestFiles, error) {
	if err := os.MkdirAll(filepath.Join(dir, "testdata"), 0o777); err != nil {
		return TestFiles{}, err
	}
	words := freeName(dir, shrunk.Finding.Check)
	files, name := testFiles(dir, words), "Test"
	for _, word := range words {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	var source bytes.Buffer
	if err := template.Must(template.New("test").Parse(testTemplate)).Execute(&source, map[string]string{
		"Package": packageIn(dir), "Import": setup.Import, "Message": shrunk.Finding.Message, "Func": name,
		"Game": cmp.Or(setup.Game, "Game()"), "Options": cmp.Or(setup.Options, "bugtest.Options{}"),
		"Scene": "testdata/" + filepath.Base(files.Scene), "Check": shrunk.Finding.Check,
	}); err != nil {
		return files, err
	}
	formatted, err := format.Source(source.Bytes())
	if err != nil {
		return files, fmt.Errorf("the game's test set-up is not Go: %w", err)
	}
	files.Command = fmt.Sprintf("go test -run '^%s$'", name)
	if err := outfile.WriteBytes(files.Scene, shrunk.Data); err != nil {
		return files, err
	}
	return files, outfile.WriteBytes(files.Test, formatted)
}

func testFiles(dir string, words []string) TestFiles {
	// Joining the words keeps a last one such as "windows" from acting as a build constraint.
	return TestFiles{
		Scene: filepath.Join(dir, "testdata", strings.Join(words, "-")+".json"),
		Test:  filepath.Join(dir, strings.Join(words, "")+"_test.go"),
	}
}

// freeName splits a check's name into words, and adds a number if its files exist.
func freeName(dir, check string) []string {
	words := strings.FieldsFunc(strings.ToLower(check), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	if len(words) == 0 {
		words = []string{"bug"}
	}
	isFree := func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
	}
	for n, numbered := 2, words; ; n++ {
		if files := testFiles(dir, numbered); isFree(files.Scene) && isFree(files.Test) {
			return numbered
		}
		numbered = append(words[:len(words):len(words)], fmt.Sprint(n))
	}
}

// packageIn names the package that the folder's Go files are in.
func packageIn(dir string) string {
	name := "bugs"
	entries, _ := os.ReadDir(dir) // an unreadable folder fails when it is written to
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.PackageClauseOnly)
		if err != nil {
			continue
		}
		name = file.Name.Name
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			break
		}
	}
	return name
}

// ErrOtherTolerances is why no test is written for options that do not pass FitsTest.
var ErrOtherTolerances = errors.New("a test that is written uses the default tolerances, so it cannot go with others")

// FitsTest reports whether a written test would judge as these options do.
func FitsTest(o checks.Options) bool {
	usual := func(given, standard float64) bool { return given == 0 || given == standard }
	return usual(o.Slop, world.DefaultSlop) && usual(o.Penetration, world.DefaultPenetration) &&
		usual(o.Graze, world.DefaultGraze) && usual(o.Jitter, world.DefaultJitter)
}
