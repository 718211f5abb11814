package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/hunt"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

// huntOutcome is a hunt as JUnit sees it: a test case for each check that found a bug, and one for the hunt itself.
func huntOutcome(status hunt.Status, dir string, ending error) checkedFile {
	file := checkedFile{name: dir, took: status.Elapsed}
	file.Skipped = status.Skipped
	for _, b := range status.Bugs {
		file.Findings = append(file.Findings, b.Finding)
		if !slices.Contains(file.Checks, b.Finding.Check) {
			file.Checks = append(file.Checks, b.Finding.Check)
		}
	}
	for _, problem := range status.Problems {
		if !problem.IsError {
			file.Warnings = append(file.Warnings, problem.String())
		}
	}
	if _, untrusted := errors.AsType[*target.Untrusted](ending); untrusted {
		file.doubts = []doubt{{adapterDoubt, ending.Error()}}
	} else if ending != nil {
		file.doubts = []doubt{{replayDoubt, ending.Error()}}
	} else if len(status.Bugs) == 0 {
		file.Checks = []string{"hunt"}
	}
	return file
}

// writeHuntOutcome writes the JUnit file, and a report with a page for each bug.
func (in *invocation) writeHuntOutcome(ctx context.Context, flags huntFlags, status hunt.Status, ending error) error {
	whole := []checkedFile{huntOutcome(status, flags.output, ending)}
	in.failMistakenAsserts(whole)
	if err := in.writeOutcomes(checkFlags{junit: flags.checks.junit}, whole); err != nil || flags.checks.report == "" {
		return err
	}
	var files []checkedFile
	for _, b := range status.Bugs {
		file := checkedFile{name: bugFile(flags.output, b), reportDir: flags.checks.report}
		file.Findings = []checks.Finding{b.Finding}
		f, err := in.open(ctx, file.name)
		if err != nil {
			return err
		}
		err = in.addPage(ctx, f.File, &file)
		in.close(f)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	whole[0].Findings = nil
	if len(files) == 0 || whole[0].failure() != "" {
		files = append(files, whole[0])
	}
	return in.writeReport(flags.checks.report, files)
}
