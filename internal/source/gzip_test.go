package source

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
)

func packed(t testing.TB, plain string) []byte {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := w.Write([]byte(plain)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestCompressedTraces(t *testing.T) {
	var lines strings.Builder
	for frame := range 2000 {
		fmt.Fprintf(&lines, `{"frame": %d, "set": {"1": {"N": %d}}}`+"\n", frame, frame*frame)
	}
	whole := packed(t, lines.String())
	f, err := OpenBytes(t.Context(), "run.jsonl.gz", whole, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if frames, _ := f.Frames(); frames.To != 1999 || len(f.Warnings) > 0 {
		t.Errorf("got frames %v and warnings %q", frames, f.Warnings)
	}
	if f, err = OpenBytes(t.Context(), "run.jsonl.gz", whole[:len(whole)/2], Options{}); err != nil {
		t.Fatal(err)
	}
	if frames, _ := f.Frames(); frames.To < 500 || !strings.Contains(f.Warnings[0], "cut off") {
		t.Errorf("half the file gave frames %v and warnings %q", frames, f.Warnings)
	}
	whole[len(whole)-6] ^= 1
	if _, err = OpenBytes(t.Context(), "run.jsonl.gz", whole, Options{}); err == nil || err.Error() != "cannot read run.jsonl.gz: the compressed data is damaged" {
		t.Errorf("a wrong checksum gave %v", err)
	}
}
