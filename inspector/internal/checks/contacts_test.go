package checks

import "testing"

// overlapping is two movers that overlap by 4 along x.
func overlapping(more ...string) *story {
	return begin(append([]string{mover(1, 0, 0), mover(2, 6, 0)}, more...)...)
}

func TestBadMTV(t *testing.T) {
	const found = "bad-mtv 1:Collide 1"
	report := func(s *story, list ...string) *story { return s.then(1, "Collide", events(list...)) }
	balls := func() *story { return begin(with(1, at(0, 0), circle(5)), with(2, at(3, 4), circle(5))) }
	tell(t, []tale{
		{"too short", report(overlapping(), collision(1, 2, -2, 0)), found},
		{"too long", report(overlapping(), collision(1, 2, -5, 0)), found},
		{"long axis", report(overlapping(), collision(1, 2, 0, 10)), found},
		{"circles as boxes", report(balls(), collision(1, 2, 0, -6)), found},
		{"once an episode", overlapping().each(1, 5, func(s *story, f int) { s.then(f, "Collide", events(collision(1, 2, 4, 0))) }), found},
		{"at stated positions", report(overlapping(), collision(1, 2, -4, 0, `"posA": [0, 0], "posB": [8, 0]`)), found},
		{"resolved in the step", overlapping().then(1, "Collide", set(to(1, 2, 0), to(2, 4, 0)), events(collision(1, 2, 4, 0))), found},

		{"other order", report(overlapping(), collision(2, 1, 4, 0)), ""},
		{"circles", report(balls(), collision(1, 2, -3, -4)), ""},
		{"a skin", report(overlapping(), collision(1, 2, -4.05, 0)), ""},
		{"equally short", report(begin(mover(1, 0, 0), mover(2, 6, 6)), collision(1, 2, 0, -4)), ""},
		{"same centre", report(begin(mover(1, 0, 0), mover(2, 0, 0)), collision(1, 2, 0, -10)), ""},
		{"right at stated positions", report(overlapping(), collision(1, 2, -2, 0, `"posA": [0, 0], "posB": [8, 0]`)), ""},
		{"swept", report(overlapping(), collision(1, 2, -1, 0, `"toi": 0`)), ""},
		{"moved, then measured", overlapping().then(1, "Physics", set(to(1, -4, 0)), events(collision(1, 2, -7, 0))), ""},
		{"resting in one step", begin(with(1, at(0, 0), box(10, 10), going(60, 0)), wall(2, 9.5, 0, 10, 10)).
			then(1, "", events(collision(1, 2, -1.5, 0))), ""},
		{"aware of seams", floor().then(1, "Move", set(to(1, 16, -3))).
			then(1, "Collide", events(collision(1, 2, 0, -2), collision(1, 3, 0, -2))), excused("avoids-seam")},
	})
}

func TestMissedContact(t *testing.T) {
	first, second := events(collision(1, 2, -4, 0)), events(collision(3, 4, -4, 0))
	twoPairs := func() *story { return overlapping(mover(3, 100, 0), mover(4, 106, 0)) }
	enemy := func(id int, x float64) string { return with(id, at(x, 0), box(10, 10), going(0, 0), `"Enemy": {}`) }
	tell(t, []tale{
		{"once an episode", twoPairs().each(1, 5, func(s *story, f int) { s.then(f, "Collide", first) }), "missed-contact 1:Collide 3"},
		{"before the first report", overlapping().then(1, "Collide").then(2, "Collide", first), "missed-contact 1:Collide 1"},
		{"dropped for a frame", overlapping().then(1, "Collide", first).then(2, "Collide", first).then(3, "Collide"), "missed-contact 3:Collide 1"},
		{"with a solid", begin(mover(1, 0, 0), wall(2, 6, 0, 10, 10), mover(3, 100, 0), wall(4, 106, 0, 10, 10)).
			then(1, "Collide", first), "missed-contact 1:Collide 3"},
		{"walls left out", overlapping(mover(3, 100, 0), wall(4, 106, 0, 10, 10)).then(1, "Collide", first), "missed-contact 1:Collide 3"},
		{"shots left out", overlapping(with(3, at(100, 0), circle(2), isShot), mover(4, 106, 0)).then(1, "Collide", first), "missed-contact 1:Collide 3"},

		{"walls dealt with elsewhere", overlapping(mover(3, 100, 0), wall(4, 108, 0, 10, 10)).
			then(1, "Collide", first).then(1, "Tiles", set(to(3, 98, 0))), ""},
		{"shots dealt with elsewhere", overlapping(with(3, at(100, 0), circle(2), isShot), mover(4, 106, 0)).
			then(1, "Collide", first).then(1, "Shots", destroy(3)), ""},
		{"reports walls only", overlapping(mover(3, 100, 0), wall(4, 106, 0, 10, 10)).then(1, "Collide", second), ""},
		{"never reports", twoPairs().then(1, "Collide").then(2, "Collide"), ""},
		{"some kinds only", overlapping(enemy(3, 100), enemy(4, 106)).then(1, "Collide", first), excused("never-reported")},
		{"first frame only", overlapping().then(1, "Collide", first).then(2, "Collide").then(3, "Collide"), excused("reports-starts")},
		{"a line each", twoPairs().then(1, "Collide", first, set(to(1, -4, 0))).then(1, "Collide", second, set(to(3, 96, 0))), ""},
		{"another system reports it", twoPairs().then(1, "Collide", first).then(1, "Triggers", second), ""},
		{"touching", overlapping(mover(3, 100, 0), mover(4, 110, 0)).then(1, "Collide", first), ""},
		{"parted by an earlier pair", overlapping(mover(3, -9, 0)).then(1, "Physics", set(to(3, -10, 0)), first), ""},
		{"parted, then pushed back", overlapping(wall(3, -10, 0, 10, 10), mover(4, 100, 0), mover(5, 106, 0)).
			then(1, "Physics", set(to(4, 96, 0)), events(collision(1, 3, 5, 0), collision(4, 5, -4, 0))), ""},
		{"overlap comes later", overlapping(mover(3, 100, 0), mover(4, 120, 0)).then(1, "Collide", first).then(1, "Move", set(to(4, 106, 0))), ""},
	})
}

func TestPhantomContact(t *testing.T) {
	const found = "phantom-contact 1:Collide 1"
	hit := events(collision(1, 2, -4, 0))
	apart := func() *story { return begin(mover(1, 0, 0), mover(2, 30, 0)) }
	tell(t, []tale{
		{"apart", apart().then(1, "Collide", hit), found},
		{"moved apart", overlapping().then(1, "Move", set(to(2, 20, 0))).then(1, "Collide", hit), found},
		{"at stated positions", apart().then(1, "Collide", events(collision(1, 2, -4, 0, `"posA": [0, 0], "posB": [30, 0]`))), found},
		{"out of reach", apart().then(1, "Collide", set(to(1, -2, 0)), hit), found},
		{"kept from the last frame", overlapping().then(1, "Collide", hit).then(1, "Respond", set(to(1, -6, 0))).then(2, "Collide", hit), "phantom-contact 2:Collide 1"},

		{"touching", begin(mover(1, 0, 0), mover(2, 10, 0)).then(1, "Collide", events(collision(1, 2, 0, 0))), ""},
		{"crossed", apart().then(1, "Move", set(to(1, 60, 0))).then(1, "Collide", hit), ""},
		{"crossed last frame", apart().then(1, "Move", set(to(1, 60, 0))).then(2, "Collide", hit), ""},
		{"met within the step", apart().then(1, "Physics", set(to(1, 20, 0)), hit), ""},
		{"bounced within the step", begin(with(1, at(15, 0), box(10, 10), going(600, 0)), mover(2, 30, 0)).
			then(1, "Physics", set(with(1, going(-600, 0))), events(collision(1, 2, -5, 0))), excused("within-reach")},
		{"destroyed by the hit", apart().then(1, "Physics", destroy(1), hit), ""},
		{"reported after the response", overlapping().then(1, "Physics", set(to(1, -5, 0))).then(1, "Physics", hit), ""},
		{"no collider", begin(mover(1, 0, 0), with(2, at(30, 0))).then(1, "Collide", hit), ""},
	})
}
