package adapters_test

import (
	"os/exec"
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
