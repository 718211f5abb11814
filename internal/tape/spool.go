package tape

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// spoolMemory is how much a spool holds before it moves to a temporary file.
const spoolMemory = 8 << 20

// A Spool is a recording that is read while it is written: a live game, an
// imported trace or a followed file. One goroutine may write while any read.
type Spool struct {
	recording *Recording

	mu     sync.RWMutex
	memory []byte
	file   *os.File
	size   int64
	// litter is the temporary file's name, where the system cannot delete a file that is open.
	litter string
}

// NewSpool returns a spool that starts in memory and leaves nothing on disk.
func NewSpool() *Spool { return SpoolTo(nil) }

// SpoolTo returns a spool kept in an empty file, which it will close but not delete.
func SpoolTo(file *os.File) *Spool {
	s := &Spool{file: file}
	s.recording = Growing(s)
	return s
}

// Recording returns the recording, which grows with every Write.
func (s *Spool) Recording() *Recording { return s.recording }

func (s *Spool) Write(b []byte) (int, error) {
	size, err := s.store(b)
	if err != nil {
		return 0, err
	}
	return len(b), s.recording.Grow(size)
}

// Fill copies a whole file into the spool without reading its records, for Open. It returns the size.
func (s *Spool) Fill(in io.Reader) (size int64, err error) {
	for buffer := make([]byte, 1<<20); ; {
		n, readErr := in.Read(buffer)
		if size, err = s.store(buffer[:n]); err != nil || errors.Is(readErr, io.EOF) {
			return size, err
		} else if readErr != nil {
			return size, readErr
		}
	}
}

func (s *Spool) store(b []byte) (size int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil && len(s.memory)+len(b) > spoolMemory {
		if err := s.spill(); err != nil {
			return 0, fmt.Errorf("keeping the recording in a temporary file: %w", err)
		}
	}
	if s.file == nil {
		s.memory = append(s.memory, b...)
	} else if _, err := s.file.WriteAt(b, s.size); err != nil {
		return 0, err
	}
	s.size += int64(len(b))
	return s.size, nil
}

func (s *Spool) spill() error {
	file, err := os.CreateTemp("", "hitstop-*.hsr")
	if err != nil {
		return err
	}
	if os.Remove(file.Name()) != nil {
		s.litter = file.Name()
	}
	if _, err := file.Write(s.memory); err != nil {
		return errors.Join(err, file.Close())
	}
	s.file, s.memory = file, nil
	return nil
}

// ReadAt implements io.ReaderAt.
func (s *Spool) ReadAt(b []byte, offset int64) (int, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.file != nil {
		return s.file.ReadAt(b, offset)
	}
	return bytes.NewReader(s.memory).ReadAt(b, offset)
}

// Close ends both writing and reading.
func (s *Spool) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != nil {
		err = s.file.Close()
	}
	if s.litter != "" {
		err = errors.Join(err, os.Remove(s.litter))
	}
	return err
}
