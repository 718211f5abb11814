//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package ui

import (
	"iter"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/hitstop-go/hitstop/internal/text"
)

// label makes words safe as a widget's label. A space parts any "##", which would hide the rest.
func label(words string) string {
	words = text.Clean(words)
	for strings.Contains(words, "##") {
		words = strings.ReplaceAll(words, "##", "# #")
	}
	return words
}

// Button is a button with a tooltip.
func Button(words string, tip ...string) bool {
	pressed := imgui.Button(label(words))
	Name(words)
	Tip(tip...)
	return pressed
}

// SmallButton is a Button no taller than a line of text, for a row of a list.
func SmallButton(words string, tip ...string) bool {
	pressed := imgui.SmallButton(label(words))
	Name(words)
	Tip(tip...)
	return pressed
}

// ButtonIf is a Button that is disabled, and says why, when there is a reason.
func ButtonIf(reason error, words, tip string) bool {
	imgui.BeginDisabledV(reason != nil)
	defer imgui.EndDisabled()
	return Button(words, tip, Sentence(reason))
}

// Sentence words an error for the screen, and gives "" for none.
func Sentence(err error) string {
	if err == nil {
		return ""
	}
	s := err.Error()
	// A first word with a dot or a slash in it is a file's name, whose case matters.
	if first, _, _ := strings.Cut(s, " "); s != "" && s[0] >= 'a' && s[0] <= 'z' && !strings.ContainsAny(first, "./:\\") {
		s = strings.ToUpper(s[:1]) + s[1:]
	}
	return s
}

// Flow puts the next button on this line, if it fits.
func Flow(words string) {
	right := imgui.CursorScreenPos().X + imgui.ContentRegionAvail().X
	if imgui.ItemRectMax().X+Width(words)+Em(1.6) < right {
		imgui.SameLine()
	}
}

// Checkbox is a checkbox with a tooltip.
func Checkbox(words string, on *bool, tip ...string) bool {
	changed := imgui.Checkbox(label(words), on)
	Name(words)
	Tip(tip...)
	return changed
}

// Tick is a checkbox no taller than a line of text, for a row of a list. Its name is not shown.
func Tick(name string, on *bool, tip ...string) bool {
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, V(0, 0))
	changed := imgui.Checkbox("##tick", on)
	imgui.PopStyleVar()
	Name(name)
	Tip(tip...)
	return changed
}

// MenuItem is an entry of a menu. It is disabled, and says why, when there is a reason.
func MenuItem(words, key string, checked bool, reason error, tip string) bool {
	chosen := imgui.MenuItemBoolV(label(words), key, checked, reason == nil)
	Name(words)
	if tip != "" || reason != nil {
		Tip(tip, Sentence(reason))
	}
	return chosen
}

// CloseOnEscape lets Esc close the popup that is being drawn, which ImGui does only with its keyboard navigation on.
func CloseOnEscape() {
	if imgui.IsKeyPressedBoolV(imgui.KeyEscape, false) {
		imgui.CloseCurrentPopup()
	}
}

// Menu runs body while the menu is open.
func Menu(words string, body func()) {
	if imgui.BeginMenu(label(words)) {
		CloseOnEscape()
		body()
		imgui.EndMenu()
	} else {
		Name(words)
	}
}

// Combo is a drop-down list, and runs body while that is open.
func Combo(name, shown string, width float32, tip string, body func()) {
	imgui.SetNextItemWidth(width)
	if imgui.BeginComboV("##"+name, label(Fit(shown, width-Em(2.2))), imgui.ComboFlagsHeightLarge) {
		CloseOnEscape()
		body()
		imgui.EndCombo()
		return
	}
	Name(name)
	Name(shown)
	Tip(tip)
}

// Choice is one line of a list.
func Choice(words string, selected bool) bool {
	chosen := imgui.SelectableBoolV(label(words), selected, 0, V(0, 0))
	Name(words)
	return chosen
}

// Field is a one-line text box. It reports whether Enter was pressed in it.
func Field(name, hint string, content *string, width float32, tip ...string) bool {
	imgui.SetNextItemWidth(width)
	entered := imgui.InputTextWithHint("##"+name, hint, content, imgui.InputTextFlagsEnterReturnsTrue|imgui.InputTextFlagsAutoSelectAll, nil)
	Name(name)
	if !imgui.IsItemActive() && len(tip) > 0 {
		Tip(tip...)
	}
	return entered
}

// Row makes the current row of a table clickable. Call it first in the row's first cell.
func Row(selected bool) bool { return TallRow(selected, 0) }

// TallRow is Row for a row with several lines.
func TallRow(selected bool, height float32) bool {
	at := imgui.CursorPos()
	const flags = imgui.SelectableFlagsSpanAllColumns | imgui.SelectableFlagsAllowOverlap | imgui.SelectableFlagsNoAutoClosePopups
	clicked := imgui.SelectableBoolV("##row", selected, flags, V(0, height))
	imgui.SetCursorPos(at)
	return clicked
}

// Link is a paragraph that can be clicked.
func Link(c Color, words string, tip ...string) bool {
	Wrapped(c, words)
	if !imgui.IsItemHovered() {
		return false
	}
	from, to := imgui.ItemRectMin(), imgui.ItemRectMax()
	imgui.WindowDrawList().AddRectFilledV(from.Sub(V(3, 1)), to.Add(V(3, 1)), Fade(Accent, 36), 3, 0)
	imgui.SetMouseCursor(imgui.MouseCursorHand)
	Tip(tip...)
	return imgui.IsMouseClickedBool(imgui.MouseButtonLeft)
}

// Table runs body within a table. A width above zero is fixed, and one below is a share of what is left.
func Table(name string, flags imgui.TableFlags, widths []float32, body func()) {
	if !imgui.BeginTableV(name, int32(len(widths)), flags|imgui.TableFlagsNoSavedSettings, V(0, 0), 0) {
		return
	}
	for _, width := range widths {
		if width > 0 {
			imgui.TableSetupColumnV("", imgui.TableColumnFlagsWidthFixed, width, 0)
		} else {
			imgui.TableSetupColumnV("", imgui.TableColumnFlagsWidthStretch, -width, 0)
		}
	}
	body()
	imgui.EndTable()
}

// Rows starts each of a table's n rows that is in view, with an id of its own.
// If reveal is one of them, it is scrolled into view.
func Rows(n, reveal int) iter.Seq[int] {
	return func(yield func(int) bool) {
		clipper := imgui.NewListClipper()
		defer clipper.Destroy()
		clipper.Begin(int32(n))
		if reveal >= 0 && reveal < n {
			clipper.IncludeItemByIndex(int32(reveal))
		}
		for more := true; clipper.Step(); {
			for i := int(clipper.DisplayStart()); more && i < int(clipper.DisplayEnd()); i++ {
				imgui.TableNextRow()
				imgui.TableNextColumn()
				if i == reveal {
					Reveal()
				}
				imgui.PushIDInt(int32(i))
				more = yield(i)
				imgui.PopID()
			}
		}
	}
}

// Reveal scrolls to the line at the cursor, unless that is in view already.
func Reveal() {
	y, top := imgui.CursorScreenPos().Y, imgui.WindowPos().Y
	if y < top || y+Em(1.2) > top+imgui.WindowHeight() {
		imgui.SetScrollFromPosYFloatV(y-top, 0.5)
	}
}

// Section is a heading that folds, and reports whether it is open. The note stands at its right.
func Section(title string, c Color, note string, open bool) bool {
	flags := imgui.TreeNodeFlagsNone
	if open {
		flags = imgui.TreeNodeFlagsDefaultOpen
	}
	imgui.PushStyleColorU32(imgui.ColHeader, Raised)
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, V(Em(0.3), Em(0.12)))
	open = imgui.CollapsingHeaderTreeNodeFlagsV(label(title), flags)
	imgui.PopStyleVar()
	imgui.PopStyleColor()
	Name(title)
	if from, to := imgui.ItemRectMin(), imgui.ItemRectMax(); note != "" && imgui.IsItemVisible() {
		note = Fit(note, to.X-from.X-Width(title)-Em(3))
		Draw(V(to.X-Width(note)-Em(0.5), from.Y+Em(0.12)), c, note)
	}
	return open
}

// Child runs body in a region that scrolls.
func Child(name string, size imgui.Vec2, body func()) {
	if imgui.BeginChildStrV(name, size, 0, 0) {
		body()
	}
	imgui.EndChild()
}
