package outfile_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/hitstop-go/hitstop/internal/outfile"
)

func TestAnOpenFileCanBeReplacedAndItsReaderKeepsTheOldOne(t *testing.T) {
	dir := t.TempDir()
	path, readers := filepath.Join(dir, "run.hsr"), map[string]*os.File{}
	for _, contents := range []string{"first", "second", "third"} {
		err := outfile.WriteBytes(path, []byte(contents))
		if err == nil {
			readers[contents], err = outfile.Open(path)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for want, reader := range readers {
		if got, err := io.ReadAll(reader); err != nil || string(got) != want || reader.Close() != nil {
			t.Errorf("the reader of the %s file got %q, %v", want, got, err)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}
