package bugtest_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/bugtest"
	"github.com/hitstop-go/hitstop/systems"
)

func Example() {
	var t printingTest // in a real test, the *testing.T
	const scene = "../../testdata/gallery/wall-ejection.json"

	fmt.Println("as it is:")
	bugtest.Run(t, systems.Game(), scene, "wall-ejection", bugtest.Options{})
	fmt.Println("with the cure:")
	bugtest.Run(t, systems.Game(), scene, "wall-ejection", bugtest.Options{Rules: []string{"sweep"}})
	// Output:
	// as it is:
	// FAIL: wall-ejection
	// with the cure:
}

// printingTest prints the first word of a failure.
type printingTest struct{ testing.TB }

func (printingTest) Helper()                  {}
func (printingTest) Name() string             { return "Example" }
func (printingTest) Context() context.Context { return context.Background() }

func (printingTest) Errorf(format string, args ...any) {
	verdict, _, _ := strings.Cut(fmt.Sprintf(format, args...), " ")
	fmt.Println("FAIL:", verdict)
}

// TestMain gives the recordings that failures leave behind a folder that is cleared away.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "bugtest")
	if err == nil {
		err = os.Setenv("TMPDIR", dir)
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder
	m.Run()
}
