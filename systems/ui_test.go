package systems

import (
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
)

func (s stage) wantOnScreen(words string) {
	s.t.Helper()
	var shown []string
	for _, drawn := range events[drawText](s) {
		shown = append(shown, strings.Fields(drawn.Text)...)
	}
	want(s.t, "on screen", strings.TrimSuffix(strings.Join(shown, " "), " Fire to choose"), words)
}

func TestThePauseMenuHoldsTheGameAndRestartsIt(t *testing.T) {
	s := play(t, 5, `"inputs": [{"from": 2, "to": 4, "pause": true}, {"from": 6, "fire": true},
		{"from": 8, "pause": true}, {"from": 9, "move": [0, 1]}, {"from": 10, "to": 11, "fire": true}],`,
		`{"prefab": "player", "Velocity": {"linear": [60, 0]}}, {"UI": {}}, {"Projectile": {"owner": 1}}`)
	s.wantOnScreen("Health 50 Score 0 Paused > Resume < Restart")
	s.wantAt(1, 2, 0)
	s.run(2).wantOnScreen("Health 50 Score 0")
	s.wantAt(1, 3, 0)
	s.run(2).wantOnScreen("Health 50 Score 0 Paused Resume > Restart <")
	s.run(2).wantAt(10_000_001, 1, 0)
	want(t, "entities", s.World.Len(), 3)
	want(t, "owner", get[Projectile](s, 10_000_003).Owner, 10_000_001)
}

func TestAnEndingWaitsForAFreshPress(t *testing.T) {
	for loser, screen := range map[string]string{"player": "You lost > Restart <", "enemy": "You won > Restart <"} {
		s := play(t, 3, `"inputs": [{"from": 1, "to": 3, "fire": true}, {"from": 5, "fire": true}, {"from": 8, "fire": true}],`,
			`{"UI": {}}, {"prefab": "`+loser+`", "Health": {"hp": 0}}`)
		s.wantOnScreen(screen)
		want(t, "status", ecs.ResourceOf[GameState](s.run(2).World).Status, Playing)
		want(t, "a second restart", has[Health](s.run(3), 20_000_002), true)
	}
}
