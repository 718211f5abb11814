package page

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/xtest"
)

// markup is a label and a note that would run, or end the script, if a page took them for HTML.
const markup = `</script><img src=x onerror=alert(1)>`

const shot = `{"trace": 1, "about": "` + markup + `", "bookmarks": [{"frame": 1, "text": "it is fired"}]}
{"frame": 0, "set": {"1": {"DebugType": {"label": "` + markup + `"}, "Transform": {"position": [0, 0]}, "Collider": {"radius": 2}, "Fuel": {"left": 30}}}}
{"frame": 0, "set": {"2": {"DebugType": {"label": "wall"}, "Transform": {"position": [50, 0]}, "Collider": {"size": [4, 40]}, "Solid": {}}}}
{"frame": 1, "system": "Move", "set": {"1": {"Transform": {"position": [30, 0]}}}}
{"frame": 2, "system": "Move", "set": {"1": {"Transform": {"position": [60, 0]}}}}
{"frame": 2, "system": "Burn", "set": {"1": {"Fuel": {"left": 17}}}}
{"frame": 3, "system": "Move", "destroy": [1]}
`

func write(t *testing.T, options Options) []byte {
	t.Helper()
	file, err := source.OpenBytes(t.Context(), "shot", []byte(shot), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	report, err := checks.Run(t.Context(), file.Recording, checks.Options{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	options.Title, options.Frames, options.Findings = markup, tape.AllFrames, report.Findings
	var page bytes.Buffer
	if err := Write(t.Context(), &page, file.Recording, options, nil); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func TestAPageOpensAsARecording(t *testing.T) {
	file, err := source.OpenBytes(t.Context(), "bug.html", write(t, Options{}), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	if frames, _ := file.Frames(); frames.To != 3 || len(file.Meta().Bookmarks) != 1 {
		t.Errorf("it has %v and the bookmarks %v", frames, file.Meta().Bookmarks)
	}
	_, err = source.OpenBytes(t.Context(), "bug.html", write(t, Options{NoRecording: true}), source.Options{})
	if err == nil || !strings.Contains(err.Error(), "carries no recording") {
		t.Errorf("a page with no recording gave %v", err)
	}
}

func TestAPagePlaysInChromium(t *testing.T) {
	// A script at the end presses the keys that the address names, once the page has started.
	const pressKeys = `<script>const keys = location.search.slice(1).split(",");
		const wait = setInterval(() => { if (!onkeydown) return; clearInterval(wait); for (const key of keys) dispatchEvent(new KeyboardEvent("keydown", { key })); }, 10)</script>`
	path := filepath.Join(t.TempDir(), "bug.html")
	if err := os.WriteFile(path, append(write(t, Options{}), pressKeys...), 0o600); err != nil {
		t.Fatal(err)
	}
	for address, wants := range map[string][]string{
		"": {"frame 2, after Move", "tunnelling", "it is fired", "&lt;/script&gt;&lt;img", ">30<", ">(60, 0)<"},
		"?ArrowRight,ArrowDown#frame=0&entity=wall": {"frame 2, after Move", "wall (#2)"},
		"?End,ArrowLeft": {"frame 2, at its end, after Burn", `"changed">17<`},
	} {
		text := xtest.ShownBy(t, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()+address)
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("at %q the page lacks %q", address, want)
			}
		}
		if strings.Contains(text, "<img") {
			t.Errorf("at %q the user's text became markup", address)
		}
	}
}
