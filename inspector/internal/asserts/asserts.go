// Package asserts makes checks of the rules that a user writes in the settings. docs/asserts.md describes them.
package asserts

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/internal/text"
)

// An Assert says that Never must not come true, or what must or must not happen to an entity After something has.
type Assert struct {
	Name                 string
	Never, After, Expect string
	// Within counts frames from After, or is Forever.
	Within int64
}

// Forever is the Within of an assert that gives none.
const Forever = -1

// UntilName is the name of the assert that a hunt's recording carries.
const UntilName = "until"

// Validate reports what an assert lacks, or a mistake in a condition that shows without a recording.
func (a Assert) Validate() error {
	switch {
	case strings.TrimSpace(a.Name) == "":
		return errors.New(`an assert needs a "name"`)
	case (a.Never == "") == (a.Expect == ""):
		return errors.New(`an assert needs either "never" or "expect"`)
	case a.After == "" && (a.Expect != "" || a.Within != Forever):
		return errors.New(`"expect" and "within" need an "after" to count from`)
	case a.Expect != "" && a.Within == Forever:
		return errors.New(`"expect" needs a "within", in frames`)
	}
	for _, source := range a.conditions() {
		if err := condition.Validate(source); err != nil {
			return fmt.Errorf("the condition %s: %w", text.Quote(source), err)
		}
	}
	return nil
}

func (a Assert) conditions() []string {
	return slices.DeleteFunc([]string{a.After, a.Never, a.Expect}, func(source string) bool { return source == "" })
}

// Check returns a valid assert as a check.
func (a Assert) Check() checks.Custom {
	finds := a.Never + " comes true."
	switch {
	case a.Expect != "":
		finds = fmt.Sprintf("%s does not hold within %s of %s.", a.Expect, text.Count(int(a.Within), "frame"), a.After)
	case a.After != "":
		finds = fmt.Sprintf("%s holds after %s.", a.Never, a.After)
	}
	return checks.Custom{Info: checks.Info{Name: a.Name, Finds: text.Clean(finds)}, Assert: func() checks.Assert { return &watch{Assert: a} }}
}
