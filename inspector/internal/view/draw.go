package view

import (
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
)

// A painter draws one picture of a stage. It is kept between pictures for its buffers.
type painter struct {
	pen
	Options
	// sight holds the world in view, and a little more for markers that reach into it.
	*sight
	stage   *Stage
	camera  Camera
	shown   legendKeys
	recent  recentKeys
	dropped details

	// ink is the area, in pixels, that may still be filled.
	ink          float64
	backdrop     backdrop
	shownPicture *world.Picture

	captions             captions
	words                words
	bins                 mask
	repeats              map[string]int
	chosen               []*body
	near                 []*world.Entity
	points, core, window []vec
}

// Draw replaces the list's contents with a picture of the stage's moment.
func (s *Stage) Draw(list *List, camera Camera, options Options) {
	s.catchUp()
	p := &s.painter
	p.begin(s, list, camera.sound(), options)
	p.quad(p.screen, backgroundColor)
	p.layer(Pictures, p.drawPicture)
	p.layer(Grid, p.drawGrid)
	p.drawReached()
	p.layer(Art, p.drawArt)
	p.layer(Colliders, p.drawBodies)
	p.layer(Trails, p.drawTrails)
	p.drawGhosts()
	p.drawSelection()
	p.layer(Drawings, func() { p.drawDrawings(false) })
	p.layer(Rays, p.drawRays)
	p.layer(Contacts, p.drawEngineContacts)
	p.layer(Overlaps, p.drawOverlaps)
	p.layer(Velocities, p.drawVelocities)
	p.layer(IgnoredKnockbacks, p.drawIgnoredKnockbacks)
	p.layer(Knockbacks, p.drawKnockbacks)
	p.layer(Knockbacks, p.drawHits)
	p.layer(MTVs, p.drawMTVs)
	p.drawLegs()
	p.drawHolds()
	p.drawMeeting()
	p.drawEvidence()
	p.drawMarks()
	p.layer(Labels, p.labelBodies)

	p.drawTitle()
	p.layer(Drawings, func() { p.drawDrawings(true) })
	p.drawAdvice()
	p.layer(Grid, p.drawScaleBar)
	p.drawLegend()
	p.layer(Logs, p.drawLog)
	p.drawNotes()
	p.placeCaptions()
}

func (p *painter) begin(s *Stage, list *List, camera Camera, options Options) {
	list.reset()
	p.stage, p.list, p.camera, p.Options = s, list, camera, options
	p.scale = options.displayScale()
	p.screen = plane.Bounds{Max: xy(camera.Width, camera.Height)}
	p.clip = p.screen.Grown(p.px(8))
	s.look(sightKey{camera.Visible().Grown(p.px(8) / camera.Zoom), options.Selected, options.Hovered})
	p.sight, p.shown, p.dropped = &s.sight, 0, s.sight.dropped
	p.ink, p.shownPicture = maxCoats*camera.Width*camera.Height, nil
	p.captions.reset(p.screen.Max, p.scale)
	if p.Controls.X > 0 {
		p.captions.text.mark(rect(xy(camera.Width-p.Controls.X, 0), xy(camera.Width, p.Controls.Y)))
	}
}

func (p *painter) layer(overlay Overlays, draw func()) {
	if p.Overlays.Has(overlay) {
		draw()
	}
}

// rankAmong ranks the caption of one of so many arrows of a kind. It fails if there are too many to caption.
func rankAmong(count int, usual rank, inFocus bool) (rank, bool) {
	if inFocus {
		return selectionRank, true
	}
	return usual, count <= maxCaptioned
}
