package link

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// browserVariable names the browser to use in place of the first that is found.
const browserVariable = "HITSTOP_BROWSER"

// A windowSize is a page's width and height in CSS pixels, or zeros if they are not known.
type windowSize [2]int

var defaultWindow = windowSize{1280, 800}

func findBrowser() (string, error) {
	if chosen := os.Getenv(browserVariable); chosen != "" {
		if _, err := exec.LookPath(chosen); err != nil {
			return "", fmt.Errorf("%s is %s, which cannot be run: %w", browserVariable, text.Quote(chosen), errors.Unwrap(err))
		}
		return chosen, nil
	}
	for _, name := range usualBrowsers(runtime.GOOS) {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("a page needs Chrome, Chromium, Edge or Brave, and none was found; install one, or put its path in " + browserVariable)
}

// usualBrowsers all take Chromium's flags.
func usualBrowsers(goos string) (names []string) {
	switch goos {
	case "darwin":
		for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			names = append(names, "/Applications/"+name+".app/Contents/MacOS/"+name)
		}
	case "windows":
		for _, name := range []string{`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if folder := os.Getenv(variable); folder != "" {
					names = append(names, filepath.Join(folder, name))
				}
			}
		}
	}
	return append(names, "google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "brave-browser")
}

func browserFlags(profile string, mode wire.Mode, window windowSize) []string {
	if window == (windowSize{}) {
		window = defaultWindow
	}
	flags := []string{
		"--user-data-dir=" + profile, fmt.Sprintf("--window-size=%d,%d", window[0], window[1]),
		// A new profile would greet the user, ask for the keychain, and call home.
		"--no-first-run", "--no-default-browser-check", "--password-store=basic", "--use-mock-keychain", "--log-level=3",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--disable-features=Translate",
		// A replay has no click to unlock the sound, and often runs behind the inspector's window.
		"--autoplay-policy=no-user-gesture-required", "--disable-background-timer-throttling", "--disable-renderer-backgrounding",
		"--disable-backgrounding-occluded-windows",
		// With no GPU, a game would lose WebGL and take another path than the one that was played.
		"--enable-unsafe-swiftshader",
	}
	if mode == wire.Headless {
		flags = append(flags, "--headless", "--mute-audio")
	}
	// As root, which is usual in a container, the browser does not start with its sandbox. The second flag hides a banner about that.
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox", "--test-type")
	}
	return flags
}
