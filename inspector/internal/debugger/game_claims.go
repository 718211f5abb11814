package debugger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// BlindSpots lists the reasons, if any, why it would prove nothing if a test's re-run had no findings.
// The report is that of the re-run, under the same options. An assert whose forbidden name has gone is taken off its skipped checks.
func BlindSpots(ctx context.Context, recorded, again *File, report *settings.Report, options checks.Options) (reasons []string, err error) {
	before, err := recorded.Settings.Check(ctx, recorded.Recording, options, nil)
	if err != nil {
		return nil, err
	}
	report.Skipped = slices.DeleteFunc(report.Skipped, func(skip checks.Skip) bool {
		return skip.ForbidsName && slices.ContainsFunc(before.Findings, func(f checks.Finding) bool { return f.Check == skip.Check })
	})
	// What comes after the bug may well be its doing, such as a death screen, and so be gone with it.
	last := int64(tape.MaxFrame)
	for _, finding := range before.Findings {
		last = min(last, finding.Pos.Frame)
	}
	missing, err := missingLevel(ctx, recorded.Recording, again.Recording, last)
	if err != nil {
		return nil, err
	}
	if missing != "" {
		reasons = append(reasons, missing)
	}
	if len(report.Skipped) >= len(report.Checks) {
		lacks := "nothing to work from"
		if len(report.Skipped) > 0 {
			lacks = "no " + report.Skipped[0].Lacks
		}
		return append(reasons, "no check could run: the re-run has "+lacks), nil
	}
	return append(reasons, lostChecks(before.Skipped, report.Skipped)...), nil
}

// lostChecks words, for each thing that the re-run lacks, the checks that could still run on the recording.
func lostChecks(before, now []checks.Skip) (reasons []string) {
	lost := map[string][]string{}
	for _, skip := range now {
		if !slices.ContainsFunc(before, func(old checks.Skip) bool { return old.Check == skip.Check }) {
			lost[skip.Lacks] = append(lost[skip.Lacks], skip.Check)
		}
	}
	for _, lacks := range slices.Sorted(maps.Keys(lost)) {
		reasons = append(reasons, fmt.Sprintf("%s ran on the recording, but cannot run now: the re-run has no %s", strings.Join(lost[lacks], ", "), lacks))
	}
	return reasons
}

// missingLevel goes by kinds and not by numbers, since a fix may well merge a hundred tiles into one collider.
func missingLevel(ctx context.Context, recorded, again *tape.Recording, last int64) (string, error) {
	then, err := kindsIn(ctx, recorded, last)
	if err != nil {
		return "", err
	}
	now, err := kindsIn(ctx, again, tape.MaxFrame)
	missing := slices.DeleteFunc(slices.Clone(then), func(kind string) bool { return slices.Contains(now, kind) })
	if err != nil || len(missing) == 0 || 2*len(missing) < len(then) {
		return "", err
	}
	const longestList = 200
	return fmt.Sprintf("the level did not load, or is another one: of the recording's %s of body, the re-run never has %s",
		text.Count(len(then), "kind"), text.Shorten(strings.Join(missing, ", "), longestList)), nil
}

// kindsIn lists the labels without their numbers, so that Wall2 and Wall7 are one kind.
func kindsIn(ctx context.Context, r *tape.Recording, last int64) ([]string, error) {
	labels, err := query.LabelsIn(ctx, r, last)
	kinds := map[string]bool{}
	for label := range labels {
		kinds[cmp.Or(roles.KindName(label), "one with no label")] = true
	}
	return slices.Sorted(maps.Keys(kinds)), err
}
