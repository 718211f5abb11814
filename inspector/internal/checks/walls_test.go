package checks

import "testing"

// thinWall is a mover at the origin, and a wall from x = 28 to 32 and y = -50 to 50.
func thinWall(more ...string) *story {
	return begin(append([]string{mover(1, 0, 0), wall(2, 30, 0, 4, 100)}, more...)...)
}

// block is four tiles that fill x = 20 to 52 and y = -16 to 16, and a bullet to their left.
func block(y float64) *story {
	return begin(with(1, at(10, y), circle(1), isShot),
		wall(2, 28, -8, 16, 16), wall(3, 28, 8, 16, 16), wall(4, 44, -8, 16, 16), wall(5, 44, 8, 16, 16))
}

// floor is a mover that stands on the first of three tiles, at the edge of the second.
func floor(more ...string) *story {
	return begin(append([]string{mover(1, 15, -5), wall(2, 10, 10, 20, 20), wall(3, 30, 10, 20, 20), wall(4, 50, 10, 20, 20)}, more...)...)
}

func TestTunnelling(t *testing.T) {
	const found = "tunnelling 1:Move 1"
	through := set(to(1, 60, 0))
	turned := with(2, `"Transform": {"position": [30, 0], "rotation": 0.6}`, box(4, 100), isSolid)
	tell(t, []tale{
		{"one move", thinWall().then(1, "Move", through), found},
		{"two moves", thinWall().then(1, "Move", set(to(1, 33, 0))).then(1, "Dash", through), found},
		{"no systems", thinWall().then(1, "", through), "tunnelling 1:(frame) 1"},
		{"turned wall", begin(mover(1, 0, 0), turned).then(1, "Move", through), found},
		{"pillar", begin(mover(1, 0, 0), with(2, at(30, 2), circle(8), isSolid)).then(1, "Move", through), found},
		{"spinning", thinWall().then(1, "Move", set(with(1, `"Transform": {"position": [60, 0], "rotation": 1}`))), found},
		{"tiles aslant", block(-20).then(1, "Move", set(to(1, 60, 18))), found},
		{"along a seam", block(0).then(1, "Move", through), found},
		{"fired this frame", begin(wall(2, 30, 0, 4, 100)).then(1, "Gun", set(mover(1, 0, 0))).then(1, "Move", through), found},
		{"into a victim", thinWall(mover(3, 68, 0)).then(1, "Move", through).
			then(1, "Collide", events(collision(1, 3, -2, 0))).then(1, "Damage", destroy(1)), found},
		{"dies behind the wall", thinWall(mover(3, 0, 90), mover(4, 6, 90)).then(1, "Move", through).
			then(1, "Collide", events(collision(3, 4, -4, 0))).then(1, "Expire", destroy(1)), found},
		{"wall passes body", begin(mover(1, 0, 0), with(2, at(30, 0), box(4, 100), isSolid, going(-3600, 0))).then(1, "Move", set(to(2, -30, 0))), found},
		{"after idle frames", begin(with(1, at(0, 0), box(10, 10), going(3600, 0)), wall(2, 30, 0, 4, 100)).then(9, "Move", through), "tunnelling 9:Move 1"},

		{"reported in either order", thinWall().then(1, "Move", through).then(1, "Collide", events(`{"type": "Collision", "a": 2, "b": 1}`)), ""},
		{"swept hit", thinWall().then(1, "Move", through, events(collision(1, 2, -37, 0, `"toi": 0.4`))), excused("noticed")},
		{"teleported", thinWall().then(1, "Move", through).then(1, "Portal", events(teleported(1))), ""},
		{"edited", thinWall().then(1, "(edit)", through).idle(2, 3), ""},
		{"masked out", begin(with(1, at(0, 0), `"Collider": {"size": [10, 10], "mask": 2}`),
			with(2, at(30, 0), `"Collider": {"size": [4, 100], "layer": 1}`, isSolid)).then(1, "Move", through), ""},
		{"round the end", thinWall().then(1, "Up", set(to(1, 0, 60))).then(1, "Across", set(to(1, 60, 60))).then(1, "Down", through), ""},
		{"grazing the end", begin(mover(1, 0, 54), wall(2, 30, 0, 4, 100)).then(1, "Move", set(to(1, 60, 54))), ""},
		{"cutting a corner", begin(mover(1, -6, 4), wall(2, 20, 20, 40, 40)).then(1, "Move", set(to(1, 4, -6))), ""},
		{"pulled back", thinWall().then(1, "Move", through).then(1, "Sweep", set(to(1, 23, 0))), ""},
		{"killed by a silent ray cast", thinWall().then(1, "Move", through).then(1, "Rays", destroy(1)), excused("destroyed")},
		{"wall destroyed", thinWall().then(1, "Blast", destroy(2)).then(1, "Move", through), ""},
		{"wall built behind", begin(mover(1, 0, 0)).then(1, "Move", through).then(1, "Build", set(wall(2, 30, 0, 4, 100))), ""},
		{"wall moves on ahead", thinWall().then(1, "Move", through).then(1, "Lift", set(to(2, 90, 0))), ""},
		{"scenery wraps round", thinWall().then(1, "Scroll", set(to(2, -300, 0))), ""},
		{"id reused", thinWall().then(1, "Death", destroy(1)).then(1, "Spawn", set(mover(1, 60, 0))), ""},
		{"slot reused", thinWall().then(1, "Death", destroy(1)).then(2, "Spawn", set(mover(7, 60, 0))), ""},
		{"skipped frames", thinWall().then(30, "Move", through), ""},
		{"stopped by the second tile", block(8).then(1, "Move", set(to(1, 50, 8))).
			then(1, "Collide", events(collision(1, 5, 3, 0))).then(1, "Damage", destroy(1)), ""},
		{"skating over tiles", floor().then(1, "Move", set(to(1, 50, -1))).then(1, "Respond", set(to(1, 50, -5))), ""},
	})
}

func TestWallEjection(t *testing.T) {
	in, out, told := set(to(1, 31, 0)), set(to(1, 37, 0)), events(collision(1, 2, 6, 0))
	ghost := begin(with(1, at(19, 0), box(10, 10), going(360, 0)), wall(2, 30, 0, 4, 100))
	tell(t, []tale{
		{"reported", thinWall().then(1, "Move", in).then(1, "Collide", told).then(1, "Respond", out), "wall-ejection 1:Respond 1"},
		{"no events", thinWall().then(1, "Move", in).then(1, "Respond", out), "wall-ejection 1:Respond 1"},
		{"a push as long as the move", begin(with(1, at(23, 0), box(10, 10), going(450, 0)), wall(2, 30, 0, 4, 100)).
			then(1, "Move", set(to(1, 30.5, 0))).then(1, "Respond", out), "wall-ejection 1:Respond 1"},
		{"one step", thinWall().then(1, "Physics", out, told), "wall-ejection 1:Physics 1"},
		{"next frame", thinWall().then(1, "Move", in).then(2, "Collide", told).then(2, "Respond", out), "wall-ejection 2:Respond 1"},
		{"two tiles thick", block(8).then(1, "Move", set(to(1, 50, 8))).
			then(1, "Collide", events(collision(1, 5, 3, 0))).then(1, "Respond", set(to(1, 53, 8))), "wall-ejection 1:Respond 1"},

		{"pushed back", thinWall().then(1, "Move", set(to(1, 29, 0))).then(1, "Respond", set(to(1, 23, 0))), ""},
		{"spawned inside", begin(wall(2, 30, 0, 4, 100)).then(1, "Spawn", set(mover(1, 29, 0))).
			then(1, "Move", in).then(1, "Collide", told).then(1, "Respond", out), "spawn-in-solid 1:Spawn 1"},
		{"teleported inside", thinWall().then(1, "Portal", in, events(teleported(1))).then(1, "Collide", told).then(1, "Respond", out), excused("teleport")},
		{"out of the end", begin(mover(1, 0, 52), wall(2, 30, 0, 4, 100)).then(1, "Move", set(to(1, 31, 52))).then(1, "Respond", set(to(1, 31, 55))), ""},
		{"walks through", ghost.then(1, "Move", set(to(1, 25, 0))).then(2, "Move", in).then(3, "Collide", told).then(3, "Move", out), ""},
	})
}

func TestPenetration(t *testing.T) {
	sink := func(x float64) *story { return thinWall().then(1, "Move", set(to(1, x, 0))) }
	tell(t, []tale{
		{"once an episode", sink(25).idle(2, 9), "penetration 1:Move 1"},
		{"two episodes", sink(25).idle(2, 3).then(4, "Move", set(to(1, 0, 0))).then(5, "Move", set(to(1, 25, 0))).idle(6, 7),
			"penetration 1:Move 1; penetration 5:Move 1"},
		{"wall closes in", thinWall().then(1, "Lift", set(to(2, 5, 0))).idle(2, 3), "penetration 1:Lift 1"},
		{"just over a tenth", sink(24.1).idle(2, 3), "penetration 1:Move 1"},
		{"round numbers in metres", begin(with(1, at(0, 0), box(0.16, 0.16), going(0, 0)), wall(2, 0.13, 0, 0.16, 2)).idle(1, 3), "penetration 0:(start) 1"},
		{"at rest over skipped frames", sink(25).idle(5, 5).idle(9, 9), "penetration 1:Move 1"},
		{"two frames", sink(25).idle(2, 2).then(3, "Respond", set(to(1, 23, 0))), ""},
		{"a tenth", sink(24).idle(2, 9), ""},
		{"wall destroyed", sink(25).idle(2, 2).then(3, "Blast", destroy(2)).idle(4, 6), ""},
		{"skipped frames", sink(25).then(5, "Move", set(to(1, 26, 0))).then(9, "Move", set(to(1, 25, 0))), ""},
		{"torch", thinWall(with(3, at(30, 20), circle(4))).idle(1, 9), ""},
	})
}

func TestJitter(t *testing.T) {
	swing := func(by float64, frames, period int) *story {
		return begin(mover(1, 0, 0)).each(1, frames, func(s *story, f int) {
			s.then(f, "Move", set(to(1, by*float64(min(f%period, period-f%period)), 0)))
		})
	}
	tell(t, []tale{
		{"six reversals", swing(1, 7, 2), "jitter 2:Move 1"},
		{"once an episode", swing(1, 30, 2), "jitter 2:Move 1"},
		{"round numbers in metres", begin(with(1, at(0, 0), box(0.16, 0.16))).each(1, 7, func(s *story, f int) {
			s.then(f, "Move", set(to(1, 0.01*float64(f%2), 0)))
		}), "jitter 2:Move 1"},
		{"five reversals", swing(1, 6, 2), ""},
		{"too small to see", swing(0.001, 30, 2), ""},
		{"patrol", swing(1, 30, 4), ""},
		{"within the frame", begin(mover(1, 0, 0)).each(1, 20, func(s *story, f int) {
			s.then(f, "Move", set(to(1, 1, 0))).then(f, "Respond", set(to(1, 0, 0)))
		}), ""},
	})
}

func TestSeamSnag(t *testing.T) {
	sunk, back := set(to(1, 16, -3)), set(to(1, 15, -5))
	told := events(collision(1, 2, 0, -2), collision(1, 3, -1, 0))
	tell(t, []tale{
		{"reported", floor().then(1, "Move", sunk).then(1, "Collide", told).then(1, "Respond", back), "seam-snag 1:Respond 1"},
		{"no events", floor().then(1, "Move", sunk).then(1, "Respond", back), "seam-snag 1:Respond 1"},
		{"round numbers in metres", begin(with(1, at(0.15, 0.16), box(0.32, 0.32)), wall(2, 0.16, 0.48, 0.32, 0.32), wall(3, 0.48, 0.48, 0.32, 0.32)).
			then(1, "Move", set(to(1, 0.17, 0.2))).then(1, "Respond", set(to(1, 0.16, 0.16))), "seam-snag 1:Respond 1"},
		{"slides on", floor().then(1, "Move", sunk).then(1, "Collide", told).then(1, "Respond", set(to(1, 16, -5))), ""},
		{"inside corner", floor(wall(5, 30, -10, 20, 20)).then(1, "Move", sunk).then(1, "Respond", back), excused("other-push")},
		{"low step", begin(mover(1, 15, -5), wall(2, 10, 10, 20, 20), wall(3, 30, 9, 20, 20)).then(1, "Move", sunk).then(1, "Respond", back), ""},
		{"stopped by a crate", floor(mover(5, 25, -5)).then(1, "Move", sunk).
			then(1, "Collide", told).then(1, "Collide", events(collision(1, 5, -1, 0))).then(1, "Respond", back), ""},
	})
}
