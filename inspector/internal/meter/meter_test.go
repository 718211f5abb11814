package meter

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/value"
)

// fight has a hero who jumps, swings, is hit, and then presses jump in vain.
const fight = `{"frame": 0, "set": {"hero": {"Transform": {"position": [0, 0]}, "Collider": {"size": [10, 10]}, "Brain": {"state": "idle", "coyote": 0}, "Health": {"hp": 3, "invulnerable": 0}}}}
{"frame": 0, "set": {"floor": {"Transform": {"position": [0, 10]}, "Collider": {"size": [99, 10]}, "Solid": {}}, "bat": {"Transform": {"position": [14, 0]}, "Collider": {"size": [10, 10]}, "Health": {"hp": 2}}}}
{"frame": 1, "resources": {"Controls": {"hold": ["jump", "KEY_Z", "text:z"]}}, "set": {"hero": {"Transform": {"position": [0, -4]}, "Brain": {"state": "jump", "coyote": 0}}}}
{"frame": 2, "resources": {"Controls": {"hold": []}}}
{"frame": 3, "set": {"hero": {"Transform": {"position": [0, 0]}, "Brain": {"state": "attack", "coyote": 0.1}}}}
{"frame": 4, "set": {"sword": {"DebugType": {"label": "sword"}, "Transform": {"position": [9, 0]}, "Collider": {"size": [8, 4], "sensor": true}, "PartOf": {"owner": "hero"}}}}
{"frame": 5, "set": {"bat": {"Health": {"hp": 1}}}}
{"frame": 6, "destroy": ["sword"], "set": {"bat": {"Transform": {"position": [9, 0]}}, "hero": {"Health": {"hp": 2, "invulnerable": 1}}}}
{"frame": 7, "resources": {"Controls": {"hold": ["jump", "KEY_Z"]}}, "set": {"hero": {"Brain": {"state": "attack", "coyote": 0}}}}
`

func TestAFightIsToldInLanes(t *testing.T) {
	file, err := source.OpenBytes(t.Context(), "fight", []byte(fight), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	m := New(file.Recording, value.ParseID("hero"), []string{"Brain.coyote"})
	if err := m.Extend(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, l := range m.Lanes() {
		fmt.Fprintf(&got, "%s%v:", l.Name, l.Buttons)
		for _, s := range l.Spans {
			fmt.Fprintf(&got, " %d-%d %q", s.From, s.To, s.Text+strings.ToUpper(s.Missing))
		}
		got.WriteString("\n")
	}
	const want = `jump[jump KEY_Z]: 1-1 "" 7-7 "JUMP"
state[]: 0-0 "idle" 1-2 "jump" 3-7 "attack"
sword[]: 4-5 ""
invincible[]: 6-7 ""
ground[]: 0-0 "" 3-7 ""
hits dealt[]: 5-5 "on #bat, 1"
hits taken[]: 6-6 "by #bat, 1"
Brain.coyote[]: 3-6 "0.1"
`
	if got.String() != want {
		t.Errorf("the lanes are\n%s\nwant\n%s", got.String(), want)
	}
}
