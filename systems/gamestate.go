package systems

import (
	"github.com/hitstop-go/hitstop/ecs"
)

// Status is how a game stands.
type Status string

// A game is Playing until its last player or its last enemy dies.
const (
	Playing Status = "playing"
	Won     Status = "won"
	Lost    Status = "lost"
)

// GameState is the resource that says how the game stands. Without a [UI], the systems run on after it is decided.
type GameState struct {
	Status Status `json:"status"`
}

func (g *game) runGameState() {
	var playerDied, enemyDied bool
	for _, death := range g.died.All() {
		playerDied, enemyDied = playerDied || death.Player, enemyDied || death.Enemy
	}
	switch {
	case g.state.Status != Playing:
	case playerDied && !anyAlive(g.players, g.healths):
		g.state.Status = Lost
	case enemyDied && !anyAlive(g.enemies, g.healths):
		g.state.Status = Won
	}
}

func anyAlive[T any](side *ecs.Store[T], healths *ecs.Store[Health]) bool {
	for e := range side.ReadAll() {
		if health, _ := healths.Read(e); !health.Dead {
			return true
		}
	}
	return false
}
