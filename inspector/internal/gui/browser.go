//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package gui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/inspector/internal/gui/ui"
)

// browser is the dialog that picks a file or a folder.
type browser struct {
	title, verb string
	// saves is the extension to add to a name that has none. It is empty when the file must exist.
	saves  string
	folder bool
	name   string

	chosen    func(path string)
	dir       string
	entries   []os.DirEntry
	problem   string
	replacing string // the path that the user has been warned about
	focus     bool
}

func (w *window) browse(b browser, chosen func(path string)) {
	dir, _ := os.Getwd() // without one, the list says why
	if current := w.Branch(); current != nil && current.Path != "" && !b.folder {
		dir = filepath.Dir(current.Path)
	}
	b.chosen = chosen
	b.enter(dir)
	w.dialogs.open(&b)
}

func (b *browser) heading() string { return b.title }

var openable = []string{".hsr", ".jsonl", ".ndjson", ".json", ".jsonc", ".gz", ".html"}

func (b *browser) enter(dir string) {
	b.dir, _ = filepath.Abs(dir)
	entries, err := os.ReadDir(b.dir)
	b.problem, b.focus = ui.Sentence(err), true
	b.entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		listed := b.isDir(e) || !b.folder && slices.Contains(openable, strings.ToLower(filepath.Ext(e.Name())))
		return !listed || strings.HasPrefix(e.Name(), ".")
	})
	slices.SortStableFunc(b.entries, func(x, y os.DirEntry) int { return strings.Compare(b.rank(x), b.rank(y)) })
}

func (b *browser) isDir(e os.DirEntry) bool {
	if e.Type()&os.ModeSymlink == 0 {
		return e.IsDir()
	}
	info, err := os.Stat(filepath.Join(b.dir, e.Name()))
	return err == nil && info.IsDir()
}

func (b *browser) rank(e os.DirEntry) string {
	if b.isDir(e) {
		return "0" + strings.ToLower(e.Name())
	}
	return "1" + strings.ToLower(e.Name())
}

func (b *browser) draw(*window) bool {
	width := ui.Em(38)
	if ui.Button("Up", "Go to the folder above") {
		b.enter(filepath.Dir(b.dir))
	}
	imgui.SameLine()
	ui.Text(ui.Dim, ui.Fit(b.dir, width-ui.Em(3)))
	accepted := false
	imgui.PushStyleColorU32(imgui.ColChildBg, ui.Canvas)
	ui.Child("files", ui.V(width, ui.Em(17)), func() { accepted = b.drawEntries() })
	imgui.PopStyleColor()
	if b.focus && !imgui.IsMouseDown(imgui.MouseButtonLeft) {
		imgui.SetKeyboardFocusHere()
		b.focus = false
	}
	hint := "A file's name, or a whole path"
	if b.folder {
		hint = "This folder, or type another"
	}
	accepted = ui.Field("File name", hint, &b.name, width) || accepted
	if b.problem != "" {
		paragraph(ui.Changed, b.problem)
	}
	verb := b.verb
	if b.replacing == b.path() {
		verb = "Replace"
	}
	if ui.Button(verb, verb+"  (Enter)") || accepted {
		return b.accept()
	}
	return cancelButton()
}

func (b *browser) drawEntries() (accepted bool) {
	next := ""
	if len(b.entries) == 0 && b.folder {
		ui.Hint("There are no folders in this one.")
	} else if len(b.entries) == 0 {
		ui.Hint("There are no recordings, traces, scenes or folders here.")
	}
	ui.Table("entries", imgui.TableFlagsPadOuterX, []float32{-1}, func() {
		for i := range ui.Rows(len(b.entries), -1) {
			e := b.entries[i]
			clicked := ui.Row(e.Name() == b.name)
			doubled := imgui.IsItemHovered() && imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft)
			if b.isDir(e) {
				ui.Fitted(ui.Accent, e.Name()+string(filepath.Separator))
				if clicked {
					next = filepath.Join(b.dir, e.Name())
				}
			} else if ui.Fitted(ui.Plain, e.Name()); clicked || doubled {
				b.name, accepted, b.focus = e.Name(), doubled, true
			}
		}
	})
	if len(b.entries) == 0 && !b.folder {
		ui.Hint("  No recordings, traces or scenes here.")
	}
	if next != "" {
		b.enter(next)
	}
	return accepted
}

func (b *browser) typed() string {
	name := strings.TrimSpace(b.name)
	if last := len(name) - 1; last > 0 && name[0] == name[last] && (name[0] == '"' || name[0] == '\'') {
		name = name[1:last] // as Explorer's "Copy as path" and terminals write it
	}
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/")) {
		name = home + name[1:]
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(b.dir, name)
	}
	return name
}

func (b *browser) path() string {
	if path := b.typed(); filepath.Ext(path) != "" {
		return path
	}
	return b.typed() + b.saves
}

func (b *browser) accept() bool {
	b.focus = true
	if info, err := os.Stat(b.typed()); err == nil && info.IsDir() && !b.folder {
		b.enter(b.typed())
		b.name = ""
		return false
	}
	path := b.path()
	_, err := os.Stat(path)
	switch {
	case b.folder:
	case b.saves == "" && err != nil:
		b.problem = "There is no file " + path + "."
		return false
	case b.saves != "" && err == nil && b.replacing != path:
		b.problem, b.replacing = filepath.Base(path)+" exists. Replace it?", path
		return false
	}
	b.chosen(path)
	return true
}
