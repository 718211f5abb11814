package replay

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// An edgeQuestion is one call of Button, JustPressed or JustReleased, and what the engine says to it.
type edgeQuestion struct {
	call   int
	engine bool
}

// askEdges plays frames of questions, on the inspector's holds if there are any. It returns the answers and the holds that were recorded.
func askEdges(frames [][]edgeQuestion, given [][]string) (answers []bool, recorded [][]string) {
	r := NewFlight(1e9, Options{})
	defer r.Close() //nolint:errcheck // it writes nothing
	inspector := &link{}
	for i, questions := range frames {
		if given != nil {
			inspector.take(value.OfObject(value.Field{Name: "input", Value: wire.Input(given[i], nil)}))
		}
		for _, q := range questions {
			switch q.call {
			case 0:
				engine := map[bool]float64{true: 1}[q.engine]
				answers = append(answers, r.Button("jump", inspector.control(control{name: "jump"}, engine) != 0))
			case 1:
				answers = append(answers, r.JustPressed("jump", inspector.edge("jump", true, q.engine)))
			default:
				answers = append(answers, r.JustReleased("jump", inspector.edge("jump", false, q.engine)))
			}
		}
		r.EndFrame()
		recorded = append(recorded, r.inputs.controls.Hold)
	}
	return answers, recorded
}

func TestAHeldButtonIsPressedOnceAndReleasedOnce(t *testing.T) {
	held := []string{"jump"}
	given := [][]string{nil, held, held, held, nil, nil}
	answers, recorded := askEdges(slices.Repeat([][]edgeQuestion{{{call: 1}, {call: 2}}}, len(given)), given)
	want := []bool{false, false, true, false, false, false, false, false, false, true, false, false}
	if !slices.Equal(answers, want) || !slices.EqualFunc(recorded, given, slices.Equal) {
		t.Errorf("the game was told %v, and %q was recorded", answers, recorded)
	}
}

func TestWhateverTheEngineSaidOfAButtonIsReplayed(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		frames := make([][]edgeQuestion, 12)
		for i := range frames {
			for _, call := range random.Perm(3)[:random.IntN(4)] {
				frames[i] = append(frames[i], edgeQuestion{call, random.IntN(2) == 0})
			}
		}
		played, recorded := askEdges(frames, nil)
		replayed, again := askEdges(frames, recorded)
		if !slices.Equal(played, replayed) || !slices.EqualFunc(recorded, again, slices.Equal) {
			t.Fatalf("%v was recorded as %q, and replayed as %v", frames, recorded, replayed)
		}
	}
}
