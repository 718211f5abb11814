package debugger

import "github.com/hitstop-go/hitstop/inspector/internal/hunt"

// Hunt prepares a hunt in the game.
func (g *Game) Hunt(options hunt.Options) (*hunt.Hunt, error) {
	options.Roles = g.roles
	return hunt.New(g.Target, options)
}
