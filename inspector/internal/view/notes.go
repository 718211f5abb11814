package view

import (
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// details is a set of what a crowded picture has left out.
type details uint8

const (
	someShapes details = 1 << iota
	someLabels
	someArrows
	someTrails
	someGhosts
	someDrawings
	someFills
	someOverlaps
)

var detailNames = [...]string{"outlines", "labels", "all arrows", "trails", "all ghosts", "all drawings"}

// A memo keeps the last text made, so that drawing the same again allocates nothing.
type memo[K comparable] struct {
	key  K
	text string
}

func (m *memo[K]) of(key K, write func(K) string) string {
	if m.text == "" || key != m.key {
		m.key, m.text = key, write(key)
	}
	return m.text
}

type words struct {
	scale  memo[float64]
	crowd  memo[crowd]
	offMap memo[int]
}

type crowd struct {
	inView  int
	dropped details
}

func (c crowd) String() string {
	var names []string
	for i, name := range detailNames {
		if c.dropped&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return text.Count(c.inView, "body") + " in view: zoom in for " + strings.Join(names, ", ")
}

func offMapNote(n int) string {
	return text.Count(n, "body") + " not drawn: the position is NaN, infinite or beyond 1e15"
}

func (p *painter) drawTitle() {
	if p.Title != "" {
		title := caption{title: printable(p.Title, 2*longestCaption), detail: printable(p.Subtitle, 2*longestCaption), color: textColor}
		p.pin(p.shortened(title), xy(p.px(inset), p.px(inset)), vec{})
	}
}

// shortened cuts a caption's lines to the width of the view.
func (p *painter) shortened(c caption) caption {
	for limit := 2 * longestCaption; limit > 4 && p.captionSize(&c).X > p.screen.Max.X-p.px(2*inset); limit -= 4 {
		c.title, c.detail = text.Shorten(c.title, limit), text.Shorten(c.detail, limit)
	}
	return c
}

// drawNotes says what the picture leaves out, in the top-right corner.
func (p *painter) drawNotes() {
	at := xy(p.screen.Max.X-p.px(inset), max(p.px(inset), p.Controls.Y+p.px(4)))
	note := func(c caption) {
		c.small = true
		for placed := false; !placed && at.Y < p.screen.Max.Y/2; at.Y += p.px(smallSize + 10) {
			placed = p.pin(p.shortened(c), at, xy(1, 0))
		}
	}
	if offMap := len(p.stage.strays); offMap > 0 {
		note(caption{title: p.words.offMap.of(offMap, offMapNote), color: wrongColor})
	}
	if dropped := p.dropped &^ (someOverlaps | someFills); dropped != 0 {
		note(caption{title: p.words.crowd.of(crowd{len(p.bodies), dropped}, crowd.String), color: quietColor})
	}
	if p.dropped&someFills != 0 {
		note(caption{title: "Too many bodies lie on each other to draw them all", color: quietColor})
	}
	if words := p.pictureNote(); words != "" {
		note(caption{title: words, color: quietColor})
	}
	if p.dropped&someOverlaps != 0 {
		note(caption{title: "Too many overlaps to compute them all", color: quietColor})
	}
}

// drawAdvice explains an empty picture.
func (p *painter) drawAdvice() {
	s := p.stage
	if p.Lost != "" && len(p.bodies) == 0 && p.shown == 0 && !s.isEmpty() {
		p.pin(p.shortened(caption{title: p.Lost, color: quietColor}), p.screen.Center(), xy(0.5, 0.5))
	}
	if !s.isEmpty() || len(s.strays) > 0 || !s.moment.placed {
		return
	}
	advice := caption{title: "No entity has a position at this moment", color: textColor}
	if !s.world.Lens.Knows(roles.Position) && s.cursor.State().Len() > 0 {
		advice.title = "Nothing to draw: no entity has " + printable(s.world.Lens.Path(roles.Position), longestCaption)
		advice.detail = "Set the position role with --role position=Component.field, or in the Roles panel."
	}
	p.pin(p.shortened(advice), p.screen.Center(), xy(0.5, 0.5))
}
