package debugger

import (
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
)

const (
	soundEvent = "Sound"
	// mostCues bounds what is kept for a front end that never takes it.
	mostCues = 16
)

// Cues returns the names of the Sound events that the cursor has played forwards through since the
// last call. Stepping, seeking and playing backwards are silent.
func (s *Session) Cues() []string {
	cues := s.cues
	s.cues = nil
	return cues
}

func appendCues(cues []string, events tape.EventList) []string {
	for e := range events.All() {
		if len(cues) < mostCues && strings.EqualFold(e.Layout.Name, soundEvent) {
			name, _ := e.Fields().Member("name").Text()
			cues = append(cues, name)
		}
	}
	return cues
}
