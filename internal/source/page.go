package source

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
)

// PageRecordingTag opens the element in which a shared page carries its recording, in base64.
const PageRecordingTag = `<script type="application/x-hitstop">`

// isPage reports whether a file starts as the pages that Hitstop writes do.
func isPage(start []byte) bool {
	const headBytes = 512
	return bytes.Contains(start[:min(len(start), headBytes)], []byte(`<meta name="generator" content="Hitstop">`))
}

// recordingInPage returns the recording that a page carries.
func recordingInPage(name string, page input) (input, error) {
	whole, err := io.ReadAll(io.LimitReader(page, MaxSceneBytes))
	if err != nil {
		return input{}, cannotRead(name, err)
	}
	_, rest, found := bytes.Cut(whole, []byte(PageRecordingTag))
	if !found {
		return input{}, fmt.Errorf("%s: the page carries no recording, so it opens only in a browser", name)
	}
	encoded, _, _ := bytes.Cut(rest, []byte("<"))
	recording, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil {
		return input{}, fmt.Errorf("%s: the recording in the page is damaged: %w", name, err)
	}
	return input{Reader: bufio.NewReader(bytes.NewReader(recording)), isInPage: true}, nil
}
