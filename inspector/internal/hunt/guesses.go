package hunt

import (
	"context"
	"maps"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// guesses are the roles that nobody has given: where a game's fields are, and which of its kinds block.
// They are made as for a file, but from all the trips together, since a short one may never show what a wall is.
type guesses struct {
	// roles is never changed in place.
	roles map[string]string
	// surveyor is the explorer whose trip the survey is reading, if any.
	surveyor *explorer
	survey   *world.Survey
}

// roles returns those that were given, laid over the guesses.
func (h *Hunt) roles() map[string]string {
	all := map[string]string{}
	maps.Copy(all, h.guessedRoles())
	maps.Copy(all, h.options.Roles)
	return all
}

func (h *Hunt) guessedRoles() map[string]string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.guesses.roles
}

// beginSurvey has the survey read the trip from here on, unless another explorer has it.
func (x *explorer) beginSurvey() error {
	x.mu.Lock()
	g := &x.guesses
	x.isSurveyed = g.surveyor == nil
	if x.isSurveyed {
		g.surveyor = x
	}
	x.mu.Unlock()
	if !x.isSurveyed {
		return nil
	}
	r := x.driver.cursor.Recording()
	if g.survey == nil {
		g.survey = world.NewSurvey(r)
		return nil
	}
	return g.survey.Continue(r, tape.EndOf(x.now()))
}

func (x *explorer) endSurvey() {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.guesses.surveyor == x {
		x.guesses.surveyor = nil
	}
}

// updateGuesses takes in what the trip has shown, and reports whether that changed how its recording is read.
func (x *explorer) updateGuesses(ctx context.Context) (changed bool, err error) {
	r := x.driver.cursor.Recording()
	if x.isSurveyed {
		if err := x.guess(ctx, r); err != nil {
			return false, err
		}
	}
	inUse := r.Meta().Roles
	wanted := x.roles()
	for name, setting := range wanted {
		old, has := inUse[name]
		changed = changed || !has || old != setting
	}
	if changed {
		r.SetRoles(wanted)
	}
	return changed, nil
}

func (x *explorer) guess(ctx context.Context, r *tape.Recording) error {
	survey := x.guesses.survey
	if err := survey.ExtendTo(ctx, x.judge.readTo); err != nil {
		return err
	}
	known, inUse := x.guessedRoles(), r.Meta().Roles
	all := survey.Guesses()
	maps.DeleteFunc(all, func(name, _ string) bool {
		_, isInUse := inUse[name]
		_, wasGuessed := known[name]
		return isInUse && !wasGuessed
	})
	maps.Copy(all, roles.Guess(r))
	isRevised := false
	for name, setting := range known {
		if _, has := all[name]; !has {
			all[name] = setting
		}
		isRevised = isRevised || all[name] != setting
	}
	x.mu.Lock()
	x.guesses.roles = all
	x.mu.Unlock()
	if !isRevised {
		return nil
	}
	withdrawn, err := x.reconsider(ctx)
	// What passed for a repeat of one of them may be a true bug.
	for _, b := range withdrawn {
		maps.DeleteFunc(x.judge.seen, func(id sightingID, _ bool) bool { return b.covers(sighting{identity: id.identity}) })
	}
	return err
}

// withGuesses writes the guesses about kinds into a recording, so that every command judges it as the hunt did.
func (h *Hunt) withGuesses(ctx context.Context, b *buffer) ([]byte, error) {
	r, err := b.recording()
	if err != nil {
		return nil, err
	}
	kinds := maps.Clone(h.guessedRoles())
	maps.DeleteFunc(kinds, func(name, _ string) bool { return !roles.IsAboutKind(name) })
	r.SetRoles(kinds)
	r.SetNotes(tape.Notes{About: r.Meta().About, Until: h.options.Until})
	var saved buffer
	err = tape.Save(context.WithoutCancel(ctx), &saved, r, nil)
	return saved.bytes(), err
}
