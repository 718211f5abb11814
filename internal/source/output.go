package source

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/trace"
)

// The kinds of file that are written, or must not be written over, but are never opened.
const (
	Picture Kind = "picture"
	Report  Kind = "report"
	Page    Kind = "page"
	Other   Kind = "file of another kind"
)

// SummaryMark starts the Markdown summary of a report, by which a later one knows that it may replace it.
const SummaryMark = "<!-- Hitstop report -->\n"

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
		err = outfile.Errorf("cannot write %s: it is a %s, and a %s would replace it", path, held, kind)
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
	case isPage(start):
		return Page, nil
	case bytes.HasPrefix(start, []byte(SummaryMark)), bytes.HasPrefix(start, []byte("<")) && bytes.Contains(start, []byte("<testsuite")):
		return Report, nil
	case ok && len(start) > 0:
		return kind, nil
	}
	return cmp.Or(KindNamed(path), Other), nil
}

// KindForFrames returns the form in which frames go under a name: a recording or a trace.
func KindForFrames(path string) (Kind, error) {
	switch named := KindNamed(path); {
	case named == Trace || path == StandardOutput:
		return Trace, nil
	case named == Recording || named == "":
		return Recording, nil
	}
	return "", outfile.Errorf("cannot write %s: end the name in .hsr for a recording or .jsonl for a trace, with .gz after either if you like", path)
}

// NamesPlainRecording reports whether a game can record straight into a file of this name.
func NamesPlainRecording(path string) bool {
	kind, _ := KindForFrames(path)
	return kind == Recording && withoutGz(path) == path
}

// Write writes some frames in the form that a name asks for. Runs that are written one after another make a file of several.
func Write(ctx context.Context, out io.Writer, path string, r *tape.Recording, frames tape.Range, progress tape.Progress) error {
	kind, err := KindForFrames(path)
	if err != nil {
		return err
	}
	if plain := withoutGz(path); plain != path {
		packer := gzip.NewWriter(out)
		if err := Write(ctx, packer, plain, r, frames, progress); err != nil {
			return err
		}
		return packer.Close()
	}
	switch {
	case kind == Trace:
		return trace.Export(ctx, out, r, frames, progress)
	case frames == tape.AllFrames:
		return tape.Save(ctx, out, r, progress)
	}
	return tape.Copy(ctx, out, r, frames, progress)
}
