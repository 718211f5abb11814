package link

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// launchers ask something else to start a program, and end before it has connected.
var launchers = []string{"open", "xdg-open", "gio", "gtk-launch", "flatpak", "steam", "cmd", "explorer"}

func isLauncher(program string) bool {
	name := strings.ToLower(filepath.Base(program))
	return slices.Contains(launchers, strings.TrimSuffix(name, ".exe"))
}

// ProgramPath finds a COMMAND's program. Windows users write game.exe for the one in this folder, which Go alone refuses.
// A name with no extension is still refused there, so that a project cannot put its own "love" in the place of the engine.
func ProgramPath(name string) (string, error) {
	path, err := exec.LookPath(name)
	if errors.Is(err, exec.ErrDot) && filepath.Ext(name) != "" {
		return filepath.Abs(path)
	}
	return path, err
}

// batchLine spells a call of a .cmd or .bat file, such as npm. Their arguments pass through cmd.exe, where
// the & of a URL would start another command. Quotes prevent that, but nothing can protect a quote or a variable.
func batchLine(words []string) (string, error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		if strings.ContainsAny(word, "\"\r\n") || strings.Count(word, "%") > 1 {
			return "", fmt.Errorf("a batch file cannot be given the argument %s; run the program that it runs", text.Quote(word))
		}
		// A backslash before the closing quote would escape it for the program that the file runs.
		quoted[i] = `"` + word + strings.Repeat(`\`, len(word)-len(strings.TrimRight(word, `\`))) + `"`
	}
	return `cmd.exe /d /v:off /s /c "` + strings.Join(quoted, " ") + `"`, nil
}

func environment(ticket wire.Ticket) []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, wire.TraceVariable+"=") })
	if ticket.Mode == wire.Headless {
		// Of two values for a name the last counts, so these give way to the user's.
		env = append(headlessVariables(runtime.GOOS), env...)
	}
	return append(env, wire.TicketVariable+"="+ticket.String())
}

// headlessVariables keep a game on SDL silent, and out of the way of someone who is working while it runs.
func headlessVariables(goos string) []string {
	quiet := []string{
		"SDL_AUDIODRIVER=dummy", "ALSOFT_DRIVERS=null",
		"SDL_MAC_BACKGROUND_APP=1", "SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN=1", "SDL_WINDOW_ACTIVATE_WHEN_SHOWN=0",
	}
	// Only on Linux does this driver have OpenGL, which LÖVE cannot start without.
	if goos == "linux" {
		return append(quiet, "SDL_VIDEODRIVER=offscreen")
	}
	return quiet
}
