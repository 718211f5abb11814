// Package walkthrough lets a test do what a user would: work in a folder outside
// the checkout, and follow a page of the manual word for word.
package walkthrough

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// A Shell runs commands in a temporary folder, offline and without cgo.
// $HITSTOP is the checkout, and what go install builds is on its path.
type Shell struct {
	// Dir is the current folder, which cd changes.
	Dir string

	t       *testing.T
	scratch string
}

// New returns a shell in an empty folder.
func New(t *testing.T) *Shell {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the manual's commands need a Unix shell")
	}
	dependOnSources(t)
	fillModuleCache(t)
	return &Shell{Dir: t.TempDir(), t: t, scratch: t.TempDir()}
}

// checkout returns the root of this module.
func checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(filepath.Dir(file))))
}

// dependOnSources looks at every Go file, since go test reuses a result unless a file that the test saw has changed.
func dependOnSources(t *testing.T) {
	t.Helper()
	if err := filepath.WalkDir(checkout(), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && path != checkout():
			return fs.SkipDir
		case strings.HasSuffix(path, ".go"):
			_, err = os.Stat(path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

// fillModuleCache gets, while the usual settings apply, whatever a shell will need offline.
// A workspace reads the go.mod of every dependency, which a plain build does not.
func fillModuleCache(t *testing.T) {
	t.Helper()
	for _, args := range [][]string{{"mod", "graph"}, {"list", "-deps", "./cmd/inspector", "./examples/..."}} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = checkout(), append(os.Environ(), "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, out)
		}
	}
}

// try runs a command, and returns all that it printed and its exit status.
func (s *Shell) try(command string) (output string, status int) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "bash", "-c", `trap 'printf %s "$PWD" >"$TMPDIR/cwd"' EXIT`+"\n"+command)
	cmd.Dir = s.Dir
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOPROXY=off", "GOWORK=", "HITSTOP="+checkout(),
		"TMPDIR="+s.scratch, "GOBIN="+s.scratch, "PATH="+s.scratch+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) {
		s.t.Fatal(err)
	}
	if dir, err := os.ReadFile(filepath.Join(s.scratch, "cwd")); err == nil {
		s.Dir = string(dir)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// Run is try for a command that must end with a certain status.
func (s *Shell) Run(status int, command string) string {
	s.t.Helper()
	output, got := s.try(command)
	if got != status {
		s.t.Fatalf("%s\nexited %d, want %d:\n%s", command, got, status, output)
	}
	return output
}

// MakeModule makes the folder a Go module that uses the checkout.
func (s *Shell) MakeModule() {
	s.t.Helper()
	s.Run(0, `go mod init example.com/game && go work init . "$HITSTOP"`)
}

// InstallInspector builds the inspector, without its window.
func (s *Shell) InstallInspector() {
	s.t.Helper()
	s.Run(0, `go -C "$HITSTOP" install ./cmd/inspector`)
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileComment = regexp.MustCompile(`^// (\S+\.\w+)\n`)
)

// windowStandIn draws what the window would open on, with and without the MTV arrows.
const windowStandIn = `inspector() {
	[ "$1" = --follow ] && shift
	[ -f "$1" ] || { command inspector "$@"; return; }
	command inspector render --at end "$@" --hide legend -o "$TMPDIR/window.png" &&
	command inspector render --at end "$@" --hide legend,mtv -o "$TMPDIR/bare.png"
}
`

// Follow does what the fenced blocks of a Markdown file say, in order, and
// returns the commands that opened the inspector's window on an MTV arrow.
//
// A block that starts with a comment such as "// game/main.go" is that file, and one that starts with "// from main.go" quotes it.
// Each line of an sh block is a command, which must exit 0, or 1 if its comment
// says "exits 1"; one whose comment starts with "play" needs a person, and is left out.
// Each line of a text block must be in what the last sh block printed.
func (s *Shell) Follow(page string) (showedMTV []string) {
	s.t.Helper()
	markdown, err := os.ReadFile(page)
	if err != nil {
		s.t.Fatal(err)
	}
	printed := ""
	for _, block := range fencedBlock.FindAllStringSubmatch(string(markdown), -1) {
		switch language, body, file := block[1], block[2], fileComment.FindStringSubmatch(block[2]); {
		case file != nil:
			s.write(file[1], body)
		case strings.HasPrefix(body, quoteComment):
			s.checkQuote(page, body)
		case language == "sh":
			printed = ""
			for line := range strings.Lines(body) {
				printed += s.runLine(line)
				if s.sawMTV() {
					showedMTV = append(showedMTV, strings.TrimSpace(line))
				}
			}
		case language == "text":
			for line := range strings.Lines(body) {
				if !strings.Contains(printed, strings.TrimSpace(line)) {
					s.t.Errorf("%s shows the line\n%sbut the commands printed\n%s", page, line, printed)
				}
			}
		default:
			s.t.Errorf("%s has a block that nothing checks:\n%s", page, body)
		}
	}
	return showedMTV
}

const quoteComment = "// from "

// checkQuote ignores how the lines are indented.
func (s *Shell) checkQuote(page, block string) {
	s.t.Helper()
	name, quote, _ := strings.Cut(strings.TrimPrefix(block, quoteComment), "\n")
	file, err := os.ReadFile(filepath.Join(s.Dir, name))
	if err != nil {
		s.t.Fatal(err)
	}
	if !strings.Contains(strings.ReplaceAll(string(file), "\t", ""), strings.ReplaceAll(quote, "\t", "")) {
		s.t.Errorf("%s quotes what %s does not have:\n%s", page, name, quote)
	}
}

func (s *Shell) runLine(line string) string {
	s.t.Helper()
	switch _, comment, _ := strings.Cut(line, " # "); {
	case strings.HasPrefix(comment, "play"):
		return ""
	case strings.Contains(comment, "exits 1"):
		return s.Run(1, windowStandIn+line)
	}
	return s.Run(0, windowStandIn+line)
}

func (s *Shell) write(name, content string) {
	s.t.Helper()
	path := filepath.Join(s.Dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		s.t.Fatal(err)
	}
}

// sawMTV reports whether a window has opened on an MTV arrow since the last call.
func (s *Shell) sawMTV() bool {
	s.t.Helper()
	path := filepath.Join(s.scratch, "window.png")
	window, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	bare, bareErr := os.ReadFile(filepath.Join(s.scratch, "bare.png"))
	if err := errors.Join(err, bareErr, os.Remove(path)); err != nil {
		s.t.Fatal(err)
	}
	return !bytes.Equal(window, bare)
}
