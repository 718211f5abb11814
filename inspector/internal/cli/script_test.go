package cli

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	_ "image/gif"
	_ "image/png"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/internal/testkit/linkgame"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/systems"
)

func bundled() program.Program {
	return program.Program{
		Name: "inspector", Version: "v1.2.3", Game: live.New(systems.Game()),
		Demo:    program.Example{Name: "demo", Data: systems.Arena()},
		Gallery: []program.Example{{Name: "still", About: "Nothing moves.", Data: []byte(`{"frames": 4, "entities": [{}]}`)}},
		Test:    lab.TestSetup{Import: "github.com/hitstop-go/hitstop/systems", Game: "systems.Game()"},
	}
}

var globalTicks int

// faulty has a fault for each of its rules, in the system of the same name.
func faulty(w *ecs.World) {
	type tally struct{ N int }
	total := ecs.RegisterResource(w, "Tally", tally{})
	add := func(name string, fault func()) {
		rule := w.AddRule(name)
		w.AddSystem(ecs.System{Name: name, Run: func(*ecs.World) {
			if total.N++; rule.On() {
				fault()
			}
		}})
	}
	add("MapOrder", func() {
		for n := range map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true} {
			total.N = (total.N*31 + n) % 1_000_003
		}
	})
	add("Clock", func() { total.N += time.Now().Nanosecond() })
	add("Global", func() { globalTicks++; total.N += globalTicks })
	ticks := 0
	add("Closure", func() { ticks++; total.N += ticks })
	add("Crash", func() {
		if w.Frame() == 5 {
			panic("out of \x1b[31mcheese")
		}
	})
}

func noDisplay(program.Program, program.WindowRequest) error { return program.ErrNoDisplay }

func echoWindow(_ program.Program, request program.WindowRequest) error {
	if request.Path == "missing.hsr" {
		return errors.New("cannot read missing.hsr")
	}
	if request.Link.Wanted() {
		_, err := fmt.Printf("%q %q %v %v\n", request.Path+request.Example.Name, request.Link.Command, request.Link.Listen, request.Link.Timeout)
		return err
	}
	_, err := fmt.Println(request.Example.Name, request.Path, request.Follow, request.At, request.Entity, request.Compare, request.CompareExample.Name, request.Roles)
	return err
}

func TestMain(m *testing.M) {
	command := func(p program.Program, window program.Window) func() {
		return func() { os.Exit(Main(p, window, os.Args[1:], os.Stdout, os.Stderr)) }
	}
	testscript.Main(m, map[string]func(){
		"inspector": command(bundled(), noDisplay),
		"windowed":  command(bundled(), echoWindow),
		"faulty":    command(program.Program{Name: "faulty", Game: live.New(ecs.Game{Name: "faulty", Setup: faulty})}, noDisplay),
		"viewer":    command(program.Program{Name: "viewer"}, noDisplay),
		"game":      linkgame.Main,
		"tracegame": traceGameMain,
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"exits": exits, "json": jsonIs, "xml": xmlIsValid, "image": imageIs, "damage": damage, "cut": cut, "await": awaitSize(20_000), "appears": awaitSize(0), "holds": awaitText,
	}})
}

// exits STATUS PROGRAM ARGS... runs a program, which must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if exit, err := (*exec.ExitError)(nil), ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// json PATH WANT... compares parts of the standard output with JSON texts. A path may end in .length.
func jsonIs(ts *testscript.TestScript, _ bool, args []string) {
	var document value.Value
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	for ; len(args) > 0; args = args[2:] {
		path, length := strings.CutSuffix(args[0], ".length")
		got := document.At(path)
		if length {
			got = value.OfInt(int64(len(got.Fields())))
		}
		if !document.At(path).Exists() || string(got.AppendJSON(nil)) != args[1] {
			ts.Fatalf("%s is %v, want %s", args[0], got, args[1])
		}
	}
}

// xml FILE checks that a file is well formed.
func xmlIsValid(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(xml.Unmarshal([]byte(ts.ReadFile(args[0])), &struct{}{}))
}

// image FILE FORMAT WIDTHxHEIGHT checks a picture.
func imageIs(ts *testscript.TestScript, _ bool, args []string) {
	picture, format, err := image.Decode(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	if size := fmt.Sprintf("%dx%d", picture.Bounds().Dx(), picture.Bounds().Dy()); format != args[1] || size != args[2] {
		ts.Fatalf("%s is a %s of %s", args[0], format, size)
	}
}

// damage FILE flips the byte in its middle.
func damage(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	data[len(data)/2] ^= 0xff
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

// cut FILE drops its last quarter.
func cut(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Truncate(ts.MkAbs(args[0]), int64(len(ts.ReadFile(args[0]))*3/4)))
}

// awaitSize makes a command that waits until a program in the background has written more than so much to FILE.
func awaitSize(size int64) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			if info, err := os.Stat(ts.MkAbs(args[0])); err == nil && info.Size() > size {
				return
			}
		}
		ts.Fatalf("%s never appeared", args[0])
	}
}

// holds FILE TEXT waits until a program in the background has written that to FILE.
func awaitText(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if data, err := os.ReadFile(ts.MkAbs(args[0])); err == nil && strings.Contains(string(data), args[1]) {
			return
		}
	}
	ts.Fatalf("%s never held %s", args[0], args[1])
}
