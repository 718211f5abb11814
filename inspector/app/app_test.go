package app_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const runExample = "HITSTOP_RUN_EXAMPLE"

// TestMain can run the example as a program, since it never returns.
func TestMain(m *testing.M) {
	if os.Getenv(runExample) != "" {
		Example()
	}
	m.Run()
}

func TestExampleIsAnInspectorWithItsOwnRoles(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "why", "demo", "--entity", "1", "--at", "5")
	cmd.Env = append(cmd.Environ(), runExample+"=1")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "Roll moved it 1 right") {
		t.Errorf("%v:\n%s", err, out)
	}
}
