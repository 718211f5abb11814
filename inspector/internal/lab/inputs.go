package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// InputsOf returns a recording's inputs, without its edits. Its first frame after the start becomes frame 1.
func InputsOf(ctx context.Context, r *tape.Recording) (target.Script, error) {
	frames, _ := r.Frames()
	c := r.Cursor()
	if err := c.Seek(tape.Pos{Frame: frames.From, Step: -1}); err != nil {
		return target.Script{}, err
	}
	var inputs []target.Input
	if frames.From != 0 {
		inputs = append(inputs, target.Input{})
	}
	err := eachTurn(c, frames.To, func(t turn) error {
		inputs = append(inputs, t.input)
		if len(inputs) > mostScriptFrames {
			return fmt.Errorf("it has more frames than the limit of %d", mostScriptFrames)
		}
		return ctx.Err()
	})
	return target.Script{Frames: int64(len(inputs) - 1), Input: func(frame int64) target.Input {
		if frame >= int64(len(inputs)) {
			return target.Input{}
		}
		return inputs[frame]
	}}, err
}

// mostScriptFrames is two days at 60 frames a second.
const mostScriptFrames = 10_000_000

// A span is one item of an inputs file.
type span struct {
	frames tape.Range
	input  target.Input
}

// ErrNotInputs is ParseInputs' error for a file of some other kind.
var ErrNotInputs = errors.New(`it has no "inputs"`)

// ParseInputs reads an inputs file. Where spans overlap their buttons add up, and the later one's axis wins.
func ParseInputs(name string, data []byte) (script target.Script, err error) {
	source := string(text.Decode(data))
	p := inputsParser{name, source}
	root, syntax := new(jsontree.Parser).Parse(source)
	switch {
	case syntax != nil:
		return script, p.errorAt(syntax.Offset, syntax)
	case root == nil || root.Member("inputs") == nil || root.Member("entities") != nil:
		return script, fmt.Errorf("%s: %w", name, ErrNotInputs)
	case root.Member("inputs").Kind != jsontree.Array:
		return script, p.want(root.Member("inputs"), `"inputs" must be a list`)
	}
	spans := make([]span, len(root.Member("inputs").Kids))
	for i := range spans {
		if spans[i], err = p.span(&root.Member("inputs").Kids[i]); err != nil {
			return script, err
		}
		script.Frames = max(script.Frames, spans[i].frames.To)
	}
	script.Input = func(frame int64) (in target.Input) {
		for _, s := range spans {
			if s.frames.Has(frame) {
				in = overlay(in, s.input)
			}
		}
		return in
	}
	return script, nil
}

func overlay(in, over target.Input) target.Input {
	for _, button := range over.Hold {
		if !in.Held(button) {
			in.Hold = append(slices.Clip(in.Hold), button)
		}
	}
	for axis, x := range over.Axes {
		in = in.WithAxis(axis, x)
	}
	in.Dt = cmp.Or(over.Dt, in.Dt)
	return in
}

type inputsParser struct{ name, source string }

func (p inputsParser) errorAt(offset int, cause error) error {
	line, column := jsontree.Position(p.source, offset)
	return fmt.Errorf("%s:%d:%d: %w", p.name, line, column, cause)
}

func (p inputsParser) want(n *jsontree.Node, rule string) error {
	return p.errorAt(int(n.Offset), errors.New(rule))
}

var spanKeys = []string{"from", "to", "hold", "axes", "dt"}

func (p inputsParser) span(n *jsontree.Node) (s span, err error) {
	if n.Kind != jsontree.Object || n.Member("from") == nil {
		return s, p.want(n, `an input must be an object with "from"`)
	}
	for _, kid := range n.Kids {
		if text.Match(kid.Key, spanKeys) < 0 {
			return s, p.errorAt(int(kid.KeyOffset), text.Unknown("key", kid.Key, spanKeys))
		}
	}
	if s.frames.From, err = p.frame(n.Member("from"), 1); err != nil {
		return s, err
	}
	if s.frames.To, err = p.frame(cmp.Or(n.Member("to"), n.Member("from")), s.frames.From); err != nil {
		return s, err
	}
	if dt := n.Member("dt"); dt != nil {
		s.input.Dt, _ = dt.Float(64)
		if !(s.input.Dt > 0) || math.IsInf(s.input.Dt, 0) {
			return s, p.want(dt, `"dt" must be a number of seconds above 0`)
		}
	}
	if s.input.Hold, err = p.hold(n.Member("hold")); err == nil {
		s.input.Axes, err = p.axes(n.Member("axes"))
	}
	return s, err
}

func (p inputsParser) frame(n *jsontree.Node, least int64) (int64, error) {
	frame, ok := n.Int()
	if !ok || frame < least || frame > mostScriptFrames {
		return 0, p.want(n, fmt.Sprintf("%q must be a frame from %d to %d", n.Key, least, mostScriptFrames))
	}
	return frame, nil
}

func (p inputsParser) hold(n *jsontree.Node) (names []string, err error) {
	if n == nil {
		return nil, nil
	}
	for _, kid := range n.Kids {
		names = append(names, kid.Text)
	}
	if n.Kind != jsontree.Array || slices.ContainsFunc(n.Kids, func(kid jsontree.Node) bool { return kid.Kind != jsontree.String }) {
		return nil, p.want(n, `"hold" must be a list of names`)
	}
	return names, nil
}

func (p inputsParser) axes(n *jsontree.Node) (map[string]float64, error) {
	if n == nil {
		return nil, nil
	}
	if n.Kind != jsontree.Object {
		return nil, p.want(n, `"axes" must be an object of names and numbers`)
	}
	axes := map[string]float64{}
	for _, kid := range n.Kids {
		x, ok := kid.Float(64)
		if !ok || math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, p.want(&kid, "an axis must be a number")
		}
		axes[kid.Key] = x
	}
	return axes, nil
}

// Used lists the buttons and axes that a script uses, in the order of first use.
func Used(script target.Script) (names []string) {
	for frame := int64(1); frame <= min(script.Frames, mostScriptFrames); frame++ {
		for _, name := range script.Input(frame).Names() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
