// Package check runs Hitstop's diagnoses from Go, and lets a game add its own.
//
// The built-in checks are described in docs/checks.md. Give a game's own to
// package app, and they run in the window and on the command line as well.
package check

import (
	"context"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/replay"
)

// A Check is a game's own diagnosis.
type Check struct {
	// Name is what findings and flags call it, such as "out-of-bounds".
	Name string
	// Finds says what it looks for, and Cure what usually fixes that.
	Finds, Cure string
	// New returns the function that is called after every step of one pass
	// over a recording, so that a pass can remember things in a closure.
	New func() func(now *replay.Moment, report Report)
	// Watch is New for a check that needs bodies and contacts. If it is set, New is not used.
	Watch func() func(now *World, report Report)
}

// Report records a finding at the current step: one plain sentence, and the
// entities concerned, the one at fault first. Reports of the same entities in
// consecutive frames are one finding.
type Report = func(message string, entities ...replay.ID)

// A Finding is one episode of one fault, placed where it began.
type Finding struct {
	Check         string
	Frame         int64
	System        string
	Entities      []replay.ID
	Message, Cure string
	// Until is the last frame in which it is known to show.
	Until int64
	// SymptomOf names the check that is nearest the cause of this episode, if that is another.
	SymptomOf string
}

// Options chooses the checks. The zero value runs all the built-in ones.
type Options struct {
	// Enable, if not empty, lists the only checks to run. Disable lists ones to leave out.
	// The hints of a check that Enable names count as findings.
	Enable, Disable []string
	Custom          []Check
	Tolerances      Tolerances
}

// Tolerances are each a part of a collider's size, so units do not matter. Zero means the default.
type Tolerances struct {
	// Slop is the largest overlap, gap or error in an MTV that counts as none.
	Slop float64
	// Penetration is how deep a body may stay in a solid.
	Penetration float64
	// Graze is how deep a body may cut into a solid without having gone through it.
	Graze float64
	// Jitter is the longest move that does not count towards jitter.
	Jitter float64
}

// A Result is all that the checks have to say of a recording.
type Result struct {
	// Findings and Hints are in time order. A hint is something that a game might do on purpose.
	Findings, Hints []Finding
	// Omitted counts those that were too many to keep.
	Omitted int
	// Skipped lists the checks that could not have found anything. A test should fail if it relies on one.
	Skipped []Skip
	// Warnings say where the checks were blind in a way that a role or a setting can fix.
	Warnings []string
}

// A Skip is a check that had nothing to work from.
type Skip struct {
	Check string
	// Reason is a clause such as "the recording has no velocities".
	Reason string
}

// Scan checks a whole recording. With an error it also returns what was found until then.
func Scan(ctx context.Context, r *replay.Recording, options Options) (Result, error) {
	t := options.Tolerances
	inner := checks.Options{Enable: options.Enable, Disable: options.Disable, Slop: t.Slop, Penetration: t.Penetration, Graze: t.Graze, Jitter: t.Jitter}
	for _, c := range options.Custom {
		inner.Custom = append(inner.Custom, checks.Adapt(c.Name, c.Finds, c.Cure, c.New, c.Watch))
	}
	report, err := checks.Run(ctx, (*tape.Recording)(r), inner, nil)
	result := Result{Findings: publish(report.Findings), Hints: publish(report.Hints), Omitted: report.Omitted, Warnings: report.Warnings}
	for _, skip := range report.Skipped {
		result.Skipped = append(result.Skipped, Skip{skip.Check, "the recording has no " + skip.Lacks})
	}
	return result, err
}

// Run is Scan for a caller that wants only the findings.
func Run(ctx context.Context, r *replay.Recording, options Options) ([]Finding, error) {
	result, err := Scan(ctx, r, options)
	return result.Findings, err
}

func publish(found []checks.Finding) []Finding {
	findings := make([]Finding, len(found))
	for i, f := range found {
		findings[i] = Finding{Check: f.Check, Frame: f.Pos.Frame, System: f.System, Message: f.Message, Cure: f.Cure, Until: f.Until, SymptomOf: f.SymptomOf}
		for _, id := range f.Entities {
			findings[i].Entities = append(findings[i].Entities, replay.ID(id))
		}
	}
	return findings
}
