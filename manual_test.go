package hitstop_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/testkit/walkthrough"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheReadmesCommandsWork(t *testing.T) {
	// The commands before this heading build the window and run these very tests.
	_, rest, _ := strings.Cut(read(t, "README.md"), "## Without a window")
	page := filepath.Join(t.TempDir(), "README.md")
	if err := os.WriteFile(page, []byte(rest), 0o666); err != nil {
		t.Fatal(err)
	}
	shell := walkthrough.New(t)
	shell.InstallInspector()
	if len(shell.Follow(page)) == 0 {
		t.Error("the window never opened on an MTV")
	}
}

func TestTheTutorialsCommandsWork(t *testing.T) {
	shell := walkthrough.New(t)
	shell.MakeModule()
	shell.InstallInspector()
	shell.Follow("docs/tutorial.md")
}

func TestTheHuntsTutorialWorks(t *testing.T) {
	shell := walkthrough.New(t)
	shell.InstallInspector()
	shell.Follow("docs/hunt.md")
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	link, code := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`), regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	err := filepath.WalkDir(".", func(page string, entry fs.DirEntry, err error) error {
		if entry.IsDir() && (page == "dist" || entry.Name() == "node_modules" || len(page) > 1 && page[0] == '.') {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(page) != ".md" {
			return err
		}
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil || match[2] != "" && !hasHeading(read(t, target), match[2]) {
				t.Errorf("%s: the link %s leads nowhere", page, match[0][1:])
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func hasHeading(page, anchor string) bool {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	for line := range strings.Lines(page) {
		heading := strings.TrimSpace(punctuation.ReplaceAllString(strings.ToLower(line), ""))
		if line[0] == '#' && strings.ReplaceAll(heading, " ", "-") == anchor {
			return true
		}
	}
	return false
}
