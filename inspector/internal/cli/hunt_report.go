package cli

import (
	"fmt"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/hunt"
	"github.com/hitstop-go/hitstop/internal/text"
)

type huntReport struct {
	Findings []bugReport   `json:"findings"`
	Skipped  []skipReport  `json:"skipped"`
	Frames   int64         `json:"frames"`
	Places   int           `json:"places"`
	Player   string        `json:"player"`
	Picture  string        `json:"picture"`
	Covered  coveredReport `json:"covered"`
}

type bugReport struct {
	findingReport
	Repeats    bool  `json:"repeats"`
	Frames     int64 `json:"frames"`
	FoundAfter int64 `json:"foundAfter"`
	Sightings  int   `json:"sightings"`
}

type coveredReport struct {
	Rooms         int             `json:"rooms"`
	Space         int             `json:"space"`
	SpaceReached  int             `json:"spaceReached"`
	Touched       []string        `json:"touched"`
	Hit           []string        `json:"hit"`
	HurtPlayer    []string        `json:"hurtPlayer"`
	NeverMet      []string        `json:"neverMet"`
	IdleInputs    []string        `json:"idleInputs"`
	AvoidedInputs []avoidedReport `json:"avoidedInputs"`
}

type avoidedReport struct {
	Name string `json:"name"`
	Does string `json:"does"`
}

func huntReportOf(s hunt.Status, covered hunt.Covered, dir, picture string) huntReport {
	report := huntReport{[]bugReport{}, []skipReport{}, s.Frames, s.Places, s.Player, picture, coveredReportOf(covered)}
	for _, b := range s.Bugs {
		repeats := !b.Unrepeatable && !b.Unconfirmed
		report.Findings = append(report.Findings, bugReport{findingReportOf(b.Finding, bugFile(dir, b)), repeats, b.Frames, b.FoundAfter, b.Sightings})
	}
	for _, skip := range s.Skipped {
		report.Skipped = append(report.Skipped, skipReport{Check: skip.Check, Lacks: skip.Lacks})
	}
	return report
}

func coveredReportOf(c hunt.Covered) coveredReport {
	list := func(names []string) []string { return append([]string{}, names...) }
	report := coveredReport{
		Rooms: c.Rooms, Space: c.Space, SpaceReached: c.SpaceReached, Touched: list(c.Touched), Hit: list(c.Hit),
		HurtPlayer: list(c.HurtPlayer), NeverMet: list(c.NeverMet), IdleInputs: list(c.IdleInputs), AvoidedInputs: []avoidedReport{},
	}
	for _, input := range c.AvoidedInputs {
		report.AvoidedInputs = append(report.AvoidedInputs, avoidedReport(input))
	}
	return report
}

func (in *invocation) printHunt(s hunt.Status, covered hunt.Covered, flags huntFlags, picture string) {
	fmt.Fprintln(in.out, text.Clean(s.Summary()))
	reached := false
	for _, b := range s.Bugs {
		in.printBug(b, flags.output)
		reached = reached || b.Finding.Check == hunt.Until
	}
	if flags.options.Until != "" && !reached {
		fmt.Fprintln(in.out, text.Clean("No way was found to make "+flags.options.Until+" true."))
	}
	in.printCovered(covered)
	in.printSkipped(s.Skipped)
	if picture != "" {
		fmt.Fprintf(in.out, "%s shows what was reached.\n", text.Clean(picture))
	}
}

func (in *invocation) printBug(b hunt.Bug, dir string) {
	heading := text.Clean(bugFile(dir, b)) + ": " + text.Count(b.Frames, "frame")
	if b.Sightings > 1 {
		heading += ", seen " + text.Count(b.Sightings, "time")
	}
	fmt.Fprintln(in.out, heading)
	in.printFinding(b.Finding)
	switch {
	case b.Unrepeatable:
		fmt.Fprintln(in.out, "    It did not happen again when the same inputs were played from the start. This is the run in which it was seen.")
	case b.Unconfirmed:
		fmt.Fprintln(in.out, "    The hunt ended before it could play this again. This is the run in which it was seen.")
	case b.Unsteady != "":
		fmt.Fprintln(in.out, text.Clean("    The game is not deterministic, so this test may pass by luck. "+b.Unsteady))
	}
}

func (in *invocation) printCovered(c hunt.Covered) {
	if c.Rooms == 0 {
		return
	}
	if c.Space > 0 {
		fmt.Fprintf(in.out, "Covered %d%% of the space in %s.\n", 100*c.SpaceReached/c.Space, text.Count(c.Rooms, "room"))
	} else {
		fmt.Fprintf(in.out, "Covered part of %s, whose size could not be measured.\n", text.Count(c.Rooms, "room"))
	}
	var avoided []string
	for _, input := range c.AvoidedInputs {
		avoided = append(avoided, input.Name+" ("+input.Does+")")
	}
	in.printNames("Touched", c.Touched)
	in.printNames("Hit", c.Hit)
	in.printNames("Hurt by", c.HurtPlayer)
	in.printNames("Never met", c.NeverMet)
	in.printNames("Inputs that did nothing", c.IdleInputs)
	in.printNames("Inputs left alone", avoided)
}

// printNames prints nothing for an empty list, and the start of a long one.
func (in *invocation) printNames(heading string, names []string) {
	const mostNames = 12
	if len(names) == 0 {
		return
	}
	line := strings.Join(names[:min(len(names), mostNames)], ", ")
	if len(names) > mostNames {
		line += fmt.Sprintf(" and %d more", len(names)-mostNames)
	}
	fmt.Fprintf(in.out, "  %s: %s\n", heading, text.Clean(line))
}
