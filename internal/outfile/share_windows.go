package outfile

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"syscall"
)

// Open is os.Open, for a file that [Write] may replace meanwhile. The reader keeps the old contents.
func Open(path string) (*os.File, error) {
	if name, err := syscall.UTF16PtrFromString(path); err == nil {
		const share = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE
		handle, err := syscall.CreateFile(name, syscall.GENERIC_READ, share, nil, syscall.OPEN_EXISTING, syscall.FILE_ATTRIBUTE_NORMAL, 0)
		if err == nil {
			return os.NewFile(uintptr(handle), path), nil
		}
	}
	// This knows of folders and long paths, and words the errors.
	return os.Open(path)
}

// replace moves an open target aside, which Windows allows where it refuses a rename over it.
func replace(part, target string) error {
	refused := os.Rename(part, target)
	// A deleted file may keep its name until it is closed, so each needs its own.
	aside := fmt.Sprintf("%s.old%d", target, rand.Uint32())
	if info, err := os.Stat(target); refused == nil || err != nil || info.IsDir() || os.Rename(target, aside) != nil {
		return refused
	}
	if err := os.Rename(part, target); err != nil {
		return errors.Join(err, os.Rename(aside, target))
	}
	_ = os.Remove(aside) // the new file is in place, whatever becomes of the old one
	return nil
}
