package hunt

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

const (
	// judgeFrames is how often the checks catch up with a trip that is still going on.
	judgeFrames = 240
	// settleFrames is how old a finding must be before it is acted on, since its cause may be recognised later than it is.
	settleFrames = 60
)

// A judge has the checks follow one trip.
type judge struct {
	scanner *checks.Scanner
	// dueAt is the frame at which it next reads on.
	dueAt int64
	// readTo is the frame that the survey and the checks are to have read to.
	readTo int64
	// seen has the findings that have been counted.
	seen map[sightingID]bool
	// claims are the new bugs that the trip has shown, which are yet to be confirmed.
	claims []*bug
}

type sightingID struct {
	identity
	pos tape.Pos
}

// An identity tells one bug from another.
type identity struct {
	bug checks.Bug
	// crash is a crash's message, without its numbers.
	crash string
}

// A sighting is a finding, with what tells it from others.
type sighting struct {
	checks.Finding
	identity identity
}

// judgeIfDue acts on what the survey and the checks have read along. The first time on a trip, they read it all.
func (x *explorer) judgeIfDue(ctx context.Context) error {
	if x.now() < x.judge.dueAt {
		return nil
	}
	x.judge.dueAt = x.now() + judgeFrames
	if x.judge.scanner == nil {
		x.judge.readTo = x.now()
	}
	changed, err := x.updateGuesses(ctx)
	if err != nil {
		return err
	}
	if changed {
		x.rereadWorld()
	}
	return x.readFindings(ctx, x.judge.readTo-settleFrames, nil)
}

// readAlong has the survey and the checks keep up while the game plays so many frames, so that it need not wait for
// them when they are due. They read at most 1.5 times as many, or the game would finish first and wait all the same.
func (x *explorer) readAlong(ctx context.Context, playing int) error {
	// It takes the frame after a long move to tell a shot from a teleport.
	last := min(x.now()-1, x.judge.readTo+int64(3*playing/2))
	x.judge.readTo = last
	if x.isSurveyed {
		if err := x.guesses.survey.ExtendTo(ctx, last); err != nil {
			return err
		}
	}
	if x.judge.scanner == nil {
		return nil
	}
	return x.judge.scanner.ReadTo(ctx, last)
}

// rereadWorld is for when the roles have changed, which makes every entity anew.
func (x *explorer) rereadWorld() {
	x.world.CatchUp()
	if x.player != nil {
		x.takeControl()
		x.remeasureRoom()
		return
	}
	x.sight = newSight(x.sight)
	for id, c := range x.probing.candidates {
		if e := x.world.Entity(id.id); e != nil && !c.entity.Dead && c.trip == x.probing.trips {
			c.entity = e
		}
	}
}

func (x *explorer) judgeToEnd(ctx context.Context, ending error) error {
	x.judge.readTo = tape.MaxFrame
	if _, err := x.updateGuesses(ctx); err != nil {
		return err
	}
	return x.readFindings(ctx, tape.MaxFrame, ending)
}

// readFindings claims the new bugs that began by a frame.
func (x *explorer) readFindings(ctx context.Context, last int64, ending error) (err error) {
	j, r := &x.judge, x.driver.cursor.Recording()
	if err := x.compileUntil(r); err != nil {
		return err
	}
	if j.scanner == nil {
		j.seen = map[sightingID]bool{}
		j.scanner, err = checks.NewScanner(r, x.options.Checks)
		if err != nil {
			return err
		}
	}
	if err := j.scanner.ScanTo(ctx, j.readTo, nil); err != nil {
		return err
	}
	report := j.scanner.Report()
	x.noteSkipped(report.Skipped)
	for _, s := range x.sightingsOf(r, report, x.driver.run, ending) {
		id := sightingID{s.identity, s.Pos}
		if s.Pos.Frame > last || j.seen[id] {
			continue
		}
		j.seen[id] = true
		// A restored state is no start: what is under way in it was judged on the trip that led there.
		isUnderWay := x.driver.restored != nil && s.Pos.Frame <= x.driver.restored.end+1
		if isUnderWay && s.Check != Crash && s.Check != Until {
			continue
		}
		b := x.claim(s, x.roomAt(s.Pos.Frame), s.Pos.Frame > x.began)
		if b == nil {
			continue
		}
		if err := x.keepClaim(ctx, b); err != nil {
			return err
		}
	}
	return nil
}

// keepClaim reports a new bug at once if the trip's own recording is a test of it, as one that begins at the game's start is.
func (x *explorer) keepClaim(ctx context.Context, b *bug) error {
	b.played, b.inputs = &buffer{data: x.driver.buffer.bytes()}, x.driver.path
	x.judge.claims = append(x.judge.claims, b)
	if x.driver.restored != nil || x.driver.restores() {
		return nil
	}
	return x.reportAsSeen(ctx, b)
}

// sightingsOf lists the leading findings of a report that are not muted, and the crash that ended its run, if any did. The run may be nil.
func (h *Hunt) sightingsOf(r *tape.Recording, report checks.Report, run target.Run, ending error) (all []sighting) {
	leads := checks.Leads(h.options.Settings.NewSieve(r, h.options.Checks).Sift(report).Findings)
	for _, f := range leads {
		s := sighting{f, identity{bug: f.Bug()}}
		if f.Check == Until {
			s.identity = identity{crash: Until}
		}
		all = append(all, s)
	}
	crash, crashed := crashOf(run, ending)
	if !crashed {
		return all
	}
	if c := r.Cursor(); c.SeekNear(tape.EndOf(tape.MaxFrame)) == nil {
		crash.Pos, crash.System = c.Pos(), c.Step().System
	}
	return append(all, crash)
}

var (
	// numbers matches what differs between two crashes of one cause: addresses, ids and counts.
	numbers = regexp.MustCompile(`0x[[:xdigit:]]+|\d+`)
	// errorLine matches the line in which a runtime says why it gave up.
	errorLine = regexp.MustCompile(`(?im)^.*(panic|error|exception|fatal|assert).*$`)
)

// crashOf knows a crash by its message, whether or not the game then played on. To quit is no crash.
func crashOf(run target.Run, ending error) (s sighting, crashed bool) {
	panicked, isPanic := errors.AsType[*target.Panic](ending)
	stopped, isStopped := errors.AsType[*target.Stopped](ending)
	reported, isReported := errors.AsType[*target.Untrusted](ending)
	isStopped = isStopped && stopped.How != target.Quit
	if isStopped && run != nil {
		reported, isReported = errors.AsType[*target.Untrusted](target.Distrust(run))
	}
	var cause string
	switch {
	case isPanic:
		ending, cause = panicked, panicked.Message
	case isReported:
		ending, cause = &target.Untrusted{Problems: reported.Problems[:1]}, reported.Problems[0].Message
	case isStopped && stopped.How == target.Hung:
		ending, cause = stopped, string(stopped.How)
	case isStopped:
		ending, cause = stopped, stopped.Detail
		if lines := errorLine.FindAllString(stopped.Output, -1); len(lines) > 0 {
			cause = lines[len(lines)-1]
		}
	default:
		return s, false
	}
	cause, _, _ = strings.Cut(strings.TrimSpace(cause), "\n")
	message := text.Clean(strings.Join(strings.Fields(ending.Error()), " "))
	s.Finding = checks.Finding{Check: Crash, Message: strings.ToUpper(message[:1]) + message[1:]}
	s.identity.crash = Crash + numbers.ReplaceAllString(cause, "")
	return s, true
}

// locate returns where the entity at fault was, if it had a position.
func locate(r *tape.Recording, f checks.Finding) (at plane.Vec, placed bool) {
	c := r.Cursor()
	if len(f.Entities) == 0 || c.SeekNear(f.Pos) != nil {
		return at, false
	}
	reader := world.Open(c).Reader
	look := func(state *tape.State) {
		if slot, alive := state.Slot(f.Entities[0]); alive && !placed {
			var body world.Body
			body, placed = reader.Body(state, slot)
			at = body.Middle()
		}
	}
	// It may have been made in this step, or destroyed.
	look(c.State())
	c.Before(look)
	return at, placed && at.Finite()
}

// noteSkipped keeps the checks that every trip has had to skip.
func (h *Hunt) noteSkipped(skipped []checks.Skip) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.judged {
		skipped = slices.DeleteFunc(slices.Clone(skipped), func(s checks.Skip) bool {
			return !slices.ContainsFunc(h.skipped, func(old checks.Skip) bool { return old.Check == s.Check })
		})
	}
	h.skipped, h.judged = skipped, true
}
