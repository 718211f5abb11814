package link

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/wire"
)

const (
	fixedFPSFlag = "--fixed-fps"
	defaultFPS   = "60"
)

// godotLaunchers start another program, which is named among their arguments.
var godotLaunchers = []string{"flatpak", "snap", "open", "steam-run", "xvfb-run"}

var godot3Project = regexp.MustCompile(`(?m)^config_version\s*=\s*[34]\b`)

// forGodot returns a program's arguments with the flags that Godot needs, and variables to add. No script can change these once it runs.
// Without a fixed rate, its timers and _process follow the wall clock, so no run is deterministic, and none is faster than life.
func forGodot(program string, args []string, mode wire.Mode) (withFlags, env []string) {
	at, isGodot := godotFlagsIndex(program, args)
	if slices.Contains(args, "-e") || slices.Contains(args, "--editor") || !isGodot && !slices.Contains(args, fixedFPSFlag) {
		return args, nil
	}
	var flags []string
	if filepath.Base(program) == "open" && !slices.Contains(args, "--args") {
		flags = append(flags, "--args")
	}
	if !slices.Contains(args, fixedFPSFlag) {
		flags = append(flags, fixedFPSFlag, defaultFPS)
	}
	if flag := headlessFlag(args); isGodot && mode == wire.Headless && !slices.Contains(args, flag) && !drawsPictures() {
		flags = append(flags, flag)
	}
	// At a fixed rate the engine keeps no time, so the adapter has to. It takes 1 for the default rate.
	pace := valueOf(args, fixedFPSFlag)
	if pace == "" || pace == defaultFPS {
		pace = "1"
	}
	return slices.Concat(args[:at], flags, args[at:]), []string{"HITSTOP_PACE=" + pace}
}

// godotFlagsIndex returns where in the arguments Godot's own begin, and whether the command starts Godot.
func godotFlagsIndex(program string, args []string) (int, bool) {
	namesGodot := func(word string) bool { return strings.Contains(strings.ToLower(filepath.Base(word)), "godot") }
	if !slices.Contains(godotLaunchers, filepath.Base(program)) {
		return 0, namesGodot(program)
	}
	named := slices.IndexFunc(args, namesGodot)
	if filepath.Base(program) != "open" {
		return named + 1, named >= 0
	}
	if own := slices.Index(args, "--args"); own >= 0 {
		return own + 1, named >= 0
	}
	return len(args), named >= 0
}

func headlessFlag(args []string) string {
	settings, _ := os.ReadFile(filepath.Join(valueOf(args, "--path"), "project.godot")) // an export has none
	if godot3Project.Match(settings) {
		return "--no-window"
	}
	return "--headless"
}

// drawsPictures reports whether the user asked for the game's picture, and there is a display to draw it on.
func drawsPictures() bool {
	hasDisplay := runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	return hasDisplay && os.Getenv("HITSTOP_PICTURE") == "1"
}

// valueOf returns the argument after a flag, or "".
func valueOf(args []string, flag string) string {
	if at := slices.Index(args, flag); at >= 0 && at+1 < len(args) {
		return args[at+1]
	}
	return ""
}
