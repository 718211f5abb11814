package view

import (
	"github.com/hitstop-go/hitstop/internal/value"
)

// A painter draws one picture of a stage. It is kept between pictures for its buffers.
type painter struct {
	pen
	Options
	stage  *Stage
	camera Camera
	// area is the world in view, and a little more for markers that reach into it.
	area Bounds
	// visible lists the bodies in the area.
	visible []int
	shown   legendKeys
	recent  recentKeys
	dropped details

	captions captions
	words    words
	bins     mask
	repeats  map[string]int
	found    []int
	chosen   []int
	points   []vec
}

// Draw replaces the list's contents with a picture of the stage's moment.
func (s *Stage) Draw(list *List, camera Camera, options Options) {
	s.catchUp()
	p := &s.painter
	p.begin(s, list, camera.sound(), options)
	p.quad(p.screen, backgroundColor)
	p.layer(Grid, p.drawGrid)
	p.layer(Colliders, p.drawBodies)
	p.layer(Trails, p.drawTrails)
	p.drawGhosts()
	p.drawSelection()
	p.layer(Overlaps, p.drawOverlaps)
	p.layer(Velocities, p.drawVelocities)
	p.layer(IgnoredKnockbacks, p.drawIgnoredKnockbacks)
	p.layer(Knockbacks, p.drawKnockbacks)
	p.layer(MTVs, p.drawMTVs)
	p.drawLegs()
	p.drawEvidence()
	p.layer(Labels, p.labelBodies)

	p.drawTitle()
	p.drawAdvice()
	p.layer(Grid, p.drawScaleBar)
	p.drawLegend()
	p.drawNotes()
	p.placeCaptions()
}

func (p *painter) begin(s *Stage, list *List, camera Camera, options Options) {
	list.reset()
	p.stage, p.list, p.camera, p.Options = s, list, camera, options
	p.scale = options.displayScale()
	p.screen = Bounds{Max: xy(camera.Width, camera.Height)}
	p.clip = p.screen.Grown(p.px(8))
	p.area = camera.Visible().Grown(p.px(8) / camera.Zoom)
	p.visible = s.bodyIndex.find(p.area, p.visible)
	p.shown, p.dropped = 0, 0
	p.captions.reset(p.screen.Max, p.scale)
	if p.Controls.X > 0 {
		p.captions.text.mark(Bounds{xy(camera.Width-p.Controls.X, 0), xy(camera.Width, p.Controls.Y)})
	}
}

func (p *painter) layer(overlay Overlays, draw func()) {
	if p.Overlays.Has(overlay) {
		draw()
	}
}

func (p *painter) inFocus(id value.ID) bool { return id == p.Selected || id == p.Hovered }

// choose returns at most maxArrows of the items in view, evenly spread, and all those in focus.
// The result is valid until the next call.
func (p *painter) choose(x *index, inFocus func(i int) bool) []int {
	p.found, p.chosen = x.find(p.area, p.found), p.chosen[:0]
	stride := (len(p.found)-1)/maxArrows + 1
	for n, i := range p.found {
		if n%stride == 0 || inFocus(i) && len(p.chosen) < 2*maxArrows {
			p.chosen = append(p.chosen, i)
		}
	}
	if len(p.chosen) < len(p.found) {
		p.dropped |= someArrows
	}
	return p.chosen
}

// rankAmong ranks the caption of one of so many arrows of a kind. It fails if there are too many to caption.
func rankAmong(count int, usual rank, inFocus bool) (rank, bool) {
	if inFocus {
		return selectionRank, true
	}
	return usual, count <= maxCaptioned
}
