package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAWebGameGetsTheFormAndTheLinesThatItCanUse(t *testing.T) {
	const vite, game = `{"devDependencies": {"vite": "5"}}`, "new Phaser.Game(config)"
	for name, c := range map[string]struct {
		game     files
		isModule bool
		line     string
	}{
		"vite":        {files{"package.json": vite, "src/main.ts": game}, true, `import { attach } from "../hitstop.js";`},
		"modules":     {files{"index.html": `<script type="module" src="a.js"></script>`, "a.js": ""}, true, `import { track } from "./hitstop.js";`},
		"script tags": {files{"index.html": `<script src="a.js"></script>`, "a.js": game}, false, `<script src="./hitstop.js"></script>`},
		"node":        {files{"package.json": "{}", "sim.js": "Engine.create()"}, false, "-- node sim.js"},
		"node, which requires it, beside a bundler": {
			files{"package.json": `{"devDependencies": {"esbuild": "0"}}`, "sim.js": `require("./hitstop.js"); Engine.create()`}, false, `require("./hitstop.js")`,
		},
		"vite, with the tag of an earlier version": {
			files{"package.json": vite, "index.html": `<script src="/hitstop.js"></script><script type="module" src="a.js"></script>`}, false, "localhost:5173",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := c.game.create(t)
			result, err := Run(dir, Options{})
			if err != nil || !strings.Contains(result.Next, c.line) {
				t.Errorf("init says %q, with the error %v", result.Next, err)
			}
			for _, file := range []string{"hitstop.js", "hitstop.d.ts"} {
				text, _ := os.ReadFile(filepath.Join(dir, file))
				if isModule := strings.Contains(string(text), "\nexport "); isModule != c.isModule {
					t.Errorf("whether %s has exports is %v", file, isModule)
				}
			}
		})
	}
}
