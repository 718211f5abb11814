package bugtest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/bugtest"
	"github.com/hitstop-go/hitstop/inspector/check"
	"github.com/hitstop-go/hitstop/replay"
	"github.com/hitstop-go/hitstop/systems"
)

// failures collects what would have failed a test.
type failures struct {
	testing.TB
	all string
}

func (f *failures) Errorf(format string, args ...any) { f.all += fmt.Sprintf(format, args...) }

func run(t *testing.T, checkName string, options bugtest.Options) string {
	t.Helper()
	f := &failures{TB: t}
	bugtest.Run(f, systems.Game(), "../../testdata/gallery/"+checkName+".json", checkName, options)
	return f.all
}

func TestASkippedCheckFails(t *testing.T) {
	got := run(t, "wall-ejection", bugtest.Options{Roles: replay.Roles{Solid: "Renamed"}})
	if !strings.Contains(got, "wall-ejection was skipped") || !strings.Contains(got, `"Renamed"`) {
		t.Errorf("the failure is %q", got)
	}
}

func TestTolerancesReachTheCheck(t *testing.T) {
	if got := run(t, "jitter", bugtest.Options{}); !strings.HasPrefix(got, "jitter in frame") {
		t.Errorf("with the defaults, the failure is %q", got)
	}
	if got := run(t, "jitter", bugtest.Options{Tolerances: check.Tolerances{Jitter: 100}}); got != "" {
		t.Errorf("with a wide tolerance, the failure is %q", got)
	}
}
