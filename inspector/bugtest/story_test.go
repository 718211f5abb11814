package bugtest_test

import (
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/testkit/walkthrough"
)

func TestFromBugToTestToCure(t *testing.T) {
	shell := walkthrough.New(t)
	shell.MakeModule()
	shell.InstallInspector()
	shell.Run(0, "inspector run demo -o bug.hsr")
	if report := shell.Run(1, "inspector check bug.hsr"); !strings.Contains(report, "wall-ejection") {
		t.Fatalf("check printed\n%s", report)
	}
	runTest := lineAfter(t, shell.Run(0, "inspector shrink bug.hsr --check wall-ejection -o bug.json --test bugs"), "fixed:")

	// With no window, the command that the failure prints gives a summary; show takes the same arguments.
	seeIt := lineAfter(t, shell.Run(1, runTest), "See it with:")
	if summary := shell.Run(0, seeIt); !strings.Contains(summary, "wall-ejection") {
		t.Errorf("%s printed\n%s", seeIt, summary)
	}
	if moment := shell.Run(0, strings.Replace(seeIt, "inspector", "inspector show", 1)); !strings.Contains(moment, "Separated") {
		t.Errorf("the moment of %s is\n%s", seeIt, moment)
	}

	shell.Run(0, `sed -i.old 's/bugtest.Options{}/bugtest.Options{Rules: []string{"sweep"}}/' *_test.go`)
	if verdict := shell.Run(0, "go test -v"); !strings.Contains(verdict, "--- PASS: TestWallEjection") {
		t.Errorf("go test printed\n%s", verdict)
	}
}

func lineAfter(t *testing.T, output, heading string) string {
	t.Helper()
	_, rest, found := strings.Cut(output, heading+"\n")
	if !found {
		t.Fatalf("there is no %q in\n%s", heading, output)
	}
	line, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(line)
}
