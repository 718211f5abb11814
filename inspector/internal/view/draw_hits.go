package view

import (
	"math"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A hitMark is some damage of this frame, and where to mark it.
type hitMark struct {
	world.Damage
	at            vec
	title, detail string
}

// lookAtHits leaves out a game that reports its collisions, since their MTVs already mark its hits.
func (s *Stage) lookAtHits() {
	v, w := &s.sight, s.world
	v.hits = v.hits[:0]
	if s.isQuiet() || !w.InfersDamage() {
		return
	}
	for _, d := range w.Damage {
		victim := w.Entity(d.Victim)
		if victim == nil || !victim.Placed || !victim.Area().Touches(v.area) || len(v.hits) == maxArrows {
			continue
		}
		h := hitMark{Damage: d, at: victim.Middle(), title: "hit", detail: s.shortName(d.Victim)}
		if d.Inferred {
			h.title = "hit for " + text.Number(d.Amount) + " (inferred)"
		}
		if d.Source != value.None {
			h.detail += " by " + s.shortName(d.Source)
		}
		if source := w.Entity(d.Source); source != nil && source.Area().Touches(victim.Area()) {
			h.at = source.Area().Within(victim.Area()).Center()
		}
		v.hits = append(v.hits, h)
	}
}

func (p *painter) drawHits() {
	for i := range p.hits {
		h := &p.hits[i]
		at := p.camera.ToScreen(h.at)
		p.drawBurst(at, p.px(10))
		p.shown.add(damageKey)
		if r, captioned := rankAmong(len(p.hits), knockbackRank, p.inFocus(h.Victim)); captioned {
			p.say(caption{rank: r, title: h.title, detail: h.detail, color: hitboxColor, target: spot(at).Grown(p.px(11))})
		}
	}
}

func (p *pen) drawBurst(at vec, radius float64) {
	const rays = 8
	for i := range rays {
		way := plane.Direction(2 * math.Pi * float64(i) / rays)
		p.line(solid(white, 2), at.Add(way.Scale(radius/2.5)), at.Add(way.Scale(radius)))
	}
}
