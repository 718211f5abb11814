package systems

import (
	"fmt"
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/ecs/scene"
	"github.com/hitstop-go/hitstop/geom"
)

const uiSystemName = "UI"

// Paused is the screen of the pause menu. The other screens of a [UI] are named by the [GameState]'s status.
const Paused Status = "paused"

// UI shows health, score and the menus. Give it to one entity that nothing destroys. All of its fields are state.
type UI struct {
	Screen Status `json:"screen"`
	Choice int    `json:"choice"` // the menu's item in focus, from 0
	// The buttons as they were in the last frame, since a menu answers to presses and not to holding.
	Fire  bool `json:"fire"`
	Pause bool `json:"pause"`
	Lean  int  `json:"lean"` // -1 is up and 1 down
	// Start is the world before its first frame, to which Restart goes back.
	Start scene.Snapshot `json:"start"`
}

const (
	resumeItem  = "Resume"
	restartItem = "Restart"
	// leanNeeded is how far the stick must go to move through a menu.
	leanNeeded = 0.5
)

var menus = map[Status]struct {
	title string
	items []string
}{
	Paused: {"Paused", []string{resumeItem, restartItem}},
	Won:    {"You won", []string{restartItem}},
	Lost:   {"You lost", []string{restartItem}},
}

// firstUI returns the UI in the lowest slot, or nil.
func (g *game) firstUI() *UI {
	if g.uis.Len() > 0 {
		for _, ui := range g.uis.All() {
			return ui
		}
	}
	return nil
}

// inMenu reports whether a menu is holding the game still.
func (g *game) inMenu() bool {
	ui := g.firstUI()
	return ui != nil && ui.Screen != Playing && g.world.SystemEnabled(uiSystemName)
}

// rememberStart is called ahead of every system, so that it sees the world before any has changed it.
func (g *game) rememberStart() {
	if ui := g.firstUI(); ui != nil && ui.Start == "" && g.world.SystemEnabled(uiSystemName) {
		// If the world cannot be saved, Restart reports that there is nothing to go back to.
		if ui.Start, _ = scene.Save(g.world); ui.Start == "" {
			ui.Start = " "
		}
	}
}

func (g *game) runUI() {
	ui := g.firstUI()
	if ui == nil {
		return
	}
	input, was := *g.world.Input(), *ui
	ui.Fire, ui.Pause, ui.Lean = input.Fire, input.Pause, leanOf(input)
	items := menus[ui.Screen].items
	if ui.Lean != was.Lean {
		ui.Choice += ui.Lean
	}
	ui.Choice = max(min(ui.Choice, len(items)-1), 0)
	chosen := ""
	if len(items) > 0 && ui.Fire && !was.Fire {
		chosen = items[ui.Choice]
	}
	switch toggled := ui.Pause && !was.Pause; {
	case chosen == restartItem:
		ui = g.restart(*ui)
	case g.state.Status != Playing:
		ui.Screen = g.state.Status
	case toggled && ui.Screen == Playing:
		ui.Screen = Paused
	case toggled || chosen == resumeItem || ui.Screen != Paused:
		ui.Screen = Playing
	}
	if ui != nil {
		g.drawStats()
		g.drawMenu(ui)
	}
}

func leanOf(input ecs.Input) int {
	switch {
	case input.Move[1] <= -leanNeeded:
		return -1
	case input.Move[1] >= leanNeeded:
		return 1
	}
	return 0
}

// restart returns the UI of the new world.
func (g *game) restart(old UI) *UI {
	if err := old.Start.Restore(g.world); err != nil {
		g.logs.Emit(0, logLine{Message: "The game cannot restart: " + err.Error(), Level: "error"})
		return g.firstUI()
	}
	ui := g.firstUI()
	if ui != nil {
		*ui, ui.Screen, ui.Choice = old, Playing, 0
	}
	return ui
}

// Validate requires a known screen.
func (ui UI) Validate() error {
	if screens := []Status{Playing, Paused, Won, Lost}; !slices.Contains(screens, ui.Screen) {
		return fmt.Errorf("screen must be one of %q, not %.20q", screens, ui.Screen)
	}
	return nil
}

// The two forms of the event Draw that the UI uses. Screen space runs from 0 to 1 across the viewport.
type (
	drawText struct {
		Space string   `json:"space"`
		Text  string   `json:"text"`
		At    geom.Vec `json:"at"`
		Align string   `json:"align"`
		Size  float32  `json:"size"`
		Color string   `json:"color"`
	}
	drawBoxes struct {
		Space  string       `json:"space"`
		Shapes [1]screenBox `json:"shapes"`
		Fill   bool         `json:"fill"`
		Color  string       `json:"color"`
	}
	screenBox struct {
		Box    geom.Vec `json:"box"`
		Offset geom.Vec `json:"offset"`
	}
)

const (
	screenSpace = "screen"
	plainColor  = "#e8ecf1"
	dimColor    = "#9aa4b2"
	focusColor  = "#ffe066"
	panelColor  = "#222a38f2"

	middle                    = 0.5
	statsTop, statsSize       = 0.04, 1.25
	menuTop, menuWidth        = 0.32, 0.44
	menuLine                  = 0.075
	titleLine                 = 0.8
	titleSize, itemSize       = 2, 1.25
	linesAboveItems, hintLine = 2, 1.25
)

func (g *game) write(words string, y, size float32, color string) {
	g.drawnTexts.Emit(0, drawText{screenSpace, words, geom.Vec{X: middle, Y: y}, "center", size, color})
}

func (g *game) drawStats() {
	e := g.firstPlayer()
	player, alive := g.players.Read(e)
	if health, ok := g.healths.Read(e); ok {
		g.write(fmt.Sprintf("Health %.6g      Score %.6g", max(health.HP, 0), player.Score), statsTop, statsSize, plainColor)
	} else if alive {
		g.write(fmt.Sprintf("Score %.6g", player.Score), statsTop, statsSize, plainColor)
	}
}

func (g *game) drawMenu(ui *UI) {
	menu, open := menus[ui.Screen]
	if !open {
		return
	}
	line := func(n float32) float32 { return menuTop + geom.Mul(n, menuLine) }
	lines := linesAboveItems + float32(len(menu.items)) + hintLine
	panel := screenBox{geom.Vec{X: menuWidth, Y: geom.Mul(lines, menuLine)}, geom.Vec{X: middle, Y: line(geom.Mul(lines, middle))}}
	g.drawnBoxes.Emit(0, drawBoxes{screenSpace, [1]screenBox{panel}, true, panelColor})
	g.write(menu.title, line(titleLine), titleSize, plainColor)
	for i, item := range menu.items {
		color := dimColor
		if i == ui.Choice {
			item, color = "> "+item+" <", focusColor
		}
		g.write(item, line(linesAboveItems+float32(i)), itemSize, color)
	}
	g.write("Fire to choose", line(lines-1), 1, dimColor)
}
