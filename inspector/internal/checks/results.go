package checks

import (
	"slices"
	"sync"
)

// results is what other goroutines may read.
type results struct {
	sync.Mutex
	options  Options
	findings []*Finding
	omitted  int
	// excused holds the candidates that were let pass at once. Those let pass later are still among the findings.
	excused  []excusedAtOnce
	skipped  []Skip
	warnings []string
}

type excusedAtOnce struct {
	excuse *Excuse
	first  *Finding
	count  int
}

// add keeps a finding, or counts one that is nil.
func (r *results) add(f *Finding) {
	r.Lock()
	defer r.Unlock()
	if f == nil {
		r.omitted++
	} else {
		r.findings = append(r.findings, f)
	}
}

// excuse counts a candidate. It has only the first of each check and excuse worded.
func (r *results) excuse(check string, x *Excuse, describe func() *Finding) {
	i := slices.IndexFunc(r.excused, func(known excusedAtOnce) bool { return known.excuse == x && known.first.Check == check })
	var first *Finding
	if i < 0 {
		first = describe()
	}
	r.Lock()
	defer r.Unlock()
	if i < 0 {
		r.excused = append(r.excused, excusedAtOnce{x, first, 1})
	} else {
		r.excused[i].count++
	}
}

// judgeAgain applies what the recording has taught so far. It is for the goroutine that scans.
func (r *results) judgeAgain() {
	r.Lock()
	defer r.Unlock()
	for _, f := range r.findings {
		if f.judge != nil {
			f.verdict = f.judge()
		}
	}
}

// report gathers all the results so far.
func (r *results) report() Report {
	r.Lock()
	defer r.Unlock()
	report := Report{Omitted: r.omitted, Skipped: slices.Clone(r.skipped), Warnings: slices.Clone(r.warnings)}
	for _, x := range r.excused {
		report.Excused = tally(report.Excused, x.excuse, x.first, x.count, nil)
	}
	var found []Finding
	for _, kept := range r.findings {
		f, v := *kept, kept.verdict
		f.judge, f.verdict = nil, verdict{}
		if v.excuse != nil {
			report.Excused = tally(report.Excused, v.excuse, &f, 1, v.roles)
			continue
		}
		if v.doubt != nil && !r.options.raises(f.Check) {
			f.Hint, f.Message = true, f.Message+" That may be by design ("+v.doubt.Name+"), but the run is too short to tell."
		}
		found = append(found, f)
	}
	slices.SortStableFunc(found, func(a, b Finding) int { return a.Pos.Compare(b.Pos) })
	slices.SortStableFunc(report.Excused, func(a, b Excused) int { return a.First.Pos.Compare(b.First.Pos) })
	for i, lead := range findLeads(found) {
		if lead != i {
			found[i].SymptomOf = found[lead].Check
		}
	}
	report.Findings, report.Hints = byTier(found)
	report.MarkRepeats()
	return report
}
