package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/game"
	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/trace"
)

type convertFlags struct {
	output, at string
	frames     rangeFlags
}

func (in *invocation) convertCommand() *cobra.Command {
	var flags convertFlags
	cmd := &cobra.Command{
		Use:   "convert FILE -o OUT",
		Short: "Turn a recording into a trace or back, trim it, or salvage it",
		Long: `Write a file again in the form that OUT's name asks for: a trace for .jsonl, a
scene of the moment --at for .json, and otherwise a recording. OUT may be FILE.

A trimmed range stands alone and keeps its frame numbers. From a damaged file
every intact frame is written, and the exit status is 1.`,
		Example: in.examples("convert game.hsr -o game.jsonl", "convert long.hsr -o bug.hsr --from 5000 --to 5200",
			"convert demo -o moment.json --at 240"),
		Args: takes("FILE"), PreRunE: needs("output"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			if err := flags.check(); err != nil {
				return err
			}
			return in.withFile(ctx, args[0], func(f *input) error {
				if flags.at != "" {
					return in.exportScene(ctx, f, flags)
				}
				return in.convert(ctx, f, flags)
			})
		}),
	}
	addOutputFlag(cmd, &flags.output, "write to `OUT`: a recording (.hsr), a trace (.jsonl) or a scene (.json)", "hsr", "jsonl", "json")
	flags.frames.add(cmd)
	cmd.Flags().StringVar(&flags.at, "at", "", "start the scene at the moment `POS`")
	in.readsFiles(cmd)
	return cmd
}

func (f convertFlags) check() error {
	switch toScene := extension(f.output) == ".json"; {
	case toScene && f.at == "":
		return errors.New("an OUT that ends in .json is a scene, which needs --at POS; for a trace, end it in .jsonl")
	case !toScene && f.at != "":
		return errors.New("--at makes a scene, so OUT must end in .json; to trim, use --from and --to")
	case toScene && f.frames.given():
		return errors.New("a scene starts --at one moment, and takes no --from or --to")
	}
	return nil
}

func (in *invocation) convert(ctx context.Context, f *input, flags convertFlags) error {
	if f.Kind == source.Scene {
		if err := refuseToReplace(f.Name, flags.output); err != nil {
			return err
		}
	}
	frames, err := flags.frames.within(f.Recording)
	if err != nil {
		return err
	}
	excerpt, err := tape.NewExcerpt(f.Recording, frames)
	if err != nil {
		return err
	}
	write := tape.Copy
	if namesTrace(flags.output) {
		write = trace.Export
	}
	if err := outfile.Write(flags.output, func(out io.Writer) error {
		defer release(f) // Windows cannot replace a file that is open
		return write(ctx, out, f.Recording, frames, in.bar.start("Writing "+flags.output))
	}); err != nil {
		return err
	}
	if f.DamagedIn(frames) {
		in.found()
	}
	return in.wrote(flags.output, excerpt.Frames())
}

func (in *invocation) exportScene(ctx context.Context, f *input, flags convertFlags) error {
	if err := errors.Join(game.CanRun(in.Game, f.Recording), refuseToReplace(f.Name, flags.output)); err != nil {
		return err
	}
	c, err := f.Seek(flags.at)
	if err != nil {
		return err
	}
	scene, err := lab.ExportScene(ctx, in.Game, f.Recording, c.Pos(), f.Meta().About)
	if err != nil {
		return err
	}
	if err := outfile.WriteBytes(flags.output, scene); err != nil {
		return err
	}
	return in.wrote(flags.output, tape.Range{From: c.Frame(), To: c.Frame()})
}
