package debugger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A Branch is one run of the game: a file, or a fork of another branch.
type Branch struct {
	Name      string
	Recording *tape.Recording
	// Path is the file that it came from or was saved to, if any.
	Path     string
	Unsaved  bool
	Warnings []string
	// Outdated is set once that file has been written again, until the user has decided on the new run.
	Outdated bool

	// What the checks have found so far.
	Findings, Hints []checks.Finding
	// Occurrences holds the Findings and all their repeats, in time order.
	Occurrences []checks.Finding
	Muted       []settings.Muted
	Excused     []checks.Excused
	BlindSpots  []string
	Skipped     []checks.Skip
	Marks       *query.Marks

	ctx    context.Context
	cancel context.CancelFunc
	// world, if set, stands at the end of the recording and can extend it. It is nil while rerun has it.
	world target.World
	rerun *Job
	// played is set once the user has taken over; watched, while a game outside is writing it.
	played, watched bool
	recoveryFile    string
	stopWatching    context.CancelFunc
	// linked is set if it was recorded over the link in this session, and remote while that game runs.
	linked bool
	remote *remote

	// origin is what it was forked from, at forkedAt. An origin that is not listed is kept only for undo.
	origin   *Branch
	forkedAt tape.Pos
	edits    []target.Edit
	shift    lab.Shift
	// mayHoldEdits is set when what there is to undo, if anything, was saved in a file.
	mayHoldEdits bool

	scanner          *checks.Scanner
	sieve            *settings.Sieve
	checking, marked Upkeep
	guessing         Upkeep
	// guesser is nil until the branch has been given the session's settings. ownRoles are those that it had before.
	guesser      *guesser
	ownRoles     map[string]string
	toldOfDamage bool
}

func (s *Session) newBranch(name string, r *tape.Recording) *Branch {
	b := &Branch{Name: name, Recording: r, Marks: query.NewMarks(r)}
	b.ctx, b.cancel = context.WithCancel(s.ctx)
	return b
}

// Origin returns the branch that this one was forked from, or nil, and where.
func (b *Branch) Origin() (*Branch, tape.Pos) { return b.origin, b.forkedAt }

// Checked reports whether the checks have caught up with the recording at least once.
func (b *Branch) Checked() bool { return b.checking.caughtUp && b.rerun == nil }

// Rerunning reports whether the game is still being given the inputs of the branch's origin.
func (b *Branch) Rerunning() bool { return b.rerun != nil }

// Watched reports whether a game outside may still be adding to the recording.
func (b *Branch) Watched() bool { return b.watched }

// Upkeep runs some resumable work whenever a recording has grown.
type Upkeep struct {
	job      *Job
	revision int
	caughtUp bool
}

// Keep starts work, unless it is running or has seen all of the current branch. The title shows only for the first pass.
func (u *Upkeep) Keep(s *Session, title string, work func(context.Context, tape.Progress) error) {
	revision := s.branch.Recording.Revision() + 1
	if u.job != nil || u.revision == revision {
		return
	}
	if u.caughtUp {
		title = ""
	}
	var job *Job
	job = start(s.branch.ctx, s, title, func(ctx context.Context, progress tape.Progress) (struct{}, error) {
		return struct{}{}, work(ctx, progress)
	}, func(_ struct{}, err error) {
		if u.job == job {
			u.job, u.revision, u.caughtUp = nil, revision, s.checkSeek(err)
		}
	})
	u.job = job
}

// Stop cancels the work and forgets how far it got.
func (u *Upkeep) Stop() {
	u.job.Cancel()
	*u = Upkeep{}
}

// examine keeps the findings and the timeline's marks up with the recording.
func (b *Branch) examine(s *Session) {
	if b.scanner == nil {
		scanner, err := checks.NewScanner(b.Recording, s.CheckOptions())
		if !s.Check(err) {
			return
		}
		b.scanner, b.sieve = scanner, s.Settings.NewSieve(b.Recording, s.CheckOptions())
	}
	b.marked.Keep(s, "", b.Marks.Extend)
	b.tellOfDamage(s)
	scanner, sieve := b.scanner, b.sieve
	b.checking.Keep(s, "Checking", func(ctx context.Context, progress tape.Progress) error {
		published := time.Now()
		publish := func() {
			report := sieve.Sift(scanner.Report())
			findings, hints := report.Bugs()
			occurrences := checks.Leads(report.Findings)
			published = time.Now()
			s.mail.post(func() {
				if b.scanner == scanner {
					b.Findings, b.Hints, b.Skipped, b.BlindSpots = findings, hints, report.Skipped, report.Warnings
					b.Muted, b.Excused, b.Occurrences = report.Muted, report.Excused, occurrences
				}
			})
		}
		defer publish()
		return scanner.Scan(ctx, func(done, total int64) {
			progress(done, total)
			if time.Since(published) > time.Second {
				publish()
			}
		})
	})
}

// tellOfDamage waits for the first pass over the file, since damage is found only by reading.
func (b *Branch) tellOfDamage(s *Session) {
	if b.toldOfDamage || !b.marked.caughtUp {
		return
	}
	b.toldOfDamage = true
	if lost := b.Recording.Missing(); len(lost) > 0 && b.origin == nil && s.Failure == nil {
		s.Failure = fmt.Errorf("%s: the file is damaged, and %v could not be read; the timeline marks what is lost", b.Name, lost[0])
	}
}

func (b *Branch) forgetExamination() {
	b.checking.Stop()
	b.marked.Stop()
	b.Findings, b.Hints, b.Occurrences, b.Skipped, b.BlindSpots = nil, nil, nil, nil, nil
	b.scanner, b.Muted, b.Excused, b.Marks = nil, nil, nil, query.NewMarks(b.Recording)
}

// close frees the branch. Errors are dropped: either the recording is being
// discarded, or the file is as whole as it can be made.
func (b *Branch) close(keepUnsaved bool) {
	b.cancel()
	if b.world != nil {
		_ = b.world.Close()
	}
	_ = b.Recording.Close()
	if !keepUnsaved || !b.Unsaved {
		b.dropRecoveryFile()
	}
}

func (b *Branch) dropRecoveryFile() {
	// Windows cannot delete a file that is open, so this is tried again on closing.
	if err := os.Remove(b.recoveryFile); err == nil || errors.Is(err, os.ErrNotExist) {
		b.recoveryFile = ""
	}
}

// Discard closes a branch, unless it is the only one.
func (s *Session) Discard(b *Branch) {
	at := slices.Index(s.branches, b)
	if at < 0 || len(s.branches) == 1 {
		return
	}
	s.branches = slices.Delete(s.branches, at, at+1)
	if s.branch == b {
		s.Switch(s.branches[max(at-1, 0)])
	}
	if s.ghost == b || s.ghost == s.branch {
		s.Compare(nil)
	}
	s.release(b)
}

// release closes a branch that is no longer listed, and the origins that only it kept for undo.
func (s *Session) release(b *Branch) {
	for ; b != nil && !slices.Contains(s.branches, b); b = b.origin {
		if b.remote != nil {
			b.remote.stop()
		}
		for _, other := range s.branches {
			for o := other.origin; o != nil; o = o.origin {
				if o == b {
					b.dropRecoveryFile()
					return
				}
			}
		}
		b.close(false)
	}
}

// first returns the branch that this one's line of forks began with.
func (b *Branch) first() *Branch {
	for b.origin != nil {
		b = b.origin
	}
	return b
}
