//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/hajimehoshi/ebiten/v2"
)

// keyTable gives ImGui's name for each physical key, as on a US keyboard.
func keyTable() [ebiten.KeyMax + 1]imgui.Key {
	table := [ebiten.KeyMax + 1]imgui.Key{
		ebiten.KeyAltLeft:        imgui.KeyLeftAlt,
		ebiten.KeyAltRight:       imgui.KeyRightAlt,
		ebiten.KeyControlLeft:    imgui.KeyLeftCtrl,
		ebiten.KeyControlRight:   imgui.KeyRightCtrl,
		ebiten.KeyMetaLeft:       imgui.KeyLeftSuper,
		ebiten.KeyMetaRight:      imgui.KeyRightSuper,
		ebiten.KeyShiftLeft:      imgui.KeyLeftShift,
		ebiten.KeyShiftRight:     imgui.KeyRightShift,
		ebiten.KeyArrowDown:      imgui.KeyDownArrow,
		ebiten.KeyArrowLeft:      imgui.KeyLeftArrow,
		ebiten.KeyArrowRight:     imgui.KeyRightArrow,
		ebiten.KeyArrowUp:        imgui.KeyUpArrow,
		ebiten.KeyBackquote:      imgui.KeyGraveAccent,
		ebiten.KeyBackslash:      imgui.KeyBackslash,
		ebiten.KeyBackspace:      imgui.KeyBackspace,
		ebiten.KeyBracketLeft:    imgui.KeyLeftBracket,
		ebiten.KeyBracketRight:   imgui.KeyRightBracket,
		ebiten.KeyCapsLock:       imgui.KeyCapsLock,
		ebiten.KeyComma:          imgui.KeyComma,
		ebiten.KeyContextMenu:    imgui.KeyMenu,
		ebiten.KeyDelete:         imgui.KeyDelete,
		ebiten.KeyEnd:            imgui.KeyEnd,
		ebiten.KeyEnter:          imgui.KeyEnter,
		ebiten.KeyEqual:          imgui.KeyEqual,
		ebiten.KeyEscape:         imgui.KeyEscape,
		ebiten.KeyHome:           imgui.KeyHome,
		ebiten.KeyInsert:         imgui.KeyInsert,
		ebiten.KeyIntlBackslash:  imgui.KeyOem102,
		ebiten.KeyMinus:          imgui.KeyMinus,
		ebiten.KeyNumLock:        imgui.KeyNumLock,
		ebiten.KeyNumpadAdd:      imgui.KeyKeypadAdd,
		ebiten.KeyNumpadDecimal:  imgui.KeyKeypadDecimal,
		ebiten.KeyNumpadDivide:   imgui.KeyKeypadDivide,
		ebiten.KeyNumpadEnter:    imgui.KeyKeypadEnter,
		ebiten.KeyNumpadEqual:    imgui.KeyKeypadEqual,
		ebiten.KeyNumpadMultiply: imgui.KeyKeypadMultiply,
		ebiten.KeyNumpadSubtract: imgui.KeyKeypadSubtract,
		ebiten.KeyPageDown:       imgui.KeyPageDown,
		ebiten.KeyPageUp:         imgui.KeyPageUp,
		ebiten.KeyPause:          imgui.KeyPause,
		ebiten.KeyPeriod:         imgui.KeyPeriod,
		ebiten.KeyPrintScreen:    imgui.KeyPrintScreen,
		ebiten.KeyQuote:          imgui.KeyApostrophe,
		ebiten.KeyScrollLock:     imgui.KeyScrollLock,
		ebiten.KeySemicolon:      imgui.KeySemicolon,
		ebiten.KeySlash:          imgui.KeySlash,
		ebiten.KeySpace:          imgui.KeySpace,
		ebiten.KeyTab:            imgui.KeyTab,
	}
	run := func(first, last ebiten.Key, name imgui.Key) {
		for key := first; key <= last; key++ {
			table[key] = name + imgui.Key(key-first)
		}
	}
	run(ebiten.KeyA, ebiten.KeyZ, imgui.KeyA)
	run(ebiten.KeyDigit0, ebiten.KeyDigit9, imgui.Key0)
	run(ebiten.KeyNumpad0, ebiten.KeyNumpad9, imgui.KeyKeypad0)
	run(ebiten.KeyF1, ebiten.KeyF24, imgui.KeyF1)
	return table
}

var punctuation = map[string]imgui.Key{
	"'": imgui.KeyApostrophe, ",": imgui.KeyComma, "-": imgui.KeyMinus, ".": imgui.KeyPeriod,
	"/": imgui.KeySlash, ";": imgui.KeySemicolon, "=": imgui.KeyEqual, "[": imgui.KeyLeftBracket,
	`\`: imgui.KeyBackslash, "]": imgui.KeyRightBracket, "`": imgui.KeyGraveAccent,
	"+": imgui.KeyEqual, // ImGui has no plus, and on a US keyboard it is on this key
}

// followsLayout reports whether a key is a letter or a punctuation mark.
func followsLayout(key imgui.Key) bool {
	return key >= imgui.KeyA && key <= imgui.KeyZ || key >= imgui.KeyApostrophe && key <= imgui.KeyGraveAccent
}

// labelled returns the key that has a label, so that Ctrl+Z is on the key
// marked Z in any layout. A label that ImGui has no key for gives physical.
func labelled(label string, physical imgui.Key) imgui.Key {
	if len(label) == 1 && label[0] >= 'a' && label[0] <= 'z' {
		return imgui.KeyA + imgui.Key(label[0]-'a')
	}
	if key, ok := punctuation[label]; ok {
		return key
	}
	return physical
}

// modifiers pairs each of ImGui's modifiers with Ebitengine's key for either side.
var modifiers = [...]struct {
	name imgui.Key
	key  ebiten.Key
}{
	{imgui.ModCtrl, ebiten.KeyControl},
	{imgui.ModShift, ebiten.KeyShift},
	{imgui.ModAlt, ebiten.KeyAlt},
	{imgui.ModSuper, ebiten.KeyMeta},
}

// buttons is in ImGui's order, which has right before middle.
var buttons = [...]ebiten.MouseButton{
	ebiten.MouseButtonLeft, ebiten.MouseButtonRight, ebiten.MouseButtonMiddle,
	ebiten.MouseButton3, ebiten.MouseButton4,
}

// cursorShapes leaves out the cursors that show as the default arrow.
var cursorShapes = map[imgui.MouseCursor]ebiten.CursorShapeType{
	imgui.MouseCursorTextInput:  ebiten.CursorShapeText,
	imgui.MouseCursorResizeAll:  ebiten.CursorShapeMove,
	imgui.MouseCursorResizeNS:   ebiten.CursorShapeNSResize,
	imgui.MouseCursorResizeEW:   ebiten.CursorShapeEWResize,
	imgui.MouseCursorResizeNESW: ebiten.CursorShapeNESWResize,
	imgui.MouseCursorResizeNWSE: ebiten.CursorShapeNWSEResize,
	imgui.MouseCursorHand:       ebiten.CursorShapePointer,
	imgui.MouseCursorNotAllowed: ebiten.CursorShapeNotAllowed,
}
