package tapetest

import "errors"

// ErrDiskFull is what a Disk fails with.
var ErrDiskFull = errors.New("no space left on device")

// A Disk is a writer that takes only so many bytes.
type Disk struct {
	File []byte
	Room int
}

func (d *Disk) Write(b []byte) (int, error) {
	n := min(len(b), d.Room-len(d.File))
	d.File = append(d.File, b[:n]...)
	if n < len(b) {
		return n, ErrDiskFull
	}
	return n, nil
}
