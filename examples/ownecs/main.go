// Command ownecs is a game on package ecs with an inspector of its own. It has
// a bug; README.md shows how to find it and keep it as a test.
package main

import (
	_ "embed" // for the scene

	"github.com/hitstop-go/hitstop/inspector/app"
)

//go:embed scrapyard.json
var scrapyard []byte

func main() {
	app.Main(app.Options{
		Game: Game(), Demo: scrapyard, Checks: checks,
		Test: app.TestSetup{Options: "bugtest.Options{Checks: checks}"},
	})
}
