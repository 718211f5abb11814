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
	// Finds says what it looks for, and Cure what usually mends that.
	Finds, Cure string
	// New returns the function that is called after every step of one pass
	// over a recording, so that a pass can remember things in a closure.
	New func() func(now *replay.Moment, report Report)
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
}

// Options chooses the checks. The zero value runs all the built-in ones.
type Options struct {
	// Enable, if not empty, lists the only checks to run. Disable lists ones to leave out.
	Enable, Disable []string
	Custom          []Check
}

// Run checks a whole recording, and returns the findings in time order.
func Run(ctx context.Context, r *replay.Recording, options Options) ([]Finding, error) {
	inner := checks.Options{Enable: options.Enable, Disable: options.Disable}
	for _, c := range options.Custom {
		inner.Custom = append(inner.Custom, checks.Adapt(c.Name, c.Finds, c.Cure, c.New))
	}
	report, err := checks.Run(ctx, (*tape.Recording)(r), inner, nil)
	findings := make([]Finding, len(report.Findings))
	for i, f := range report.Findings {
		findings[i] = Finding{Check: f.Check, Frame: f.Pos.Frame, System: f.System, Message: f.Message, Cure: f.Cure}
		for _, id := range f.Entities {
			findings[i].Entities = append(findings[i].Entities, replay.ID(id))
		}
	}
	return findings, err
}
