package checks

import "testing"

// flying is a body under a knockback of 2 a frame, whose own velocity is 1 a frame across that.
func flying(left float64) *story {
	return begin(with(1, at(0, 0), box(10, 10), going(0, 60), knocked(120, 0, left)))
}

func fly(x, left float64) string { return set(with(1, at(x, 0), knocked(120, 0, left))) }

func TestStuckKnockback(t *testing.T) {
	tell(t, []tale{
		{"once an episode", flying(0.1).then(1, "Knock", fly(2, 0.083)).each(2, 9, func(s *story, f int) { s.then(f, "Knock").then(f, "Idle") }),
			"stuck-knockback 2:Knock 1"},
		{"two frames", flying(0.1).idle(1, 2).then(3, "Knock", fly(2, 0.083)).idle(4, 5), ""},
		{"kept at zero", flying(0).idle(1, 9), ""},
		{"over skipped frames", flying(0.1).idle(2, 2).idle(4, 4).idle(6, 6), "stuck-knockback 2:Idle 1"},
		{"a pause", flying(0.1).idle(50, 50).then(51, "Knock", fly(2, 0.083)), ""},
		{"renewed on every frame", flying(0.1).each(1, 9, func(s *story, f int) {
			s.then(f, "Knock", fly(float64(2*f), 0.083)).then(f, "Hit", set(with(1, knocked(120, 0, 0.1))))
		}), "knockback-reset 1:Hit 1"},
	})
}

func TestKnockbackReset(t *testing.T) {
	const found = "knockback-reset 1:Hit 1"
	hit := func(x, y, left float64) string { return set(with(1, knocked(x, y, left))) }
	tell(t, []tale{
		{"timer rises", flying(0.05).then(1, "Hit", hit(120, 0, 0.1)), found},
		{"velocity replaced", flying(0.1).then(1, "Hit", hit(-120, 0, 0.1)), found},
		{"with a frame to go", flying(0.033).then(1, "Knock", fly(2, 0.017)).then(1, "Hit", hit(0, 120, 0.1)), found},
		{"fades", flying(0.1).then(1, "Knock", hit(60, 0, 0.083)), ""},
		{"ends and starts in one step", flying(0.017).then(1, "", hit(-120, 0, 0.1)), excused("ran-out")},
		{"from zero", flying(0.017).then(1, "Knock", fly(2, 0)).then(1, "Hit", hit(-120, 0, 0.1)), ""},
		{"from a rounding error", flying(0.017).then(1, "Knock", fly(2, 1e-9)).then(1, "Hit", hit(-120, 0, 0.1)), ""},
		{"ended in skipped frames", flying(0.05).then(9, "Hit", hit(-120, 0, 0.1)), ""},
		{"edited", flying(0.05).then(1, "(edit)", hit(-120, 0, 0.1)), ""},
		{"bounces", flying(0.1).then(0, "Build", set(wall(2, 10, 0, 10, 50))).then(1, "Respond", hit(-120, 0, 0.1)), excused("bounced")},
	})
}

func TestKnockbackFight(t *testing.T) {
	mirrored := begin(with(1, at(0, 0), box(10, 10), going(120, 0), knocked(120, 0, 0.1)))
	against := begin(with(1, at(0, 0), box(10, 10), going(-120, 0), knocked(120, 0, 0.1)), wall(2, 10, 0, 10, 50))
	tell(t, []tale{
		{"after", flying(0.1).then(1, "Knock", fly(2, 0.083)).then(1, "Move", set(to(1, 2, 1))), "knockback-fight 1:Move 1"},
		{"before", flying(0.1).then(1, "Move", set(to(1, 0, 1))).then(1, "Knock", set(with(1, at(2, 1), knocked(120, 0, 0.083)))), "knockback-fight 1:Move 1"},
		{"one step", flying(0.1).then(1, "Physics", set(with(1, at(2, 1), knocked(120, 0, 0.083)))), "knockback-fight 1:Physics 1"},
		{"alike", begin(with(1, at(0, 0), box(10, 10), going(120, 0), knocked(120, 0, 0.1))).
			then(1, "Knock", fly(2, 0.083)).then(1, "Move", set(to(1, 4, 0))), "knockback-fight 1:Move 1"},
		{"cancelling out", begin(with(1, at(0, 0), box(10, 10), going(-120, 0), knocked(120, 0, 0.1))).
			then(1, "Knock", fly(2, 0.083)).then(1, "Move", set(to(1, 0, 0))), "knockback-fight 1:Move 1"},
		{"as it ends", flying(0.017).then(1, "Knock", fly(2, 0)).then(1, "Move", set(to(1, 2, 1))), ""},
		{"between two in one step", flying(0.017).then(1, "", set(with(1, at(2, 1), knocked(-120, 0, 0.1)))), ""},
		{"before it starts", flying(0).then(1, "Move", set(to(1, 0, 1))).then(1, "Hit", set(with(1, knocked(120, 0, 0.1)))), ""},
		{"pushed some other way", flying(0.1).then(1, "Knock", fly(2, 0.083)).then(1, "Respond", set(to(1, 2, -3))), ""},
		{"pushed its own way", flying(0.1).then(0, "Spawn", set(mover(2, 2, -9))).then(1, "Knock", fly(2, 0.083)).
			then(1, "Collide", events(collision(1, 2, 0, 1))).then(1, "Respond", set(to(1, 2, 1))), ""},
		{"pushed its own way by chance", flying(0.1).then(1, "Knock", fly(2, 0.083)).then(1, "Respond", set(to(1, 2, -1))).
			then(2, "Knock", set(with(1, at(4, -1), knocked(120, 0, 0.067)))).then(2, "Respond", set(to(1, 4, 0))), ""},
		{"velocity carries the knockback", mirrored.then(1, "Knock", fly(0, 0.083)).then(1, "Move", set(to(1, 2, 0))), ""},
		{"stopped by a wall", against.then(1, "Knock", fly(2, 0.083)).then(1, "Respond", set(to(1, 0, 0))), ""},
	})
}

func TestNonFinite(t *testing.T) {
	const lost = `"Transform": {"position": [nan, 0]}`
	tell(t, []tale{
		{"only the first", begin(mover(1, 0, 0)).then(1, "Steer", set(with(1, `"Velocity": {"linear": [-nan, 0]}`))).
			idle(2, 3).then(4, "Move", set(with(1, lost))).idle(5, 9), "non-finite 1:Steer 1"},
		{"any field", begin(with(1, `"Health": {"hp": 5}`)).then(1, "Damage", set(with(1, `"Health": {"hp": -inf}`))), "non-finite 1:Damage 1"},
		{"in a list", begin(with(1, `"Route": {"stops": [{"x": 1}]}`)).then(1, "Plan", set(with(1, `"Route": {"stops": [{"x": 1}, {"x": nan}]}`))), "non-finite 1:Plan 1"},
		{"a resource", begin().then(1, "Camera", `"resources": {"View": {"zoom": nan}}`), "non-finite 1:Camera"},
		{"born flying", begin().then(1, "Gun", set(with(1, `"Velocity": {"linear": [inf, 0]}`))), "non-finite 1:Gun 1"},
		{"in an MTV", overlapping().then(1, "Collide", events(`{"type": "Collision", "a": 1, "b": 2, "mtv": [nan, nan]}`)), "non-finite 1:Collide 1"},
		{"from an MTV", overlapping().then(1, "Collide", events(`{"type": "Collision", "a": 1, "b": 2, "mtv": [nan, nan]}`)).
			then(1, "Respond", set(with(1, lost))), "non-finite 1:Respond 1"},
		{"a name", begin().then(1, "Spawn", set(with(1, `"DebugType": {"label": "NaN"}`))), ""},
		{"no limit", begin().then(1, "Gun", set(with(1, `"Life": {"seconds": inf}`))), excused("no-limit")},
		{"there from the start", begin(with(1, lost, box(10, 10))).then(1, "Move", set(with(1, `"Transform": {"position": [nan, nan]}`))), ""},
		{"edited", begin(mover(1, 0, 0)).then(1, "(edit)", set(with(1, lost))).idle(2, 3), ""},
	})
}

func TestDoubleHit(t *testing.T) {
	shot := with(1, at(0, 0), isShot)
	hitOnce := func() *story {
		return begin(shot, mover(2, 20, 0), mover(3, 40, 0)).then(1, "Damage", events(damaged(2, 1)))
	}
	tell(t, []tale{
		{"once a projectile", hitOnce().then(2, "Damage", events(damaged(2, 1))).then(9, "Damage", events(damaged(3, 1))), "double-hit 2:Damage 1"},
		{"after its death", hitOnce().then(1, "Death", destroy(1)).then(1, "Splash", events(damaged(3, 1))), "double-hit 1:Splash 1"},
		{"not a projectile", hitOnce().then(2, "Damage", events(damaged(2, 3), damaged(2, 3))), "double-hit 2:Damage 3"},
		{"id reused", hitOnce().then(1, "Death", destroy(1)).then(1, "Gun", set(shot)).then(2, "Damage", events(damaged(3, 1))), ""},
		{"from a pool", hitOnce().then(5, "Gun", events(teleported(1))).then(9, "Damage", events(damaged(3, 1))), ""},
	})
}

func TestStaleEntity(t *testing.T) {
	dead := func() *story { return begin(mover(1, 0, 0), mover(2, 50, 0)).then(1, "Death", destroy(2)) }
	tell(t, []tale{
		{"once an entity", dead().each(2, 9, func(s *story, f int) { s.then(f, "Poison", events(damaged(2, 1))) }), "stale-entity 2:Poison 2"},
		{"in a contact", dead().then(2, "Collide", events(collision(1, 2, 1, 0))), "stale-entity 2:Collide 2"},
		{"slot reused", dead().then(2, "Spawn", set(mover(3, 9, 0))).then(2, "Collide", events(collision(1, 2, 1, 0), collision(1, 3, -1, 0))), "stale-entity 2:Collide 2"},
		{"in a game with an Identity of its own", dead().then(1, "Teams", set(with(1, `"Identity": {"team": 1}`))).
			then(2, "Heal", events(`{"type": "Overlap", "entity": 2}`)), "stale-entity 2:Heal 2"},
		{"knocked back by the blow that killed it", dead().then(1, "Hit", events(`{"type": "KnockbackApplied", "entity": 2, "velocity": [200, 0]}`)).idle(2, 3), ""},
		{"same frame", dead().then(1, "Score", events(damaged(2, 1))), ""},
		{"id reused", dead().then(2, "Spawn", events(`{"type": "Spawned", "entity": 2}`)).then(2, "Place", set(mover(2, 90, 0))), ""},
		{"never seen", dead().then(2, "Poison", events(damaged(7, 1))), ""},
	})
}
