package source

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/trace"
)

// The kinds of file that are written, or must not be written over, but are never opened.
const (
	Picture Kind = "picture"
	Report  Kind = "report"
	Other   Kind = "file of another kind"
)

// StandardOutput is the name that stands for it.
const StandardOutput = "-"

var kindsByExtension = map[string]Kind{
	".hsr": Recording, ".jsonl": Trace, ".ndjson": Trace, ".json": Scene, ".jsonc": Scene, ".png": Picture, ".gif": Picture, ".xml": Report,
}

// otherExtensions are those that people expect a format from, which is none of ours.
const otherExtensions = ".csv .tsv .txt .log .md .html .yaml .yml .toml .xlsx .parquet .sqlite .db .jpg .jpeg .svg .webp .mp4 .webm .pdf .go .zip .tar .tgz .gz .zst .xz .bz2 .7z "

// KindNamed returns the kind of file that a name promises, or "" if it says nothing.
func KindNamed(path string) Kind {
	ext := strings.ToLower(filepath.Ext(path))
	switch inner := kindsByExtension[strings.ToLower(filepath.Ext(withoutGz(path)))]; {
	case inner == Recording || inner == Trace || inner != "" && ext != ".gz":
		return inner
	case ext != "" && strings.Contains(otherExtensions, ext+" "):
		return Other
	}
	return ""
}

// CheckReplace refuses to let a file of one kind take the place of a file of another.
func CheckReplace(path string, kind Kind) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to lose, and writing will meet any error again
	}
	held, err := kindHeld(path)
	if err == nil && held != kind {
		err = fmt.Errorf("cannot write %s: it is a %s, and a %s would replace it", path, held, kind)
	}
	return err
}

func kindHeld(path string) (Kind, error) {
	file, _, err := openFile(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // it was only read
	var start []byte
	if in, err := newInput(path, file); err == nil {
		start, _ = in.Peek(sniffBytes - 1) // less than would pass any long text for a trace
	}
	switch kind, ok := sniff(withoutGz(path), start); {
	case bytes.HasPrefix(start, []byte("\x89PNG")), bytes.HasPrefix(start, []byte("GIF8")):
		return Picture, nil
	case bytes.HasPrefix(start, []byte("<")) && bytes.Contains(start, []byte("<testsuite")):
		return Report, nil
	case ok && len(start) > 0:
		return kind, nil
	}
	return cmp.Or(KindNamed(path), Other), nil
}

// NamesTrace reports whether frames written under a name are a trace, and not a recording.
func NamesTrace(path string) bool { return KindNamed(path) == Trace || path == StandardOutput }

// NamesPlainRecording reports whether a game can record straight into a file of this name.
func NamesPlainRecording(path string) bool { return !NamesTrace(path) && withoutGz(path) == path }

// Write writes some frames of each run in the form that a name asks for.
func Write(ctx context.Context, out io.Writer, path string, runs []*tape.Recording, frames tape.Range, progress tape.Progress) (err error) {
	write := tape.Copy
	if named := KindNamed(path); NamesTrace(path) {
		write = trace.Export
	} else if named != Recording && named != "" {
		return fmt.Errorf("cannot write %s: end the name in .hsr for a recording or .jsonl for a trace, with .gz after either if you like", path)
	} else if frames == tape.AllFrames {
		write = func(ctx context.Context, out io.Writer, r *tape.Recording, _ tape.Range, progress tape.Progress) error {
			return tape.Save(ctx, out, r, progress)
		}
	}
	if withoutGz(path) != path {
		packer := gzip.NewWriter(out)
		defer func() {
			if err == nil {
				err = packer.Close()
			}
		}()
		out = packer
	}
	for _, r := range runs {
		if err := write(ctx, out, r, frames, progress); err != nil {
			return err
		}
	}
	return nil
}
