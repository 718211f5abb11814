//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"errors"

	"github.com/AllenDang/cimgui-go/imgui"
)

// A speaker is a *sound.Speaker, or a test's ear.
type speaker interface {
	Play(cue string)
	Err() error
}

func (w *window) playCues() {
	for _, cue := range w.Cues() {
		if !w.settings.Mute {
			w.speaker.Play(cue)
		}
	}
}

func (w *window) soundAction() *action {
	a := w.toggle("Sound", "Play the game's Sound cues, live and in forward playback", imgui.KeyM, &w.settings.Mute)
	a.blocked = func() error {
		if w.speaker.Err() != nil {
			return errors.New("there is no sound device")
		}
		return nil
	}
	return a
}
