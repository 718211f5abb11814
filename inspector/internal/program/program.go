// Package program is what one build of the inspector hands to its two front
// ends, the command line and the window.
package program

import (
	"errors"
	"io"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

// A Program is an inspector and the game that is linked into it.
type Program struct {
	// Name is the command's, and Version is Hitstop's.
	Name, Version string
	// Game is nil if none is linked in.
	Game target.Game
	// Demo is opened when no file is named. It has no Data if there is none.
	Demo    Example
	Gallery []Example
	Checks  []checks.Custom
	Test    lab.TestSetup
	// SettingsFile, if set, is used in place of the one beside the game. It may be settings.None.
	SettingsFile string
}

// An Example is a scene or trace that is built in.
type Example struct {
	Name, About string
	Data        []byte
}

// A Link asks for a game outside the program. The zero value asks for none.
type Link struct {
	// Command starts the game. With Listen, the user does.
	Command []string
	Listen  bool
	// Timeout, if set, replaces the link's time limits.
	Timeout time.Duration
	// RealSaves lets a game that nobody plays use its real save files.
	RealSaves bool
	// Output gets what the game prints while a person plays it.
	Output io.Writer
}

// Wanted reports whether there is a game to link to.
func (l Link) Wanted() bool { return l.Listen || len(l.Command) > 0 }

// A WindowRequest is what the command line asks the window to open.
type WindowRequest struct {
	// Path is the file to open, unless Example has data.
	Path    string
	Example Example
	Follow  bool
	Link    Link
	// At is a position, and Entity an id or label to select. Both are optional.
	At, Entity string
	// Run picks one of the file's runs, from 1. With 0, each is a branch.
	Run int
	// Compare and CompareExample likewise give a run to draw over the first as ghosts.
	Compare        string
	CompareExample Example
	// Roles are in canonical spelling.
	Roles map[string]string
}

// A Window opens the window, and returns when it has closed.
type Window func(Program, WindowRequest) error

// The reasons that a Window cannot open, after which the command line still has something to offer.
var (
	ErrNoDisplay = errors.New("there is no display to open a window on")
	ErrNoWindow  = errors.New("this build has no window, which needs cgo on Linux or Windows (amd64) or macOS")
)
