package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	// samePlaceSides is how far, in widths of the entity at fault, a finding may be from a bug's other findings and still be that bug.
	samePlaceSides = 12
	// mostPlaces is how often one check is reported for the same kinds of entity. By then the fault is not in the place.
	mostPlaces = 3
	// episodeFrames is how long after its first frame a finding may take to be recognised.
	episodeFrames = 240
	// A bug is shrunk in as many runs of its length as make shrinkFrames, within bounds.
	shrinkFrames, leastTrials, mostTrials = 50_000, 20, 80
)

// A Bug is one fault, however often it was seen.
type Bug struct {
	Number int
	// Finding is as Data shows it.
	Finding checks.Finding
	// Data is a recording, of so many Frames. It begins at the game's start, unless the bug is Unrepeatable.
	Data   []byte
	Frames int64
	// Unrepeatable is set if the same inputs did not show it again.
	Unrepeatable bool
	// Unsteady, if the bug comes again but two runs of it differ, says where they part.
	Unsteady string
	// Settled is set once it has been shrunk as far as it will be.
	Settled bool
	// At is where it is, if it is Placed.
	At     plane.Vec
	Placed bool
	// FoundAfter is how many frames the hunt had played.
	FoundAfter int64
}

// Name is like "2-tunnelling".
func (b Bug) Name() string { return fmt.Sprintf("%d-%s", b.Number, b.Finding.Check) }

// A sighting is a finding, with what tells one bug from another.
type sighting struct {
	checks.Finding
	kinds  string
	at     plane.Vec
	placed bool
	reach  float64
	// culprit is the entity at fault, unless that is the player, who goes everywhere.
	culprit value.ID
}

type bug struct {
	Bug
	check, kinds string
	sightings    []sighting
}

// isLike also takes in what has been a symptom of the bug, which another time may be all that is seen of it.
func (b *bug) isLike(s sighting) bool {
	isSymptom := func(f checks.Finding) bool { return f.Check == s.Check }
	return b.kinds == s.kinds && (b.check == s.Check || slices.ContainsFunc(b.Finding.Symptoms, isSymptom))
}

func (b *bug) covers(s sighting) bool {
	return b.isLike(s) && slices.ContainsFunc(b.sightings, func(old sighting) bool {
		return !old.placed || !s.placed || old.at.Sub(s.at).Len() <= s.reach || s.culprit != value.None && s.culprit == old.culprit
	})
}

// sightings runs the checks on a recording, whose run ended with an error or nil.
func (h *Hunt) sightings(ctx context.Context, r *tape.Recording, ending error) (all []sighting, skipped []checks.Skip, err error) {
	report, err := h.options.Settings.Check(ctx, r, h.options.Checks, nil)
	if err != nil {
		return nil, nil, err
	}
	c := r.Cursor()
	leads := checks.Leads(report.Findings)
	for _, f := range leads {
		all = append(all, h.sight(c, f))
	}
	if crash, kinds := crashOf(ending); kinds != "" && c.SeekNear(tape.EndOf(tape.MaxFrame)) == nil {
		crash.Pos, crash.System = c.Pos(), c.Step().System
		all = append(all, sighting{Finding: crash, kinds: kinds})
	}
	return all, report.Skipped, nil
}

// crashOf also returns what tells one crash from another, or nothing if the game did not crash. To quit is no crash.
func crashOf(ending error) (checks.Finding, string) {
	kinds := ""
	if p, ok := errors.AsType[*target.Panic](ending); ok {
		ending, kinds = p, p.System+numbering.ReplaceAllString(p.Message, "")
	} else if s, ok := errors.AsType[*target.Stopped](ending); ok && s.How != target.Quit {
		ending, kinds = s, string(s.How)+s.Detail
	} else if u, ok := errors.AsType[*target.Untrusted](ending); ok {
		ending, kinds = &target.Untrusted{Problems: u.Problems[:1]}, Crash+numbering.ReplaceAllString(u.Problems[0].Message, "")
	} else {
		return checks.Finding{}, ""
	}
	message := text.Clean(strings.Join(strings.Fields(ending.Error()), " "))
	return checks.Finding{Check: Crash, Message: strings.ToUpper(message[:1]) + message[1:]}, kinds
}

func (h *Hunt) sight(c *tape.Cursor, f checks.Finding) sighting {
	s := sighting{Finding: f, culprit: value.None}
	if len(f.Entities) == 0 || c.SeekNear(f.Pos) != nil {
		return s
	}
	reader := world.Open(c).Reader
	var kinds []string
	for i, id := range f.Entities {
		look := func(state *tape.State) {
			slot, alive := state.Slot(id)
			if !alive {
				return
			}
			kinds = append(kinds, kindOf(reader.Lens, state, slot))
			if body, placed := reader.Body(state, slot); i == 0 && placed {
				if s.at, s.placed = body.Middle(), true; body.Collider != nil {
					s.reach = samePlaceSides * body.Side
				}
			}
		}
		// It may have been made in this step, or destroyed.
		if _, alive := c.State().Slot(id); alive {
			look(c.State())
		} else {
			c.Before(look)
		}
	}
	slices.Sort(kinds)
	s.kinds = strings.Join(slices.Compact(kinds), ", ")
	if h.player != nil {
		if s.reach = max(s.reach, samePlaceSides*h.player.side); h.player.company[f.Entities[0]] {
			s.culprit = f.Entities[0]
		}
	}
	return s
}

// judge looks for new bugs in the trip that a seat has just made.
func (h *Hunt) judge(ctx context.Context, trip *seat, ending error) error {
	r := trip.cursor.Recording()
	if err := cmp.Or(r.Grow(int64(len(trip.reel.bytes()))), h.compileUntil(r)); err != nil {
		return err
	}
	all, skipped, err := h.sightings(ctx, r, ending)
	h.noteSkipped(skipped)
	for _, s := range all {
		// A restored state is no start: what is under way in it was judged on the trip that led there.
		if underWay := trip.restored != nil && s.Pos.Frame <= trip.restored.end+1 && s.Check != Crash && s.Check != Until; underWay || err != nil {
			continue
		}
		if b := h.claim(s); b != nil {
			h.countSearchers(-1)
			if err = h.confirm(ctx, b, trip); err == nil {
				err = h.shrink(ctx, b)
			}
			h.mu.Lock()
			b.Settled = err == nil
			h.mu.Unlock()
			h.countSearchers(1)
		}
	}
	return err
}

// noteSkipped keeps the checks that every trip has had to skip.
func (h *Hunt) noteSkipped(skipped []checks.Skip) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.judged {
		skipped = slices.DeleteFunc(skipped, func(s checks.Skip) bool {
			return !slices.ContainsFunc(h.skipped, func(old checks.Skip) bool { return old.Check == s.Check })
		})
	}
	h.skipped, h.judged = skipped, true
}

// claim returns a new bug, or nil if the sighting is of one that is known.
func (h *Hunt) claim(s sighting) *bug {
	h.mu.Lock()
	defer h.mu.Unlock()
	alike := 0
	for _, b := range h.bugs {
		if b.covers(s) || b.check == Until && s.Check == Until {
			// A bug spreads by its sightings, so that a floor of bad seams is one.
			if !slices.ContainsFunc(b.sightings, func(old sighting) bool { return old.at.Sub(s.at).Len() <= s.reach/samePlaceSides }) {
				b.sightings = append(b.sightings, s)
			}
			return nil
		}
		if b.isLike(s) {
			alike++
		}
	}
	if alike >= mostPlaces {
		return nil
	}
	b := &bug{Bug: Bug{FoundAfter: h.frames}, check: s.Check, kinds: s.kinds, sightings: []sighting{s}}
	h.bugs = append(h.bugs, b)
	return b
}

// confirm plays a trip's inputs from the start, and reports the bug with that recording.
func (h *Hunt) confirm(ctx context.Context, b *bug, trip *seat) error {
	h.mu.Lock()
	seen := b.sightings[0]
	h.mu.Unlock()
	inputs, again := trip.path.since(nil), new(reel)
	script := target.Script{Frames: min(int64(len(inputs)), seen.Pos.Frame+episodeFrames), Input: func(frame int64) target.Input { return inputs[frame-1] }}
	ending := lab.Play(ctx, h.target, h.start(), script, again, nil)
	if ending != nil && !target.Ended(ending) {
		return ending
	}
	c, err := again.open(h.options.Roles, tape.MaxFrame)
	if err != nil {
		return err
	}
	all, _, err := h.sightings(ctx, c.Recording(), ending)
	if err != nil {
		return err
	}
	same := &bug{check: seen.Check, kinds: seen.kinds, sightings: []sighting{seen}}
	if i := slices.IndexFunc(all, same.covers); i >= 0 {
		return h.report(b, all[i], again.bytes(), c.Frame(), false)
	}
	if trip.restored != nil && seen.Check != Crash && wentAlike(c, trip.cursor.Recording().Cursor(), seen) {
		// The checks only mistook it for want of what came before.
		h.mu.Lock()
		defer h.mu.Unlock()
		h.bugs = slices.DeleteFunc(h.bugs, func(other *bug) bool { return other == b })
		return nil
	}
	var whole reel
	if err := tape.Save(ctx, &whole, trip.cursor.Recording(), nil); err != nil {
		return err
	}
	return h.report(b, seen, whole.bytes(), trip.path.length()-trip.restored.length(), true)
}

// wentAlike reports whether two runs agree on a sighting's entities at the end of its first frame.
func wentAlike(a, b *tape.Cursor, s sighting) bool {
	end := tape.EndOf(s.Pos.Frame)
	return a.Seek(end) == nil && b.Seek(end) == nil && !slices.ContainsFunc(s.Entities, func(id value.ID) bool {
		slotA, inA := a.State().Slot(id)
		slotB, inB := b.State().Slot(id)
		return inA != inB || inA && !value.Equal(a.State().Components(slotA), b.State().Components(slotB))
	})
}

func (h *Hunt) report(b *bug, s sighting, data []byte, frames int64, unrepeatable bool) error {
	h.reporting.Lock()
	defer h.reporting.Unlock()
	h.mu.Lock()
	if b.Number == 0 {
		h.reported = append(h.reported, b)
		b.Number = h.options.Numbered + len(h.reported)
	}
	b.Finding, b.At, b.Placed, b.Data, b.Frames, b.Unrepeatable = s.Finding, s.at, s.placed, data, frames, unrepeatable
	told := b.Bug
	h.mu.Unlock()
	if h.options.Found == nil {
		return nil
	}
	return h.options.Found(told)
}

// shrink only cuts inputs, so that a player could still do what is left.
func (h *Hunt) shrink(ctx context.Context, b *bug) error {
	if b.Data == nil || b.Unrepeatable || b.check == Crash || h.options.unshrunk {
		return nil
	}
	c, err := (&reel{data: b.Data}).open(h.options.Roles, 0)
	if err != nil {
		return err
	}
	trials := int(min(max(shrinkFrames/max(b.Frames, 1), leastTrials), mostTrials))
	options := lab.ShrinkOptions{Checks: h.options.Checks, Roles: h.options.Roles, KeepEntities: true, MostTrials: trials}
	if h.player != nil {
		options.Detours = h.player.detours
	}
	shrunk, err := lab.ShrinkRun(ctx, h.target, c.Recording(), b.Finding, options, nil)
	if errors.Is(err, lab.ErrNotAgain) {
		return h.report(b, sighting{Finding: b.Finding, at: b.At, placed: b.Placed}, b.Data, b.Frames, true)
	}
	if _, crashedOnTheWay := errors.AsType[*target.Untrusted](err); crashedOnTheWay {
		return nil // that is a bug of its own, and this one stays as it is
	}
	if err != nil {
		return err
	}
	if c, err = (&reel{data: shrunk.Data}).open(h.options.Roles, 0); err != nil {
		return err
	}
	// The shrinker knows neither the mutes nor the other checks.
	all, _, err := h.sightings(ctx, c.Recording(), nil)
	i := slices.IndexFunc(all, func(s sighting) bool { return s.Check == b.check && s.Pos == shrunk.Finding.Pos })
	if i < 0 {
		return err
	}
	s := all[i]
	h.mu.Lock()
	isAnother := !b.covers(s) && slices.ContainsFunc(h.bugs, func(other *bug) bool { return other.covers(s) })
	if shrunk.Unsteady != nil {
		b.Unsteady = shrunk.Unsteady.Explanation
	}
	if !isAnother {
		b.sightings = append(b.sightings, s)
	}
	h.mu.Unlock()
	if isAnother {
		return nil
	}
	return h.report(b, s, shrunk.Data, shrunk.Frames, false)
}
