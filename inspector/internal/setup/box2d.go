package setup

import (
	"fmt"
	"path"
	"regexp"
)

var box2d = engine{
	name:    "box2d",
	sign:    "C++ that includes box2d.h",
	detect:  func(p *project) bool { return len(p.findSources(box2dInclude, cppExtensions...)) > 0 },
	install: installBox2D,
	remove: func(p *project) error {
		p.deleteNamed(box2dFolder(p), ".h")
		return nil
	},
}

var (
	cppExtensions = []string{".c", ".cpp", ".cc", ".cxx", ".h", ".hpp"}
	box2dInclude  = regexp.MustCompile(`(?i)#\s*include\s*["<](box2d/)?(box2d|b2_\w+)\.h`)
	box2dStep     = regexp.MustCompile(`(\.|->|::)Step\(`)
	box2d3Call    = regexp.MustCompile(`\b(b2World_Step|b2CreateWorld|b2WorldId)\b`)
	box2dHeader   = joinedFile{"box2d/hitstop.h", regexp.MustCompile(`(?m)^#include "(.+)"\r?\n`)}
)

// box2dFolder is that of the file that steps the world, which will include the header.
func box2dFolder(p *project) string {
	return path.Dir(append(p.findSources(box2dStep, cppExtensions...), "")[0])
}

func installBox2D(p *project) (string, error) {
	if users := p.findSources(box2d3Call, cppExtensions...); len(users) > 0 {
		return "", fmt.Errorf("%s uses Box2D 3, and the adapter is for Box2D 2.4, which has another API. "+
			"The game can still print a trace of its own: see docs/traces.md", p.path(users[0]))
	}
	folder := box2dFolder(p)
	name := p.freeName(folder, ".h") + ".h"
	p.writeAdapter(path.Join(folder, name), box2dHeader.text(p))
	return "Include \"" + name + "\", and write hitstop::Step(world, dt, 8, 3) in place of world.Step(dt, 8, 3).\n" +
		"Build the game, then run: {inspector} -- ./game", nil
}
