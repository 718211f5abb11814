package checks

import (
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// MaxFindings is how many findings of each check are kept. The rest are only counted.
const MaxFindings = 10_000

// A moment is a step that can be blamed.
type moment struct {
	pos    tape.Pos
	system string
}

// actor names the moment's system as a sentence would.
func (m moment) actor() string {
	switch {
	case m.system == tape.StepOutside:
		return "code outside any system"
	case !tape.IsSystem(m.system):
		return "the game"
	}
	return text.Clean(text.Shorten(m.system, 60))
}

func (m moment) finding(message string, evidence Evidence, entities ...value.ID) Finding {
	return Finding{Pos: m.pos, System: m.system, Entities: entities, Message: message, Evidence: evidence}
}

// A subject is who an episode is about.
type subject [2]value.ID

func alone(id value.ID) subject { return subject{id, value.None} }

func both(a, b value.ID) subject { return subject{min(a, b), max(a, b)} }

// A log takes one check's findings, and knows which of its episodes are going on.
type log struct {
	info             Info
	results          *results
	kept             int
	current, earlier map[subject]bool
}

func newLog(info Info, results *results) *log {
	return &log{info: info, results: results, current: map[subject]bool{}, earlier: map[subject]bool{}}
}

// begins notes that a fault shows in this frame, and reports whether that starts an episode.
func (l *log) begins(s subject) bool {
	known := l.current[s] || l.earlier[s]
	l.current[s] = true
	return !known
}

func (l *log) nextFrame() {
	l.current, l.earlier = l.earlier, l.current
	clear(l.current)
}

// add takes a function so that a finding which is only counted is never worded.
func (l *log) add(describe func() Finding) {
	r := l.results
	if l.kept == MaxFindings {
		r.Lock()
		defer r.Unlock()
		r.omitted++
		return
	}
	f := describe()
	f.Check, f.Cure = l.info.Name, text.Clean(l.info.Cure)
	l.kept++
	r.Lock()
	defer r.Unlock()
	r.findings, r.sorted = append(r.findings, f), false
}
