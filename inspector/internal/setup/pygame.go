package setup

import (
	"os"
	"path"
	"regexp"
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
	pygameImport = regexp.MustCompile(`(?m)^\x{FEFF}?\s*(import\s[^#\n]*\b|from\s+)pygame\b`)
	pythonStart  = regexp.MustCompile(`__name__\s*==\s*["']__main__|\bdisplay\.set_mode\(`)
)

// pythonMain guesses the script that starts the game. Python looks for the adapter in that script's folder.
func pythonMain(p *project) (folder, script string) {
	script = append(p.findSources(pythonStart, ".py"), "main.py")[0]
	if folder = path.Dir(script); folder == "." || p.has("main.py") || p.has(folder+"/__init__.py") {
		folder = "."
	}
	if folder != path.Dir(script) || p.has("main.py") {
		script = "main.py"
	}
	return folder, script
}

func installPygame(p *project) (string, error) {
	folder, script := pythonMain(p)
	name := p.freeName(folder, ".py", "/__init__.py")
	p.copyAdapter(pygameAdapter, path.Join(folder, name))
	return "Put \"import " + name + "\" first in " + script + ", and say what blocks: " + name + ".solid(walls)\n" +
		"Then run: {inspector} -- python3 " + script, nil
}

func removePygame(p *project) error {
	folder, _ := pythonMain(p)
	for _, name := range []string{moduleName, spareModuleName} {
		adapter := path.Join(folder, name)
		if !p.isAdapter(adapter + "/__init__.py") {
			continue
		}
		compiled, _ := os.ReadDir(p.path(adapter + "/__pycache__"))
		for _, file := range compiled {
			p.delete(adapter + "/__pycache__/" + file.Name())
		}
		p.deleteAdapter(pygameAdapter, adapter)
	}
	return nil
}
