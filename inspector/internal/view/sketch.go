package view

import (
	"fmt"
	"image/color"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// This file tells what there is to see in world units, for a viewer that has a camera of its own.

// A Sketch is how to draw one entity.
type Sketch struct {
	Label string `json:"label"`
	// Color is as CSS writes it, and Style is solid, body, projectile, point, sensor, hitbox or hurtbox.
	Color string `json:"color"`
	Style string `json:"style"`
}

// A Pointer is an arrow, or a spot if By is zero.
type Pointer struct {
	From, By     plane.Vec
	Color, Label string
}

func css(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// World returns the world as it is at the stage's moment.
func (s *Stage) World() *world.World { return s.world }

// SketchOf describes a living entity.
func (s *Stage) SketchOf(e *world.Entity) Sketch {
	b := &body{Entity: e}
	style := [...]string{solidBody: "solid", pointBody: "point", movingBody: "body", projectileBody: "projectile"}[kindOf(&e.Body)]
	switch {
	case !e.IsSensor() || e.Projectile:
	case s.world.IsNamed(e, roles.HitboxNoun):
		style = "hitbox"
	case s.world.IsNamed(e, roles.HurtboxNoun):
		style = "hurtbox"
	default:
		style = "sensor"
	}
	return Sketch{s.label(b), css(s.tint(b)), style}
}

// MarksIn returns the MTVs, knockbacks and hits in an area.
func (s *Stage) MarksIn(area plane.Bounds) (marks []Pointer) {
	s.look(sightKey{area, value.None, value.None})
	for i := range s.sight.contacts {
		c := &s.sight.contacts[i]
		if c.isEngines() || c.Gap.A.Part == nil {
			continue
		}
		s.describe(c)
		at, _ := c.Gap.Ends(&c.A, &c.B)
		title := c.title
		for _, push := range c.pushes() {
			if !push.IsZero() {
				marks, title = append(marks, Pointer{at, push, css(mtvColor), title}), ""
			}
		}
	}
	for i := range s.sight.knockbacks {
		k := &s.sight.knockbacks[i]
		k.describe()
		marks = append(marks, Pointer{k.Middle(), k.Reach, css(knockbackColor), k.title})
	}
	for _, h := range s.sight.hits {
		marks = append(marks, Pointer{From: h.at, Color: css(hitboxColor), Label: h.title})
	}
	return marks
}

// MarksOf returns the arrows of a finding's evidence.
func MarksOf(evidence *checks.Evidence) (marks []Pointer) {
	for _, a := range evidence.Arrows {
		tint := rightColor
		if a.Wrong {
			tint = wrongColor
		}
		marks = append(marks, Pointer{a.From, a.By, css(tint), a.Label})
	}
	return marks
}
