package hunt

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/picture"
	"github.com/hitstop-go/hitstop/inspector/internal/view"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// The map of one room has the full size. That of several has a panel for each, in columns.
const (
	mapWidth, mapHeight     = 1200, 800
	panelWidth, panelHeight = 800, 520
	panelColumns            = 2
	mostPanels              = 8
)

// Coverage returns the places reached in the first room, and where each bug in it is.
func (h *Hunt) Coverage() view.Coverage {
	if rooms := h.visitedRooms(); len(rooms) > 0 {
		return h.coverageOf(rooms[0])
	}
	return h.coverageOf(&room{number: 1})
}

func (h *Hunt) coverageOf(r *room) (c view.Coverage) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, b := range h.reported {
		if b.Placed && b.Room == r.number {
			c.Marks = append(c.Marks, view.Mark{At: b.At, Label: b.Name()})
		}
	}
	if h.atlas != nil {
		c.Places = h.atlas.areas(r)
	}
	return c
}

// Picture writes a PNG of each room, with its coverage. It is for a hunt that is over.
func (h *Hunt) Picture(out io.Writer) error {
	rooms := h.visitedRooms()
	if len(rooms) == 0 {
		rooms = []*room{{number: 1, scene: h.firstScene}}
	}
	if len(rooms) == 1 {
		return h.drawRoom(out, rooms[0], mapWidth, mapHeight, h.Status().Summary())
	}
	shown := h.mostTelling(rooms)
	rows := (len(shown) + panelColumns - 1) / panelColumns
	sheet := image.NewRGBA(image.Rect(0, 0, panelColumns*panelWidth, rows*panelHeight))
	draw.Draw(sheet, sheet.Bounds(), image.Black, image.Point{}, draw.Src)
	for i, r := range shown {
		note := fmt.Sprintf("Room %d of %d: %s reached.", slices.Index(rooms, r)+1, len(rooms), text.Count(len(h.coverageOf(r).Places), "place"))
		// A line of the sheet shows between the panels.
		const gutter = 2
		var encoded bytes.Buffer
		if err := h.drawRoom(&encoded, r, panelWidth-gutter, panelHeight-gutter, note); err != nil {
			return err
		}
		panel, err := png.Decode(&encoded)
		if err != nil {
			return err
		}
		corner := image.Pt(i%panelColumns*panelWidth+gutter/2, i/panelColumns*panelHeight+gutter/2)
		draw.Draw(sheet, panel.Bounds().Add(corner), panel, image.Point{}, draw.Src)
	}
	return png.Encode(out, sheet)
}

// mostTelling keeps the rooms that have bugs, and then those found first.
func (h *Hunt) mostTelling(rooms []*room) []*room {
	shown := slices.Clone(rooms)
	slices.SortStableFunc(shown, func(a, b *room) int { return cmp.Compare(len(h.coverageOf(b).Marks), len(h.coverageOf(a).Marks)) })
	shown = shown[:min(len(shown), mostPanels)]
	slices.SortFunc(shown, func(a, b *room) int { return cmp.Compare(a.number, b.number) })
	return shown
}

func (h *Hunt) drawRoom(out io.Writer, r *room, width, height int, note string) error {
	if r.scene.buffer == nil {
		return tape.ErrEmpty
	}
	c, err := h.open(r.scene)
	if err != nil {
		return err
	}
	overlays := view.Grid | view.Colliders | view.Labels
	return picture.PNG(out, c, picture.Options{
		Width: width, Height: height, Overlays: &overlays, Note: note, Coverage: h.coverageOf(r), Compression: png.BestSpeed,
	})
}
