package hunt

import (
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

// A stroke is an input that is held for some frames.
type stroke struct {
	input  target.Input
	frames int
}

func framesOf(strokes []stroke) (frames int) {
	for _, s := range strokes {
		frames += s.frames
	}
	return frames
}

// inputsOf returns one for each frame.
func inputsOf(strokes []stroke) (inputs []target.Input) {
	for _, s := range strokes {
		inputs = append(inputs, slices.Repeat([]target.Input{s.input}, s.frames)...)
	}
	return inputs
}

// firstFrames cuts strokes off after so many frames.
func firstFrames(strokes []stroke, frames int) (first []stroke) {
	for _, s := range strokes {
		if frames <= 0 {
			break
		}
		first = append(first, stroke{s.input, min(s.frames, frames)})
		frames -= s.frames
	}
	return first
}

// A path is the inputs from the start to some moment, as a list linked backwards. The start is nil.
type path struct {
	before *path
	input  target.Input
	end    int64 // the last frame for which the input is held
}

func pathOf(script target.Script) (p *path) {
	for frame := int64(1); frame <= script.Frames; frame++ {
		p = p.then(script.Input(frame), 1)
	}
	return p
}

func (p *path) length() int64 {
	if p == nil {
		return 0
	}
	return p.end
}

// held is the input of the last frame.
func (p *path) held() target.Input {
	if p == nil {
		return target.Input{}
	}
	return p.input
}

func (p *path) then(input target.Input, frames int) *path {
	return &path{p, input, p.length() + int64(frames)}
}

// upTo returns the longest part of the path that ends by a frame.
func (p *path) upTo(frame int64) *path {
	for p != nil && p.end > frame {
		p = p.before
	}
	return p
}

// since returns an input for each frame after an earlier point of the path.
func (p *path) since(earlier *path) []target.Input {
	inputs := make([]target.Input, 0, p.length()-earlier.length())
	for ; p != earlier; p = p.before {
		for range p.end - p.before.length() {
			inputs = append(inputs, p.input)
		}
	}
	slices.Reverse(inputs)
	return inputs
}

// pressedIn lists those of some keys that went down in a range of frames, the latest first.
func (p *path) pressedIn(keys []key, from, to int64) (pressed []key) {
	for ; p != nil && p.before.length()+1 >= from; p = p.before {
		for _, k := range keys {
			wentDown := k.isIn(p.input) && !k.isIn(p.before.held())
			if wentDown && p.before.length() < to && !slices.Contains(pressed, k) {
				pressed = append(pressed, k)
			}
		}
	}
	return pressed
}
