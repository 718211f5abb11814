package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheAdapterForGodot3IsUpToDate(t *testing.T) {
	files, err := translateFolder(filepath.Join("..", "..", "godot4"))
	if err != nil || len(files) == 0 {
		t.Fatalf("%d files: %v", len(files), err)
	}
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join("..", "..", "godot3", name)); err != nil || string(got) != want {
			t.Errorf("godot3/%s is stale (%v); run go generate ./adapters", name, err)
		}
	}
}
