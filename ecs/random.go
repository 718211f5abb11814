package ecs

// Random is a small generator whose whole state is its value, so that it can live
// in a component or a resource and be recorded and restored with it.
type Random struct {
	State uint32 `json:"state"`
}

// NewRandom returns a generator for one of a seed's many streams, such as one for each entity.
func NewRandom(seed, stream uint64) Random {
	return Random{uint32(mix(mix(seed) + stream))}
}

// Uint32 returns the next 32 random bits.
func (r *Random) Uint32() uint32 {
	r.State += 0x9E3779B9
	return uint32(mix(uint64(r.State)))
}

// Between returns a number from low up to high, with the same bits on every processor.
func (r *Random) Between(low, high float32) float32 {
	fraction := float32(r.Uint32()>>8) * 0x1p-24
	return low + float32((high-low)*fraction)
}

// mix is the output function of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}
