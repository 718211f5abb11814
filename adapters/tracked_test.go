package adapters_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestATrackedBodyIsReadThroughItsGetters(t *testing.T) {
	for _, e := range []engine{plainNode, love, pygame} {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			g, run, edited := playTracked(t, e, "hero", `{"hp":50}`)
			g.requireField(run, 5, "hero", "Velocity.linear", "[120,0]")
			g.requireField(run, 5, "hero", "Body.grounded", "true")
			g.requireField(run, 5, "hero", "Vars.reads", "0")
			if e.name != "love" {
				g.requireField(run, 5, "belt", "Velocity.linear", "[2,0]")
			}
			g.requireField(edited, 5, "hero", "Health.hp", "47")
		})
	}
}

func TestAScriptsVectorsAndDefaultsAreRead(t *testing.T) {
	// The second is as on a page whose content security policy forbids eval.
	for _, options := range []string{"", "--disallow-code-generation-from-strings"} {
		t.Run("options="+options, func(t *testing.T) {
			t.Parallel()
			need(t, "node")
			g := plainNode.copyOf(t, filepath.Join("testdata", "tracked", "web"))
			g.env = []string{"NODE_OPTIONS=" + options}
			g.inspector(0, "init", "--engine", "web")
			g.play("run.jsonl", 5, 1, nil)
			run := g.readTrace("run.jsonl")
			g.requireField(run, 5, "kite", "Velocity.linear", "[180,0]")
			g.requireField(run, 5, "kite", "Vars.wind", "{}")
			g.requireField(run, 1, "slug", "Health.hp", "4")
			g.requireField(run, 5, "slug", "Health.hp", "3")
			g.requireField(run, 5, "slug", "Body.grounded", "true")
			g.requireField(run, 5, "hero", "Vars.reads", "0")

			g.requireField(g.rerunEdited(run, "kite", `{"vel":{"x":5,"y":0}}`), 5, "kite", "Vars.vel.x", "5")
		})
	}
}

// playTracked records a game of testdata/tracked, and then again with one body's variables edited after frame 2.
func playTracked(t *testing.T, e engine, label, variables string) (g game, run, edited trace) {
	t.Helper()
	need(t, e.needs...)
	g = e.copyOf(t, filepath.Join("testdata", "tracked", e.name))
	g.inspector(0, "init", "--engine", e.adapter)
	g.build()
	g.play("run.jsonl", 5, 1, nil)
	run = g.readTrace("run.jsonl")
	return g, run, g.rerunEdited(run, label, variables)
}

// rerunEdited plays run.jsonl again, with one body's variables edited after frame 2.
func (g game) rerunEdited(run trace, label, variables string) trace {
	g.tb.Helper()
	_, id := run.find(2, label)
	const next = `{"frame":3,`
	edit := fmt.Sprintf(`{"frame":2,"system":"(edit)","vars":{%q:%s}}`+"\n"+next, id, variables)
	g.write("edited.jsonl", bytes.Replace(must(os.ReadFile(g.path("run.jsonl"))), []byte(next), []byte(edit), 1))
	g.linked(0, "rerun", "edited.jsonl", "-o", "again.jsonl")
	return g.readTrace("again.jsonl")
}

func TestLovesTrackedTablesAreReadByLuasRules(t *testing.T) {
	t.Parallel()
	g, run, edited := playTracked(t, love, "bird", `{"vel":{"x":1,"y":0}}`)

	g.requireField(run, 5, "bird", "Transform.position", "[15,40]")
	g.requireField(run, 5, "bird", "Velocity.linear", "[180,0]")
	g.requireField(edited, 5, "bird", "Transform.position", "[9,40]")
	g.requireField(run, 5, "crate", "Velocity.linear", "[0,60]")

	// In frame 3 these hold false, nil and nil. Around it they hold true, true, and a table and then 0.
	for _, label := range []string{"hero", "crate", "bird"} {
		g.requireField(run, 2, label, "Body.grounded", "true")
		g.requireField(run, 3, label, "Body.grounded", "false")
		g.requireField(run, 4, label, "Body.grounded", "true")
	}
}

func TestPygamesSpritesAreReadThroughGettersThatChangeNothing(t *testing.T) {
	t.Parallel()
	g, run, edited := playTracked(t, pygame, "Bird", `{"vel":{"x":1,"y":0}}`)

	g.requireField(run, 5, "Bird", "Transform.position", "[15,40]")
	g.requireField(run, 5, "Bird", "Velocity.linear", "[180,0]")
	g.requireField(edited, 5, "Bird", "Transform.position", "[9,40]")
	// Its flag holds False, a sprite, None, 1 and 0.
	for at, want := range []string{"false", "true", "false", "true", "false"} {
		g.requireField(run, at+1, "Bird", "Body.grounded", want)
	}

	g.requireField(run, 5, "Slime", "Collider.shapes", `[{"box":[10,6],"offset":[5,3]}]`)
	g.requireField(run, 5, "Slime", "Velocity.linear", "[0,60]")
	g.requireField(run, 5, "Slime", "Health.hp", "15")
	g.requireField(run, 5, "Slime", "Vars.grounded", `"<getter>"`)
	g.requireField(run, 5, "Slime", "Vars.reads", "0")

	for _, name := range []string{"vx", "vy", "dx", "dy", "hp", "health", "on_ground"} {
		g.requireField(run, 5, "Moth", "Vars."+name, `"<getter>"`)
	}
	g.requireField(run, 5, "Moth", "Vars.reads", "0")

	g.requireField(run, 5, "Invader", "Velocity.linear", "[300,0]")

	g.requireField(run, 2, "Snail", "Body.grounded", "false")
	g.requireField(run, 3, "Snail", "Body.grounded", "true")
	g.requireAbsent(run, 3, "Probe")
	if n := run.events["Handled"] + run.events["AdapterProblem"]; n > 0 {
		t.Errorf("reading a getter that tests for collisions made %d events", n)
	}
}
