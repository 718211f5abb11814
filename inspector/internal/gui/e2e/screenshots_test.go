//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package e2e

import (
	"flag"
	"path/filepath"
	"testing"
)

var update = flag.Bool("update", false, "write the manual's screenshots to docs/images")

func pictureFolder(t *testing.T) string {
	if *update {
		return "../../../../docs/images"
	}
	return t.TempDir()
}

// TestScreenshots walks through the tutorial. Without -update the pictures are thrown away.
func TestScreenshots(t *testing.T) {
	dir := pictureFolder(t)
	u := sitDown(t, 1280, 720)
	take := func(name string, texts ...string) {
		u.see(texts...)
		u.Move(900, 4) // where nothing has a tooltip
		u.WaitStill()
		u.Screenshot(filepath.Join(dir, name+".png"))
	}
	u.launch()
	take("hit", "MTV depth 2.89", "wall-ejection", "trail")
	u.click("wall-ejection")
	take("finding", "Knockback moved it 25 right", "path taken")
	u.click("Try sweep")
	u.see("No findings on this branch")
	u.click("Branches")
	take("fix", "The runs diverge in frame 249", "other run")
}
