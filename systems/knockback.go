package systems

type knockbackSystem struct{ mover }

func (s *knockbackSystem) run() {
	s.begin()
	dt := s.world.Dt()
	for e, k := range s.knockbacks.All() {
		step := dt
		if s.clampKnockback.On() {
			step = max(min(dt, k.RemainingTime), 0)
		}
		if t := s.transforms.Get(e); t != nil {
			s.move(e, t, k.Velocity.Scale(step), k.Cause)
		}
		if k.RemainingTime -= dt; k.RemainingTime <= 0 {
			cause := k.Cause
			s.knockbacks.Remove(e)
			s.knockbackEnded.Emit(cause, KnockbackEnded{e})
		}
	}
	s.finish()
}
