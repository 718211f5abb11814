// Package sound plays a game's Sound cues, which it synthesises. With no sound device it does nothing.
package sound

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
)

const (
	sampleRate = 44100
	// loudness leaves room for several cues at once.
	loudness = 0.25
	// attack is how many seconds a cue takes to swell, so that it starts with no click.
	attack = 0.004
)

// A cue is a tone that glides from one pitch to another as it fades, mixed with some noise.
type cue struct {
	fromHz, toHz, seconds float64
	noise                 float64 // its share, from 0 to 1
}

var cues = map[string]cue{
	"hit":    {fromHz: 260, toHz: 90, seconds: 0.11, noise: 0.45},
	"pickup": {fromHz: 660, toHz: 1480, seconds: 0.16},
	"death":  {fromHz: 320, toHz: 45, seconds: 0.45, noise: 0.3},
}

// cueNamed gives any other name a blip of its own, so that every game's cues can be heard and told apart.
func cueNamed(name string) cue {
	if c, known := cues[name]; known {
		return c
	}
	const lowestHz, semitones, octave = 220, 24, 12
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name)) // a hash takes everything
	pitch := lowestHz * math.Exp2(float64(hash.Sum32()%semitones)/octave)
	return cue{fromHz: pitch, toHz: pitch * 1.25, seconds: 0.14}
}

func (c cue) samples() []float32 {
	samples, random := make([]float32, int(c.seconds*sampleRate)), rand.New(rand.NewPCG(1, 1))
	var phase float64
	for i := range samples {
		done := float64(i) / float64(len(samples))
		phase += 2 * math.Pi * c.fromHz * math.Pow(c.toHz/c.fromHz, done) / sampleRate
		wave := (1-c.noise)*math.Sin(phase) + c.noise*(2*random.Float64()-1)
		envelope := min(done*c.seconds/attack, 1) * (1 - done) * (1 - done)
		samples[i] = float32(loudness * envelope * wave)
	}
	return samples
}
