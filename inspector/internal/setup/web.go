package setup

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/adapters"
)

var web = engine{
	name: "web",
	sign: "package.json, or a page with a script",
	detect: func(p *project) bool {
		return p.has("package.json") || len(p.findSources(scriptTag, ".html")) > 0
	},
	install: installWeb,
	remove: func(p *project) error {
		p.deleteNamed(".", ".js", ".d.ts")
		return nil
	},
}

var (
	scriptTag = regexp.MustCompile(`(?i)<script\b`)
	moduleTag = regexp.MustCompile(`(?i)<script\b[^>]*\btype=["']?module`)

	webImport  = regexp.MustCompile(`(?m)^import .* from "\./(.+)";\r?\n`)
	exportWord = regexp.MustCompile(`(?m)^export `)
	// webCall matches each call in off.js.
	webCall = regexp.MustCompile(`(?m)^  (\w+)[:(]`)

	scriptExtensions = []string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx", ".vue", ".svelte", ".html"}
	makesEngine      = regexp.MustCompile(`new (Phaser\.)?Game\(|Engine\.create\(|new (planck\.)?World\(`)
	packageIsModule  = regexp.MustCompile(`"type"\s*:\s*"module"`)
)

// A bundler is known by its package, and serves a game at an address unless it is told another.
type bundler struct{ name, address, leaveOut string }

var bundlers = []bundler{
	{"vite", "http://localhost:5173", "add define: { HITSTOP_OFF: true } to its Vite configuration"},
	{"webpack", "http://localhost:8080", "add new webpack.DefinePlugin({ HITSTOP_OFF: true }) to its plugins"},
	{"parcel", "http://localhost:1234", ""},
	{"esbuild", "http://localhost:8000", "give esbuild --define:HITSTOP_OFF=true"},
	{"rollup", "http://localhost:8080", ""},
}

// A webProject is how a game loads its code.
type webProject struct {
	// name is the adapter's, without its extension.
	name string
	// isModule is set if the adapter is to have exports, which a plain script and a CommonJS file cannot load.
	isModule bool
	bundler  bundler
	// page and entry, the file that makes the engine, may be empty.
	page, entry string
}

func readWebProject(p *project) webProject {
	w := webProject{name: p.freeName(".", ".js", ".ts")}
	manifest, _ := p.read("package.json")
	if at := slices.IndexFunc(bundlers, func(b bundler) bool { return strings.Contains(manifest, `"`+b.name+`":`) }); at >= 0 {
		w.bundler = bundlers[at]
	}
	if pages := p.findSources(scriptTag, ".html"); len(pages) > 0 {
		w.page = pages[max(slices.IndexFunc(pages, func(page string) bool { return path.Base(page) == "index.html" }), 0)]
	}
	if entries := p.findSources(makesEngine, scriptExtensions...); len(entries) > 0 {
		w.entry = entries[0]
	}
	uses := func(pattern string) bool {
		return len(p.findSources(regexp.MustCompile(fmt.Sprintf(pattern, w.name)), scriptExtensions...)) > 0
	}
	// What already loads the adapter must go on working.
	isScript := uses(`(?i)<script\b[^>]*\bsrc=["']?[^"'>]*\b%s\.js`) || uses(`require\(["'][./]+%s(\.js)?["']`)
	wantsModule := w.bundler.name != "" || packageIsModule.MatchString(manifest) || len(p.findSources(moduleTag, ".html")) > 0
	w.isModule = uses(`from\s*["'][./]+%s(\.js)?["']`) && (wantsModule || w.page != "") || wantsModule && !isScript
	return w
}

func installWeb(p *project) (string, error) {
	w := readWebProject(p)
	types, err := adapters.Files.ReadFile("web/types.d.ts")
	off := exportWord.ReplaceAllString(joinedFile{"web/off.js", webImport}.text(p), "")
	// A bundler that is told to define HITSTOP_OFF drops all of the second function.
	script := "// " + signature + " for the web, written by inspector init. It defines the global hitstop.\n/* eslint-disable */\n// @ts-nocheck\n" +
		"// A page may load this file twice, as when its modules are reloaded.\n" +
		"globalThis.hitstop = globalThis.hitstop?.attach ? globalThis.hitstop : (() => {\n\"use strict\";\n" + off +
		"return typeof HITSTOP_OFF !== \"undefined\" && HITSTOP_OFF ? OFF : (() => {\n" +
		exportWord.ReplaceAllString(joinedFile{"web/hitstop.js", webImport}.text(p), "") + "return connect(OFF);\n})();\n})();\n"
	declarations := string(types)
	if w.isModule {
		var calls []string
		for _, match := range webCall.FindAllStringSubmatch(off, -1) {
			calls = append(calls, match[1])
		}
		script += "export const { " + strings.Join(calls, ", ") + " } = globalThis.hitstop;\nexport default globalThis.hitstop;\n"
		declarations = moduleTypes(declarations, calls)
	} else {
		script += "if (typeof module === \"object\" && module?.exports) module.exports = globalThis.hitstop;\n"
	}
	p.writeAdapter(w.name+".d.ts", declarations)
	p.writeAdapter(w.name+".js", script)
	return w.nextSteps(), err
}

// moduleTypes keeps the types global, as they are for a script, and adds the exports.
func moduleTypes(types string, calls []string) string {
	heading, body, _ := strings.Cut(types, "\n")
	var out strings.Builder
	out.WriteString(heading + "\n\ndeclare global {" + strings.Replace(body, "declare var", "var", 1) + "}\n\n")
	for _, call := range calls {
		fmt.Fprintf(&out, "export declare const %s: Hitstop[%q];\n", call, call)
	}
	return out.String() + "declare const all: Hitstop;\nexport default all;\n"
}

func (w webProject) nextSteps() string {
	// from is the adapter's path from a file of the game.
	from := func(file string) string {
		if depth := strings.Count(file, "/"); depth > 0 {
			return strings.Repeat("../", depth) + w.name + ".js"
		}
		return "./" + w.name + ".js"
	}
	entry, prefix := w.entry, "hitstop."
	if entry == "" {
		entry = "the game's main file"
	}
	var steps []string
	switch {
	case w.isModule:
		prefix = ""
		call := "attach"
		if w.entry == "" {
			call = "track"
		}
		steps = append(steps, fmt.Sprintf("Put this first in %s:\n  import { %s } from %q;", entry, call, from(w.entry)))
	case w.page != "":
		steps = append(steps, fmt.Sprintf("Put this before the other scripts of %s:\n  <script src=%q></script>", w.page, from(w.page)))
	default:
		steps = append(steps, fmt.Sprintf("Put this first in %s:\n  const hitstop = require(%q);", entry, from(w.entry)))
	}
	if w.entry != "" {
		steps = append(steps, fmt.Sprintf("In %s, pass on the Phaser game, Matter engine or planck world:\n  %sattach(game);", entry, prefix))
	} else {
		steps = append(steps, fmt.Sprintf("Name the game's objects, or call attach with a Phaser game, a Matter engine or a planck world:\n  %strack(\"player\", player);", prefix))
	}
	switch {
	case w.bundler.name != "":
		steps = append(steps, "Then start the game's dev server, and run this with the address that it shows: {inspector} -- "+w.bundler.address)
	case w.page != "":
		steps = append(steps, "Then run: {inspector} -- "+w.page)
	case w.entry != "":
		steps = append(steps, "Then run: {inspector} -- node "+w.entry)
	default:
		steps = append(steps, "Then run: {inspector} -- node game.js")
	}
	if w.bundler.leaveOut != "" {
		steps = append(steps, "To leave the adapter out of a production build, "+w.bundler.leaveOut+".")
	}
	return strings.Join(steps, "\n")
}
