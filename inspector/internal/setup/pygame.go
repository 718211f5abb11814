package setup

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

var pygame = engine{
	name:    "pygame",
	sign:    "a .py file that imports pygame",
	detect:  func(p *project) bool { return len(p.findSources(pygameImport, ".py")) > 0 },
	install: installPygame,
	remove:  removePygame,
}

const pygameAdapter = "pygame/hitstop"

var (
	pygameImport = regexp.MustCompile(`(?m)^\x{FEFF}?\s*(import\s[^#\n]*\b|from\s+)(pygame|pgzrun|pgzero)\b`)
	pythonStart  = regexp.MustCompile(`__name__\s*==\s*["']__main__|\bdisplay\.set_mode\(|\bpgzrun\.go\(`)
	// usualScripts start a game, the surest first.
	usualScripts = []string{"main.py", "run_game.py", "run.py", "play.py", "__main__.py", "game.py", "app.py"}
	// Scripts named like this open a window too.
	pythonTool = regexp.MustCompile(`(?i)edit|test|tool|setup|build|demo|view`)

	adapterImport = regexp.MustCompile(`(?m)^\x{FEFF}?\s*(import\s[^#\n]*\b|from\s+)hitstop(_adapter)?\b`)
	addedImport   = regexp.MustCompile(`import hitstop\w*  # noqa: F401 \(added by inspector init\)\r?\n`)
	// pythonPreamble matches what must stay first in a script: comments such as "#!", its docstring, and imports from __future__.
	pythonPreamble = regexp.MustCompile(`^\x{FEFF}?(?:(?:[ \t]*(?:#.*)?\r?\n)*` +
		`(?:(?i:[ru])?(?:"""(?s:.*?)"""|'''(?s:.*?)'''|".*"|'.*')|from\s+__future__\s+import\s*(?:\([^)]*\))?|#).*\n)*`)
)

// pythonScripts returns the files that may start the game, the likeliest first.
func pythonScripts(p *project) []string {
	scripts := p.findSources(pythonStart, ".py")
	for _, name := range usualScripts {
		// A launcher may only import the game, but a game.py that opens no window is one of its modules.
		if p.has(name) && name != "game.py" && !slices.Contains(scripts, name) {
			scripts = append(scripts, name)
		}
	}
	rank := func(script string) []int {
		usual := slices.Index(usualScripts, path.Base(script))
		if usual < 0 {
			usual = len(usualScripts)
		}
		isTool := len(pythonTool.FindStringIndex(path.Base(script)))
		return []int{isTool, strings.Count(script, "/"), usual}
	}
	slices.SortStableFunc(scripts, func(a, b string) int { return cmp.Or(slices.Compare(rank(a), rank(b)), cmp.Compare(a, b)) })
	return scripts
}

// pythonMain guesses the script that starts the game. Python looks for the adapter in its folder, or for a package, beside that.
func pythonMain(p *project) (folder, script string) {
	script = append(pythonScripts(p), "main.py")[0]
	folder = path.Dir(script)
	if p.has(folder + "/__init__.py") {
		folder = "."
	}
	return folder, script
}

func installPygame(p *project) (string, error) {
	folder, script := pythonMain(p)
	name := p.freeName(folder, ".py", "/__init__.py")
	p.copyAdapter(pygameAdapter, path.Join(folder, name))
	command := script
	if folder != path.Dir(script) {
		command = "-m " + strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(script, ".py"), "/__main__"), "/", ".")
	}
	next := "Run: {inspector} -- python3 " + command
	text, exists := p.read(script)
	if !exists {
		return "Put \"import " + name + "\" first in the script that starts the game.\n" + next, nil
	}
	imports := adapterImport.FindStringSubmatch(text)
	if imports == nil || "hitstop"+imports[2] != name {
		at := len(pythonPreamble.FindString(text))
		line := withLineEndsOf(text, "import "+name+"  # noqa: F401 (added by inspector init)\n")
		p.write(script, text[:at]+line+text[at:])
	}
	return next + "\nIf another script starts the game, put \"import " + name + "\" first in that one.", nil
}

func removePygame(p *project) error {
	folder, _ := pythonMain(p)
	for _, script := range p.findSources(addedImport, ".py") {
		text, _ := p.read(script)
		p.write(script, addedImport.ReplaceAllString(text, ""))
	}
	for _, name := range []string{moduleName, spareModuleName} {
		adapter := path.Join(folder, name)
		if !p.isAdapter(adapter + "/__init__.py") {
			continue
		}
		compiled, _ := os.ReadDir(p.path(adapter + "/__pycache__"))
		for _, file := range compiled {
			p.delete(adapter + "/__pycache__/" + file.Name())
		}
		p.deleteAdapter(adapter)
	}
	return nil
}
