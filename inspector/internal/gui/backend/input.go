//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"io/fs"
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// nowhere is ImGui's position for a pointer that is not over the window.
var nowhere = imgui.Vec2{X: -math.MaxFloat32, Y: -math.MaxFloat32}

// input turns Ebitengine's state for each tick into ImGui's events. ImGui
// drops an event that changes nothing, so its queue tells whether anything happened.
type input struct {
	io      *imgui.IO
	table   [ebiten.KeyMax + 1]imgui.Key
	held    [ebiten.KeyMax + 1]imgui.Key // the name under which each held key went down
	buttons [len(buttons)]bool
	text    []rune
	focused bool
}

// edges is what one key or button did in a tick.
type edges struct {
	wasDown, pressed, isDown bool
}

// replay sends the changes that lead from the old state to the new, so that a
// tap which was over within the tick is still seen.
func (e edges) replay(send func(down bool)) {
	down := e.wasDown
	if e.pressed {
		if down {
			send(false)
		}
		send(true)
		down = true
	}
	if down != e.isDown {
		send(e.isDown)
	}
}

func (in *input) sendPointer(size imgui.Vec2) {
	x, y := ebiten.CursorPositionF()
	at := imgui.Vec2{X: float32(x), Y: float32(y)}
	// The pointer is polled wherever it is, but matters elsewhere only during a drag.
	if inside := at.X >= 0 && at.Y >= 0 && at.X < size.X && at.Y < size.Y; !inside && !in.dragging() {
		at = nowhere
	}
	in.io.AddMousePosEvent(at.X, at.Y)
}

func (in *input) dragging() bool { return slices.Contains(in.buttons[:], true) }

// holding reports whether a key or button is down, and so may repeat.
func (in *input) holding() bool {
	return in.dragging() || slices.ContainsFunc(in.held[:], func(name imgui.Key) bool { return name != imgui.KeyNone })
}

func clicked() bool { return slices.ContainsFunc(buttons[:], inpututil.IsMouseButtonJustPressed) }

// sendEvents sends all but the pointer's position. The true order within a
// tick is unknown, so it is the likeliest: click a field, type, press Enter.
func (in *input) sendEvents() {
	if focused := ebiten.IsFocused(); focused != in.focused {
		in.focused = focused
		in.io.AddFocusEvent(focused)
	}
	for _, modifier := range modifiers {
		in.io.AddKeyEvent(modifier.name, ebiten.IsKeyPressed(modifier.key))
	}
	in.sendButtons()
	if x, y := ebiten.Wheel(); x != 0 || y != 0 {
		in.io.AddMouseWheelEvent(float32(x), float32(y))
	}
	in.sendText()
	in.sendKeys()
}

func (in *input) sendButtons() {
	for i, button := range buttons {
		e := edges{in.buttons[i], inpututil.IsMouseButtonJustPressed(button), inpututil.MouseButtonPressDuration(button) > 0}
		e.replay(func(down bool) { in.io.AddMouseButtonEvent(int32(i), down) })
		in.buttons[i] = e.isDown
	}
}

func (in *input) sendText() {
	in.text = ebiten.AppendInputChars(in.text)
	// A field ignores text while a shortcut's modifier is down, so text that
	// follows hard on a shortcut waits for the next tick.
	shortcutKeys := []ebiten.Key{ebiten.KeyControlLeft, ebiten.KeyControlRight, ebiten.KeyMetaLeft, ebiten.KeyMetaRight}
	if slices.ContainsFunc(shortcutKeys, inpututil.IsKeyJustReleased) {
		return
	}
	for _, r := range in.text {
		in.io.AddInputCharacter(uint32(r))
	}
	in.text = in.text[:0]
}

func (in *input) sendKeys() {
	for i, name := range in.table {
		if name == imgui.KeyNone {
			continue
		}
		key := ebiten.Key(i)
		e := edges{in.held[key] != imgui.KeyNone, inpututil.IsKeyJustPressed(key), inpututil.KeyPressDuration(key) > 0}
		e.replay(func(down bool) { in.sendKey(key, down) })
	}
}

func (in *input) sendKey(key ebiten.Key, down bool) {
	if !down {
		in.io.AddKeyEvent(in.held[key], false)
		in.held[key] = imgui.KeyNone
		return
	}
	name := in.table[key]
	if followsLayout(name) {
		name = labelled(ebiten.KeyName(key), name)
	}
	in.held[key] = name
	in.io.AddKeyEvent(name, true)
}

// droppedPaths lists the real paths in a drop. Things from different folders
// come below virtual folders, which have no path and are searched.
func droppedPaths(drop fs.FS) ([]string, error) {
	var paths []string
	err := fs.WalkDir(drop, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		located, ok := entry.(ebiten.AbsPather)
		if !ok || entry.IsDir() && isVirtual(drop, name) {
			return nil
		}
		paths = append(paths, located.AbsPath())
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return paths, err
}

func isVirtual(drop fs.FS, name string) bool {
	file, err := drop.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	// Only what was itself dropped is backed by an os.File.
	_, backed := file.(interface{ Fd() uintptr })
	return !backed
}
