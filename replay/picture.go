package replay

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"strconv"

	"github.com/hitstop-go/hitstop/internal/clock"
)

// longestPictureSide is in pixels. A picture is only there to show what the colliders belong to.
const longestPictureSide = 480

// pictures holds the game's picture between the call that takes it and the end of the step.
type pictures struct {
	every, nextFrame int64
	waiting          *image.RGBA
	min, max         Vec
	warned           bool
	// whole is room for all the pixels of an image that gives them at once.
	whole []byte
}

func newPictures(options Options) pictures {
	fromOutside, _ := strconv.Atoi(os.Getenv("HITSTOP_PICTURE")) // anything but a number leaves them off
	return pictures{every: int64(cmp.Or(options.PictureEvery, fromOutside))}
}

type pictureEvent struct {
	PNG string     `json:"png"`
	Min [2]float64 `json:"min"`
	Max [2]float64 `json:"max"`
}

// Picture records what the game has drawn, and the corners of the part of the world that it shows.
// The debugger draws it behind the colliders. Call it before the EndFrame of the frame that it shows;
// a game that draws after its update, as on Ebitengine, can end each frame at the start of the next update.
// It does nothing unless Options.PictureEvery says that one is due. The image is scaled down
// and copied at once, and compressed on another goroutine. An *ebiten.Image will do.
func (r *Recorder) Picture(img image.Image, worldMin, worldMax Vec) {
	if !r.enter() {
		return
	}
	defer r.leave()
	p := &r.pictures
	if p.every <= 0 || r.frame < p.nextFrame {
		return
	}
	if img == nil {
		r.fail(errors.New("the picture is a nil image"))
		return
	}
	if r.system == "" && r.marksSystems && !p.warned {
		p.warned = true
		r.warn("Picture was called between frames, so it is shown a frame behind the colliders. " +
			"End the update with System(\"Draw\"), and call EndFrame at the start of the next")
	}
	p.nextFrame, p.min, p.max = r.frame+p.every, worldMin, worldMax
	began := clock.Now()
	r.call("the picture", func() { p.waiting = p.shrink(img) })
	took := clock.Since(began)
	r.budget.spent += took
	if !r.began.IsZero() {
		r.began = r.began.Add(took) // it is no part of the running system's time
	}
}

// shrink copies every n-th pixel, which is quick and keeps pixel art sharp. It returns nil for an empty image.
func (p *pictures) shrink(img image.Image) *image.RGBA {
	bounds := img.Bounds()
	if bounds.Empty() {
		return nil
	}
	// Asking a texture for one pixel at a time is very slow.
	if texture, ok := img.(interface{ ReadPixels([]byte) }); ok {
		if size := 4 * bounds.Dx() * bounds.Dy(); len(p.whole) != size {
			p.whole = make([]byte, size)
		}
		texture.ReadPixels(p.whole)
		img = &image.RGBA{Pix: p.whole, Stride: 4 * bounds.Dx(), Rect: bounds}
	}
	at := func(x, y int) color.RGBA { return color.RGBAModel.Convert(img.At(x, y)).(color.RGBA) }
	if rgba, ok := img.(*image.RGBA); ok {
		at = rgba.RGBAAt
	}
	step := (max(bounds.Dx(), bounds.Dy()) + longestPictureSide - 1) / longestPictureSide
	width, height := max(bounds.Dx()/step, 1), max(bounds.Dy()/step, 1)
	small := image.NewRGBA(image.Rect(0, 0, width, height))
	columns := make([]int, width)
	for x := range columns {
		columns[x] = bounds.Min.X + (2*x+1)*bounds.Dx()/(2*width)
	}
	for y := range height {
		row, from := small.Pix[y*small.Stride:], bounds.Min.Y+(2*y+1)*bounds.Dy()/(2*height)
		for x, column := range columns {
			c := at(column, from)
			*(*[4]byte)(row[4*x:]) = [4]byte{c.R, c.G, c.B, c.A}
		}
	}
	return small
}

// emitPicture adds the waiting picture to a step that is about to be committed. It makes
// no step of its own, so that the steps are the same however often the game draws.
func (r *Recorder) emitPicture() {
	p := &r.pictures
	img := p.waiting
	if img == nil {
		return
	}
	p.waiting = nil
	row := emitUnnamed(r, "Picture", pictureEvent{Min: [2]float64{p.min.X, p.min.Y}, Max: [2]float64{p.max.X, p.max.Y}})
	if r.stopped {
		return
	}
	r.pipe.Later(func() {
		var file bytes.Buffer
		_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img) // it fails only on an empty image, or as its writer does
		row.Blobs[0] = base64.StdEncoding.EncodeToString(file.Bytes())
	})
}
