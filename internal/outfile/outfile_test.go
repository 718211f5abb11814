package outfile

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func filling(text string, failure error) func(io.Writer) error {
	return func(out io.Writer) error {
		if text == "" {
			return failure
		}
		_, err := io.WriteString(out, text)
		return errors.Join(err, failure)
	}
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		check(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func TestWhatIsLeft(t *testing.T) {
	type files = map[string]string
	broke := errors.New("it broke")
	for name, c := range map[string]struct {
		write         func(string, func(io.Writer) error) error
		text          string
		failure       error
		before, after files
		names         string
	}{
		"a new file":             {Write, "new", nil, nil, files{"out": "new"}, ""},
		"an empty file":          {Write, "", nil, nil, files{"out": ""}, ""},
		"a replacement":          {Write, "new", nil, files{"out": "old", "out.part1": "theirs"}, files{"out": "new", "out.part1": "theirs"}, ""},
		"a failed file":          {Write, "half", broke, nil, nil, ""},
		"a failed replacement":   {Write, "half", broke, files{"out": "old"}, files{"out": "old"}, ""},
		"a recording never made": {Record, "", broke, nil, nil, ""},
		"a failed recording":     {Record, "half", broke, nil, files{"out": "half"}, "out"},
		"a failed re-recording":  {Record, "half", broke, files{"out": "old"}, files{"out": "old", "out.part1": "half"}, "out.part1"},
	} {
		dir := t.TempDir()
		for file, text := range c.before {
			check(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666))
		}
		err := c.write(filepath.Join(dir, "out"), filling(c.text, c.failure))
		if got := contents(t, dir); !errors.Is(err, c.failure) || !maps.Equal(got, c.after) || err != nil && !strings.HasSuffix(err.Error(), c.names) {
			t.Errorf("%s leaves %v, with the error %v", name, got, err)
		}
	}
}

func TestUnwritablePaths(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "file"), nil, 0o666))
	for _, path := range []string{dir, filepath.Join(dir, "missing", "out"), filepath.Join(dir, "file", "out")} {
		for _, write := range []func(string, func(io.Writer) error) error{Write, Record} {
			if err := write(path, filling("new", nil)); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") || strings.Contains(err.Error(), ".part") {
				t.Errorf("%s gives the error %v", path, err)
			}
		}
	}
}

func TestReplacementKeepsModeAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("modes and links are not as on Unix")
	}
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	check(t, errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Chmod(target, 0o662), os.Symlink(target, link)))
	check(t, Write(link, filling("new", nil)))
	info, err := os.Stat(target)
	check(t, err)
	if got := contents(t, filepath.Dir(target))["target"]; got != "new" || info.Mode().Perm() != 0o662 {
		t.Errorf("the target holds %q, with the mode %v", got, info.Mode())
	}
}

func TestAFileThatCannotTakeItsPlaceIsKept(t *testing.T) {
	dir := t.TempDir()
	path, kept := filepath.Join(dir, "run.jsonl.gz"), filepath.Join(dir, "run-2.jsonl.gz")
	check(t, os.WriteFile(filepath.Join(dir, "run-1.jsonl.gz"), []byte("older"), 0o666))
	err := Write(path, func(out io.Writer) error {
		return errors.Join(filling("new", nil)(out), os.MkdirAll(filepath.Join(path, "in the way"), 0o777))
	})
	if data, _ := os.ReadFile(kept); err == nil || !strings.HasSuffix(err.Error(), "the new file is kept as "+kept) || string(data) != "new" {
		t.Errorf("got the error %v, and the contents %q", err, data)
	}
}
