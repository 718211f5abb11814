// Package systems is the bundled game: a small top-down action game on package ecs.
// Its rules are described in docs/scenes.md. They have flaws on purpose, which the
// optional rules "sweep" and "clampKnockback" fix.
//
// To build on it, call [Setup] from your own game's Setup and then add to the world.
package systems

import (
	_ "embed" // for the arena

	"github.com/hitstop-go/hitstop/ecs"
)

//go:embed arena.json
var arena string

// Arena returns the demo scene.
func Arena() []byte { return []byte(arena) }

//go:embed vault.json
var vault string

// Vault returns a scene that is a small whole game, with behaviours, menus and sound.
func Vault() []byte { return []byte(vault) }

// Game returns the bundled game.
func Game() ecs.Game { return ecs.Game{Name: "hitstop-arena", Setup: Setup} }

// Setup registers the bundled game's components, resources, events, rules and systems.
func Setup(w *ecs.World) {
	g := &game{
		world:          w,
		stores:         registerComponents(w),
		queues:         registerEvents(w),
		bounds:         ecs.RegisterResource(w, "Bounds", Bounds{}),
		state:          ecs.RegisterResource(w, "GameState", GameState{Status: Playing}),
		camera:         ecs.RegisterResource(w, "Camera", Camera{}),
		sweep:          w.AddRule("sweep"),
		clampKnockback: w.AddRule("clampKnockback"),
		walls:          stillWalls{loose: map[int]ecs.Entity{}},
	}
	add := func(priority int, name string, phase ecs.Phase, run func()) {
		heldByMenus := phase == ecs.PhaseInput || phase == ecs.PhaseSimulation
		w.AddSystem(ecs.System{Name: name, Priority: priority, Phase: phase, Run: func(*ecs.World) {
			if g.rememberStart(); !heldByMenus || !g.inMenu() {
				run()
			}
		}})
	}
	behavior := &behaviorSystem{game: g}
	add(10, "Input", ecs.PhaseInput, g.runInput)
	add(12, "Knockback", ecs.PhaseSimulation, (&knockbackSystem{mover{game: g}}).run)
	add(15, "EnemyAI", ecs.PhaseSimulation, (&enemyAISystem{game: g}).run)
	add(20, "Movement", ecs.PhaseSimulation, (&movementSystem{mover{game: g}}).run)
	add(30, "Collision", ecs.PhaseSimulation, (&collisionSystem{game: g}).run)
	add(31, "CollisionResponse", ecs.PhaseSimulation, (&responseSystem{mover: mover{game: g}}).run)
	add(35, "MapCollision", ecs.PhaseSimulation, (&mapCollisionSystem{mover{game: g}}).run)
	add(36, behaviorSystemName, ecs.PhaseSimulation, behavior.run)
	add(40, "Damage", ecs.PhaseSimulation, (&damageSystem{game: g, spent: map[ecs.Entity]bool{}}).run)
	add(41, "Pickup", ecs.PhaseSimulation, g.runPickup)
	add(50, healthSystemName, ecs.PhaseSimulation, (&healthSystem{game: g, fatal: map[ecs.Entity]ecs.EventID{}}).run)
	add(51, "Death", ecs.PhaseSimulation, (&deathSystem{game: g}).run)
	add(52, "Score", ecs.PhaseSimulation, g.runScore)
	add(53, "GameState", ecs.PhaseSimulation, g.runGameState)
	add(60, "Particle", ecs.PhaseFeedback, g.runParticle)
	add(61, "Sound", ecs.PhaseFeedback, g.runSound)
	add(62, animationSystemName, ecs.PhaseFeedback, (&animationSystem{game: g}).run)
	add(63, "Camera", ecs.PhaseFeedback, g.runCamera)
	add(90, uiSystemName, ecs.PhaseRender, g.runUI)
	add(100, "Render", ecs.PhaseRender, (&renderSystem{game: g}).run)
	g.damaged.Listen(g.flash)
	w.Listen(behavior.hear)
	g.portals.OnCollision(g.teleport)
}

// game holds handles into one world. A system that needs buffers wraps it in a type
// of its own, and refills them on every run or keeps them only as a cache, so that all state stays in the world.
type game struct {
	world *ecs.World
	stores
	queues
	bounds         *Bounds
	state          *GameState
	camera         *Camera
	sweep          *ecs.Rule
	clampKnockback *ecs.Rule
	walls          stillWalls
}

// firstPlayer returns the player with the lowest id, or zero.
func (g *game) firstPlayer() (first ecs.Entity) {
	for e := range g.players.ReadAll() {
		if first == 0 || e < first {
			first = e
		}
	}
	return first
}
