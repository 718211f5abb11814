package adapters_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

var box2d = engine{
	name: "box2d", adapter: "box2d",
	needs: []string{"c++"},
	prepare: func(tb testing.TB, dir string) {
		needSuccess(tb, "Box2D", "c++", "-M", "-xc++", "-include", "box2d/b2_math.h", "-")
		args := []string{"-std=c++11", "game.cpp", "-lbox2d", "-o", "game"}
		if _, isBenchmark := tb.(*testing.B); isBenchmark {
			args = append(args, "-O2")
		}
		build := exec.Command("c++", args...)
		build.Dir = dir
		if out, err := build.CombinedOutput(); err != nil {
			tb.Fatalf("%v: %s", err, out)
		}
	},
	command: []string{"./game"},
	styles:  styles{keyTour, []string{"hero", "link", "crate", "bullet"}},
	bug: bug{
		// The player is moved by hand, as a dash, so Box2D never sweeps it.
		file: "game.cpp", healthy: "    hitstop::Step(", buggy: "    if (way < 0) player->SetTransform(player->GetPosition() - b2Vec2(3.0F, 0), 0);\n    hitstop::Step(",
		check: "tunnelling", inputs: []held{{5, 5, []string{"left"}}}, frames: 12,
	},
}

func TestBox2DIsInertInAReleaseBuildUnlessAllowed(t *testing.T) {
	g := box2d.crowd(t)
	for _, c := range []struct {
		defines  string
		isTraced bool
	}{
		{"#define NDEBUG\n", false},
		{"#define HITSTOP_ALLOW_IN_RELEASE\n", true},
	} {
		g.edit("game.cpp", `#include "hitstop.h"`, c.defines+`#include "hitstop.h"`)
		g.runAlone("CROWD_FRAMES=2", "HITSTOP_TRACE="+g.path("run.jsonl"))
		if _, err := os.Stat(g.path("run.jsonl")); (err == nil) != c.isTraced {
			t.Errorf("after %q, looking for the trace gave %v", c.defines, err)
		}
	}
}

// Only make test-windows installs this compiler.
func TestBox2DsSocketCompilesOnWindowsBesideOtherHeaders(t *testing.T) {
	const compiler = "x86_64-w64-mingw32-g++"
	if _, err := exec.LookPath(compiler); err != nil {
		t.Skip(err)
	}
	const ours = "#include \"wire.h\"\n"
	const raylib = "struct Rectangle { float x; };\nextern \"C\" { void CloseWindow(); void ShowCursor(); void DrawText(const char*); void LoadImage(); }\n"
	for name, source := range map[string]string{
		"raylib first":  raylib + ours,
		"raylib last":   ours + raylib,
		"winsock first": "#include <winsock2.h>\n" + ours,
		"winsock last":  ours + "#include <winsock2.h>\n",
	} {
		compile := exec.Command(compiler, "-std=c++11", "-fsyntax-only", "-Werror", "-Wall", "-Wextra", "-I", "box2d", "-xc++", "-")
		compile.Stdin = strings.NewReader(source)
		if out, err := compile.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}
