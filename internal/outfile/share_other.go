//go:build !windows

package outfile

import "os"

// Open is os.Open, for a file that [Write] may replace meanwhile. The reader keeps the old contents.
func Open(path string) (*os.File, error) { return os.Open(path) }

func replace(part, target string) error { return os.Rename(part, target) }
