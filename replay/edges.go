package replay

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/wire"
)

// The marks that stand before a button's name among those held. JustPressed and JustReleased follow from whether the
// button is held in this frame and the last. A mark records the rare frame in which the engine said otherwise,
// as when two keys share a name, or the game did not look while the key went down.
const (
	tapMark       = wire.TapMark
	pressMark     = "press:"
	noPressMark   = "no-press:"
	releaseMark   = "release:"
	noReleaseMark = "no-release:"
)

// An answer is what the game was told about a button, and in which frame.
type answer struct {
	frame int64
	isSo  bool
}

// edges is what is known of a button whose presses or releases the game asks about.
type edges struct {
	down, pressed, released answer
}

// JustPressed is Button for a key that went down in this frame. Pass what the game read, and use what comes back.
//
//	if rec.JustPressed("jump", inpututil.IsKeyJustPressed(ebiten.KeySpace)) {
//
// When an inspector gives the inputs, it is true only in the first frame for which the button is held, so
// that a hunt can do nothing that a player could not. The name may be one that Button reads too.
func (r *Recorder) JustPressed(name string, justPressed bool) bool {
	return r.readEdge(name, true, justPressed)
}

// JustReleased is JustPressed for a key that came up in this frame.
func (r *Recorder) JustReleased(name string, justReleased bool) bool {
	return r.readEdge(name, false, justReleased)
}

func (r *Recorder) readEdge(name string, isPress, isSo bool) bool {
	if !r.enterFrame() {
		return isSo
	}
	defer r.leave()
	in, button := &r.inputs, control{name: name}
	isSo = r.link.edge(name, isPress, isSo)
	r.meetControl(button)
	e := in.edges[name]
	if e == nil {
		last := in.readings[button]
		e = &edges{down: answer{last.frame, last.value != 0}}
		in.edges[name] = e
	}
	if isPress {
		e.pressed = answer{r.frame, isSo}
	} else {
		e.released = answer{r.frame, isSo}
	}
	in.recordEdges(name, e, r.frame)
	return isSo
}

// recordEdges holds a button and its marks so that a replay gives the answers that this frame has had so far.
func (in *inputs) recordEdges(name string, e *edges, frame int64) {
	wasHeld := slices.Contains(in.heldBefore, name)
	// Without releases to go by, a press is held for one frame.
	isHeld := wasHeld && e.released.frame > 0
	switch {
	case e.down.frame == frame:
		isHeld = e.down.isSo
	case e.released == answer{frame, true}:
		isHeld = false
	case e.pressed == answer{frame, true}:
		isHeld = true
	}
	hold := func(mark string, isOn bool) {
		now := reading{frame: frame}
		if isOn {
			now.value = 1
		}
		in.set(control{name: mark + name}, now)
	}
	wentDown, wentUp := isHeld && !wasHeld, !isHeld && wasHeld
	hold("", isHeld)
	hold(pressMark, e.pressed == answer{frame, true} && !wentDown)
	hold(noPressMark, e.pressed == answer{frame, false} && wentDown)
	hold(releaseMark, e.released == answer{frame, true} && !wentUp)
	hold(noReleaseMark, e.released == answer{frame, false} && wentUp)
}

// edge returns whether the inspector's input presses or releases a button, or else what the player did.
func (l *link) edge(name string, isPress, players bool) bool {
	if l == nil || !l.step.Member("input").Exists() {
		return players
	}
	has := func(mark string) bool { return slices.Contains(l.hold, mark+name) }
	wasHeld := slices.Contains(l.heldBefore, name)
	if isPress {
		return has(tapMark) || has(pressMark) || (has("") && !wasHeld && !has(noPressMark))
	}
	return has(tapMark) || has(releaseMark) || (!has("") && wasHeld && !has(noReleaseMark))
}
