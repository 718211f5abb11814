// Package gallery holds small scenes and traces that each show one bug, and are named after the check that finds it.
// A second word in a name, as in tunnelling.one-way.jsonl, is a kind of collider.
package gallery

import (
	"bytes"
	"embed"
	"encoding/json"
	"strings"
)

//go:embed *.json *.jsonl
var files embed.FS

// An Item is a scene of the bundled game, or a trace.
type Item struct {
	File string
	// Check is the one check that it sets off, symptoms aside.
	Check string
	// About is a line on what to look for.
	About string
	Data  []byte
}

// All returns the items in order of name.
func All() []Item {
	entries, err := files.ReadDir(".")
	must(err)
	items := make([]Item, len(entries))
	for i, entry := range entries {
		name := entry.Name()
		data, err := files.ReadFile(name)
		must(err)
		// A scene and the header of a trace are each the file's first JSON value.
		var head struct{ About string }
		must(json.NewDecoder(bytes.NewReader(data)).Decode(&head))
		check, _, _ := strings.Cut(name, ".")
		items[i] = Item{File: name, Check: check, About: head.About, Data: data}
	}
	return items
}

// must is for failures that only a broken build can have, as the files are embedded.
func must(err error) {
	if err != nil {
		panic("gallery: " + err.Error())
	}
}
