package adapters_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience is how long one command may take on a loaded machine.
const patience = 15 * time.Minute

// scratch holds what the tests share.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "adapters"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

// buildInspector builds the program that users run, without its window.
var buildInspector = sync.OnceValues(func() (string, error) {
	build := exec.Command("go", "build", "-buildvcs=false", "-o", scratch+string(filepath.Separator), "../cmd/inspector")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return filepath.Join(scratch, "inspector"), nil
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func need(tb testing.TB, programs ...string) {
	tb.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			tb.Fatalf("%s is not installed; run make tools", program)
		} else if err != nil {
			tb.Skipf("%s is not installed", program)
		}
	}
}

// A game is a temporary copy of one, with its adapter installed.
type game struct {
	engine
	tb  testing.TB
	dir string
}

func (e engine) example(tb testing.TB) game {
	return e.install(tb, filepath.Join("..", "examples", e.name))
}
func (e engine) crowd(tb testing.TB) game {
	return e.install(tb, filepath.Join("testdata", "crowd", e.name))
}

func (e engine) copyOf(tb testing.TB, source string) game {
	tb.Helper()
	g := game{e, tb, filepath.Join(tb.TempDir(), "my game")}
	if err := os.CopyFS(g.dir, os.DirFS(source)); err != nil {
		tb.Fatal(err)
	}
	return g
}

func (e engine) install(tb testing.TB, source string) game {
	tb.Helper()
	need(tb, e.needs...)
	g := e.copyOf(tb, source)
	g.inspector(0, "init")
	g.build()
	return g
}

func (g game) build() {
	if g.prepare != nil {
		g.prepare(g.tb, g.dir)
	}
}

func (g game) path(name string) string { return filepath.Join(g.dir, name) }

func (g game) write(name string, data []byte) {
	g.tb.Helper()
	if err := os.WriteFile(g.path(name), data, 0o644); err != nil {
		g.tb.Fatal(err)
	}
}

// edit replaces text that occurs once in a file of the game.
func (g game) edit(name, old, replacement string) {
	g.tb.Helper()
	text := string(must(os.ReadFile(g.path(name))))
	if n := strings.Count(text, old); n != 1 {
		g.tb.Fatalf("%s has %q %d times", name, old, n)
	}
	g.write(name, []byte(strings.Replace(text, old, replacement, 1)))
	g.build()
}

// process prepares a command in the game's folder. It cannot find an inspector that the user has open.
func (g game) process(command []string, env ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(g.tb.Context(), patience)
	g.tb.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	home := filepath.Dir(g.dir)
	private := []string{"HOME=" + home, "XDG_CACHE_HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_DATA_HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	cmd.Dir, cmd.WaitDelay = g.dir, time.Second
	cmd.Env = slices.Concat(cmd.Environ(), private, g.env, env)
	return cmd
}

// inspector runs a command, requires an exit status of it, and returns its standard output.
func (g game) inspector(status int, args ...string) []byte {
	g.tb.Helper()
	cmd := g.process(append([]string{must(buildInspector())}, args...))
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) || cmd.ProcessState.ExitCode() != status {
		g.tb.Fatalf("inspector %s: %v, want status %d\n%s%s", strings.Join(args, " "), err, status, out, &stderr)
	}
	return out
}

// linked is inspector with the game's command after the arguments.
func (g game) linked(status int, args ...string) []byte {
	g.tb.Helper()
	return g.inspector(status, slices.Concat(args, []string{"--timeout", patience.String(), "--"}, g.command)...)
}

// play records the game on some inputs.
func (g game) play(output string, frames, seed int, inputs []held) {
	g.tb.Helper()
	g.write("inputs.json", must(json.Marshal(map[string][]held{"inputs": append([]held{}, inputs...)})))
	g.linked(0, "run", "-o", output, "--frames", strconv.Itoa(frames), "--seed", strconv.Itoa(seed), "--inputs", "inputs.json")
}

func decode[T any](tb testing.TB, data []byte) (value T) {
	tb.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		tb.Fatalf("%v in %.500s", err, data)
	}
	return value
}
