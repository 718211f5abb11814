package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// mostPolygonPoints bounds the time taken to cut a polygon into convex pieces. A chain has no limit.
const mostPolygonPoints = 4096

// shapeKinds reads the outline of each kind of shape, by the key that names it.
var shapeKinds = []struct {
	key  string
	read func(s *Shape, given, whole value.Value) error
}{
	{"box", readBox}, {"circle", readCircle}, {"capsule", readCapsule}, {"polygon", readPolygon}, {"chain", readChain},
}

// ReadShapes reads a list of shapes, as in a Draw event. With an error it returns those that it could read.
func ReadShapes(list value.Value) (*Collider, error) {
	shapes, err := readShapes(list, Shape{Filter: meetsAll}, Vec{})
	return newCollider(shapes), err
}

// readShapes starts each shape from what the body has. One shape may stand without a list.
func readShapes(list value.Value, body Shape, up Vec) (shapes []*Shape, first error) {
	items := list.Fields()
	if list.Kind() != value.List && len(items) > 0 || !list.IsNested() && list.Truthy() {
		items = []value.Field{{Value: list}}
	}
	for i, item := range items {
		s := body
		s.Index = i
		if err := s.read(item.Value, up); err != nil {
			first = cmp.Or(first, fmt.Errorf("shape %d %w", i, err))
		} else {
			shapes = append(shapes, &s)
		}
	}
	return shapes, first
}

func (s *Shape) read(v value.Value, up Vec) error {
	s.Radius, _ = v.Member("radius").Float()
	if err := s.readOutline(v); err != nil {
		return err
	}
	angle, _ := v.Member("rotation").Float()
	offset, _ := vectorOf(v.Member("offset"))
	for i, p := range s.Outline {
		s.Outline[i] = p.Turned(plane.Direction(angle)).Add(offset)
	}
	if !s.isSound() {
		return errors.New("has a number that is not finite, or a radius below zero")
	}
	s.Name, _ = v.Member("name").Text()
	s.override(v)
	if oneWay := v.Member("oneWay"); oneWay.Exists() {
		s.setOneWay(oneWay, up)
	}
	return nil
}

func (s *Shape) readOutline(v value.Value) error {
	for _, kind := range shapeKinds {
		if given := v.Member(kind.key); isGiven(given) {
			return kind.read(s, given, v)
		}
	}
	return fmt.Errorf("is not a box, circle, capsule, polygon or chain: %s", v.Brief())
}

// isGiven passes over zero values, since one Go struct may have a field for each kind of shape.
func isGiven(v value.Value) bool {
	if size, ok := vectorOf(v); ok {
		return !size.IsZero()
	}
	return v.Truthy() && (!v.IsNested() || slices.ContainsFunc(v.Fields(), func(f value.Field) bool { return isGiven(f.Value) }))
}

func (s *Shape) isSound() bool {
	return s.Radius >= 0 && s.Radius <= Limit && !slices.ContainsFunc(s.Outline, func(p Vec) bool { return !InWorld(p) })
}

func (s *Shape) override(v value.Value) {
	if layer, ok := v.Member("layer").Integer(); ok {
		s.Layer = layer
	}
	if mask, ok := v.Member("mask").Integer(); ok {
		s.Mask = mask
	}
	if group, ok := v.Member("group").Integer(); ok {
		s.Group = int64(group)
	}
	if sensor := v.Member("sensor"); sensor.Exists() {
		s.Sensor = sensor.Truthy()
	}
	s.Disabled = v.Member("disabled").Truthy()
}

func (s *Shape) setOneWay(v value.Value, up Vec) {
	normal, isVector := vectorOf(v)
	s.oneWay, s.fromAbove = normal.Unit(), !isVector && v.Truthy()
	if s.fromAbove {
		s.oneWay = up
	}
	if !s.oneWay.Finite() {
		s.oneWay = Vec{}
	}
}

func readBox(s *Shape, given, _ value.Value) error {
	size, ok := vectorOf(given)
	if side, square := given.Float(); square {
		size, ok = plane.XY(side, side), true
	}
	if !ok || size.X < 0 || size.Y < 0 {
		return fmt.Errorf("is a box, which needs a width and a height, not %s", given.Brief())
	}
	s.Outline = plane.Box(size)
	return nil
}

func readCircle(s *Shape, given, _ value.Value) (err error) {
	radius, ok := given.Float()
	if !ok {
		return fmt.Errorf("is a circle, which needs a radius, not %s", given.Brief())
	}
	s.Outline, s.Radius = []Vec{{}}, radius
	return nil
}

func readCapsule(s *Shape, given, _ value.Value) (err error) {
	if s.Outline, err = readPoints(given); err == nil && len(s.Outline) != 2 {
		return fmt.Errorf("is a capsule, which needs 2 points, not %d", len(s.Outline))
	}
	return err
}

func readPolygon(s *Shape, given, _ value.Value) (err error) {
	if s.Outline, err = readPoints(given); len(s.Outline) > mostPolygonPoints {
		return fmt.Errorf("is a polygon of %d points, and the limit is %d; a chain may have more", len(s.Outline), mostPolygonPoints)
	}
	return err
}

func readChain(s *Shape, given, whole value.Value) (err error) {
	if s.Outline, err = readPoints(given); err != nil {
		return err
	}
	s.Chain = true
	if whole.Member("loop").Truthy() {
		s.Outline = append(s.Outline, s.Outline[0])
	}
	switch side, _ := whole.Member("oneSided").Text(); strings.ToLower(side) {
	case "right":
		s.handed = 1
	case "left":
		s.handed = -1
	default:
		if whole.Member("oneSided").Truthy() {
			return fmt.Errorf(`has oneSided %s, which must be "left" or "right"`, whole.Member("oneSided").Brief())
		}
	}
	return nil
}

// readPoints reads [[x, y], ...] or [x, y, x, y, ...].
func readPoints(list value.Value) (points []Vec, err error) {
	items := list.Fields()
	for i := 0; i < len(items); i++ {
		p, ok := vectorOf(items[i].Value)
		if !ok && i+1 < len(items) {
			p, ok = vectorOf(value.OfList(items[i].Value, items[i+1].Value))
			i++
		}
		if !ok {
			return nil, fmt.Errorf("has %s where a point should be", text.Shorten(items[i].Value.Brief(), 40))
		}
		points = append(points, p)
	}
	if len(points) == 0 {
		return nil, fmt.Errorf("needs a list of points, not %s", list.Brief())
	}
	return points, nil
}

func vectorOf(v value.Value) (Vec, bool) {
	x, y, ok := v.Vector()
	return plane.XY(x, y), ok
}

// Limit is the largest coordinate that counts as a place in the world.
const Limit = 1e15

// InWorld reports whether a point is finite and within the Limit.
func InWorld(p Vec) bool { return math.Abs(p.X) <= Limit && math.Abs(p.Y) <= Limit }
