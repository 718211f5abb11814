//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
)

type ear struct{ heard []string }

func (e *ear) Play(cue string) { e.heard = append(e.heard, cue) }
func (e *ear) Err() error      { return nil }

func TestOnlyForwardPlayIsHeardAndTheMuteIsRemembered(t *testing.T) {
	request := program.WindowRequest{Path: writeFile(t, "coin.json", `{"frames": 3, "entities": [
		{"Transform": {}, "Collider": {"radius": 5}, "Player": {}}, {"Transform": {}, "Collider": {"radius": 5}, "Pickup": {}}]}`)}
	folders := privateFolders(t)
	hears := func(d *driver, move func(), want ...string) {
		t.Helper()
		e := new(ear)
		d.w.speaker = e
		move()
		d.until("the playing end", func() bool { return d.w.Mode() == debugger.Paused })
		if !slices.Equal(e.heard, want) {
			t.Errorf("heard %q, want %q", e.heard, want)
		}
	}
	d := launch(t, bundled(), request, folders)
	d.w.JumpToStart()
	hears(d, d.w.TogglePlay, "pickup")
	hears(d, d.w.ToggleReverse)
	hears(d, func() { d.w.StepFrame(true) })
	hears(d, d.w.JumpToEnd)
	d.w.actions.sound.run()
	d.close()
	d = launch(t, bundled(), request, folders)
	d.w.JumpToStart()
	hears(d, d.w.TogglePlay)
}
