package hunt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

const (
	// savedStates is how many of a linked game's slots are used. The game pays for each in memory.
	savedStates = 1024
	// shelfBytes bounds the recordings that are kept to restore a built-in game from.
	shelfBytes = 256 << 20
)

// A path is the inputs from the start to some moment, as a list linked backwards. The start is nil.
type path struct {
	before *path
	input  target.Input
	end    int64 // the last frame for which the input is held
}

func (p *path) length() int64 {
	if p == nil {
		return 0
	}
	return p.end
}

func (p *path) then(input target.Input, frames int) *path {
	return &path{p, input, p.length() + int64(frames)}
}

// since returns an input for each frame after an earlier point of the path.
func (p *path) since(earlier *path) []target.Input {
	inputs := make([]target.Input, 0, p.length()-earlier.length())
	for ; p != earlier; p = p.before {
		for range p.end - p.before.length() {
			inputs = append(inputs, p.input)
		}
	}
	slices.Reverse(inputs)
	return inputs
}

// A reel is a recording in memory. Unlike a spool it needs no closing, so places can share it freely.
type reel struct {
	mu   sync.RWMutex
	data []byte
	// shownAt is the frame that best shows the level.
	shownAt int64
}

func (r *reel) Write(b []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.data = append(r.data, b...)
	return len(b), nil
}

func (r *reel) bytes() []byte {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.data
}

func (r *reel) ReadAt(b []byte, offset int64) (int, error) {
	return bytes.NewReader(r.bytes()).ReadAt(b, offset)
}

func (r *reel) Close() error { return nil }

// open returns a cursor at the end of a frame, on a recording of what the reel holds now.
func (r *reel) open(roles map[string]string, frame int64) (*tape.Cursor, error) {
	recording := tape.Growing(r)
	if err := recording.Grow(int64(len(r.bytes()))); err != nil {
		return nil, err
	}
	recording.SetRoles(roles)
	c := recording.Cursor()
	return c, c.SeekNear(tape.EndOf(frame))
}

// A shelf holds the reels from which a built-in game can be restored, for all the explorers.
type shelf struct {
	reels map[*path]*reel
	order []*path // oldest first
	bytes int
}

func (s *shelf) put(p *path, r *reel) {
	if s.reels == nil {
		s.reels = map[*path]*reel{}
	}
	s.reels[p], s.order = r, append(s.order, p)
}

// count adds a finished reel to the total, and makes room.
func (s *shelf) count(r *reel) {
	if len(s.order) > 0 && s.reels[s.order[len(s.order)-1]] == r {
		s.bytes += len(r.bytes())
	}
	for s.bytes > shelfBytes && len(s.order) > 0 {
		oldest := s.reels[s.order[0]]
		s.bytes -= len(oldest.bytes())
		s.order = slices.DeleteFunc(s.order, func(p *path) bool {
			if s.reels[p] != oldest {
				return false
			}
			delete(s.reels, p)
			return true
		})
	}
}

// A seat is one running game, which can be brought back to the end of any path.
type seat struct {
	hunt *Hunt
	run  target.Run
	// reel is the recording since the last return, and cursor reads it.
	reel   *reel
	cursor *tape.Cursor
	// path leads to where the game stands, by way of restored: the state that the reel begins with.
	path, restored *path

	// slots has the paths whose ends a linked game has saved. The first is the start.
	slots    []*path
	nextSlot int
	// mustReplay is set once a restore has failed.
	mustReplay bool
}

// restores reports whether returning costs no frames.
func (s *seat) restores() bool {
	_, rewinds := s.hunt.target.(target.Rewinder)
	return !s.mustReplay && (rewinds || len(s.slots) > 0)
}

// leave ends the game.
func (s *seat) leave() {
	if s.run != nil {
		_ = s.run.Close() // its recording is in memory, and has been read
		s.run, s.slots = nil, nil
	}
}

// returnTo restores the latest state that it can along a path, and plays the rest.
func (s *seat) returnTo(ctx context.Context, p *path) (err error) {
	s.reel, s.cursor = new(reel), nil
	if err = s.restore(ctx, p); err != nil && ctx.Err() == nil && s.restores() {
		// Some state cannot be rebuilt, such as a field that is an interface.
		s.reel, s.mustReplay = new(reel), true
		err = s.restore(ctx, p)
	}
	s.path = s.restored
	if err = cmp.Or(err, s.sync()); err != nil {
		return err
	}
	if err := s.hunt.compileUntil(s.cursor.Recording()); err != nil {
		return err
	}
	// The path is set first, so that it covers whatever is found on the way.
	s.path = p
	for batch := range slices.Chunk(p.since(s.restored), target.Batch) {
		if _, err = s.play(ctx, batch); err != nil {
			break
		}
	}
	return errors.Join(err, s.cursor.SeekNear(tape.EndOf(tape.MaxFrame)))
}

func (s *seat) restore(ctx context.Context, p *path) (err error) {
	if saver, ok := s.run.(target.Saver); ok && s.restores() {
		for s.restored = p; !slices.Contains(s.slots, s.restored); {
			s.restored = s.restored.before
		}
		return saver.Restore(ctx, slices.Index(s.slots, s.restored), s.reel)
	}
	s.leave()
	how := s.hunt.start()
	var from *reel
	if s.restored, from = s.shelved(p); from != nil {
		if how.From, err = from.open(nil, s.restored.end); err != nil {
			return err
		}
	}
	if s.run, err = s.hunt.target.Start(ctx, how, s.reel); err != nil {
		return err
	}
	if saver, ok := s.run.(target.Saver); ok && !s.mustReplay && s.run.Can(target.CanSave) == nil && saver.Save(ctx, 0) == nil {
		s.slots, s.nextSlot = make([]*path, savedStates), 0
	}
	return nil
}

func (s *seat) shelved(p *path) (*path, *reel) {
	s.hunt.mu.Lock()
	defer s.hunt.mu.Unlock()
	for ; p != nil && !s.mustReplay; p = p.before {
		if r := s.hunt.shelf.reels[p]; r != nil {
			return p, r
		}
	}
	return nil, nil
}

// keep makes the present moment one that can be restored, if the game allows.
func (s *seat) keep(ctx context.Context) error {
	switch saver, saves := s.run.(target.Saver); {
	case !s.restores() || s.path == nil:
	case saves:
		s.nextSlot = s.nextSlot%(savedStates-1) + 1
		s.slots[s.nextSlot] = s.path
		return saver.Save(ctx, s.nextSlot)
	default:
		s.hunt.mu.Lock()
		defer s.hunt.mu.Unlock()
		s.hunt.shelf.put(s.path, s.reel)
	}
	return nil
}

// hold plays one input for some frames, or as many as the budget has left.
func (s *seat) hold(ctx context.Context, input target.Input, frames int) error {
	played, err := s.play(ctx, slices.Repeat([]target.Input{input}, frames))
	if played > 0 {
		s.path = s.path.then(input, played)
	}
	return err
}

func (s *seat) play(ctx context.Context, inputs []target.Input) (int, error) {
	frames, err := s.hunt.spend(len(inputs))
	if err != nil {
		return 0, err
	}
	before := s.run.Frame()
	err = s.run.Play(ctx, inputs[:frames]...)
	s.hunt.mu.Lock()
	s.hunt.played += s.run.Frame() - before
	s.hunt.mu.Unlock()
	if err == nil && frames < len(inputs) {
		err = errOver
	}
	return frames, cmp.Or(err, s.sync())
}

// sync lets the cursor read all that has been played.
func (s *seat) sync() (err error) {
	if s.run == nil {
		return nil
	}
	if err := s.run.Sync(); err != nil {
		return err
	}
	if s.cursor == nil {
		s.cursor, err = s.reel.open(s.hunt.options.Roles, 0)
		return err
	}
	return s.cursor.Recording().Grow(int64(len(s.reel.bytes())))
}
