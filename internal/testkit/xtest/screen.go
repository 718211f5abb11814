package xtest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"time"
)

// stillTime is how long the screen must stay the same to count as settled. It
// is shorter than the time for which a blinking caret shows.
const stillTime = 500 * time.Millisecond

// Image returns what is on the screen.
func (d *Display) Image() *image.RGBA {
	d.t.Helper()
	dump, err := os.ReadFile(d.framebuffer)
	d.check(err)
	screen, err := decodeXWD(dump)
	d.check(err)
	return screen
}

// WaitStill waits until the screen has stopped changing, and returns it.
func (d *Display) WaitStill() *image.RGBA {
	d.t.Helper()
	last, since := d.Image(), time.Now()
	d.WaitFor("the screen to settle", func() bool {
		if screen := d.Image(); !bytes.Equal(screen.Pix, last.Pix) {
			last, since = screen, time.Now()
		}
		return time.Since(since) >= stillTime
	})
	return last
}

// Screenshot saves the screen as a PNG, making its folder if need be.
func (d *Display) Screenshot(path string) {
	d.t.Helper()
	var encoded bytes.Buffer
	d.check(png.Encode(&encoded, d.Image()))
	d.check(os.MkdirAll(filepath.Dir(path), 0o755))
	d.check(os.WriteFile(path, encoded.Bytes(), 0o644))
}

// xwdHeader is the start of the X Window Dump in which Xvfb keeps its screen.
type xwdHeader struct {
	Size          uint32
	_             [3]uint32
	Width, Height uint32
	_             uint32
	BigEndian     uint32
	_             [3]uint32
	BitsPerPixel  uint32
	BytesPerLine  uint32
	_             [6]uint32
	Colors        uint32
}

func decodeXWD(dump []byte) (*image.RGBA, error) {
	const colorSize = 12
	var h xwdHeader
	if _, err := binary.Decode(dump, binary.BigEndian, &h); err != nil {
		return nil, fmt.Errorf("screen dump: %w", err)
	}
	if h.BitsPerPixel != 32 || h.BigEndian != 0 {
		return nil, errors.New("screen dump: pixels are not 32-bit little-endian")
	}
	start, pitch := int(h.Size)+colorSize*int(h.Colors), int(h.BytesPerLine)
	if pitch < 4*int(h.Width) || len(dump) < start+pitch*int(h.Height) {
		return nil, errors.New("screen dump: cut short")
	}
	screen := image.NewRGBA(image.Rect(0, 0, int(h.Width), int(h.Height)))
	for y := range int(h.Height) {
		from, to := dump[start+y*pitch:], screen.Pix[y*screen.Stride:]
		for i := 0; i < screen.Stride; i += 4 {
			to[i], to[i+1], to[i+2], to[i+3] = from[i+2], from[i+1], from[i], 0xff
		}
	}
	return screen, nil
}
