package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/page"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/source"
)

const pageExtension = ".html"

func (in *invocation) renderPage(ctx context.Context, f *input, flags renderFlags) error {
	if err := cmp.Or(refuseToReplace(f.Name, flags.output), in.mayWrite(flags.output, source.Page)); err != nil {
		return err
	}
	options, err := in.pageOptions(ctx, f, flags)
	if err != nil {
		return err
	}
	err = in.write(flags.output, outfile.Write, func(out io.Writer) error {
		return f.Ask().WritePage(ctx, out, options, in.bar.start("Writing the page"))
	})
	if errors.Is(err, page.ErrTooLarge) {
		return fmt.Errorf("%w: choose fewer frames than %v, with --from and --to", err, options.Frames)
	} else if err != nil {
		return err
	}
	return in.wrote(flags.output, options.Frames)
}

func (in *invocation) pageOptions(ctx context.Context, f *input, flags renderFlags) (options page.Options, err error) {
	options = page.Options{Title: filepath.Base(f.Name), Note: flags.note, NoRecording: flags.noRecording}
	options.Frames, err = flags.frames.within(f.Recording)
	if err != nil {
		return options, err
	}
	options.Entities, err = f.EverNamed(ctx, flags.entities...)
	if err != nil {
		return options, err
	}
	report, err := f.Check(ctx, checks.Options{Custom: in.Checks}, in.bar.start("Checking"))
	if err != nil {
		return options, err
	}
	options.Findings = report.BugsIn(options.Frames)
	if flags.check != "" {
		first, err := in.firstFinding(ctx, f, checks.Options{Custom: in.Checks}, flags.check, flags.entities)
		if err != nil {
			return options, err
		}
		options.At, options.Entities = &first.Pos, append(options.Entities, first.Entities...)
	}
	if flags.at == "" {
		return options, nil
	}
	c, err := f.Seek(flags.at)
	if err == nil {
		options.At = new(c.Pos())
	}
	return options, err
}
