package checks

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/value"
)

// episodeGap is how many frames may lie between a cause and its symptom.
const episodeGap = 3

var (
	wrongPlace = []string{"snap", "wall-ejection", "tunnelling", "penetration"}
	wrongPace  = []string{"seam-snag", "rattle", "jitter", "speed-buildup", "grounded-flicker", "wall-stick", "bounce-gain"}
)

// symptomsOf lists what each fault leads to, nearest the cause first, so that no two can claim each other.
var symptomsOf = []struct {
	cause    string
	symptoms []string
}{
	{"non-finite", slices.Concat(wrongPlace, wrongPace, []string{"bad-mtv", "stuck-knockback"})},
	{"spawn-in-solid", slices.Concat(wrongPlace, wrongPace, []string{"crushed", "missed-contact"})},
	{"collider-jump", slices.Concat(wrongPlace, wrongPace, []string{"crushed"})},
	{"crushed", slices.Concat(wrongPlace, wrongPace, []string{"platform-slip"})},
	{"bad-mtv", slices.Concat(wrongPlace, wrongPace)},
	{"missed-contact", []string{"wall-ejection", "tunnelling", "penetration", "harmless-hazard"}},
	{"phantom-contact", wrongPace},
	{"knockback-reset", []string{"stuck-knockback", "jitter"}},
	{"stuck-knockback", []string{"knockback-fight"}},
	{"knockback-fight", []string{"jitter"}},
	{"platform-slip", []string{"penetration", "jitter", "grounded-flicker"}},
	{"snap", []string{"wall-ejection", "tunnelling", "jitter"}},
	{"rattle", []string{"penetration", "wall-ejection", "jitter", "bounce-gain"}},
	{"seam-snag", []string{"jitter", "speed-buildup", "wall-stick"}},
	{"speed-buildup", []string{"wall-ejection", "tunnelling", "penetration"}},
	{"wall-ejection", []string{"penetration"}},
	{"penetration", []string{"tunnelling", "jitter", "grounded-flicker", "wall-stick"}},
	{"jitter", []string{"grounded-flicker"}},
}

// findLeads gives for each finding the place of the one that leads its episode: of those that saw
// the same body in the same frames, the one nearest the cause. A hint never leads a finding.
func findLeads(findings []Finding) []int {
	type sighting struct {
		check string
		body  value.ID
	}
	seen := map[sighting][]int{}
	for i, f := range findings {
		if len(f.Entities) > 0 {
			key := sighting{f.Check, f.Entities[0]}
			seen[key] = append(seen[key], i)
		}
	}
	leadOf := make([]int, len(findings))
	for i := range leadOf {
		leadOf[i] = i
	}
	for _, rule := range symptomsOf {
		for i, cause := range findings {
			if cause.Check != rule.cause {
				continue
			}
			for _, body := range cause.Entities {
				for _, check := range rule.symptoms {
					for _, j := range seen[sighting{check, body}] {
						if leadOf[j] == j && cause.mayExplain(&findings[j]) {
							// The episode lasts as long as its symptoms do.
							leadOf[j], cause.Until = leadOf[i], max(cause.Until, findings[j].Until)
						}
					}
				}
			}
		}
	}
	return leadOf
}

// Leads makes one finding of each bug, with what other checks saw of it as its Symptoms.
func Leads(findings []Finding) []Finding {
	all, leadOf := slices.Clone(findings), findLeads(findings)
	for i, lead := range leadOf {
		if lead != i {
			all[lead].Symptoms = append(all[lead].Symptoms, findings[i])
		}
	}
	leads := all[:0]
	for i, f := range all {
		if leadOf[i] == i {
			leads = append(leads, f)
		}
	}
	return leads
}

func byTier(all []Finding) (findings, hints []Finding) {
	for _, f := range all {
		if f.Hint {
			hints = append(hints, f)
		} else {
			findings = append(findings, f)
		}
	}
	return findings, hints
}

func (f *Finding) mayExplain(symptom *Finding) bool {
	return (symptom.Hint || !f.Hint) && symptom.Pos.Frame <= f.Until+episodeGap && f.Pos.Frame <= symptom.Until+episodeGap
}
