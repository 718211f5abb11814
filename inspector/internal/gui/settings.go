//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/outfile"
)

// folders says where the window keeps things. An empty one keeps nothing.
type folders struct{ config, recovery string }

func userFolders() (f folders) {
	if dir, err := os.UserConfigDir(); err == nil {
		f.config = filepath.Join(dir, "hitstop")
	}
	if dir, err := os.UserCacheDir(); err == nil {
		f.recovery = filepath.Join(dir, "hitstop", "unsaved")
	}
	return f
}

const (
	settingsFile = "window.json"
	mostRecent   = 10
)

type settings struct {
	Layout string   `json:"layout"`
	Recent []string `json:"recent"`
	// Overlays holds those that the user has switched; the others keep their defaults.
	Overlays            map[string]bool `json:"overlays"`
	HideLegend          bool            `json:"hideLegend"`
	HideWhy             bool            `json:"hideWhy"`
	PlayThroughFindings bool            `json:"playThroughFindings"`
	Mute                bool            `json:"mute"`
}

// loadSettings falls back on the defaults: nothing in the file is worth refusing to start over.
func loadSettings(dir string) (s settings) {
	if data, err := os.ReadFile(filepath.Join(dir, settingsFile)); dir == "" || err != nil || json.Unmarshal(data, &s) != nil {
		s = settings{}
	}
	if s.Overlays == nil {
		s.Overlays = map[string]bool{}
	}
	return s
}

func (w *window) saveSettings() {
	w.settings.Layout = w.host.Layout()
	if w.folders.config == "" {
		return
	}
	data, err := json.MarshalIndent(w.settings, "", "\t")
	if err == nil {
		err = os.MkdirAll(w.folders.config, 0o777)
	}
	if err == nil {
		err = outfile.WriteBytes(filepath.Join(w.folders.config, settingsFile), data)
	}
	if err != nil {
		w.Notice, w.folders.config = "The layout will not be remembered: "+err.Error(), ""
	}
}

// remember puts a file first among the recent ones.
func (w *window) remember(path string) {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		recent := slices.DeleteFunc(w.settings.Recent, func(old string) bool { return old == full })
		w.settings.Recent = append([]string{full}, recent[:min(len(recent), mostRecent-1)]...)
		w.saveSettings()
	}
}

func (s *settings) shows(overlay view.Overlay) bool {
	if on, chosen := s.Overlays[overlay.Key]; chosen {
		return on
	}
	return overlay.Default
}

func (s *settings) overlays() (set view.Overlays) {
	for _, overlay := range view.AllOverlays() {
		if s.shows(overlay) {
			set |= overlay.Bit
		}
	}
	return set
}
