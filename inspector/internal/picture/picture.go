// Package picture draws a recording as a PNG or an animated GIF, with no display.
// What it draws is the list that package view makes for the window too.
package picture

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"slices"
	"strconv"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/inspector/internal/why"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// The size of a picture whose options give none.
const (
	DefaultWidth  = 960
	DefaultHeight = 600
)

const minSide, maxSide = 64, 8192

// Options says what to draw. The zero value draws the whole world with the default overlays.
type Options struct {
	// Width and Height are in pixels.
	Width, Height int
	// Scale enlarges text and lines, for a dense display. Zero means 1.
	Scale float64
	// Overlays, if not nil, replaces view.DefaultOverlays.
	Overlays *view.Overlays
	NoLegend bool
	// Entities are shown close up, and the first is selected.
	Entities []value.ID
	// Evidence is drawn and shown close up.
	Evidence *checks.Evidence
	Legs     []view.Leg
	Holds    []why.Hold
	// Meeting is drawn, and shown close up in place of the Entities.
	Meeting *why.Meeting
	// Ghost is another run, drawn dashed at the same moment.
	Ghost *tape.Recording
	// Note is a line to go under the frame's number.
	Note string
	// Coverage is painted, and the picture takes all of it in.
	Coverage view.Coverage
	// Compression is that of a PNG.
	Compression png.CompressionLevel
}

// PNG writes a picture of the moment at the cursor, which it leaves there.
func PNG(w io.Writer, c *tape.Cursor, options Options) error {
	if !c.Placed() {
		return tape.ErrEmpty
	}
	s, err := newStudio(c.Recording(), options)
	if err != nil {
		return err
	}
	if err := s.visit(c); err != nil {
		return err
	}
	if err := s.loadTrails(context.Background(), c); err != nil {
		return err
	}
	s.include()
	s.aim()
	encoder := png.Encoder{CompressionLevel: options.Compression}
	return encoder.Encode(w, s.shoot(title(c), options.Note))
}

func title(c *tape.Cursor) string {
	frame := "frame " + strconv.FormatInt(c.Frame(), 10)
	switch system := c.Step().System; {
	case c.Frame() != c.Pos().Frame || system == tape.StepFrame:
		return frame
	case !tape.IsSystem(system):
		return frame + "  ·  " + system
	case c.EndsFrame():
		return frame + "  ·  end, after " + system
	default:
		return frame + "  ·  after " + system
	}
}

// A studio takes pictures of one recording.
type studio struct {
	options Options
	drawing view.Options
	stage   *view.Stage
	ghost   *view.Stage
	// ghostCursor follows the moment in the other run, and trailCursor reads what led to it in this one.
	ghostCursor, trailCursor *tape.Cursor
	// closeUp and world grow to hold every moment that was included.
	closeUp, world extent
	camera         view.Camera
	list           view.List
	canvas         canvas
}

type extent struct {
	plane.Bounds
	known bool
}

func (e *extent) add(b plane.Bounds, ok bool) {
	if ok && e.known {
		e.Bounds = e.Union(b)
	} else if ok {
		*e = extent{b, true}
	}
}

func newStudio(r *tape.Recording, o Options) (*studio, error) {
	width, height := cmp.Or(o.Width, DefaultWidth), cmp.Or(o.Height, DefaultHeight)
	if min(width, height) < minSide || max(width, height) > maxSide {
		return nil, fmt.Errorf("a picture cannot be %dx%d: each side must be from %d to %d pixels", width, height, minSide, maxSide)
	}
	fonts, err := newTypesetter()
	if err != nil {
		return nil, fmt.Errorf("reading the built-in font: %w", err)
	}
	s := &studio{
		options: o, drawing: view.DefaultOptions(), stage: &view.Stage{}, trailCursor: r.Cursor(),
		camera: view.Camera{Zoom: 1, Width: float64(width), Height: float64(height)},
		canvas: canvas{image: image.NewRGBA(image.Rect(0, 0, width, height)), fonts: fonts},
	}
	d := &s.drawing
	d.Scale, d.MeasureText, d.Evidence, d.Legs, d.Legend = o.Scale, fonts.measure, o.Evidence, o.Legs, !o.NoLegend
	d.Holds, d.Meeting = o.Holds, o.Meeting
	d.Title = "frame" // so that the camera leaves room for one
	if o.Overlays != nil {
		d.Overlays = *o.Overlays
	}
	if len(o.Entities) > 0 {
		d.Selected = o.Entities[0]
	}
	d.Coverage = o.Coverage
	s.world.add(o.Coverage.Bounds())
	if o.Ghost != nil {
		s.ghost, s.ghostCursor = &view.Stage{}, o.Ghost.Cursor()
	}
	return s, nil
}

// visit shows the moment at a cursor, in both runs.
func (s *studio) visit(c *tape.Cursor) error {
	s.stage.Update(c)
	s.drawing.Ghost = nil
	if s.ghost == nil {
		return nil
	}
	if frames, ok := s.options.Ghost.Frames(); !ok || !frames.Has(c.Frame()) {
		return nil
	}
	if err := seekLike(s.ghostCursor, c); err != nil {
		return fmt.Errorf("the other run: %w", err)
	}
	s.ghost.Update(s.ghostCursor)
	s.drawing.Ghost = s.ghost
	return nil
}

// seekLike goes to the same system of the same frame, or to the end of a frame that lacks it.
func seekLike(c, model *tape.Cursor) error {
	if err := c.SeekNear(tape.EndOf(model.Frame())); err != nil || model.EndsFrame() {
		return err
	}
	if step := slices.IndexFunc(c.FrameSteps(), func(h tape.StepHead) bool { return h.System == model.Step().System }); step >= 0 {
		return c.SeekNear(tape.Pos{Frame: model.Frame(), Step: step})
	}
	return nil
}

func (s *studio) loadTrails(ctx context.Context, c *tape.Cursor) error {
	if !s.stage.NeedsTrails(s.drawing.Overlays) {
		return nil
	}
	past, err := view.LoadTrails(ctx, s.trailCursor, c.Pos().Frame)
	if err == nil {
		s.stage.AddTrails(past)
	}
	return err
}

// include has the camera take in the current moment.
func (s *studio) include() {
	for _, stage := range [...]*view.Stage{s.stage, s.drawing.Ghost} {
		if stage != nil {
			s.world.add(stage.Bounds())
			s.closeUp.add(stage.CloseUp(s.options.Entities...))
		}
	}
}

// aim points the camera at all that was included.
func (s *studio) aim() {
	if b, ok := view.EvidenceBounds(s.options.Evidence); ok {
		s.closeUp.add(b.Grown(max(b.Size().X, b.Size().Y)/4), true)
	}
	for _, leg := range s.options.Legs {
		s.closeUp.add(plane.Bounds{Min: leg.From, Max: leg.From}, s.closeUp.known && leg.From.Finite())
	}
	if b, ok := view.MeetingBounds(s.options.Meeting); ok {
		s.closeUp = extent{b, true}
	}
	subject := s.world
	s.camera.YUp = s.stage.YUp()
	if s.closeUp.known {
		subject = s.closeUp
	}
	if subject.known {
		s.camera.Frame(subject.Bounds, s.drawing)
	}
}

// shoot returns an image that is valid until the next call.
func (s *studio) shoot(title, subtitle string) *image.RGBA {
	s.drawing.Title, s.drawing.Subtitle = title, subtitle
	s.stage.Draw(&s.list, s.camera, s.drawing)
	s.canvas.draw(&s.list)
	return s.canvas.image
}
