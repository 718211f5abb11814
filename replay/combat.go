package replay

// Each of these events ends with the line of code that made it, which emit fills in.
type (
	damage struct {
		Entity ID      `json:"entity"`
		Source ID      `json:"source"`
		Amount float64 `json:"amount"`
		Code   string  `json:"code"`
	}
	knockback struct {
		Entity   ID     `json:"entity"`
		Other    ID     `json:"other"`
		Velocity Vec    `json:"velocity"`
		Code     string `json:"code"`
	}
)

// Damaged records that a victim lost health to a source, which may be NoID. The checks on hits go by it.
func (r *Recorder) Damaged(victim, source ID, amount float64) EventID {
	if r == nil {
		return 0
	}
	return emit(r, "Damaged", 0, caller(), damage{Entity: victim, Source: source, Amount: amount})
}

// Knockback records that a source, which may be NoID, threw a victim back at a velocity in units a second.
func (r *Recorder) Knockback(victim ID, velocity Vec, source ID) EventID {
	if r == nil {
		return 0
	}
	return emit(r, "KnockbackApplied", 0, caller(), knockback{Entity: victim, Other: source, Velocity: velocity})
}
