//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/text"
)

// drawBanners lays what went wrong over the top of the viewport, where it cannot be missed.
func (w *window) drawBanners(origin, size imgui.Vec2) {
	imgui.SetCursorScreenPos(origin.Add(ui.V(ui.Em(0.6), ui.Em(2.4))))
	imgui.BeginGroup()
	defer imgui.EndGroup()
	width := size.X - ui.Em(1.2)
	if w.Failure != nil {
		draw := banner
		if _, mild := errors.AsType[*debugger.Warning](w.Failure); mild {
			draw = offer
		}
		draw("failure", width, ui.Sentence(w.Failure), func() {
			if ui.Button("Dismiss", "Dismiss  (Esc)") {
				w.Failure = nil
			} else if imgui.SameLine(); ui.Button("Copy", "Copy this message") {
				w.copy("the message", w.Failure.Error())
			}
		})
	}
	if !w.Ready() {
		return
	}
	if w.GuessesFields() {
		drawOfferOfGuesses(w, width)
	}
	for _, b := range w.Branches() {
		if b.Outdated {
			drawOfferOfNewRun(w, b, width)
			break
		}
	}
	if p := debugger.PanicAt(w.Cursor(), w.Lens()); p.Exists() {
		message, _ := p.Member("message").Text()
		stack, _ := p.Member("stack").Text()
		banner("panic", width, fmt.Sprintf("%s panicked here: %s", w.Cursor().Step().System, message), func() {
			if ui.Button("Copy the stack", "The recording is whole up to this point, and can be rewound and saved") {
				w.copy("the stack", stack)
			}
		})
	}
}

func drawOfferOfNewRun(w *window, b *debugger.Branch, width float32) {
	offer("outdated", width, text.Clean(filepath.Base(b.Path))+" has been written again. The run that you opened is kept whole.", func() {
		if ui.Button("Open the new run", "Add it as a branch, beside the one that is open") {
			w.OpenNewRun(b)
		} else if imgui.SameLine(); ui.Button("Stay", "Go on with the run that is open") {
			b.Outdated = false
		}
	})
}

// banner tells of something that went wrong.
func banner(name string, width float32, message string, buttons func()) {
	const background = 0xF22E2A52
	drawBanner(name, width, background, ui.Bad, message, buttons)
}

// offer is a calmer banner, for a choice or a warning.
func offer(name string, width float32, message string, buttons func()) {
	drawBanner(name, width, ui.Fade(ui.Panel, 242), ui.Accent, message, buttons)
}

func drawBanner(name string, width float32, background, border ui.Color, message string, buttons func()) {
	imgui.PushStyleColorU32(imgui.ColChildBg, background)
	imgui.PushStyleColorU32(imgui.ColBorder, ui.Fade(border, 160))
	if imgui.BeginChildStrV(name, ui.V(width, 0), imgui.ChildFlagsBorders|imgui.ChildFlagsAutoResizeY, 0) {
		for line := range strings.Lines(text.Shorten(message, 600)) {
			ui.Wrapped(ui.Plain, strings.TrimSuffix(line, "\n"))
		}
		buttons()
	}
	imgui.EndChild()
	imgui.PopStyleColorV(2)
}
