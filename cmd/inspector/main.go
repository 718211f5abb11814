// Command inspector is the Hitstop debugger, with the bundled game linked in.
// Run it with --help for its commands.
package main

import (
	"path"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/app"
	"github.com/hitstop-go/hitstop/systems"
	"github.com/hitstop-go/hitstop/testdata/gallery"
)

func main() {
	options := app.Options{
		Game: systems.Game(),
		Demo: systems.Arena(),
		Test: app.TestSetup{Import: "github.com/hitstop-go/hitstop/systems", Game: "systems.Game()"},
	}
	for _, item := range gallery.All() {
		options.Gallery = append(options.Gallery, app.GalleryItem{Name: strings.TrimSuffix(item.File, path.Ext(item.File)), About: item.About, Data: item.Data})
	}
	options.Gallery = append(options.Gallery, app.GalleryItem{Name: "vault", About: "A small whole game: rules, menus and sound", Data: systems.Vault()})
	app.Main(options)
}
