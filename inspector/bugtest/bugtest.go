// Package bugtest keeps a collision bug as a Go test. The inspector writes
// such tests from a finding; they need no window and no cgo.
package bugtest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/check"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/replay"
)

// Options adjusts a run. The zero value runs the scene as it is.
type Options struct {
	// Rules lists optional rules to switch on, beside those that the scene does.
	Rules []string
	// Roles and Checks are the game's own, as given to package app.
	Roles  replay.Roles
	Checks []check.Check
	// Tolerances are those of the check, if the finding needed others than the defaults.
	Tolerances check.Tolerances
	// Command is how the message of a failure starts the inspector. Empty means "inspector".
	Command string
}

// Run plays a scene, and fails the test if the named check finds anything or a
// system panics. It then leaves the recording in the temporary folder, and
// prints the command that opens it at that moment. It also fails if the check
// is skipped, as when a renamed component leaves it nothing to look at.
func Run(t testing.TB, g ecs.Game, scenePath, checkName string, options Options) {
	t.Helper()
	recording, err := record(t, g, scenePath, options)
	if recording == nil {
		t.Fatal(err)
		return
	}
	defer recording.Close() //nolint:errcheck // it is a temporary copy
	if p := (*target.Panic)(nil); errors.As(err, &p) {
		t.Errorf("%v\n%s", p, keep(t, recording, options, fmt.Sprintf("%d:%s", p.Frame, p.System)))
		return
	}
	result, err := check.Scan(t.Context(), (*replay.Recording)(recording), check.Options{Enable: []string{checkName}, Custom: options.Checks, Tolerances: options.Tolerances})
	switch {
	case err != nil:
		t.Fatal(err)
	case len(result.Skipped) > 0:
		t.Errorf("%s was skipped, so this test proves nothing: %s", checkName, result.Skipped[0].Reason)
	case len(result.Findings) > 0:
		f := result.Findings[0]
		t.Errorf("%s in frame %d: %s\n%s", f.Check, f.Frame, f.Message, keep(t, recording, options, fmt.Sprintf("%d:%s", f.Frame, f.System)))
	}
}

func record(t testing.TB, g ecs.Game, scenePath string, options Options) (*tape.Recording, error) {
	scene, err := source.ReadScene(scenePath)
	if err != nil {
		return nil, err
	}
	set, err := roles.FromFields(options.Roles)
	if err != nil {
		return nil, err
	}
	var rules []target.Edit
	for _, name := range options.Rules {
		rules = append(rules, target.SwitchRule{Name: name, On: true})
	}
	return lab.RecordScene(t.Context(), live.New(g).WithRoles(set), scenePath, scene, rules...)
}

// keep saves the recording where it outlives the test, and says how to open it.
func keep(t testing.TB, recording *tape.Recording, options Options, position string) string {
	dir, err := os.MkdirTemp("", "hitstop-") //nolint:usetesting // t.TempDir is deleted when the test ends
	path := filepath.Join(dir, regexp.MustCompile(`\W+`).ReplaceAllString(t.Name(), "_")+".hsr")
	if err == nil {
		err = outfile.Write(path, func(out io.Writer) error { return tape.Save(t.Context(), out, recording, nil) })
	}
	if err != nil {
		return fmt.Sprintf("The recording could not be kept: %v", err)
	}
	return "See it with:\n\t" + strings.Join([]string{cmp.Or(options.Command, "inspector"), text.ShellWord(path), "--at", text.ShellWord(position)}, " ")
}
