package debugger

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Source is something to open: a file, or an example if that has data.
type Source struct {
	Path    string
	Example program.Example
	// At and Entity say where to start. By default that is a panic, or else the first contact.
	At, Entity string
	// Run picks one of the file's runs, from 1. With 0 all are opened, and the last is shown.
	Run int
	// private asks for a copy, which stays whole when the game writes the file again.
	private bool
	// settings, if set, are used in place of any that would be found.
	settings *settings.Settings
}

// opened is a file and the moment to show first.
type opened struct {
	file     *File
	pos      tape.Pos
	cursor   *tape.Cursor // at pos
	entities []value.ID
	problem  error
	// runs has a branch for each run, of which the last is the file's own recording.
	runs []*Branch
}

// SetDefaultRoles lays roles over those of every file opened from now on.
func (s *Session) SetDefaultRoles(set map[string]string) { s.roles = maps.Clone(set) }

func (s *Session) load(from Source, then func(*Branch, opened)) {
	s.loading.Cancel()
	given, name := s.roles, from.Example.Name
	if from.Example.Data == nil {
		name = filepath.Base(from.Path)
	}
	from.private = true
	onDisk, _ := os.Stat(from.Path) // what cannot be looked at is not watched
	var job *Job
	job = start(s.ctx, s, "Opening "+name, func(ctx context.Context, progress tape.Progress) (o opened, err error) {
		if o.file, err = OpenFile(ctx, s.Program, from, given, progress); err == nil {
			o.problem = o.findStart(ctx, from)
			_ = o.cursor.SeekNear(o.pos) // Show tries again, and reports
		}
		return o, err
	}, func(o opened, err error) {
		if s.loading == job {
			s.loading = nil
		}
		if !s.Check(err) {
			if o.file != nil {
				_ = o.file.Close() // it was only read
			}
			return
		}
		var b *Branch
		for _, run := range o.file.File.EachRun() {
			b = s.newBranch(name, run.Recording)
			if run.Count > 1 {
				b.Name = fmt.Sprintf("%s, run %d", name, run.Number)
			}
			o.runs = append(o.runs, b)
		}
		b.Warnings = o.file.Warnings
		if from.Example.Data == nil {
			b.Path, b.mayHoldEdits = from.Path, o.file.Kind != source.Scene
			s.watchFile(b, onDisk)
		}
		then(b, o)
	})
	s.loading = job
}

func (o *opened) findStart(ctx context.Context, from Source) (err error) {
	r := o.file.Recording
	c := r.Cursor()
	o.cursor, o.pos = c, tape.Pos{Frame: -tape.MaxFrame}
	if from.At != "" {
		if err = c.SeekText(from.At); err == nil {
			o.pos = c.Pos()
		}
	} else if o.file.Crash != nil && c.SeekText("end") == nil {
		o.pos = c.Pos()
	} else if marks := r.Meta().Bookmarks; len(marks) > 0 {
		o.pos = tape.EndOf(marks[len(marks)-1].Frame)
	} else {
		o.findFirstContact(ctx)
	}
	if from.Entity == "" {
		return err
	}
	id, unknown := query.Resolve(ctx, r, from.Entity, o.pos)
	if unknown == nil {
		o.entities = []value.ID{id}
	}
	return errors.Join(err, unknown)
}

// findFirstContact prefers a hit with knockback, and gives up soon: it is only a courtesy.
func (o *opened) findFirstContact(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	contact, found, _ := query.NextContact(ctx, o.file.Recording, o.pos, nil, nil)
	if !found {
		return
	}
	o.pos = tape.EndOf(contact.Pos.Frame)
	if hit, found, _ := query.FirstHit(ctx, o.file.Recording, nil); found && len(hit.Entities) == 2 {
		o.pos, o.entities = tape.EndOf(hit.Pos.Frame), []value.ID{hit.Entities[1], hit.Entities[0]}
	}
}

// PanicAt returns the fields of the Panic event in the cursor's step, or the absent value.
func PanicAt(c *tape.Cursor, lens *roles.Lens) value.Value {
	if events := c.Events(); events.Len() > 0 && lens.Kind(events.At(events.Len()-1)) == roles.Panic {
		return events.At(events.Len() - 1).Fields()
	}
	return value.Value{}
}

// Open replaces every branch with a file, once that has loaded, and then calls done, which may be nil.
// Ask the user about Unsaved first.
func (s *Session) Open(from Source, done func()) {
	s.load(from, func(b *Branch, o opened) {
		s.clear()
		s.branches, s.Settings = o.runs, o.file.Settings
		s.Switch(b)
		s.showCursor(o.cursor)
		s.Aim = &Aim{}
		s.Show(o.pos, o.entities...)
		s.Check(o.problem)
		s.Notice = b.Recording.Meta().About
		if len(o.runs) > 1 {
			s.Notice = fmt.Sprintf("The file holds %d runs. This is the last, and the others are branches.", len(o.runs))
		}
		s.Check(b.oddities())
		if done != nil {
			done()
		}
	})
}

// A Warning is a Failure that stopped nothing.
type Warning struct{ lines []string }

func (w *Warning) Error() string { return strings.Join(w.lines, "\n") }

// oddities returns what was odd about a file that opened all the same, or nil.
func (b *Branch) oddities() error {
	if len(b.Warnings) == 0 {
		return nil
	}
	return &Warning{b.Warnings}
}

func (s *Session) clear() {
	s.following.Cancel()
	s.forgetHunt()
	old := s.branches
	s.branches, s.branch, s.cursor, s.following, s.Followed = nil, nil, nil, nil, ""
	s.Selected, s.Finding, s.Failure, s.Notice, s.Breakpoints = value.None, nil, nil, "", nil
	s.carried = nil
	s.seeker.show(nil)
	s.Compare(nil)
	s.preferences = preferences{}
	for _, b := range old {
		s.release(b)
	}
}

func (s *Session) addBranches(runs []*Branch) {
	for _, b := range runs {
		b.Name = s.freeName(b.Name)
		s.branches = append(s.branches, b)
	}
}

// OpenToCompare adds a file as a branch, and draws it over the current one.
func (s *Session) OpenToCompare(from Source) {
	from.At = "start"
	s.load(from, func(b *Branch, o opened) {
		s.addBranches(o.runs)
		if s.branch == nil {
			s.Switch(b)
			return
		}
		s.Compare(b)
		s.Notice = "The dashed ghosts are " + b.Name + "."
		s.Check(b.oddities())
	})
}

// Follow replaces every branch with a file that is still being written. Each
// restart of the game adds a branch. Ask the user about Unsaved first.
func (s *Session) Follow(path string) {
	s.loading.Cancel()
	s.clear()
	s.Followed = path
	s.useSettings(settings.Find(s.Program.SettingsFile, path))
	options := source.Options{Roles: s.overrides()}
	var lastFault error // of the run before, so it goes when the game restarts
	s.following = start(s.ctx, s, "", func(ctx context.Context, _ tape.Progress) (struct{}, error) {
		source.Follow(ctx, path, options, func(file *source.File) {
			s.mail.post(func() {
				if ctx.Err() != nil {
					_ = file.Close() // nobody has seen it
					return
				}
				s.addRun(file)
				if errors.Is(s.Failure, lastFault) {
					s.Failure = nil
				}
			})
		}, func(err error) {
			if oddity, ok := errors.AsType[source.Oddity](err); ok {
				err = &Warning{[]string{oddity.Error()}}
			}
			s.mail.post(func() {
				if !s.Check(err) {
					lastFault = err
				}
			})
		})
		return struct{}{}, nil
	}, func(struct{}, error) {})
}

func (s *Session) addRun(file *source.File) {
	b := s.newBranch(s.freeName(filepath.Base(file.Name)), file.Recording)
	b.Path, b.watched = file.Name, true
	stay := s.branch != nil && s.mode != Tailing
	for _, earlier := range s.branches {
		if earlier.watched {
			// The game has written over this run, so ours is the only copy.
			earlier.watched, earlier.Unsaved, earlier.Path = false, true, ""
		}
	}
	s.branches = append(s.branches, b)
	if stay {
		s.Notice = "The game restarted. Its new run is the branch " + b.Name + "."
		return
	}
	if len(s.branches) == 1 {
		s.Aim = &Aim{}
	} else {
		s.Notice = "The game restarted. The run before is still there, as a branch."
	}
	s.Switch(b)
	s.mode = Tailing
}

// Save writes a branch in the form that the path asks for, and then calls done, which may be nil.
func (s *Session) Save(b *Branch, path string, done func()) {
	s.Pause()
	size := b.Recording.Size()
	s.stopWatching(path)
	start(b.ctx, s, "Saving", func(ctx context.Context, progress tape.Progress) (struct{}, error) {
		return struct{}{}, outfile.Write(path, func(out io.Writer) error {
			return source.Write(ctx, out, path, b.Recording, tape.AllFrames, progress)
		})
	}, func(_ struct{}, err error) {
		if !s.Check(err) {
			return
		}
		b.Path, b.Unsaved = path, b.Unsaved && (b.Recording.Size() != size || b.rerun != nil)
		onDisk, _ := os.Stat(path) // what cannot be looked at is not watched
		s.watchFile(b, onDisk)
		frames, _ := b.Recording.Frames()
		s.Notice = fmt.Sprintf("Saved %v to %s.", frames, path)
		if done != nil {
			done()
		}
	})
}
