// Package page writes one self-contained HTML file that plays a recording. Go works everything out, and the page only draws.
package page

import (
	"bytes"
	"compress/gzip"
	"context"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

//go:embed page.html page.css *.js
var files embed.FS

// scripts are joined in this order, as one module.
var scripts = []string{"state.js", "viewport.js", "meter.js", "panels.js", "main.js"}

// MostBytes is the largest page, which an issue tracker still takes as an attachment.
const MostBytes = 20 << 20

// ErrTooLarge is the error of a page that would be over MostBytes.
var ErrTooLarge = fmt.Errorf("the page would be over %d MB", MostBytes>>20)

// Options says what a page holds.
type Options struct {
	Title  string
	Frames tape.Range
	// Findings are rows, as Report.Bugs gives them. The page opens on the first that is within Frames, unless At is given.
	Findings []checks.Finding
	At       *tape.Pos
	// Entities are those to have frame meters for, beside the findings'. The first is selected.
	Entities []value.ID
	// Note stands in for the recording's own.
	Note string
	// NoRecording leaves out what the inspector needs to open the page.
	NoRecording bool
}

// Write writes the page, or nothing.
func Write(ctx context.Context, out io.Writer, r *tape.Recording, options Options, progress tape.Progress) error {
	all, ok := r.Frames()
	if !ok {
		return tape.ErrEmpty
	}
	options.Frames = tape.Range{From: max(options.Frames.From, all.From), To: min(options.Frames.To, all.To)}
	doc, err := describe(ctx, r, options, progress)
	if err != nil {
		return err
	}
	data, err := pack(doc)
	if err != nil {
		return err
	}
	recording, err := carried(ctx, r, options, options.Frames == all)
	if err != nil {
		return err
	}
	if len(data)+len(recording) > MostBytes {
		return ErrTooLarge
	}
	return fill(out, options.Title, data, recording)
}

func pack(doc *document) (string, error) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(packer).Encode(doc), packer.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

func carried(ctx context.Context, r *tape.Recording, options Options, isWhole bool) (string, error) {
	if options.NoRecording {
		return "", nil
	}
	frames := options.Frames
	if isWhole {
		frames = tape.AllFrames
	}
	var recording bytes.Buffer
	err := source.Write(ctx, &recording, "page.hsr", r, frames, nil)
	return base64.StdEncoding.EncodeToString(recording.Bytes()), err
}

// fill escapes the title. All else of the user's is in base64, which can hold no markup.
func fill(out io.Writer, title, data, recording string) error {
	layout, err := template.ParseFS(files, "page.html")
	if err != nil {
		return err
	}
	style, err := files.ReadFile("page.css")
	var script []byte
	for _, name := range scripts {
		part, failure := files.ReadFile(name)
		script, err = append(script, part...), errors.Join(err, failure)
	}
	if err != nil {
		return err
	}
	blocks := `<script type="application/gzip" id="data">` + data + "</script>\n"
	if recording != "" {
		blocks += source.PageRecordingTag + recording + "</script>\n"
	}
	return layout.Execute(out, struct {
		Title  string
		Style  template.CSS
		Script template.JS
		Blocks template.HTML
	}{title, template.CSS(style), template.JS(script), template.HTML(blocks)}) //nolint:gosec // they are our own files, and base64
}

// Style returns the page's style sheet, for an index of pages to look like them.
func Style() template.CSS {
	style, _ := files.ReadFile("page.css") // it is embedded
	return template.CSS(style)             //nolint:gosec // it is our own file
}
