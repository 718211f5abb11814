package xtest

import (
	"strconv"
	"time"
	"unicode/utf8"
)

// inputGap follows each action, because a program that polls for input cannot
// tell the order of what happens within one of its frames. On a busy machine a
// frame may be longer still: where order matters, wait for each action's effect.
const inputGap = 120 * time.Millisecond

// Button is a mouse button.
type Button int

// The buttons, by X's numbers.
const (
	Left Button = iota + 1
	Middle
	Right
	wheelUp
	wheelDown
)

func (b Button) arg() string { return strconv.Itoa(int(b)) }

func (d *Display) act(args ...string) {
	d.t.Helper()
	d.xdotool(args...)
	time.Sleep(inputGap)
}

// Key taps keys in turn. They have xdotool's names, such as "space", "Left" or "ctrl+s".
func (d *Display) Key(chords ...string) {
	d.t.Helper()
	for _, chord := range chords {
		d.act("key", "--delay", "0", chord)
	}
}

// Hold presses or releases a key.
func (d *Display) Hold(key string, down bool) {
	d.t.Helper()
	d.act("key"+direction(down), key)
}

// Type types text, slowly if it is not all ASCII.
func (d *Display) Type(text string) {
	d.t.Helper()
	delay := "12"
	if utf8.RuneCountInString(text) != len(text) {
		// xdotool lends such a character a key, and the program must read it before the loan ends.
		delay = "600"
	}
	d.act("type", "--delay", delay, "--", text)
}

// Move puts the pointer on a pixel.
func (d *Display) Move(x, y int) {
	d.t.Helper()
	d.act("mousemove", "--", strconv.Itoa(x), strconv.Itoa(y))
}

// Button presses or releases a mouse button.
func (d *Display) Button(button Button, down bool) {
	d.t.Helper()
	d.act("mouse"+direction(down), button.arg())
}

// Click clicks the left button on a pixel.
func (d *Display) Click(x, y int) {
	d.t.Helper()
	d.ClickWith(Left, x, y)
}

// ClickWith clicks a button on a pixel. The press and the release come together.
func (d *Display) ClickWith(button Button, x, y int) {
	d.t.Helper()
	d.Move(x, y)
	d.act("click", button.arg())
}

// Drag moves the pointer between two pixels with a button held.
func (d *Display) Drag(button Button, fromX, fromY, toX, toY int) {
	d.t.Helper()
	d.Move(fromX, fromY)
	d.Button(button, true)
	d.Move((fromX+toX)/2, (fromY+toY)/2)
	d.Move(toX, toY)
	d.Button(button, false)
}

// Scroll turns the wheel by some notches, where the pointer is; positive is up.
func (d *Display) Scroll(notches int) {
	d.t.Helper()
	button := wheelUp
	if notches < 0 {
		button, notches = wheelDown, -notches
	}
	if notches > 0 {
		d.act("click", "--repeat", strconv.Itoa(notches), "--delay", "10", button.arg())
	}
}

func direction(down bool) string {
	if down {
		return "down"
	}
	return "up"
}
