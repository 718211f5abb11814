package live

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
)

// CanRun returns nil if the recording is this game's, and otherwise the reason.
func (g *Game) CanRun(r *tape.Recording) error { return target.CanRun(g, r) }

// Start restores a moment, and records it as the start of the frame that runs next.
func (g *Game) Start(_ context.Context, how target.Start, out io.Writer) (target.Run, error) {
	if how.From == nil {
		return nil, errors.New("the game needs a scene or a recording to start from")
	}
	w, err := g.Restore(how.From)
	if err != nil {
		return nil, err
	}
	frame := w.Frame()
	if w.BetweenFrames() && how.From.Frame() > 0 {
		frame++
	}
	return target.StartRecording(w, how, out, frame, how.From.Recording().Meta().About)
}

func (w *world) Can(ability target.Ability) error {
	if ability != target.CanSet && ability != target.CanDestroy {
		return fmt.Errorf("a game on ecs does not %s: it starts from any step of a recording", ability)
	}
	return nil
}

func (w *world) Play(ctx context.Context, inputs ...target.Input) error {
	for _, input := range inputs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := target.RunFrame(w, input); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) Controls() target.Controls {
	return target.Controls{Buttons: []string{target.Fire, target.Pause}, Axes: []string{target.MoveX, target.MoveY}}
}

func toECS(in target.Input) ecs.Input {
	move := [2]float32{float32(in.Axes[target.MoveX]), float32(in.Axes[target.MoveY])}
	return ecs.Input{Move: move, Fire: in.Held(target.Fire), Pause: in.Held(target.Pause)}
}

func fromECS(in ecs.Input) target.Input {
	named := target.Input{}.WithAxis(target.MoveX, float64(in.Move[0])).WithAxis(target.MoveY, float64(in.Move[1]))
	if in.Fire {
		named.Hold = append(named.Hold, target.Fire)
	}
	if in.Pause {
		named.Hold = append(named.Hold, target.Pause)
	}
	return named
}
