package xtest

import (
	"os"
	"os/exec"
	"testing"
)

// ShownBy opens a local page in headless Chromium, lets its scripts run, and returns its document.
func ShownBy(t testing.TB, address string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("a browser is slow to start")
	}
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--virtual-time-budget=20000", "--dump-dom", address,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium will not start as root otherwise
	}
	document, err := exec.CommandContext(t.Context(), "chromium", args...).Output()
	if err != nil {
		t.Fatalf("chromium: %v", err)
	}
	return string(document)
}
