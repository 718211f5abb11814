package checks

import (
	"fmt"
	"math"
	"testing"
)

// Each test tells a fault first, and then the deliberate designs that resemble it.

// ground has its top at y = 5, where a mover at y = 0 stands.
func ground() string { return wall(9, 0, 15, 400, 20) }

func TestSpawnInSolid(t *testing.T) {
	level := func() *story { return begin(wall(2, 0, 0, 40, 40)) }
	tell(t, []tale{
		{"stays inside", level().then(1, "Spawn", set(mover(1, 12, 0))).idle(2, 5), "spawn-in-solid 1:Spawn 1"},
		{"pushed out at once", level().then(1, "Spawn", set(mover(1, 12, 0))).then(1, "Respond", set(to(1, 25, 0))), "spawn-in-solid 1:Spawn 1"},
		{"starts inside and drops out", begin(wall(2, 0, 0, 40, 10), mover(1, 0, 1)).then(1, "Step", set(to(1, 0, 10))).idle(2, 3), "spawn-in-solid 0:(start) 1"},
		{"made anywhere, then placed", level().then(1, "Spawn", set(mover(1, 0, 0))).then(1, "Place", set(to(1, 200, 0))).idle(2, 5), excused("placed")},
		{"a torch in the level's wall", begin(wall(2, 0, 0, 40, 40), with(1, at(12, 0), box(10, 10))).idle(1, 9), excused("set-in-level")},
		{"a torch in the next level's", begin().then(1, "Load", set(wall(2, 0, 0, 40, 40), with(1, at(12, 0), box(10, 10)))).idle(2, 9), ""},
		{"a blast", level().then(1, "Explode", set(with(1, at(20, 0), circle(15)))).idle(2, 20).then(21, "Fade", destroy(1)), excused("effect")},
		{"a shot", level().then(1, "Fire", set(with(1, at(12, 0), circle(2), isShot))).idle(2, 5), ""},
		{"touching", level().then(1, "Spawn", set(mover(1, 24.5, 0))).idle(2, 5), ""},
	})
}

func TestCrushed(t *testing.T) {
	press := func(last int) *story {
		return begin(ground(), mover(1, 0, 0), wall(2, -21, -15, 40, 20)).each(1, last, func(s *story, f int) { s.then(f, "Press", set(to(2, -21, -15+0.8*float64(f)))) })
	}
	tell(t, []tale{
		{"pressed", press(4), "crushed 2:Press 1"},
		{"killed by it", press(3).then(4, "Crush", destroy(1)), ""},
		{"slid out sideways", press(2).then(2, "Slide", set(to(1, 4, 0))).idle(3, 9), ""},
		{"carried up by a lift", begin(mover(1, 0, 0), ground()).each(1, 9, func(s *story, f int) {
			s.then(f, "Lift", set(to(9, 0, float64(15-2*f)))).then(f, "Respond", set(to(1, 0, float64(-2*f))))
		}), ""},
	})
}

func TestSnap(t *testing.T) {
	into := func(height float64) *story {
		return begin(ground(), with(1, at(0, 0), box(10, 10), going(60, 0)), wall(2, 25, 5-height/2, 40, height)).then(1, "Move", set(to(1, 1, 0)))
	}
	tell(t, []tale{
		{"onto a block", into(20).then(1, "Land", set(to(1, 1, -20))), "snap 1:Land 1"},
		{"in the step that moved it", into(20).then(1, "Land", set(to(1, 0, 0))).then(2, "Update", set(to(1, 1, -20))), "snap 2:Update 1"},
		{"out of a pillar that it was buried in", begin(wall(2, 0, 0, 10, 60), with(1, at(0, -35), box(10, 10), going(0, -60))).
			then(1, "Update", set(to(1, 0, -23))).then(2, "Update", set(to(1, 0, -50))), "snap 2:Update 1"},
		{"onto a row of tiles that it ran deep into", begin(with(1, at(-50, 0), box(10, 10), going(3600, 0)), wall(2, 0, 0, 20, 20), wall(3, 20, 0, 20, 20)).
			then(1, "Move", set(to(1, 10, 0))).then(1, "Land", set(to(1, 10, -15))), "snap 1:Land 1"},
		{"a shot that goes back to its pool", into(20).then(1, "Land", set(with(1, at(1, -20), going(0, 0), hiddenArt))), excused("put-away")},
		{"a player who is blinking", into(20).then(1, "Land", set(with(1, at(1, -20), going(0, 0), hiddenArt, label("player")))), "snap 1:Land 1"},
		{"up a stair", into(4).then(1, "Land", set(to(1, 1, -4))), ""},
		{"a climb that says so", into(20).then(1, "Climb", set(to(1, 1, -20)), events(teleported(1))), ""},
		{"one axis at a time", begin(mover(1, 0, 0), wall(2, 25, 14, 40, 20)).then(1, "MoveX", set(to(1, 8, 0))).then(1, "ResolveX", set(to(1, 0, 0))), ""},
	})
}

func TestRattle(t *testing.T) {
	bounces := func(last int, x float64) *story {
		return begin(with(1, at(-20, 0), box(10, 10), going(60, 0)), wall(2, 20, 0, 20, 40)).then(1, "Move", set(to(1, x, 0))).
			each(1, last, func(s *story, f int) { s.then(f, "Bounce", set(with(1, going(float64(60-120*(f%2)), 0)))) })
	}
	tell(t, []tale{
		{"inside", bounces(4, 5.8), "rattle 1:Bounce 1"},
		{"three times", bounces(3, 5.8), ""},
		{"in the open", bounces(9, 4), ""},
	})
}

func TestSpeedBuildup(t *testing.T) {
	stands := func(last int, speed func(frame float64) float64) *story {
		return begin(ground(), mover(1, 0, 0)).each(1, last, func(s *story, f int) { s.then(f, "Gravity", set(with(1, going(0, speed(float64(f)))))) })
	}
	slope := shaped(2, 0, `"polygon": [[-105, 55], [395, -195], [395, 55]]`, isSolid)
	climbs := func(gravity float64) *story {
		return begin(slope, mover(1, 0, -5)).each(1, 70, func(s *story, f int) {
			x := float64(f*f) / 60
			s.then(f, "Run", set(with(1, at(x, -5-x/2), going(2*float64(f), gravity*float64(f)))))
		})
	}
	growing := func(f float64) float64 { return 10 * f }
	runs := begin(wall(2, 15, 0, 20, 40), mover(1, 0, 0)).each(1, 20, func(s *story, f int) { s.then(f, "Run", set(with(1, going(10*float64(min(f, 15)), 0)))) })
	tell(t, []tale{
		{"let loose", stands(15, growing).then(16, "Crumble", destroy(9)).then(16, "Move", set(to(1, 0, 2.6))), "speed-buildup 1:Gravity 1"},
		{"without end", stands(70, growing), "speed-buildup 1:Gravity 1"},
		{"a steady press on the floor", stands(70, func(float64) float64 { return 60 }), ""},
		{"dropped when free", stands(15, growing).then(16, "Crumble", destroy(9)).then(16, "Move", set(with(1, at(0, 0.2), going(0, 10)))), ""},
		{"a corpse that is only drawn as falling", stands(100, func(f float64) float64 { return 10*f - 200 }), excused("unused-velocity")},
		{"running up a slope", climbs(0), ""},
		{"up a slope, with gravity never cleared", climbs(10), "speed-buildup 1:Run 1"},
		{"held by a slope", begin(slope, mover(1, 0, -5)).each(1, 70, func(s *story, f int) {
			s.then(f, "Run", set(with(1, going(10*float64(f), 0))))
		}), "speed-buildup 1:Run 1"},
		{"a chaser that turns to face a wall", begin(wall(2, 15, 0, 20, 40), mover(1, 0, 0)).each(1, 70, func(s *story, f int) {
			s.then(f, "Chase", set(with(1, going(60*math.Sin(float64(f)/50), 60*math.Cos(float64(f)/50)))))
		}), ""},
		{"running at a door", runs.then(21, "Open", destroy(2)).then(21, "Move", set(to(1, 2.5, 0))), excused("top-speed")},
	})
}

func TestGroundedFlicker(t *testing.T) {
	flips := func(period int, lift float64) *story {
		return begin(ground(), with(1, at(0, 0), box(10, 10), grounded(true))).each(1, 7*period, func(s *story, f int) {
			air := f / period % 2
			s.then(f, "Ground", set(with(1, at(0, -lift*float64(air)), grounded(air == 0))))
		})
	}
	tell(t, []tale{
		{"every third frame", flips(3, 0), "grounded-flicker 3:Ground 1"},
		{"on the ceiling", begin(wall(9, 0, -15, 400, 20), mover(1, 0, 0)).each(1, 8, func(s *story, f int) {
			s.then(f, "Ground", set(with(1, grounded(f%2 == 0))))
		}), "grounded-flicker 2:Ground 1"},
		{"hops", flips(3, 0.4), ""},
		{"now and then", flips(30, 0), ""},
	})
}

func TestPlatformSlip(t *testing.T) {
	rides := func(platform, rider func(frame float64) float64) *story {
		return begin(ground(), mover(1, 0, 0)).each(1, 12, func(s *story, f int) {
			s.then(f, "Platform", set(to(9, platform(float64(f)), 15))).then(f, "Carry", set(to(1, rider(float64(f)), 0)))
		})
	}
	swing := func(f float64) float64 { return 30 * math.Sin(f/5) }
	tell(t, []tale{
		{"a frame late", rides(swing, func(f float64) float64 { return swing(f - 1) }), "platform-slip 1:Carry 1"},
		{"in step", rides(swing, swing), ""},
		{"walking on it", rides(swing, func(f float64) float64 { return swing(f) + f }), ""},
		{"a belt", rides(func(float64) float64 { return 0 }, func(f float64) float64 { return 2 * f }), ""},
	})
}

func TestRoundingBias(t *testing.T) {
	patrol := func(speed float64, move func(exact float64) float64) *story {
		x := 0.0
		return begin(mover(1, 0, 0)).each(1, 20, func(s *story, f int) {
			v := math.Copysign(speed, 10.5-float64(f))
			x += move(v / 60)
			s.then(f, "Steer", set(with(1, going(v, 0)))).then(f, "Move", set(to(1, x, 0)))
		})
	}
	remainder := 0.0
	tell(t, []tale{
		{"rounded down", patrol(90, math.Floor), "rounding-bias 1:Move 1"},
		{"to a standstill one way", patrol(30, math.Floor), "rounding-bias 11:Move 1"},
		{"towards zero", patrol(90, math.Trunc), ""},
		{"with a remainder", patrol(63, func(exact float64) (whole float64) {
			whole, remainder = math.Modf(exact + remainder)
			return whole
		}), ""},
	})
}

func TestSkippedMove(t *testing.T) {
	flies := func(moves ...float64) *story {
		x := 0.0
		return begin(mover(1, 0, 0), mover(2, 0, 50)).each(1, len(moves), func(s *story, f int) {
			if x += moves[f-1]; f == 5 {
				s.then(f, "Update", set(to(1, x, 0)), destroy(2))
			} else {
				s.then(f, "Update", set(to(1, x, 0)))
			}
		})
	}
	tell(t, []tale{
		{"skipped", flies(3, 3, 3, 3, 0, 3), "skipped-move 5:Update 1"},
		{"a hit pause", flies(3, 3, 3, 3, 0, 0, 0, 3), ""},
		{"every other frame", flies(0, 3, 0, 3, 0, 3), excused("often-pauses")},
		{"under a pixel a frame", flies(1, 1, 1, 1, 0, 1), excused("rounding")},
		{"turning round", flies(3, 3, 3, 3, 0, -3), ""},
	})
}

func TestFilteredOut(t *testing.T) {
	masked := func(mask int) string { return fmt.Sprintf(`"Collider": {"size": [10, 10], "mask": %d}`, mask) }
	layered := func(id int, x, y, w, h float64, layer int) string {
		return with(id, at(x, y), fmt.Sprintf(`"Collider": {"size": [%v, %v], "layer": %d}`, w, h, layer), isSolid)
	}
	level := func(y float64, mask int) *story {
		return begin(layered(9, 0, 15, 400, 20, 1), layered(2, 10, -15, 10, 40, 2), with(1, at(0, y), masked(mask))).then(1, "Move", set(to(1, 0, y-0.1)))
	}
	tell(t, []tale{
		{"through a door", level(0, 1).then(2, "Move", set(to(1, 8, 0))).then(3, "Move", set(to(1, 12, 0))), "filtered-out 2:Move 1"},
		{"through a post in its own group", begin(with(2, at(10, 0), `"Collider": {"size": [4, 40], "group": -1}`, isSolid), with(1, at(0, 0), `"Collider": {"size": [10, 10], "group": -1}`)).
			walk(1, 1, line(vec{}, vec{X: 2}, 10)...), "filtered-out 3:Move 1"},
		{"a ghost", level(-20, 0).then(2, "Move", set(to(1, 8, -20))), excused("ghost")},
		{"a dash", level(0, 3).then(2, "Dash", set(with(1, masked(1)))).then(3, "Move", set(to(1, 8, 0))), excused("switched-mask")},
	})
}

func TestWallStick(t *testing.T) {
	presses := func(slide float64, more ...string) *story {
		return begin(append(more, wall(2, 15, 0, 20, 400), with(1, at(0, 0), box(10, 10), going(60, 60)))...).each(1, 8, func(s *story, f int) {
			s.then(f, "Move", set(to(1, 1, slide*float64(f-1)+1))).then(f, "Respond", set(to(1, 0, slide*float64(f))))
		})
	}
	tell(t, []tale{
		{"hangs", presses(0), "wall-stick 1:Respond 1"},
		{"slides slowly", presses(0.2), ""},
		{"in a corner", presses(0, ground()), ""},
		{"on another body", presses(0, mover(3, 0, 10)), ""},
	})
}

func TestKnockbackInward(t *testing.T) {
	pair := func() *story { return begin(with(1, at(0, 0), box(10, 10), going(-90, 0)), mover(2, 9, 0)) }
	hit := events(damaged(1, 2))
	tell(t, []tale{
		{"by its knockback", pair().then(1, "Hit", set(with(1, knocked(200, 0, 0.2))), hit), "knockback-inward 1:Hit 1"},
		{"by its velocity", pair().then(1, "Hit", set(with(1, going(200, -50))), hit), "knockback-inward 1:Hit 1"},
		{"away", pair().then(1, "Hit", set(with(1, knocked(-200, 0, 0.2))), hit), ""},
		{"stunned", pair().then(1, "Hit", set(with(1, going(0, 0))), hit), ""},
		{"a hook that does no harm", pair().then(1, "Hit", set(with(1, knocked(200, 0, 0.2)))), ""},
		{"a charge past its middle", pair().then(1, "Charge", set(to(2, -4, 0))).then(1, "Hit", set(with(1, knocked(-200, 0, 0.2))), hit), excused("charge")},
	})
}

func TestFastDiagonal(t *testing.T) {
	walks := func(moves ...vec) *story {
		var p vec
		return begin(with(1, at(0, 0), box(10, 10))).each(1, 8*len(moves), func(s *story, f int) {
			p = p.Add(moves[(f-1)/8])
			s.then(f, "Move", set(to(1, p.X, p.Y)))
		})
	}
	tell(t, []tale{
		{"unnormalised", walks(vec{X: 2}, vec{Y: -2}, vec{X: -2, Y: 2}), "fast-diagonal 21:Move 1"},
		{"normalised", walks(vec{X: 2}, vec{Y: 2}, vec{X: 1.414, Y: 1.414}), ""},
		{"a dash", walks(vec{X: 2}, vec{Y: 2}, vec{X: 5, Y: 5}), ""},
		{"along the screen's edges", walks(vec{X: 2}, vec{X: 1.414}, vec{Y: 1.414}, vec{X: 1.414, Y: 1.414}), ""},
	})
}

func TestBounceGain(t *testing.T) {
	bounces := func(speeds ...float64) *story {
		return begin(ground(), mover(1, 0, 0)).each(1, len(speeds)/2, func(s *story, f int) {
			s.then(f, "Fall", set(with(1, going(0, speeds[2*f-2])))).then(f, "Bounce", set(with(1, going(0, -speeds[2*f-1]))))
		})
	}
	tell(t, []tale{
		{"gaining", bounces(100, 120, 120, 144, 144, 173), "bounce-gain 1:Bounce 1"},
		{"a trampoline", bounces(100, 200, 150, 200, 150, 200), ""},
		{"dying down", bounces(100, 80, 80, 64, 64, 51), ""},
	})
}

func TestHarmlessHazard(t *testing.T) {
	health := func(hp, grace float64) string {
		return fmt.Sprintf(`"Health": {"hp": %v, "invulnerable": %v}`, hp, grace)
	}
	burnt := func(source ...string) *story {
		return begin(with(1, at(0, 0), box(10, 10), health(5, 0)), with(2, at(4, 0), box(10, 10), `"Trap": {"armed": true}`)).
			then(1, "Burn", set(append(source, with(1, health(4, 0.5)))...), events(damaged(1, 2)))
	}
	expires := set(with(1, health(4, -0.01)))
	tell(t, []tale{
		{"stands in it", burnt().then(2, "Burn", expires).idle(3, 14), "harmless-hazard 2:Burn 1"},
		{"still protected", burnt().idle(2, 30), ""},
		{"a spent trap", burnt(with(2, `"Trap": {"armed": false}`)).then(2, "Burn", expires).idle(3, 14), excused("spent")},
		{"once a second", burnt().then(2, "Burn", expires).idle(3, 60).then(61, "Burn", set(with(1, health(3, 0))), events(damaged(1, 2))).idle(62, 99), excused("keeps-time")},
		{"steps out", burnt().then(2, "Burn", expires).then(3, "Move", set(to(1, -20, 0))).idle(4, 20), ""},
	})
}
