package link

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/wire"
)

// forGodot returns the flags and variables that Godot is started with, since no script can change them once it runs.
// Without a fixed rate, its timers and _process follow the wall clock, so no run repeats, and none is faster than life.
func forGodot(command []string, mode wire.Mode) (flags, env []string) {
	isGodot := strings.Contains(strings.ToLower(filepath.Base(command[0])), "godot")
	if !isGodot || slices.Contains(command, "-e") || slices.Contains(command, "--editor") {
		return nil, nil
	}
	if !slices.Contains(command, "--fixed-fps") {
		flags = []string{"--fixed-fps", "60"}
	}
	if mode == wire.Headless && !slices.Contains(command, "--headless") {
		flags = append(flags, "--headless") // Godot 3 ignores it
	}
	// At a fixed rate the engine keeps no time, so the adapter has to.
	return flags, []string{"HITSTOP_PACE=1"}
}
