package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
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
		Long: `Write a file again in the form that OUT's name asks for: a recording for .hsr, a
trace for .jsonl, either of them compressed with .gz after it, or a scene of the
moment --at for .json. With -o - a trace is printed. OUT may be FILE.

A trimmed range stands alone and keeps its frame numbers. From a damaged file
every intact frame is written, and the exit status is 1.`,
		Example: in.examples("convert game.hsr -o game.jsonl", "convert long.hsr -o bug.hsr --from 5000 --to 5200",
			"convert demo -o moment.json --at 240"),
		Args: takes("FILE"), PreRunE: needs("output"),
		RunE: interruptible(func(ctx context.Context, args []string) error {
			if err := flags.check(); err != nil {
				return err
			}
			return in.withRuns(ctx, args[0], func(f *input) error {
				if len(f.Runs) > 1 && (flags.at != "" || flags.frames.given()) {
					return fmt.Errorf("it holds %d runs, so say with --run N which one the frames are of", f.Count)
				}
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
	if err := in.mayWriteFrames(flags.output); err != nil {
		return err
	}
	var written tape.Range
	if err := in.write(flags.output, outfile.Write, func(out io.Writer) error {
		defer release(f) // Windows cannot replace a file that is open
		for _, run := range f.EachRun() {
			frames, err := flags.frames.within(run.Recording)
			if err != nil {
				return err
			}
			excerpt, err := tape.NewExcerpt(run.Recording, frames)
			if err != nil {
				return err
			}
			if err := source.Write(ctx, out, flags.output, run.Recording, frames, in.bar.start("Writing "+flags.output)); err != nil {
				return err
			}
			written = excerpt.Frames()
			if run.DamagedIn(frames) {
				in.found()
			}
		}
		return nil
	}); err != nil {
		return err
	}
	return in.wrote(flags.output, written)
}

func (in *invocation) exportScene(ctx context.Context, f *input, flags convertFlags) error {
	if err := errors.Join(target.CanRun(in.Game, f.Recording), cmp.Or(refuseToReplace(f.Name, flags.output), in.mayWrite(flags.output, source.Scene))); err != nil {
		return err
	}
	c, err := f.Seek(flags.at)
	if err != nil {
		return err
	}
	scene, err := f.ExportScene(ctx, in.Game, c.Pos())
	if err != nil {
		return err
	}
	if err := outfile.WriteBytes(flags.output, scene); err != nil {
		return err
	}
	return in.wrote(flags.output, tape.Range{From: c.Frame(), To: c.Frame()})
}
