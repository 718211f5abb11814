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

// reconsiderAll judges each bug again after a guess has been revised, as when a wall has turned out to be one-way.
// That includes those which an earlier guess explained. It returns those that are withdrawn.
func (h *Hunt) reconsiderAll(ctx context.Context) (withdrawn []*bug, err error) {
	h.mu.Lock()
	bugs := slices.Concat(h.reported, h.explained)
	h.mu.Unlock()
	for _, b := range bugs {
		if err := ctx.Err(); err != nil {
			return withdrawn, err
		}
		stands, err := h.reconsider(ctx, b)
		if err != nil {
			return withdrawn, err
		}
		if !stands {
			withdrawn = append(withdrawn, b)
		}
	}
	return withdrawn, nil
}

// reconsider reads a bug's recording by the latest guesses, and reports whether it stands as it was.
func (h *Hunt) reconsider(ctx context.Context, b *bug) (stands bool, err error) {
	h.mu.Lock()
	was, played := b.Bug, b.played
	h.mu.Unlock()
	if was.Finding.Check == Crash || len(was.Finding.Entities) == 0 {
		return true, nil
	}
	sightings, err := h.checkBuffer(ctx, played)
	if err != nil {
		return true, err
	}
	alike := sightingsLike(was.Finding, sightings)
	if _, found := b.findIn(alike); found && !was.Withdrawn {
		return true, nil
	}
	h.mu.Lock()
	h.explained = slices.DeleteFunc(h.explained, func(other *bug) bool { return other == b })
	if len(alike) == 0 {
		h.explained = append(h.explained, b)
	}
	h.mu.Unlock()
	if len(alike) == 0 {
		return false, h.withdraw(b)
	}
	return false, h.replace(ctx, b, alike[0], played, func(*Bug) {})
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

// replace withdraws a bug, and reports what a recording of it shows now, unless that is a bug that is known.
func (h *Hunt) replace(ctx context.Context, old *bug, now sighting, played *buffer, mark func(*Bug)) error {
	if err := h.withdraw(old); err != nil {
		return err
	}
	b := h.claim(now, nil, false)
	if b == nil {
		return nil
	}
	h.mu.Lock()
	b.Bug, b.played, b.inputs, b.hasTriedShortcut = old.Bug, played, old.inputs, old.hasTriedShortcut
	b.Number, b.Withdrawn = 0, false
	mark(&b.Bug)
	if b.Unconfirmed {
		h.unconfirmed = append(h.unconfirmed, []*bug{b})
	}
	h.mu.Unlock()
	return h.report(ctx, b, now.Finding, played, mark)
}
