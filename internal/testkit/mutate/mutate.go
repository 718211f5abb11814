// Package mutate gives a fuzz target a short pass that is the same on every run.
// Go's own fuzzer cannot be seeded, so a failure under it may not come again.
package mutate

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Mutants is how many inputs a pass tries, beside the samples.
const Mutants = 500

// awkward holds the tokens that parsers most often get wrong.
var awkward = []string{
	"0", "-1", "1e999", "18446744073709551616", "0.5", "nan", "null", "true", `""`, `"`, `\`, `\ud800`,
	"[", "]", "{", "}", ",", ":", "(", "//", "\n", "\x00", "\xff\xff\xff\xff",
}

// Add adds samples to a target's corpus, and mutants of them.
func Add[T string | []byte](f *testing.F, samples ...T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, sample := range samples {
		f.Add(sample)
	}
	for range Mutants {
		data := slices.Clone([]byte(samples[random.IntN(len(samples))]))
		for range 1 + random.IntN(3) {
			data = change(random, data)
		}
		f.Add(T(data))
	}
}

func change(random *rand.Rand, data []byte) []byte {
	from := random.IntN(len(data) + 1)
	to := min(from+random.IntN(8), len(data))
	switch how := random.IntN(4); {
	case how == 0 && from < len(data):
		data[from] ^= 1 << random.IntN(8)
		return data
	case how == 1:
		return slices.Delete(data, from, to)
	case how == 2:
		return slices.Insert(data, random.IntN(len(data)+1), slices.Clone(data[from:to])...)
	}
	return slices.Replace(data, from, to, []byte(awkward[random.IntN(len(awkward))])...)
}
