package setup

import (
	"fmt"
	"regexp"
)

var love = engine{
	name:    "love",
	sign:    "main.lua",
	detect:  func(p *project) bool { return p.has(loveMain) },
	install: installLove,
	remove:  removeLove,
}

const (
	loveMain    = "main.lua"
	loveAdapter = "love/hitstop"
	// Many games have a hit-stop effect of their own, and the adapter then takes its second name.
	moduleName, spareModuleName = "hitstop", "hitstop_adapter"
)

var (
	// A byte-order mark and a "#!" line are allowed only at the very start of a file.
	luaPreamble = regexp.MustCompile(`^\x{FEFF}?(#.*\n)?`)
	// loveRequire matches our line, also after a formatter has been over it, but not once the user has made it part of a statement.
	loveRequire = regexp.MustCompile(`(?m)(^\x{FEFF}?)[ \t]*require[ \t]*\(?[ \t]*["']hitstop\w*["'][ \t]*\)?;?[ \t]*--[ \t]*added by inspector init[ \t]*(\r?\n|\z)`)
)

func installLove(p *project) (string, error) {
	main, exists := p.read(loveMain)
	if !exists {
		return "", fmt.Errorf("%s is missing", p.path(loveMain))
	}
	module := moduleName
	if p.has(module+".lua") || p.has(module) && !p.isAdapter(module+"/init.lua") {
		module = spareModuleName
	}
	p.copyAdapter(loveAdapter, module)
	if !loveRequire.MatchString(main) {
		at := len(luaPreamble.FindString(main))
		line := withLineEndsOf(main, `require("`+module+`") -- added by inspector init`+"\n")
		p.write(loveMain, main[:at]+line+main[at:])
	}
	return "In the game's folder, run: {inspector} -- love .", nil
}

func removeLove(p *project) error {
	if main, exists := p.read(loveMain); exists {
		p.write(loveMain, loveRequire.ReplaceAllString(main, "$1"))
	}
	p.deleteAdapter(moduleName)
	p.deleteAdapter(spareModuleName)
	return nil
}
