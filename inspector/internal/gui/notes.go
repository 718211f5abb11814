//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// A notesDialog edits the bookmark of one frame, and the note on the whole run.
type notesDialog struct {
	frame           int64
	bookmark, about string
}

func (w *window) askForNotes() {
	w.Pause()
	d := &notesDialog{frame: w.Cursor().Frame(), about: w.Branch().Recording.Meta().About}
	for _, b := range w.Bookmarks() {
		if b.Frame == d.frame {
			d.bookmark = b.Text
		}
	}
	w.dialogs.open(d)
}

func (d *notesDialog) heading() string { return fmt.Sprint("Bookmark frame ", d.frame) }

func (d *notesDialog) draw(w *window) bool {
	ui.Text(ui.Dim, "What happens in this frame. With no text, it has no bookmark.")
	if imgui.IsWindowAppearing() {
		imgui.SetKeyboardFocusHere()
	}
	entered := ui.Field("Bookmark's text", "", &d.bookmark, ui.Em(30))
	ui.Text(ui.Dim, "A note on the whole run, which a shared page shows first.")
	entered = ui.Field("Note", "", &d.about, ui.Em(30)) || entered
	if ui.Button("Keep", "Keep them with the recording  (Enter)") || entered {
		w.SetBookmark(d.frame, strings.TrimSpace(d.bookmark))
		w.SetNote(d.about)
		w.Notice = "Save the recording to keep its bookmarks and its note  (Ctrl+S)."
		return true
	}
	return cancelButton()
}

// drawBookmarks hangs a flag from the timeline's ruler for each, and returns the text of the one under the pointer.
func drawBookmarks(bookmarks []tape.Bookmark, r ruler, all lane) (pointed string) {
	for _, b := range bookmarks {
		x, size, list := r.x(float64(b.Frame)+0.5), ui.Em(0.6), imgui.WindowDrawList()
		list.AddRectFilled(ui.V(x, all.top), ui.V(x+1, all.bottom), ui.Plain)
		list.AddTriangleFilled(ui.V(x, all.top), ui.V(x+size, all.top+size/2), ui.V(x, all.top+size), ui.Plain)
		ui.Seen("bookmark "+text.Clean(b.Text), ui.V(x, all.top))
		if off := imgui.MousePos().X - x; off > -size/2 && off < size {
			pointed = text.Clean(b.Text)
		}
	}
	return pointed
}

// listBookmarks gives each a line that goes to its frame.
func listBookmarks(w *window) {
	for i, b := range w.Bookmarks() {
		imgui.PushIDInt(int32(i))
		if ui.Link(ui.Accent, ui.Fit(fmt.Sprintf("Bookmark at frame %d: %s", b.Frame, text.Clean(b.Text)), imgui.ContentRegionAvail().X), "Go there") {
			w.Jump(tape.EndOf(b.Frame))
		}
		imgui.PopID()
	}
}

// askToShare shares the frames that the timeline shows.
func (w *window) askToShare() {
	frames, _ := w.Branch().Recording.Frames()
	if shown := (ruler{timeAxis: &w.axis}); w.axis.zoomed {
		frames = tape.Range{From: shown.firstFrame(), To: shown.lastFrame()}
	}
	w.browse(browser{title: fmt.Sprintf("Share %v as a page", frames), verb: "Share", saves: ".html", name: "bug.html"}, func(path string) { w.Share(path, frames) })
}
