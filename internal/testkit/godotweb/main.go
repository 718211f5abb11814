// Godotweb stands in for the program "godot" where only Godot 4's web export template can be had.
// It runs the project in the current folder in headless Chromium, with its own arguments, environment, output
// and exit status. scripts/godot4-web.sh builds it, beside the template's index.js and index.wasm.
// With GODOTWEB_WINDOW=1 it has a window, whose top-left corner is the game's, and takes real input.
package main

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

//go:embed page.html
var page []byte

func main() {
	status, err := run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "godotweb:", err)
		status = 2
	}
	os.Exit(status)
}

func run() (int, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	exited := make(chan int, 1)
	site, err := newSite(exited)
	if err != nil {
		return 0, err
	}
	// The secret path keeps the project and the link's token from other users of the machine.
	secret := "/" + rand.Text()
	server := httptest.NewServer(http.StripPrefix(secret, site))
	defer server.Close()

	profile, err := os.MkdirTemp("", "godotweb")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(profile) }()
	flags := strings.Fields("--disable-gpu --enable-unsafe-swiftshader --disable-quic --no-first-run --mute-audio " +
		"--disable-background-networking --disable-component-update --disable-sync --disable-hang-monitor")
	if os.Getenv("GODOTWEB_WINDOW") == "1" && !slices.Contains(os.Args, "--headless") {
		flags = append(flags, "--kiosk")
	} else {
		flags = append(flags, "--headless")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	browser := exec.CommandContext(ctx, "chromium", append(flags, "--user-data-dir="+profile, server.URL+secret+"/")...)
	browser.Cancel = func() error { return browser.Process.Signal(syscall.SIGTERM) }
	if err := browser.Start(); err != nil {
		return 0, err
	}
	closed := make(chan struct{})
	go func() {
		err = browser.Wait()
		close(closed)
	}()
	select {
	case status := <-exited:
		stop()
		<-closed
		return status, nil
	case <-closed:
		if ctx.Err() != nil {
			return 0, nil
		}
		return 0, errors.Join(errors.New("the browser closed"), err)
	}
}

func newSite(exited chan<- int) (http.Handler, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	template := filepath.Dir(self)
	loader, err := os.ReadFile(filepath.Join(template, "index.js"))
	if err != nil {
		return nil, err
	}
	// The loader keeps the engine's environment and files to itself.
	loader = bytes.Replace(loader, []byte("var ENV={};"), []byte("var ENV=host.env;host.files=FS;"), 1)
	if slices.Contains(os.Args, "--headless") {
		// Told of a new size, the template takes its headless display for the browser's, and calls whatever lies in that memory.
		const sizeUpdate = "function _godot_js_display_size_update(){"
		loader = bytes.Replace(loader, []byte(sizeUpdate), []byte(sizeUpdate+"return 0;"), 1)
	}
	var pack bytes.Buffer
	archive := zip.NewWriter(&pack)
	if err := errors.Join(archive.AddFS(os.DirFS(".")), archive.Close()); err != nil {
		return nil, err
	}
	host, err := json.Marshal(struct {
		Args []string          `json:"args"`
		Env  map[string]string `json:"env"`
	}{os.Args[1:], gameEnvironment()})
	if err != nil {
		return nil, err
	}

	site := http.NewServeMux()
	serve := func(pattern, kind string, content []byte) {
		site.HandleFunc("GET "+pattern, func(w http.ResponseWriter, _ *http.Request) {
			// Only an isolated page may share memory with its worker.
			w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
			w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
			w.Header().Set("Content-Type", kind)
			_, _ = w.Write(content)
		})
	}
	serve("/{$}", "text/html", page)
	serve("/index.js", "text/javascript", append(fmt.Appendf(nil, "const host = %s;\n", host), loader...))
	serve("/game.zip", "application/zip", pack.Bytes())
	site.HandleFunc("GET /index.wasm", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(template, "index.wasm"))
	})
	site.HandleFunc("POST /print", func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(os.Stdout, r.Body) })
	site.HandleFunc("POST /trace", func(_ http.ResponseWriter, r *http.Request) {
		if trace, err := io.ReadAll(r.Body); err != nil || appendTo(os.Getenv("HITSTOP_TRACE"), trace) != nil {
			exited <- 2
		}
	})
	site.HandleFunc("POST /exit", func(_ http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.URL.Query().Get("status"))
		exited <- status
	})
	return site, nil
}

// appendTo does for the real file what the adapter did for the browser's, which starts empty.
func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func gameEnvironment() map[string]string {
	env := map[string]string{}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "HITSTOP_") || strings.HasPrefix(name, "CROWD_") {
			env[name] = value
		}
	}
	return env
}
