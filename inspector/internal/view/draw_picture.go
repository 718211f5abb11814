package view

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	paint "image/draw"
	_ "image/jpeg" // for image.Decode
	_ "image/png"  // the same
	"strconv"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// A backdrop is the game's picture that was last decoded.
type backdrop struct {
	encoded string
	image   *image.RGBA
	err     error
}

func decode(encoded string) (*image.RGBA, error) {
	const longestSide = 4096
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, err
	}
	if header, _, err := image.DecodeConfig(bytes.NewReader(data)); err != nil {
		return nil, err
	} else if max(header.Width, header.Height) > longestSide || min(header.Width, header.Height) == 0 {
		return nil, errors.New("its sides must be from 1 to " + strconv.Itoa(longestSide) + " pixels")
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	pixels := image.NewRGBA(image.Rectangle{Max: decoded.Bounds().Size()})
	paint.Draw(pixels, pixels.Rect, decoded, decoded.Bounds().Min, paint.Src)
	return pixels, nil
}

// picture returns the latest that the game has given, if the stage still remembers its frame.
func (s *Stage) picture() *world.Picture {
	if now := s.world.Picture(); now != nil {
		return now
	}
	for i, _ := s.history.search(s.world.Frame); i > 0; i-- {
		if earlier := s.history.samples[i-1].picture; earlier != nil {
			return earlier
		}
	}
	return nil
}

// drawPicture dims it, so that the colliders stand out.
func (p *painter) drawPicture() {
	const opacity = 0.4
	picture := p.stage.picture()
	if picture == nil || !picture.Area.Touches(p.area) {
		return
	}
	if b := &p.backdrop; b.encoded != picture.Encoded || b.image == nil && b.err == nil {
		b.encoded = picture.Encoded
		b.image, b.err = decode(picture.Encoded)
	}
	whole := p.camera.boundsToScreen(picture.Area)
	seen, size := whole.Within(p.screen), whole.Size()
	p.shownPicture = picture
	if p.backdrop.err != nil || !(seen.Size().X > 0 && seen.Size().Y > 0) {
		return
	}
	part := func(at vec) Point { return point(xy((at.X-whole.Min.X)/size.X, (at.Y-whole.Min.Y)/size.Y)) }
	p.list.addPath(Item{Kind: Image, Color: faded(white, opacity)}, []vec{seen.Min, seen.Max})
	p.list.Image, p.list.ImagePart = p.backdrop.image, [2]Point{part(seen.Min), part(seen.Max)}
}

// pictureNote says why the picture is missing, or that it is not of this frame.
func (p *painter) pictureNote() string {
	switch picture := p.shownPicture; {
	case picture == nil:
	case p.backdrop.err != nil:
		return "The game's picture cannot be read: " + p.backdrop.err.Error()
	case picture.Frame != p.stage.moment.frame && !p.Playing:
		return "The picture is from frame " + strconv.FormatInt(picture.Frame, 10)
	}
	return ""
}
