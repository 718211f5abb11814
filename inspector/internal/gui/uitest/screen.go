//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

// Package uitest lets a test read the window as a person does: by its words.
package uitest

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

// Words are some text, or a control's name, and the rectangle that it takes.
type Words struct {
	Text     string
	From, To imgui.Vec2
}

// Center is where to click.
func (w Words) Center() imgui.Vec2 { return w.From.Add(w.To).Mul(0.5) }

// A Screen is one frame's words, in the order drawn.
type Screen []Words

// Find returns the last words drawn that are the text, or failing that the first that contain it.
// Menus and dialogs are drawn last.
func (s Screen) Find(text string) (Words, bool) {
	for _, w := range slices.Backward(s) {
		if w.Text == text {
			return w, true
		}
	}
	if i := slices.IndexFunc(s, func(w Words) bool { return strings.Contains(w.Text, text) }); i >= 0 {
		return s[i], true
	}
	return Words{}, false
}

// Has reports whether every one of the texts is on the screen.
func (s Screen) Has(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { _, found := s.Find(text); return !found })
}

// Within returns the words that start inside a rectangle.
func (s Screen) Within(from, to imgui.Vec2) (inside Screen) {
	for _, w := range s {
		if w.From.X >= from.X && w.From.Y >= from.Y && w.From.X < to.X && w.From.Y < to.Y {
			inside = append(inside, w)
		}
	}
	return inside
}

func (s Screen) String() string {
	texts := make([]string, len(s))
	for i, w := range s {
		texts[i] = w.Text
	}
	return strings.Join(texts, " | ")
}

// A Reader implements ui.Reader.
type Reader struct {
	// Done is given each finished frame.
	Done    func(Screen)
	partial Screen
}

// See notes some words.
func (r *Reader) See(text string, from, to imgui.Vec2) {
	r.partial = append(r.partial, Words{text, from, to})
}

// EndFrame hands the frame over.
func (r *Reader) EndFrame() {
	r.Done(r.partial)
	r.partial = nil
}
