package hunt

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/systems"
)

// The planted faults. Each is a situation in which real games go wrong. The game raises it as a failed assert
// would, so that what is measured is the search, and not the checks.
const (
	coinFault     = "coin"      // the coin is picked up
	thinWallFault = "thin-wall" // the action is pressed while pushing against the thin wall
	seamFault     = "seam"      // the hero slides along the seamed wall while pushing against it
	ledgeFault    = "ledge"     // the hero is hit while standing by a drop
	corneredFault = "cornered"  // the hero is hit with a wall right behind it
	pinnedFault   = "pinned"    // an enemy is hit with a wall right behind it
	comboFault    = "combo"     // an enemy is hit again while it is still stunned
)

// Lengths are in pixels, and speeds in pixels a frame.
const (
	tileSide, bodyHalf, thinHalf   = 16, 6, 1
	walkSpeed, enemySpeed          = 1.8, 0.7
	gravity, jumpSpeed, knockSpeed = 0.25, 4.9, 3
	swordReach, sightRange         = 24, 60
)

// A fighter is the hero or an enemy. Its timers count frames down.
type fighter struct {
	Facing, Knock, Home geom.Vec
	Fall, Angle         float32
	Stun, Cooldown      float32
	Hero, Held          bool
}

type raised struct{ Fault string }

// A plantedGame plays a generated level.
type plantedGame struct {
	*level
	world      *ecs.World
	fighters   *ecs.Store[fighter]
	transforms *ecs.Store[systems.Transform]
	healths    *ecs.Store[systems.Health]
	raised     *raised
}

func (l *level) target() target.Target {
	game := ecs.Game{Name: "planted", Setup: func(w *ecs.World) {
		ecs.RegisterComponent(w, "DebugType", systems.DebugType{})
		ecs.RegisterComponent(w, "Collider", systems.Collider{Layer: 1, Mask: 1})
		ecs.RegisterComponent(w, "Solid", systems.Solid{})
		g := &plantedGame{
			level: l, world: w, fighters: ecs.RegisterComponent(w, "Fighter", fighter{}), raised: ecs.RegisterResource(w, "Raised", raised{}),
			transforms: ecs.RegisterComponent(w, "Transform", systems.Transform{}), healths: ecs.RegisterComponent(w, "Health", systems.Health{HP: 5}),
		}
		w.AddSystem(ecs.System{Name: "Play", Run: func(*ecs.World) { g.update() }})
	}}
	return sceneOf(game, `{"entities": [], "tiles": {"rows": %s, "legend": {
		"#": {"DebugType": {"label": "rock"}, "Collider": {"size": [16, 16]}, "Solid": {}},
		"=": {"DebugType": {"label": "rock"}, "Collider": {"size": [16, 16]}, "Solid": {}},
		"|": {"DebugType": {"label": "fence"}, "Collider": {"size": [2, 16]}, "Solid": {}},
		"c": {"DebugType": {"label": "coin"}, "Collider": {"size": [8, 8]}},
		"e": {"DebugType": {"label": "imp"}, "Collider": {"size": [12, 12]}, "Health": {}, "Fighter": {}},
		"h": {"DebugType": {"label": "ada"}, "Collider": {"size": [12, 12]}, "Health": {}, "Fighter": {"Hero": true}}}}}`, l.rowsAsJSON())
}

// checks has one for each planted fault, and no others.
func (l *level) checks() checks.Options {
	options := checks.Options{Enable: l.planted}
	for _, fault := range l.planted {
		look := func(w *world.World, report func(string, ...value.ID)) {
			if name, _ := w.Cursor.Get(value.World, "Raised.Fault").Text(); name == fault {
				report(fault)
			}
		}
		options.Custom = append(options.Custom, checks.Custom{
			Info: checks.Info{Name: fault}, New: func() func(*world.World, func(string, ...value.ID)) { return look },
		})
	}
	return options
}

func (g *plantedGame) raise(fault string) {
	if slices.Contains(g.planted, fault) {
		g.raised.Fault = fault
	}
}

// tileAt returns what a body would overlap among some tiles, or 0.
func (g *plantedGame) tileAt(at geom.Vec, among string) byte {
	column, row := int(math.Floor(float64(at.X/tileSide))), int(math.Floor(float64(at.Y/tileSide)))
	for y := max(row-1, 0); y <= min(row+1, len(g.rows)-1); y++ {
		for x := max(column-1, 0); x <= min(column+1, len(g.rows[y])-1); x++ {
			tile, half := g.rows[y][x], geom.Vec{X: tileSide / 2, Y: tileSide / 2}
			if tile == '|' {
				half.X = thinHalf
			}
			middle := geom.Vec{X: (float32(x) + 0.5) * tileSide, Y: (float32(y) + 0.5) * tileSide}
			if slices.Contains([]byte(among), tile) && overlaps(at, middle, half) {
				return tile
			}
		}
	}
	return 0
}

func overlaps(body, other, half geom.Vec) bool {
	return math.Abs(float64(body.X-other.X)) < float64(bodyHalf+half.X) && math.Abs(float64(body.Y-other.Y)) < float64(bodyHalf+half.Y)
}

func (g *plantedGame) wallAt(at geom.Vec) byte { return g.tileAt(at, "#|=") }

// step moves along one axis in small parts, and returns the wall that stopped it, or 0.
func (g *plantedGame) step(at *geom.Vec, by geom.Vec) byte {
	const parts = 4
	for range parts {
		next := at.Add(by.Scale(1.0 / parts))
		if wall := g.wallAt(next); wall != 0 {
			return wall
		}
		*at = next
	}
	return 0
}

func (g *plantedGame) isOnFloor(at geom.Vec) bool { return g.wallAt(at.Add(geom.Vec{Y: 2})) != 0 }

func (g *plantedGame) update() {
	g.raised.Fault = ""
	var hero ecs.Entity
	for e, f := range g.fighters.All() {
		if f.Hero {
			hero = e
		}
		if f.Home == (geom.Vec{}) {
			f.Home = g.transforms.Get(e).Position
		}
		f.Stun, f.Cooldown = max(f.Stun-1, 0), max(f.Cooldown-1, 0)
	}
	g.updateHero(hero)
	for e, f := range g.fighters.All() {
		if !f.Hero {
			g.updateEnemy(e, hero)
		}
	}
}

// travel moves a fighter, or throws it while it is freshly stunned. It returns the walls that it met along x and y.
func (g *plantedGame) travel(e ecs.Entity, by geom.Vec) (alongX, alongY byte) {
	const thrownAbove = 30
	f, at := g.fighters.Get(e), &g.transforms.Get(e).Position
	if f.Stun > thrownAbove {
		by = f.Knock
	}
	if g.play == platformerGenre {
		f.Fall = min(f.Fall+gravity, jumpSpeed)
		by.Y = f.Fall
	}
	alongX, alongY = g.step(at, geom.Vec{X: by.X}), g.step(at, geom.Vec{Y: by.Y})
	if alongY != 0 {
		f.Fall = 0
	}
	return alongX, alongY
}

func (g *plantedGame) updateHero(hero ecs.Entity) {
	input, f, at := g.world.Input(), g.fighters.Get(hero), &g.transforms.Get(hero).Position
	way, pressed := geom.Vec{X: input.Move[0], Y: input.Move[1]}, input.Fire && !f.Held
	f.Held = input.Fire
	if g.hasTank {
		f.Angle += 0.07 * way.X
		way = geom.Vec{X: float32(math.Cos(float64(f.Angle))), Y: float32(math.Sin(float64(f.Angle)))}.Scale(max(-way.Y, -way.Y/2))
	}
	if way != (geom.Vec{}) {
		f.Facing = way.Scale(1 / way.Len())
	}
	if pressed && g.play == platformerGenre && g.isOnFloor(*at) {
		f.Fall = -jumpSpeed
	}
	before := *at
	switch alongX, alongY := g.travel(hero, way.Scale(walkSpeed)); {
	case alongX == '|' && pressed:
		g.raise(thinWallFault)
	case (alongX == '=' && at.Y != before.Y) || (alongY == '=' && at.X != before.X):
		g.raise(seamFault)
	case g.tileAt(*at, "c") != 0:
		g.raise(coinFault)
	}
	if pressed && g.play == fightGenre && f.Cooldown == 0 {
		f.Cooldown = 15
		g.swing(at.Add(f.Facing.Scale(swordReach/2)), f.Facing)
	}
	if health := g.healths.Get(hero); health.HP <= 0 || at.Y > float32(len(g.rows)+4)*tileSide {
		*at, f.Fall, f.Stun, health.HP = f.Home, 0, 0, 5
	}
}

func (g *plantedGame) swing(at, way geom.Vec) {
	for e, f := range g.fighters.All() {
		its := g.transforms.Get(e).Position
		if f.Hero || !overlaps(its, at, geom.Vec{X: swordReach / 3, Y: swordReach / 3}) {
			continue
		}
		if f.Stun > 0 {
			g.raise(comboFault)
		} else if g.wallAt(its.Add(way.Scale(bodyHalf))) != 0 {
			g.raise(pinnedFault)
		}
		g.hurt(e, way)
	}
}

func (g *plantedGame) hurt(e ecs.Entity, way geom.Vec) {
	f := g.fighters.Get(e)
	f.Stun, f.Knock = 36, way.Scale(knockSpeed)
	g.healths.Get(e).HP--
}

// updateEnemy chases a hero who is near. In a platformer it keeps to its platform.
func (g *plantedGame) updateEnemy(e, hero ecs.Entity) {
	f, at, prey := g.fighters.Get(e), g.transforms.Get(e).Position, g.transforms.Get(hero).Position
	if g.healths.Get(e).HP <= 0 {
		g.world.Destroy(e)
		return
	}
	offset, way := prey.Sub(at), geom.Vec{}
	if distance := offset.Len(); distance > 0 && distance < sightRange && f.Stun == 0 {
		way = offset.Scale(1 / distance)
	}
	if g.play == platformerGenre && !g.isOnFloor(at.Add(geom.Vec{X: way.X * 2 * tileSide})) {
		g.travel(e, geom.Vec{})
	} else {
		g.travel(e, way.Scale(enemySpeed))
	}
	if f.Stun > 0 || g.fighters.Get(hero).Stun > 0 || !overlaps(prey, at, geom.Vec{X: bodyHalf, Y: bodyHalf}) {
		return
	}
	if g.play == platformerGenre && g.isOnFloor(prey) && !g.isOnFloor(prey.Add(geom.Vec{X: way.X * 1.5 * tileSide})) {
		g.raise(ledgeFault)
	} else if g.wallAt(prey.Add(way.Scale(bodyHalf))) != 0 {
		g.raise(corneredFault)
	}
	g.hurt(hero, way)
}
