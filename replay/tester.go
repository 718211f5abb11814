package replay

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/tape"
)

const (
	// spoolLimit bounds the disk that a game left running can take.
	spoolLimit = 1 << 30
	// noticeTime is long enough to read a path.
	noticeTime = 8 * time.Second
)

// A tester keeps the run in a file that nobody else sees, and saves copies of it.
type tester struct {
	spool *os.File
	// size belongs to the encoder's goroutine.
	size int64
	// wasDown and wanted belong to the holder of the recorder's lock.
	wasDown, wanted bool

	saves sync.WaitGroup
	// saving is held through a save, since two in one second have the same name.
	saving sync.Mutex

	mu         sync.Mutex
	notice     string
	noticeEnds time.Time
}

// recordForTester returns nil unless the options ask for it.
func recordForTester(options Options) *Recorder {
	if !options.LetTestersSave {
		return nil
	}
	// The usual folder for temporary files is often in memory.
	home, _ := os.UserHomeDir()
	spool, err := os.CreateTemp(home, ".hitstop-*.tmp")
	if err != nil {
		log.Printf("replay: testers cannot save runs: %v", err)
		return nil
	}
	_ = os.Remove(spool.Name()) // Windows refuses this until Close
	t := &tester{spool: spool}
	r := New(t, options)
	r.file, r.tester = t, t
	return r
}

func (t *tester) Write(data []byte) (int, error) {
	if t.size+int64(len(data)) > spoolLimit {
		return 0, errors.New("the run is over 1 GB. Start the game again")
	}
	n, err := t.spool.Write(data)
	t.size += int64(n)
	return n, err
}

func (t *tester) Close() error {
	t.saves.Wait()
	defer func() { _ = os.Remove(t.spool.Name()) }()
	return t.spool.Close()
}

// SaveKey takes the state of the key with which a tester saves the run, once a frame, and returns
// text for the game to draw, which is usually empty. It needs [Options.LetTestersSave].
//
//	ebitenutil.DebugPrint(screen, rec.SaveKey(ebiten.IsKeyPressed(ebiten.KeyF8)))
//
// When the frame ends, the run so far is written to the home folder in the background, with a bookmark on that frame.
func (r *Recorder) SaveKey(down bool) (notice string) {
	if r == nil || r.tester == nil || !r.lock() {
		return ""
	}
	defer r.leave()
	t := r.tester
	pressed := down && !t.wasDown
	t.wasDown = down
	if pressed && r.err != nil {
		t.tell("The run cannot be saved: " + r.err.Error())
	} else if pressed {
		t.wanted = true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Now().After(t.noticeEnds) {
		return ""
	}
	return t.notice
}

// saveForTester follows a frame's last step.
func (r *Recorder) saveForTester() {
	t, frame := r.tester, r.frame
	if t == nil || !t.wanted {
		return
	}
	t.wanted = false
	r.pipe.Then(func(w *tape.Writer) error {
		if err := w.Flush(); err != nil {
			return err
		}
		size := t.size
		t.saves.Go(func() {
			path, err := t.save(frame, size)
			if err != nil {
				t.tell("The run cannot be saved: " + err.Error())
				return
			}
			t.tell("The run is saved in " + path)
		})
		return nil
	})
}

func (t *tester) save(frame, size int64) (path string, err error) {
	t.saving.Lock()
	defer t.saving.Unlock()
	// Closing this would close the spool.
	run, err := tape.Open(t.spool, size)
	if err != nil {
		return "", err
	}
	run.SetNotes(tape.Notes{Bookmarks: []tape.Bookmark{{Frame: frame, Text: "Saved by a tester"}}})
	game := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	path = filepath.Join(filepath.Dir(t.spool.Name()), "hitstop-"+game+time.Now().Format("-20060102-150405")+".hsr")
	return path, outfile.Write(path, func(out io.Writer) error { return tape.Save(context.Background(), out, run, nil) })
}

func (t *tester) tell(message string) {
	log.Print("replay: ", message)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.notice, t.noticeEnds = message, time.Now().Add(noticeTime)
}
