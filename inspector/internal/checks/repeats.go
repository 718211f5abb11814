package checks

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Bug names what findings are repeats of one another: the same check, on the same kinds of entity.
type Bug struct{ Check, Kinds string }

// Bug returns what the finding has in common with its repeats.
func (f *Finding) Bug() Bug { return Bug{f.Check, f.kinds} }

// MarkRepeats sets RepeatOf. Call it again after taking findings out.
func (r *Report) MarkRepeats() {
	for _, tier := range [...][]Finding{r.Findings, r.Hints} {
		first := map[Bug]int64{}
		for i := range tier {
			f := &tier[i]
			f.RepeatOf = nil
			if frame, known := first[f.Bug()]; known {
				f.RepeatOf = &frame
			} else if f.SymptomOf == "" { // a symptom is listed under its cause, and so cannot stand for later ones
				first[f.Bug()] = f.Pos.Frame
			}
		}
	}
}

// Bugs returns one row for each bug: its first finding, with its Symptoms and its Repeats. A hint that is a symptom or a repeat of a finding is no row.
func (r Report) Bugs() (findings, hints []Finding) {
	findings, hints = byTier(Leads(slices.Concat(r.Findings, r.Hints)))
	return byTier(FoldRepeats(slices.Concat(findings, hints)))
}

// FoldRepeats keeps the first finding of each bug, and gives it the rest as its Repeats.
func FoldRepeats(all []Finding) (firsts []Finding) {
	places := map[Bug]int{}
	for _, f := range all {
		if i, known := places[f.Bug()]; known {
			firsts[i].Repeats = append(firsts[i].Repeats, f)
		} else {
			places[f.Bug()] = len(firsts)
			firsts = append(firsts, f)
		}
	}
	return firsts
}

// BugsIn is Bugs for some frames. A bug that began before them is given as its first finding within them.
func (r Report) BugsIn(frames tape.Range) []Finding {
	isOutside := func(f Finding) bool { return !frames.Has(f.Pos.Frame) }
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), isOutside)
	r.Hints = slices.DeleteFunc(slices.Clone(r.Hints), isOutside)
	return slices.Concat(r.Bugs())
}
