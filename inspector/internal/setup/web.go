package setup

import (
	"regexp"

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
	webScript = joinedFile{"web/hitstop.js", regexp.MustCompile(`(?m)^import .* from "\./(.+)";\r?\n`)}
	// With neither imports nor exports, one file serves as a page's script, an ES module and a CommonJS module.
	exportWord = regexp.MustCompile(`(?m)^export `)
)

func installWeb(p *project) (string, error) {
	name := p.freeName(".", ".js", ".ts")
	types, err := adapters.Files.ReadFile("web/types.d.ts")
	p.writeAdapter(name+".d.ts", string(types))
	p.writeAdapter(name+".js", "// "+signature+" for the web, written by inspector init. It defines the global hitstop.\n"+
		"/* eslint-disable */\n// @ts-nocheck\n(() => {\n\"use strict\";\n"+exportWord.ReplaceAllString(webScript.text(p), "")+"})();\n")
	return "Load " + name + ".js before the engine, with a script tag, import or require.\n" +
		"Call hitstop.attach with your Phaser game, Matter engine or planck world, or hitstop.track with your own objects.\n" +
		"Then run {inspector} --listen and open the page with the ?hitstop= that it shows, or run: {inspector} -- node game.js", err
}
