package examples

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/testkit/walkthrough"
)

const engine, oldVersion = "github.com/hajimehoshi/ebiten/v2", "v2.0.0-old"

// serveOldEngine makes a folder a module proxy, with a stand-in for an old release of the engine.
func serveOldEngine(t *testing.T, dir string) {
	t.Helper()
	const goMod = "module " + engine + "\n"
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	for name, text := range map[string]string{"go.mod": goMod, "ebiten.go": "package ebiten\n"} {
		file, err := files.Create(engine + "@" + oldVersion + "/" + name)
		if err == nil {
			_, err = io.WriteString(file, text)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	release := filepath.Join(dir, engine, "@v", oldVersion)
	if err := errors.Join(files.Close(), os.MkdirAll(filepath.Dir(release), 0o777), os.WriteFile(release+".zip", archive.Bytes(), 0o666),
		os.WriteFile(release+".mod", []byte(goMod), 0o666), os.WriteFile(release+".info", fmt.Appendf(nil, `{"Version": %q}`, oldVersion), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestTheWorkspaceKeepsTheGamesEngine(t *testing.T) {
	shell, proxy := walkthrough.New(t), t.TempDir()
	shell.InstallInspector()
	serveOldEngine(t, proxy)
	// The stand-in goes into a module cache of its own, which is filled from the usual one.
	// A workspace reads the go.mod of every module in the graph, which is more than a build downloads, so the usual proxy comes last.
	usual, err := exec.CommandContext(t.Context(), "go", "env", "GOPROXY").Output()
	if err != nil {
		t.Fatal(err)
	}
	private := fmt.Sprintf(`GOPROXY="file://%s,file://$(go env GOMODCACHE)/cache/download,%s" GOMODCACHE=%q GOSUMDB=off GOFLAGS=-modcacherw `, proxy, bytes.TrimSpace(usual), t.TempDir())
	keepsEngine := func() bool {
		return strings.HasSuffix(shell.Run(0, private+"go list -f '{{.Dir}}' "+engine), "@"+oldVersion+"\n")
	}
	shell.Run(0, "go mod init game && go mod edit -require "+engine+"@"+oldVersion)

	if shell.Run(0, `go work init . "$HITSTOP"`); keepsEngine() {
		t.Error("a plain workspace keeps the game's engine, which the manual says it does not")
	}
	if shell.Run(0, fmt.Sprintf("go work edit -replace %s=%[1]s@%s", engine, oldVersion)); !keepsEngine() {
		t.Error("the manual's pin does not keep the game's engine")
	}
	if shell.Run(0, "rm go.work && inspector init"); !keepsEngine() {
		t.Error("init does not keep the game's engine")
	}
	if imports := shell.Run(0, `go -C "$HITSTOP" list -deps ./replay`); strings.Contains(imports, "ebiten") {
		t.Errorf("the recorder needs an engine:\n%s", imports)
	}
}
