package hunt

import (
	"context"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
)

// withdraw forgets a bug that the checks only mistook, for want of what came before it or of what is now known of the game.
func (h *Hunt) withdraw(b *bug) error {
	h.reporting.Lock()
	defer h.reporting.Unlock()
	isIt := func(other *bug) bool { return other == b }
	h.mu.Lock()
	wasWritten := b.Number != 0 && !b.Withdrawn
	h.bugs, h.reported = slices.DeleteFunc(h.bugs, isIt), slices.DeleteFunc(h.reported, isIt)
	b.Withdrawn = true
	told := b.Bug
	h.mu.Unlock()
	if !wasWritten {
		return nil
	}
	return h.tell(told)
}

// reconsider judges each bug again after a guess has been revised, as when a wall has turned out to be one-way.
// That includes those which an earlier guess explained. It returns those that it withdrew.
func (h *Hunt) reconsider(ctx context.Context) (withdrawn []*bug, err error) {
	h.mu.Lock()
	bugs := slices.Concat(h.reported, h.explained)
	h.mu.Unlock()
	shown := map[*bug][]sighting{}
	for _, b := range bugs {
		if ctx.Err() != nil {
			break // those that have been withdrawn must still be replaced
		}
		h.mu.Lock()
		was, played := b.Bug, b.played
		h.mu.Unlock()
		if was.Finding.Check == Crash || len(was.Finding.Entities) == 0 {
			continue
		}
		sightings, err := h.checkBuffer(ctx, played)
		if err != nil {
			return withdrawn, err
		}
		shown[b] = sightingsLike(was.Finding, sightings)
		if _, stands := b.findIn(shown[b]); stands || was.Withdrawn {
			continue
		}
		withdrawn = append(withdrawn, b)
		if err := h.withdraw(b); err != nil {
			return withdrawn, err
		}
		h.mu.Lock()
		h.explained = append(h.explained, b)
		h.mu.Unlock()
	}
	// These come last, since a bug that was about to be withdrawn would pass one off as its repeat.
	h.mu.Lock()
	explained := slices.Clone(h.explained)
	h.mu.Unlock()
	for _, b := range explained {
		if err := h.replace(ctx, b, shown[b], b.played, func(*Bug) {}); err != nil {
			return withdrawn, err
		}
	}
	return withdrawn, nil
}

// sightingsLike returns those that fault a finding's body at its time, since new guesses may give a bug another name.
func sightingsLike(was checks.Finding, sightings []sighting) []sighting {
	isLike := func(f checks.Finding) bool {
		return len(was.Entities) > 0 && f.Pos.Frame <= was.Until && was.Pos.Frame <= f.Until && slices.Contains(f.Entities, was.Entities[0])
	}
	return slices.DeleteFunc(slices.Clone(sightings), func(s sighting) bool {
		return !isLike(s.Finding) && !slices.ContainsFunc(s.Symptoms, isLike)
	})
}

// replace reports, in place of a bug that has been withdrawn, the first of a recording's sightings that is of no known bug.
func (h *Hunt) replace(ctx context.Context, old *bug, sightings []sighting, played *buffer, mark func(*Bug)) error {
	for _, s := range sightings {
		b := h.claim(s, nil, false)
		if b == nil {
			continue
		}
		h.mu.Lock()
		h.explained = slices.DeleteFunc(h.explained, func(other *bug) bool { return other == old })
		b.Bug, b.played, b.inputs, b.hasTriedShortcut = old.Bug, played, old.inputs, old.hasTriedShortcut
		b.Number, b.Withdrawn = 0, false
		mark(&b.Bug)
		if b.Unconfirmed {
			h.unconfirmed = append(h.unconfirmed, []*bug{b})
		}
		h.mu.Unlock()
		return h.report(ctx, b, s.Finding, played, mark)
	}
	return nil
}
