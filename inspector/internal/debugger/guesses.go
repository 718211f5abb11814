package debugger

import (
	"context"
	"maps"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// A guesser works out the roles that nobody has given one run: where its fields are, and which of its kinds block.
// It can go on as the recording grows.
type guesser struct {
	recording *tape.Recording
	survey    *world.Survey
}

func newGuesser(r *tape.Recording) *guesser { return &guesser{r, world.NewSurvey(r)} }

// guess leaves out the roles that have been said.
func (g *guesser) guess(ctx context.Context, said map[string]string) (map[string]string, error) {
	if err := g.survey.Extend(ctx); err != nil {
		return nil, err
	}
	guesses := g.survey.Guesses()
	maps.DeleteFunc(guesses, func(name, _ string) bool {
		_, isSaid := said[name]
		return isSaid
	})
	maps.Copy(guesses, roles.Guess(g.recording))
	return guesses, nil
}

// applyGuesses gives each run of a file the roles that it lacks, so that every command reads it alike.
func (f *File) applyGuesses(ctx context.Context) error {
	f.guessesByRun = map[*tape.Recording]map[string]string{}
	for _, run := range f.File.EachRun() {
		guesses, err := newGuesser(run.Recording).guess(ctx, run.Meta().Roles)
		if ctx.Err() != nil {
			return err
		}
		// Damage is told by the command that meets it.
		if len(guesses) > 0 {
			f.guessesByRun[run.Recording] = guesses
			run.SetRoles(guesses)
		}
	}
	return nil
}

// Guesses returns the roles in use that nobody gave.
func (f *File) Guesses() map[string]string { return f.guessesByRun[f.Recording] }

// GuessedFields is Guesses without those about kinds, which an adapter leaves to be guessed.
func (f *File) GuessedFields() map[string]string {
	fields := maps.Clone(f.Guesses())
	maps.DeleteFunc(fields, func(name, _ string) bool { return roles.IsAboutKind(name) })
	return fields
}

// keepKinds has a re-run of the file judged as the file is. A short run may never show what a wall is.
func (f *File) keepKinds() {
	kinds := maps.Clone(f.Meta().Roles)
	maps.DeleteFunc(kinds, func(name, _ string) bool { return !roles.IsAboutKind(name) })
	f.Settings.Roles = f.Settings.RolesUnder(kinds)
}

// settleRoles gives a new branch the session's settings, and keeps the guesses up with it.
func (s *Session) settleRoles() {
	b := s.branch
	if b.guesser == nil {
		b.guesser, b.ownRoles = newGuesser(b.Recording), b.Recording.Meta().Roles
		b.Recording.SetRoles(s.overrides())
		b.Recording.SetTolerances(s.Settings.Tolerances())
	}
	s.lens.Refresh()
	if s.refusedGuesses || !s.lens.NeedsGuess() && !s.lens.HasIdentities() {
		return
	}
	said := s.Settings.RolesUnder(s.roles, s.chosen)
	if b.origin == nil { // a fork's own roles include the guesses of its time
		maps.Copy(said, b.ownRoles)
	}
	b.guessing.Keep(s, "", func(ctx context.Context, _ tape.Progress) error {
		guesses, err := b.guesser.guess(ctx, said)
		s.mail.post(func() { s.takeGuesses(b, guesses) })
		return err
	})
}

// takeGuesses starts the checks over only if a guess has changed.
func (s *Session) takeGuesses(b *Branch, guesses map[string]string) {
	needsAim := false
	maps.DeleteFunc(guesses, func(name, setting string) bool {
		old, guessed := s.Guesses[name]
		_, chosen := s.chosen[name]
		// A second run has seen less than the first, and must be judged alike.
		return chosen || guessed && (old == setting || b.origin != nil)
	})
	if len(guesses) == 0 || s.branch != b || s.refusedGuesses {
		return
	}
	for name := range guesses {
		needsAim = needsAim || !roles.IsAboutKind(name)
	}
	if s.Guesses == nil {
		s.Guesses = map[string]string{}
	}
	maps.Copy(s.Guesses, guesses)
	aim := s.Aim
	s.applyRoles(guesses)
	if !needsAim {
		s.Aim = aim
	}
}

// GuessesFields reports whether any guess is about where a field is, and not only about a kind.
func (s *Session) GuessesFields() bool {
	for name := range s.Guesses {
		if !roles.IsAboutKind(name) {
			return true
		}
	}
	return false
}
