// Package checks finds collision and knockback bugs in a recording, from its
// roles and events alone, in one streaming pass. docs/checks.md describes the checks.
//
// Each check is one file: a name, what it needs, its excuses, and hooks that read a world.World. A check
// finds candidates, mostly at the end of the frame, when it is known what else happened. A named
// [Excuse] may then let one pass: at once, or later, as the recording shows what is usual in the game.
package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// Info describes a check.
type Info struct {
	Name string
	// Finds says what the check looks for, and Cure gives the usual fix.
	Finds, Cure string
	// Hint is set if all that it finds are things that a game might do on purpose.
	Hint bool
}

// A check is an Info and the means to run it.
type check struct {
	Info
	needs []need
	// excuses lists all that it may give.
	excuses []*Excuse
	// start is called again whenever the recording states the world anew.
	start func(*pass) world.Hooks
}

var builtIn = []check{
	tunnelling, wallEjection, penetration, jitter, seamSnag, badMTV, missedContact, phantomContact,
	nonFinite, stuckKnockback, knockbackReset, knockbackFight, doubleHit, staleEntity,
	spawnInSolid, crushed, snap, rattle, speedBuildup, groundedFlicker, platformSlip, roundingBias, skippedMove, pile,
	filteredOut, wallStick, knockbackInward, fastDiagonal, bounceGain, harmlessHazard,
	artMismatch, hiddenCollider, unheardOverlap, selfHit, falseGround, colliderJump, lostKnockback,
}

// reservedNames is how many of the first built-in checks a game's own may not be named after.
// A later one gives way to its namesake, so that adding a check breaks no game's.
const reservedNames = 14

func (o Options) builtIn() []check {
	return slices.Concat(builtIn[:reservedNames], slices.DeleteFunc(slices.Clone(builtIn[reservedNames:]), func(c check) bool {
		return slices.ContainsFunc(o.Custom, func(own Custom) bool { return strings.EqualFold(own.Name, c.Name) })
	}))
}

// All lists the built-in checks.
func All() []Info {
	all := make([]Info, len(builtIn))
	for i, c := range builtIn {
		all[i] = c.Info
	}
	return all
}

// Options chooses the checks and their tolerances. The zero value runs them all with the defaults.
type Options struct {
	// Enable, if not empty, names the only checks to run, and Disable those to leave out, in any letter case.
	Enable, Disable []string
	// Raise names checks whose hints count as findings, as those of a check in Enable do.
	Raise []string
	// Refuse names excuses to switch off, as ExcuseNames does.
	Refuse []string

	// These are the fields of world.Tolerances. Zero means the default.
	Slop, Penetration, Graze, Jitter float64

	Custom []Custom
}

// Validate reports an unknown check, a custom one that is incomplete, or a tolerance that makes no sense.
func (o Options) Validate() error {
	names, err := o.names()
	if err != nil {
		return err
	}
	for _, name := range slices.Concat(o.Enable, o.Disable, o.Raise) {
		if text.Match(name, names) < 0 {
			return text.Unknown("check", name, names)
		}
	}
	return cmp.Or(validShare("slop", o.Slop), validShare("penetration", o.Penetration),
		validShare("graze", o.Graze), validShare("jitter", o.Jitter))
}

func (o Options) names() (names []string, err error) {
	for _, c := range o.builtIn() {
		names = append(names, c.Name)
	}
	for _, c := range o.Custom {
		switch {
		case c.Name == "":
			return nil, errors.New("a custom check has no name")
		case c.New == nil && c.Assert == nil:
			return nil, fmt.Errorf("the custom check %s has no function to run", text.Quote(c.Name))
		case text.Match(c.Name, names) >= 0:
			return nil, fmt.Errorf("there is already a check named %s", text.Quote(c.Name))
		}
		names = append(names, c.Name)
	}
	return names, nil
}

func validShare(name string, share float64) error {
	if share >= 0 && !math.IsInf(share, 0) {
		return nil
	}
	return fmt.Errorf("the %s tolerance must be a part of a collider's size, such as 0.1, not %s", name, text.Number(share))
}

func (o Options) runs(check string) bool {
	same := func(name string) bool { return strings.EqualFold(name, check) }
	return (len(o.Enable) == 0 || slices.ContainsFunc(o.Enable, same)) && !slices.ContainsFunc(o.Disable, same)
}

func (o Options) raises(check string) bool {
	return text.Match(check, slices.Concat(o.Enable, o.Raise)) >= 0
}

// A Skip is a check that had nothing to work from.
type Skip struct {
	Check string
	// Lacks completes the sentence "The recording has no ...".
	Lacks string
	// IsMistake is set for an assert that names something which the recording never has.
	IsMistake bool
	// ForbidsName is set if all that the assert asks is that the name never appears, so that a fix also removes it.
	ForbidsName bool
}

// Mistake words the error of a Skip that is one.
func (s Skip) Mistake() string {
	return fmt.Sprintf("the assert %s can never match: the run has no %s", text.Quote(s.Check), s.Lacks)
}

// A Report is the outcome of a scan.
type Report struct {
	// Checks names the checks that were chosen, skipped ones too.
	Checks []string
	// Findings and Hints are in time order.
	Findings, Hints []Finding
	// Omitted counts the findings beyond MaxFindings.
	Omitted int
	// Excused lists what was let pass, by check and excuse.
	Excused []Excused
	Skipped []Skip
	// Warnings say where the checks were blind in a way that the user can fix. They are safe to print.
	Warnings []string
}

// Run checks a whole recording. With an error it also returns what was found until then.
func Run(ctx context.Context, rec *tape.Recording, options Options, progress tape.Progress) (Report, error) {
	s, err := NewScanner(rec, options)
	if err != nil {
		return Report{}, err
	}
	err = s.Scan(ctx, progress)
	return s.Report(), err
}
