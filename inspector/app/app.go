// Package app gives a game built on package ecs its own inspector: the whole
// window and every command, with live stepping, editing and re-running.
//
// Call [Main] from a main function. Without cgo the program still builds, with
// everything but the window.
package app

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/check"
	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/cli"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/replay"
)

// Options describes a game to its inspector. The zero value gives one that
// opens recordings and traces, and runs nothing.
type Options struct {
	Game ecs.Game
	// Roles says where meaning lives, if the game's components have their own names.
	Roles replay.Roles
	// Demo is the scene that opens when no file is named.
	Demo []byte
	// Gallery is listed in the window's File menu.
	Gallery []GalleryItem
	// Checks are run beside the built-in ones.
	Checks []check.Check
	// Test says how the tests that are made from findings get at the game.
	Test TestSetup
}

// A GalleryItem is a built-in scene or trace, with a line on what to look for.
type GalleryItem struct {
	Name, About string
	Data        []byte
}

// TestSetup holds the Go source that a generated test passes to bugtest.Run.
type TestSetup struct {
	// Import is the package that the expressions need. Leave it empty if the tests are written into that package.
	Import string
	// Game is an expression of type ecs.Game. Empty means "Game()".
	Game string
	// Options is an expression of type bugtest.Options, needed if the game has its own roles or checks.
	Options string
}

// Main runs the command that the program's arguments name, or the window, and exits.
// Call it from the main goroutine.
func Main(options Options) {
	p, err := options.program()
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", p.Name, err)
		os.Exit(2)
	}
	os.Exit(cli.Main(p, openWindow, os.Args[1:], os.Stdout, os.Stderr))
}

func (o Options) program() (program.Program, error) {
	p := program.Program{
		Name: strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"), Version: version(),
		Demo: program.Example{Name: "demo", Data: o.Demo}, Test: lab.TestSetup(o.Test),
	}
	for _, item := range o.Gallery {
		p.Gallery = append(p.Gallery, program.Example(item))
	}
	for _, c := range o.Checks {
		p.Checks = append(p.Checks, checks.Adapt(c.Name, c.Finds, c.Cure, c.New, c.Watch))
	}
	set, err := roles.FromFields(o.Roles)
	if o.Game.Setup != nil {
		p.Game = live.New(o.Game).WithRoles(set)
	}
	return p, err
}
