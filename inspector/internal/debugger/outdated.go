package debugger

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hitstop-go/hitstop/internal/source"
)

const watchEvery = 400 * time.Millisecond

// watchFile marks a branch as Outdated once its file differs from how it was, and has stopped changing.
func (s *Session) watchFile(b *Branch, was fs.FileInfo) {
	b.unwatch()
	if was == nil || !was.Mode().IsRegular() {
		return
	}
	ctx, cancel := context.WithCancel(b.ctx)
	b.stopWatching = cancel
	path, latest := b.Path, was
	s.mail.running.Go(func() {
		for ticker := time.Tick(watchEvery); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticker:
			}
			now, err := os.Stat(path)
			if err != nil {
				continue // a game may remove the file before it writes it
			}
			if now.Size() > 0 && source.Changed(was, now) && !source.Changed(latest, now) {
				s.mail.post(func() { b.Outdated = ctx.Err() == nil })
				return
			}
			latest = now
		}
	})
}

func (b *Branch) unwatch() {
	b.Outdated = false
	if b.stopWatching != nil {
		b.stopWatching()
	}
}

// stopWatching keeps a save of our own from looking like a new run.
func (s *Session) stopWatching(path string) {
	saved, _ := filepath.Abs(path)
	for _, b := range s.branches {
		if own, _ := filepath.Abs(b.Path); b.Path != "" && own == saved {
			b.unwatch()
		}
	}
}

// OpenNewRun adds what an Outdated branch's file holds now, and switches to that. The branch stays as it is.
func (s *Session) OpenNewRun(old *Branch) {
	old.unwatch()
	s.load(Source{Path: old.Path, settings: new(s.Settings)}, func(b *Branch, o opened) {
		old.Path = ""
		s.addBranches(o.runs)
		s.Switch(b)
		s.Notice = "This is the new run. The one before is still there, as the branch " + old.Name + "."
		s.Check(b.oddities())
	})
}
