//go:build cgo && linux && amd64

package e2e

import (
	"debug/pe"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// windowsBuild returns these tests as built for Windows, which TestMain makes the inspector.
func windowsBuild(t *testing.T) string {
	exe := os.Getenv("HITSTOP_TEST_EXE")
	if exe == "" {
		t.Skip("make test-windows runs this")
	}
	return exe
}

func onDriveZ(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

func TestUnderWineTheWindowSavesOverTheFileThatItHasOpen(t *testing.T) {
	exe := windowsBuild(t)
	wine, err := filepath.Abs("../../../../scripts/wine.sh")
	if err != nil {
		t.Fatal(err)
	}
	u := sitDown(t, 1280, 720)
	u.screenFile = filepath.Join(t.TempDir(), "screen.json")
	u.Setenv(screenVariable, onDriveZ(u.screenFile))
	u.Process = u.Launch(wine, exe)
	u.see("MTV depth 2.89", "knockback 150/s")
	// The clock of package time gives 0.0 µs to nearly every system.
	if times := regexp.MustCompile(`\| ([1-9][\d.]*|0\.[1-9]) µs`).FindAllString(u.screen().String(), -1); len(times) < 5 {
		t.Errorf("few systems took any time: %v", u.screen())
	}

	// Wine's frames are slow, and keys that fall into one have no order.
	answer := func(key, path string) {
		u.Key(key)
		u.see("File name")
		u.WaitStill()
		time.Sleep(time.Second)
		u.Type(path)
		time.Sleep(time.Second)
		u.WaitStill()
		u.Key("Return")
	}
	path := onDriveZ(filepath.Join(u.Dir, "a hit.hsr"))
	answer("ctrl+s", path)
	u.see("Saved frames 0 to 600")
	answer("ctrl+o", `"`+path+`"`)
	u.see("a hit.hsr")
	u.WaitTitle("a hit.hsr")
	answer("ctrl+s", path)
	u.see("Replace it?")
	u.WaitStill()
	time.Sleep(time.Second)
	u.Key("Return")
	u.see("Saved frames 0 to 600")
	u.click("wall-ejection")
	u.see("Knockback moved it 25 right")
	if u.RequestClose(); u.Wait() != 0 {
		t.Errorf("the window did not close cleanly: %s", u.Output())
	}
	if left, _ := os.ReadDir(u.Dir); len(left) != 1 {
		t.Errorf("saving left %v", left)
	}
}

func TestUnderWineNoLibraryOfMinGWIsNeeded(t *testing.T) {
	file, err := pe.Open(windowsBuild(t))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // it was only read
	symbols, err := file.ImportedSymbols()
	if err != nil || len(symbols) == 0 {
		t.Fatalf("%d symbols are imported: %v", len(symbols), err)
	}
	for _, symbol := range symbols {
		if strings.Contains(symbol, ":lib") {
			t.Fatalf("it imports %s", symbol)
		}
	}
}
