package view

import (
	"math"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// glance is the time, in seconds, that an arrow stands for when nothing sets its end.
const glance = 0.1

type knockback struct {
	roles.Knockback
	body int
	// reach is the way still to go, which is only an indication if it is not Timed.
	reach vec
	// blocked is set when a solid cuts the reach short.
	blocked       bool
	title, detail string
}

type ignoredKnockback struct {
	body     *body
	velocity vec
	detail   string
}

type knockbacks struct {
	running                    []knockback
	ignored                    []ignoredKnockback
	runningIndex, ignoredIndex index
}

func (s *Stage) readKnockbacks() {
	k, state := &s.knockbacks, s.cursor.State()
	k.running = k.running[:0]
	k.runningIndex.reset()
	rate := s.recording.Meta().Rate()
	clamped := s.cursor.Get(value.World, "Setup.rules.clampKnockback").Truthy()
	swept := s.cursor.Get(value.World, "Setup.rules.sweep").Truthy()
	for i := range s.bodies {
		slot := s.bodies[i].slot
		push, running := s.lens.Knockback(state, slot)
		if !running {
			continue
		}
		seconds := glance
		if push.Timed && clamped {
			seconds = push.Left
		} else if push.Timed {
			single := s.lens.Value(roles.KnockbackTime, state, slot).Kind() == value.Float32
			seconds = ticksLeft(push.Left, rate, single) / rate
		}
		reach, box := push.Velocity.Scale(seconds), s.bodyIndex.boxes[i]
		blocked := false
		if swept && push.Timed && len(k.running) < maxArrows {
			reach, blocked = s.slide(&s.bodies[i], reach)
		}
		k.running = append(k.running, knockback{Knockback: push, body: i, reach: reach, blocked: blocked})
		k.runningIndex.add(box.including(box.moved(reach)))
	}
	s.readIgnoredKnockbacks()
}

// slide returns what is left of a move that stops at a solid and goes on along its face, and whether it met one.
func (s *Stage) slide(b *body, move vec) (reach vec, blocked bool) {
	const mostSlides = 3
	state := s.cursor.State()
	mover, _ := s.lens.Body(state, b.slot)
	origin := mover.Center
	// Thinning keeps a body that rests against a wall from catching on it.
	thinned := 1 - 2*restingDepth
	mover.Size, mover.Radius = mover.Size.Scale(thinned), mover.Radius*thinned
	s.found = s.bodyIndex.find(b.bounds().Grown(move.Len()), s.found)
	for range mostSlides {
		first := geom.Hit{Time: 1}
		for _, i := range s.found {
			if s.bodies[i].kind != solidBody {
				continue
			}
			if wall, _ := s.lens.Body(state, s.bodies[i].slot); mover.Meets(&wall) {
				hit, ok := geom.Sweep(mover.Shape(origin).Moved(reach.Geom()), move.Geom(), wall.Shape(origin))
				if ok && hit.Time < first.Time {
					first = hit
				}
			}
		}
		if reach = reach.Add(move.Scale(float64(first.Time))); first.Time == 1 {
			break
		}
		tangent := perp(roles.VecOf(first.Normal))
		move, blocked = tangent.Scale(move.Dot(tangent)*float64(1-first.Time)), true
	}
	if blocked && reach.Len() < 2*restingDepth*b.bounds().longerSide() {
		return vec{}, true
	}
	return reach, blocked
}

// ticksLeft counts down in the game's own precision, since rounding decides
// whether there is one more tick: 0.1 s at 60 Hz lasts seven.
func ticksLeft(left, rate float64, single bool) (ticks float64) {
	const mostCounted = 1000
	if left*rate > mostCounted {
		return math.Ceil(left * rate)
	}
	for ; left > 0; ticks++ {
		if single {
			left = float64(float32(left) - float32(1/rate))
		} else {
			left -= 1 / rate
		}
	}
	return ticks
}

func (s *Stage) readIgnoredKnockbacks() {
	k := &s.knockbacks
	k.ignored = k.ignored[:0]
	k.ignoredIndex.reset()
	for e := range s.cursor.FrameEvents().All() {
		if s.lens.Kind(e) != roles.KnockbackIgnored {
			continue
		}
		if b := s.body(s.lens.Subject(e)); b != nil {
			x, y, _ := e.Fields().Member("velocity").Vector()
			k.ignored = append(k.ignored, ignoredKnockback{body: b, velocity: xy(x, y)})
			k.ignoredIndex.add(b.bounds())
		}
	}
}
