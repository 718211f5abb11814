package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/picture"
	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// legendKey is switched like an overlay, though the picture has its own option for it.
const legendKey = "legend"

type renderFlags struct {
	output, at, compare, check, with string
	frames                           rangeFlags
	entities, show, hide             []string
	width, height                    int
	scale                            amountFlag
	why, noRecording                 bool
	note                             string
}

func (in *invocation) renderCommand() *cobra.Command {
	flags := renderFlags{scale: 1}
	cmd := &cobra.Command{
		Use:   "render FILE (--at POS | --from N --to N) -o OUT",
		Short: "Draw a moment as a PNG, some frames as a GIF, or a page that plays the run",
		Long: `Draw what the window's viewport would show, with no display. If OUT ends in .html,
write one file that plays the run in any browser, and opens on its first finding.

The overlays are ` + strings.Join(overlayKeys(), ", ") + ".",
		Example: in.examples("render demo --at 40 --entity player -o hit.png", "render game.hsr --from 200 --to 260 -o bug.gif",
			"render bug.hsr -o bug.html", "render demo --check wall-ejection -o evidence.png", "render before.hsr --compare after.hsr --at 250 --hide grid -o both.png"),
		Args: takes("FILE"), PreRunE: needs("output"),
	}
	cmd.RunE = interruptible(func(ctx context.Context, args []string) error {
		options, err := flags.options()
		if err != nil {
			return usageError(cmd, err)
		}
		return in.withFile(ctx, args[0], func(f *input) error { return in.render(ctx, f, flags, options) })
	})
	addOutputFlag(cmd, &flags.output, "write the picture to `OUT`, a .png, a .gif or an .html page", "png", "gif", "html")
	flags.frames.add(cmd)
	set := cmd.Flags()
	set.StringVar(&flags.at, "at", "", atUsage)
	set.StringArrayVar(&flags.entities, "entity", nil, "close in on `ENTITY`, an id or a label (repeatable)")
	set.StringVar(&flags.check, "check", "", "draw the evidence of the first finding of the check `NAME`, at its frame unless told otherwise")
	set.BoolVar(&flags.why, "why", false, "draw each system's share of the first --entity's move in that frame, or what holds it")
	set.StringVar(&flags.with, "with", "", "draw why the first --entity did or did not collide with `OTHER`")
	set.StringVar(&flags.note, "note", "", "put `TEXT` on the page, in place of the recording's note")
	set.BoolVar(&flags.noRecording, "no-recording", false, "leave the recording, and the saves in it, out of the page")
	set.StringVar(&flags.compare, "compare", "", "draw `FILE` over the first, as ghosts")
	set.StringSliceVar(&flags.show, "show", nil, "switch on `OVERLAY` (repeatable)")
	set.StringSliceVar(&flags.hide, "hide", nil, "switch off `OVERLAY` (repeatable)")
	set.IntVar(&flags.width, "width", picture.DefaultWidth, "the picture's width in `PIXELS`")
	set.IntVar(&flags.height, "height", picture.DefaultHeight, "the picture's height in `PIXELS`")
	set.Var(&flags.scale, "scale", "enlarge text and lines by `FACTOR`")
	complete(cmd, "check", completeWords(in.checkNames))
	complete(cmd, "show", completeWords(overlayKeys))
	complete(cmd, "hide", completeWords(overlayKeys))
	in.readsFiles(cmd)
	return cmd
}

func overlayKeys() (keys []string) {
	for _, overlay := range view.AllOverlays() {
		keys = append(keys, overlay.Key)
	}
	return append(keys, legendKey)
}

func (f renderFlags) validate() error {
	switch ext := extension(f.output); {
	case ext == pageExtension && (f.why || f.with != "" || f.compare != ""):
		return errors.New("a page cannot show --why, --with or --compare")
	case ext == pageExtension:
	case f.note != "" || f.noRecording:
		return errors.New("--note and --no-recording are for a page: end OUT in .html")
	case f.at == "" && f.check == "" && !f.frames.given():
		return errors.New("say what to draw, with --at, or --from and --to")
	case f.at != "" && f.frames.given():
		return errors.New("give --at for one moment or --from and --to for several, not both")
	case ext != "" && ext != ".png" && ext != ".gif":
		return outfile.Errorf("cannot write %s: a picture is a .png or a .gif, and a page an .html", f.output)
	case ext == ".png" && f.frames.given():
		return errors.New("a PNG holds one moment: use --at, or end OUT in .gif")
	case f.why && (len(f.entities) == 0 || f.frames.given()):
		return errors.New("--why needs --entity, and one moment")
	case f.with != "" && (len(f.entities) == 0 || f.frames.given()):
		return errors.New("--with needs --entity, and one moment")
	case f.width <= 0 || f.height <= 0 || f.scale == 0:
		return errors.New("--width, --height and --scale must be above 0")
	}
	return nil
}

// options holds what can be settled before the file is read.
func (f renderFlags) options() (picture.Options, error) {
	overlays, keys := view.DefaultOverlays(), overlayKeys()
	options := picture.Options{Width: f.width, Height: f.height, Scale: float64(f.scale), Overlays: &overlays}
	for n, key := range slices.Concat(f.show, f.hide) {
		switch i, shown := text.Match(key, keys), n < len(f.show); {
		case i < 0:
			return options, text.Unknown("overlay", key, keys)
		case keys[i] == legendKey:
			options.NoLegend = !shown
		case shown:
			overlays |= view.AllOverlays()[i].Bit
		default:
			overlays &^= view.AllOverlays()[i].Bit
		}
	}
	return options, f.validate()
}

func (in *invocation) render(ctx context.Context, f *input, flags renderFlags, options picture.Options) error {
	if extension(flags.output) == pageExtension {
		return in.renderPage(ctx, f, flags)
	}
	if flags.compare != "" {
		ghost, err := in.open(ctx, flags.compare)
		if err != nil {
			return err
		}
		defer in.close(ghost)
		options.Ghost = ghost.Recording
	}
	if flags.check != "" {
		finding, err := in.firstFinding(ctx, f, checks.Options{Custom: in.Checks}, flags.check, flags.entities)
		if err != nil {
			return err
		}
		options.Evidence, options.Note = &finding.Evidence, finding.Check+": "+finding.Message
		if len(flags.entities) == 0 {
			options.Entities = finding.Entities[:min(len(finding.Entities), 1)]
		}
		if flags.at == "" {
			flags.at = fmt.Sprint(finding.Pos.Frame)
		}
	}
	if flags.frames.given() {
		return in.renderFrames(ctx, f, flags, options)
	}
	return in.renderMoment(ctx, f, flags, options)
}

func (in *invocation) renderMoment(ctx context.Context, f *input, flags renderFlags, options picture.Options) error {
	c, err := f.Seek(flags.at)
	if err != nil {
		return err
	}
	for _, name := range flags.entities {
		ids, err := query.NamedAt(ctx, c, name)
		if err != nil {
			return err
		}
		options.Entities = append(options.Entities, ids...)
	}
	if flags.why {
		motion, err := f.Ask().WhyMoved(ctx, options.Entities[0], c.Frame())
		if err != nil {
			return err
		}
		options.Legs, options.Holds = view.LegsOf(&motion, tape.EndOf(c.Frame())), motion.Holds
	}
	if flags.with != "" {
		meeting, err := f.Ask().WhyNamedMet(ctx, c, flags.entities[0], flags.with)
		if err != nil {
			return err
		}
		options.Meeting, options.Note = &meeting, meeting.Message
	}
	frames := tape.Range{From: c.Frame(), To: c.Frame()}
	return in.writePicture(f, flags.output, frames, func(out io.Writer) error {
		if extension(flags.output) == ".gif" {
			return picture.GIF(ctx, out, f.Recording, frames, options, nil)
		}
		return picture.PNG(out, c, options)
	})
}

func (in *invocation) renderFrames(ctx context.Context, f *input, flags renderFlags, options picture.Options) error {
	frames, err := flags.frames.within(f.Recording)
	if err != nil {
		return err
	}
	ids, err := f.EverNamed(ctx, flags.entities...)
	if err != nil {
		return err
	}
	options.Entities = append(options.Entities, ids...)
	return in.writePicture(f, flags.output, frames, func(out io.Writer) error {
		return picture.GIF(ctx, out, f.Recording, frames, options, in.bar.start("Drawing"))
	})
}

func (in *invocation) writePicture(f *input, path string, frames tape.Range, draw func(io.Writer) error) error {
	if err := refuseToReplace(f.Name, path); err != nil {
		return err
	}
	if err := in.mayWrite(path, source.Picture); err != nil {
		return err
	}
	if err := in.write(path, outfile.Write, draw); err != nil {
		return err
	}
	if !f.Ask().Lens().Knows(roles.Position) {
		in.warn(f.Name, noPosition)
	}
	if f.DamagedIn(frames) {
		in.found()
	}
	return in.wrote(path, frames)
}
