// Command inspector is the Hitstop debugger, with the bundled game linked in.
// Run it with --help for its commands.
package main

import (
	"github.com/hitstop-go/hitstop/inspector/app"
	"github.com/hitstop-go/hitstop/systems"
)

func main() {
	options := app.Options{
		Game: systems.Game(),
		Demo: systems.Arena(),
		Test: app.TestSetup{Import: "github.com/hitstop-go/hitstop/systems", Game: "systems.Game()"},
	}
	app.Main(options)
}
