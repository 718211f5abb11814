package debugger

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/asserts"
	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// A Mute sets some findings aside.
type Mute = settings.Mute

// preferences say how the game that is open is to be read and judged.
type preferences struct {
	Settings settings.Settings
	// Guesses are the roles in use that the user has yet to confirm.
	Guesses map[string]string
	// chosen are the roles that were set in this session. refusedGuesses is set once the user has dropped the Guesses.
	chosen         map[string]string
	refusedGuesses bool
}

// findSettings gives what is built in no settings but those that are asked for, as it is no part of the user's game.
func (from Source) findSettings(chosen string) (settings.Settings, error) {
	switch {
	case from.settings != nil:
		return *from.settings, nil
	case from.Example.Data != nil && chosen == "":
		return settings.Settings{}, nil
	}
	return settings.Find(chosen, from.Path)
}

// useSettings takes on the settings of a game that is yet to be read.
func (s *Session) useSettings(found settings.Settings, err error) {
	s.Settings = found
	if s.Check(err) && len(found.Warnings) > 0 {
		s.Failure = &Warning{found.Warnings}
	}
}

// CheckOptions returns the game's own checks, and the settings' choice of checks and tolerances.
func (s *Session) CheckOptions() checks.Options {
	return s.Settings.Options(settings.WithUntil(checks.Options{Custom: s.Program.Checks}, s.branch.first().Recording))
}

// An Assert is a check of the user's own.
type Assert = asserts.Assert

// AddAssert saves an assert, unless it names something that the current branch lacks, and checks every branch again.
func (s *Session) AddAssert(a Assert) error {
	for _, source := range []string{a.After, a.Never, a.Expect} {
		if _, err := condition.Compile(source, s.branch.Recording); err != nil && source != "" {
			return fmt.Errorf("the condition %s: %w", text.Quote(source), err)
		}
	}
	changed, err := s.Settings.WithAssert(a)
	if err == nil {
		s.changeSettings(changed, "Saved the assert")
	}
	return err
}

// overrides returns the roles that are laid over each run's own.
func (s *Session) overrides() map[string]string {
	return s.Settings.RolesUnder(s.roles, s.Guesses, s.chosen)
}

func (s *Session) applyRoles(set map[string]string) {
	for _, b := range s.branches {
		b.Recording.SetRoles(set)
	}
	s.lens.Refresh()
	s.Aim = &Aim{}
	s.checkAgain()
}

func (s *Session) checkAgain() {
	for _, b := range s.branches {
		b.forgetExamination()
	}
	s.Finding = nil
}

// SetRole gives every branch a role, as the user writes it, and starts the checks over.
func (s *Session) SetRole(name, setting string) error {
	set, err := roles.Canonical(map[string]string{name: setting})
	if err == nil {
		s.choose(set)
		s.applyRoles(set)
	}
	return err
}

func (s *Session) choose(set map[string]string) {
	s.chosen = settings.Settings{}.RolesUnder(s.chosen, set)
	maps.DeleteFunc(s.Guesses, func(name, _ string) bool { _, ok := set[name]; return ok })
}

// DropGuesses puts the roles that were guessed back to their defaults.
func (s *Session) DropGuesses() {
	for name := range s.Guesses {
		s.Guesses[name] = roles.Default(name)
	}
	s.applyRoles(s.Guesses)
	s.Guesses, s.refusedGuesses = nil, true
}

// UnsavedRoles returns the roles that were given, chosen or guessed, and that the settings lack.
func (s *Session) UnsavedRoles() map[string]string {
	set := s.overrides()
	maps.DeleteFunc(set, func(name, setting string) bool { saved, ok := s.Settings.Roles[name]; return ok && saved == setting })
	return set
}

// SaveRoles puts the UnsavedRoles in the settings, which confirms any guesses.
func (s *Session) SaveRoles() {
	set := s.UnsavedRoles()
	if changed, err := s.Settings.WithRoles(set); s.Check(err) {
		s.choose(set)
		s.changeSettings(changed, "Saved "+text.Count(len(set), "role"))
	}
}

// Mute sets findings aside, here and wherever the settings are used.
func (s *Session) Mute(m settings.Mute) error {
	changed, err := s.Settings.WithMute(m)
	if err == nil {
		s.changeSettings(changed, "Saved the mute")
	}
	return err
}

// LabelsIn returns the labels by which a mute could know a finding's entities.
func (s *Session) LabelsIn(f checks.Finding) (labels []string) {
	c := s.branch.Recording.Cursor()
	for _, id := range f.Entities {
		if c.SeekNear(f.Pos) != nil {
			break
		}
		if label := settings.LabelOf(c, s.lens, id); label != "" && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// Unmute undoes Mute.
func (s *Session) Unmute(m settings.Mute) {
	if changed, err := s.Settings.WithoutMute(m); s.Check(err) {
		s.changeSettings(changed, "Removed the mute")
	}
}

func (s *Session) changeSettings(changed settings.Settings, done string) {
	s.Settings, s.Notice = changed, done+" in "+changed.Path+"."
	if changed.Path == "" {
		s.Notice = done + " only until this is closed, as it has no settings file."
	}
	s.checkAgain()
}

// KeepLearnt saves the roles that an excuse has learnt, such as an inset, so that they hold in every run however short.
func (s *Session) KeepLearnt(x checks.Excused) {
	changed, err := s.Settings.WithRoles(x.Roles)
	if !s.Check(err) {
		return
	}
	s.choose(x.Roles)
	s.changeSettings(changed, "Saved "+text.Count(len(x.Roles), "role"))
	s.applyRoles(x.Roles)
}

// RefuseExcuse switches an excuse off for one check, here and wherever the settings are used.
func (s *Session) RefuseExcuse(x checks.Excused) {
	changed, err := s.Settings.WithoutExcuse(x.Check + "/" + x.Name)
	if s.Check(err) {
		s.changeSettings(changed, "Switched off the excuse "+x.Name)
	}
}
