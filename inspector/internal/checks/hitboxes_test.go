package checks

import (
	"fmt"
	"testing"
)

// Each test tells a fault first, and then the deliberate designs that resemble it.

const hiddenArt = `"Art": {"visible": false}`

func drawn(x, y, w, h float64) string {
	return fmt.Sprintf(`"Art": {"visible": true, "min": [%v, %v], "max": [%v, %v]}`, x-w/2, y-h/2, x+w/2, y+h/2)
}

func sensor(w, h float64) string {
	return fmt.Sprintf(`"Collider": {"size": [%v, %v], "sensor": true}`, w, h)
}
func hp(left float64) string  { return fmt.Sprintf(`"Health": {"hp": %v}`, left) }
func partOf(owner int) string { return fmt.Sprintf(`"PartOf": {"owner": %d}`, owner) }

func TestArtMismatch(t *testing.T) {
	shotAt := func(collider float64, art string) *story {
		return begin(with(1, at(0, 0), box(collider, collider), art, hp(3)), with(2, at(-30, 0), box(4, 4), drawn(0, 0, 4, 4), isShot)).
			then(1, "Hit", set(with(1, hp(2))), destroy(2))
	}
	grazed := func(art string) *story {
		return begin(with(1, at(0, 0), box(8, 8), art, hp(3)), with(2, at(9, 9), box(4, 4), drawn(0, 0, 4, 4), isShot)).idle(1, 4)
	}
	overApple := func(appleArt string) *story {
		return begin(with(1, at(0, 0), box(10, 10), drawn(100, 0, 10, 10)), with(2, at(100, 0), box(10, 10), appleArt)).idle(1, 4)
	}
	tell(t, []tale{
		{"hit from far off", shotAt(60, drawn(0, 0, 10, 10)), "art-mismatch 1:Hit 1"},
		{"hit on the picture", shotAt(60, drawn(0, 0, 56, 56)), ""},
		{"a rect left at the origin", overApple(drawn(0, 0, 10, 10)), "art-mismatch 3:Idle 1"},
		{"a camera that moves every picture", overApple(drawn(100, 0, 10, 10)), ""},
		{"a rect that was not scaled", grazed(drawn(8, 8, 24, 24)), "art-mismatch 3:Idle 1"},
		{"a forgiving hitbox", grazed(drawn(0, 0, 24, 24)), excused("small-hitbox")},
	})
}

func TestAPartThatIsLeftBehind(t *testing.T) {
	walks := func(follows func(frame int) bool) *story {
		return begin(mover(1, 0, 0), with(2, at(0, 0), sensor(10, 10), partOf(1))).each(1, 20, func(s *story, f int) {
			s.then(f, "Move", set(to(1, float64(3*f), 0)))
			if follows(f) {
				s.then(f, "Boxes", set(to(2, float64(3*f), 0)))
			}
		})
	}
	tell(t, []tale{
		{"after a knockback", walks(func(f int) bool { return f <= 10 }), "art-mismatch 15:Move 1"},
		{"keeps up", walks(func(int) bool { return true }), ""},
		{"a mine that is laid", walks(func(int) bool { return false }), ""},
	})
}

func TestATileThatIsOnlyDrawn(t *testing.T) {
	steps := func(rows string) *story {
		level := `"TileMap": {"rows": ` + rows + `, "tileSize": 10, "kinds": {"#": [{"box": [10, 10]}]}, "drawn": ["#", "b"]}`
		s := begin(with(9, at(0, 0), level), with(1, at(5, 15), box(8, 10))).walk(1, 1, line(vec{X: 5, Y: 15}, vec{X: 2}, 10)...)
		return s.walk(1, 11, vec{X: 25, Y: 16}, vec{X: 25, Y: 18}, vec{X: 25, Y: 21}, vec{X: 25, Y: 25})
	}
	tell(t, []tale{
		{"bricks in a floor", steps(`["....", "....", "##bb"]`), "art-mismatch 13:Move 1"},
		{"a gap", steps(`["....", "....", "##.."]`), ""},
		{"water", steps(`["....", "....", "##bb", "##bb", "####"]`), excused("pool")},
		{"a waterfall behind the level", steps(`["..b.", "..b.", "##b."]`), ""},
	})
}

func TestHiddenCollider(t *testing.T) {
	shot := func(wait int, first, later string) *story {
		return begin(with(1, at(0, 0), box(10, 10), first)).then(1, "Hide", set(with(1, later))).idle(2, wait).
			then(wait+1, "Shoot", set(with(2, at(-40, 0), box(4, 4), isShot))).walk(2, wait+2, line(vec{X: -40}, vec{X: 2}, 17)...).then(wait+18, "Hit", destroy(2))
	}
	stands := func(blocks int) *story {
		var made, hidden []string
		for i := range blocks {
			made = append(made, with(10+i, at(float64(40*i), 15), box(40, 20), isSolid, drawn(0, 0, 40, 20)))
			hidden = append(hidden, with(10+i, hiddenArt))
		}
		return begin(append(made, mover(1, 0, 0))...).then(1, "Draw", set(hidden...)).walk(1, 2, line(vec{}, vec{X: 0.5}, 20)...)
	}
	flash := begin(with(1, at(0, 0), box(10, 10), drawn(0, 0, 10, 10)), with(2, at(8, 0), box(10, 10), hp(3))).
		then(1, "Flash", set(with(1, hiddenArt))).then(2, "Touch", set(with(2, hp(2))))
	tell(t, []tale{
		{"hidden, and stops a shot", shot(10, drawn(0, 0, 10, 10), hiddenArt), "hidden-collider 28:Hit 1"},
		{"dead, and stops a shot", shot(60, hp(1), hp(0)), "hidden-collider 78:Hit 1"},
		{"a broken block that still holds", stands(1), "hidden-collider 16:Move 10"},
		{"a level that is drawn once", stands(9), excused("drawn-once")},
		{"an invisible wall", shot(10, hiddenArt, hiddenArt), excused("never-drawn")},
		{"from a pool, and killed again", begin(with(1, at(0, 0), box(10, 10), hp(1))).then(1, "Hit", set(with(1, hp(0)))).then(2, "Pool", set(with(1, hp(1)))).idle(3, 89).
			then(90, "Shoot", set(with(2, at(-30, 0), sensor(4, 4), going(1440, 0), isShot))).then(91, "Move", set(to(2, -6, 0))).then(91, "Hit", set(with(1, hp(0))), destroy(2)), excused("blinking")},
		{"flashing", flash, excused("blinking")},
		{"in plain sight", shot(10, drawn(0, 0, 10, 10), drawn(0, 0, 10, 10)), ""},
	})
}

func TestUnheardOverlap(t *testing.T) {
	meets := func(listens, other string, more ...string) *story {
		return begin(append(more, with(1, label("gem"), at(0, 0), sensor(10, 10), `"Listens": `+listens), with(2, label("ship"), at(-20, 0), other))...).
			walk(2, 1, line(vec{X: -20}, vec{X: 4}, 8)...)
	}
	const bodies = `{"signals": ["body_entered"]}`
	onLayer2 := `"Collider": {"size": [10, 10], "layer": 2, "mask": 2}`
	tell(t, []tale{
		{"the wrong signal", meets(bodies, sensor(10, 10)), "unheard-overlap 3:Move 1"},
		{"monitoring off", meets(`{"signals": ["body_entered"], "monitoring": false}`, box(10, 10)), "unheard-overlap 3:Move 1"},
		{"a mask that matches nothing", meets(`{"signals": ["body_entered"], "layer": 1, "mask": 1}`, onLayer2), "unheard-overlap 3:Move 1"},
		{"the right signal", meets(bodies, box(10, 10)), ""},
		{"nothing connected", meets(`{"signals": []}`, sensor(10, 10)), ""},
		{"waiting for the player", meets(bodies, sensor(10, 10), with(3, label("player"), at(90, 0), box(10, 10))), excused("hears-others")},
	})
}

func TestSelfHit(t *testing.T) {
	fires := func(speed float64, more ...string) *story {
		return begin(append(more, mover(1, 0, 0))...).then(1, "Shoot", set(with(2, at(8, 0), sensor(4, 4), going(speed, 0), isShot))).
			then(2, "Move", set(to(1, 2, 0))).then(2, "Hit", destroy(2))
	}
	tell(t, []tale{
		{"walks into it", fires(0), "self-hit 2:Hit 2"},
		{"a turret's shot at it", fires(-60), ""},
		{"spent on a wall", fires(60, wall(9, 20, 0, 20, 40)), ""},
		{"at point-blank range, from a gun", begin(mover(1, 0, 0), mover(3, -21, 0)).then(1, "Shoot", set(with(2, at(-4, 0), sensor(2, 2), going(60, 0), isShot))).
			then(2, "Hit", destroy(2)), excused("point-blank")},
		{"a beam", begin(mover(1, 0, 0)).then(1, "Shoot", set(with(2, at(54, 0), sensor(100, 2), isShot))).idle(2, 4).then(5, "Fade", destroy(2)), ""},
		{"between two bodies", fires(0, mover(3, 22, 0)), excused("point-blank")},
	})
}

func TestFalseGround(t *testing.T) {
	falls := func(flagged int) *story {
		return begin(wall(9, -20, 15, 20, 20), with(1, at(0, 0), box(10, 10), grounded(true))).each(1, 20, func(s *story, f int) {
			s.then(f, "Move", set(with(1, at(0, float64(f*f)/4), grounded(f <= flagged))))
		})
	}
	lands := func(flag bool) *story {
		s := begin(ground(), with(1, at(0, -72), box(10, 10), grounded(false))).each(1, 12, func(s *story, f int) { s.then(f, "Move", set(to(1, 0, float64(f*f)/2-72))) })
		return s.each(13, 50, func(s *story, f int) { s.then(f, "Move", set(with(1, at(float64(f-12), 0), grounded(flag)))) })
	}
	tell(t, []tale{
		{"set all the way down", falls(20), "false-ground 1:Move 1"},
		{"soon at its top speed", begin(wall(9, 90, 0, 9, 9), with(1, at(0, 0), box(10, 10), grounded(true))).walk(1, 1, vec{Y: 1}, vec{Y: 3}).
			walk(1, 3, line(vec{Y: 3}, vec{Y: 3}, 20)...), "false-ground 1:Move 1"},
		{"carried down by a script", begin(wall(9, 90, 0, 9, 9), with(1, at(0, 0), box(10, 10), going(0, 0), grounded(true))).each(1, 20, func(s *story, f int) {
			s.then(f, "Turn", set(to(1, 0, float64(f*f)/4)))
		}), ""},
		{"a late jump", falls(6), excused("coyote-time")},
		{"never set", lands(false), "false-ground 13:Move 1"},
		{"walking south, seen from above", begin(wall(9, 90, 0, 9, 9), with(1, at(0, 0), box(10, 10), grounded(true))).walk(1, 1, line(vec{Y: 2}, vec{Y: 2}, 30)...), ""},
		{"set on landing", lands(true), ""},
		{"on a floor that was not recorded", begin(wall(9, 90, 0, 9, 9), with(1, at(0, 0), box(10, 10), grounded(true))).walk(1, 1, line(vec{}, vec{X: 1}, 30)...), ""},
	})
}

func TestColliderJump(t *testing.T) {
	turns := func(wallAt float64, more ...string) *story {
		shifted := `"Collider": {"size": [10, 10], "offset": [12, 0]}`
		return begin(wall(9, wallAt, 0, 20, 40), mover(1, 0, 0)).idle(1, 1).then(2, "Turn", set(with(1, append(more, shifted)...))).idle(3, 6)
	}
	tell(t, []tale{
		{"into a wall", turns(16), "collider-jump 2:Turn 1"},
		{"in the open", turns(40), ""},
		{"with the body moved back", turns(16, at(-12, 0)), ""},
	})
}

func TestLostKnockback(t *testing.T) {
	hit := func(more ...string) *story {
		return begin(append(more, with(1, at(0, 0), box(10, 10), going(0, 0), hp(3)), with(2, at(8, 0), sensor(10, 10)))...).
			then(1, "Hit", set(with(1, hp(2), going(-300, 0))))
	}
	tell(t, []tale{
		{"overwritten", hit().then(2, "Input", set(with(1, going(0, 0)))), "lost-knockback 2:Input 1"},
		{"used first", hit().then(2, "Move", set(to(1, -5, 0))).then(2, "Input", set(with(1, going(0, 0)))), ""},
		{"after a hit pause", hit().idle(2, 6).then(7, "Move", set(to(1, -5, 0))).then(8, "Input", set(with(1, going(0, 0)))), ""},
		{"against a wall", hit(wall(9, -15, 0, 20, 40)).then(2, "Slide", set(with(1, going(0, 0)))), excused("cornered")},
	})
}

func TestOneAttackThatCountsTwice(t *testing.T) {
	victim := with(1, at(0, 0), box(10, 10), hp(20))
	attack := with(2, at(8, 0), sensor(10, 10))
	hurts := func(s *story, every, last int, amount float64) *story {
		return s.each(2, last, func(s *story, f int) { s.then(f, "Hit", set(with(1, hp(20-amount*float64((f-2)/every+1))))) })
	}
	swing := func() *story { return begin(victim).then(1, "Swing", set(attack)) }
	reused := begin(victim, with(2, at(8, 0), box(4, 4), isShot)).then(1, "Hit", events(damaged(1, 2))).
		then(2, "Pool", set(to(2, 7, 0)), events(teleported(2))).then(3, "Hit", events(damaged(1, 2)))
	tell(t, []tale{
		{"a swing, on a timer", hurts(swing(), 9, 12, 1).then(13, "Swing", destroy(2)), "double-hit 11:Hit 2"},
		{"a swing, once", hurts(swing(), 30, 12, 1).then(13, "Swing", destroy(2)), ""},
		{"spikes, in every frame", hurts(begin(victim, attack).idle(1, 1), 1, 6, 1), "double-hit 3:Hit 2"},
		{"spikes, twice a second", hurts(begin(victim, attack).idle(1, 1), 30, 70, 1), excused("over-time")},
		{"poison", hurts(begin(victim, attack).idle(1, 1), 1, 30, 0.05), excused("over-time")},
		{"a fire that was lit, and lasts", hurts(swing(), 20, 90, 1), excused("over-time")},
		{"a shot from a pool", reused, excused("pooled")},
	})
}
