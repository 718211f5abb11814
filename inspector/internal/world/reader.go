package world

import (
	"fmt"
	"math"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

var (
	poseRoles = roles.SetOf(roles.Position, roles.Rotation)
	// colliderRoles are all that a body is read from, but for its pose.
	colliderRoles = roles.SetOf(roles.Size, roles.Radius, roles.Shapes, roles.Polygon, roles.Offset, roles.Layer, roles.Mask,
		roles.Group, roles.Ignores, roles.Meets, roles.Sensor, roles.OneWay, roles.Solid, roles.Projectile, roles.Owner, roles.Space,
		roles.Tiles, roles.TileColumns, roles.TileSize, roles.TileKinds, roles.TilesDrawn)
)

// BodyRoles are the roles that a Body is read from.
var BodyRoles = poseRoles | colliderRoles

// mostModels bounds the memory of a game whose colliders keep changing.
const mostModels = 1 << 14

// A Reader reads single bodies from any state of a recording. A World is quicker for following them all.
type Reader struct {
	Lens *roles.Lens
	// Problem, if set, is told why some of an entity's collider could not be read.
	Problem func(state *tape.State, id value.ID, err error)
	// undecided reads all that was only found as sensors, whatever the roles say, so as to learn what it is.
	undecided bool
	models    map[recipe]*model
}

// A recipe is all that a collider is made from.
type recipe struct {
	Filter
	size, offset, oneWay, up, tileSize Vec
	radius, columns                    float64
	fromAbove, fromCorner              bool
	// tiles says which cells block, if not those that the game's own kinds say.
	tiles tileChoice
	inset roles.Inset
	// lists holds the encoded values of the listRoles.
	lists string
}

var listRoles = [...]roles.Role{roles.Shapes, roles.Polygon, roles.Tiles, roles.TileKinds, roles.Ignores, roles.Meets, roles.TilesDrawn}

// A model is a collider before it is turned, and the way that it was last turned.
type model struct {
	recipe
	upright, turned *Collider
	pivot           Vec
	angle           float64
}

// Up returns the unit vector that the player sees as up.
func (r *Reader) Up() Vec {
	if r.Lens.Setting(roles.Up) == "+y" {
		return Vec{Y: 1}
	}
	return Vec{Y: -1}
}

// Rule returns the game's way with layers and masks.
func (r *Reader) Rule() Rule { return Rule(r.Lens.Setting(roles.Filter)) }

// Body reads the entity in a slot. It fails if that has no position, which need not be finite.
func (r *Reader) Body(state *tape.State, slot tape.Slot) (Body, bool) {
	b, _, ok := r.read(state, slot, nil)
	return b, ok
}

func (r *Reader) read(state *tape.State, slot tape.Slot, last *model) (b Body, m *model, ok bool) {
	b = Body{ID: state.ID(slot), Solid: r.Lens.Is(roles.Solid, state, slot), Projectile: r.Lens.Is(roles.Projectile, state, slot)}
	b.Position, ok = r.Lens.Vector(roles.Position, state, slot)
	if !ok && !r.Lens.Knows(roles.Tiles) {
		return b, nil, false
	}
	if owner, isPart := r.Lens.OwnerOf(state, slot); isPart {
		b.Owner, b.IsPart = state.ID(owner), true
	}
	key := r.recipe(state, slot)
	behavior := r.behaviorOf(state, slot, &b)
	behave(behavior, &b, &key)
	key.tiles = r.tilesOf(state, slot)
	if r.Lens.HasKinds() {
		key.inset = r.Lens.Inset(r.Lens.Label(state, slot))
	}
	m = r.model(state, slot, key, last)
	if m.upright != nil && m.upright.Tiles != nil {
		b.Solid, ok = true, true
	}
	if behavior == roles.AsIgnored {
		m = &model{}
	}
	if ok {
		angle, _ := r.Lens.Number(roles.Rotation, state, slot)
		b.Collider = m.at(angle)
	}
	return b, m, ok
}

func (m *model) at(angle float64) *Collider {
	switch c := m.upright; {
	case c == nil || angle == 0 || c.IsConvex() && c.Main.OneWay.IsZero() && len(c.Main.Points) == 1 && c.Center == m.pivot:
		return c
	case math.IsNaN(angle * 0):
		return nil
	case angle != m.angle:
		m.angle, m.turned = angle, c.turned(plane.Direction(angle), m.pivot)
	}
	return m.turned
}

func (r *Reader) model(state *tape.State, slot tape.Slot, key recipe, last *model) *model {
	var lists [len(listRoles)]value.Value
	var encoded []byte
	for i, role := range listRoles {
		lists[i] = r.Lens.Value(role, state, slot)
		if lists[i].Exists() {
			encoded = lists[i].AppendBlob(append(encoded, byte(i)))
		}
	}
	key.lists = string(encoded)
	if last != nil && last.recipe == key {
		return last
	}
	m := r.models[key]
	if m == nil {
		if r.models == nil || len(r.models) >= mostModels {
			r.models = map[recipe]*model{}
		}
		m = &model{recipe: key}
		if err := m.build(lists); err != nil && r.Problem != nil {
			r.Problem(state, state.ID(slot), err)
		}
		// Tile maps are large and seldom alike, and one that changes would leave a copy here each time.
		if m.upright == nil || m.upright.Tiles == nil {
			r.models[key] = m
		}
	}
	return m
}

func (r *Reader) recipe(state *tape.State, slot tape.Slot) (key recipe) {
	lens := r.Lens
	key.Filter = Filter{Layer: lens.Bits(roles.Layer, state, slot), Mask: lens.Bits(roles.Mask, state, slot), Sensor: lens.Is(roles.Sensor, state, slot)}
	group, _ := lens.Value(roles.Group, state, slot).Integer()
	key.Group, key.up, key.fromCorner = int64(group), r.Up(), lens.Setting(roles.Anchor) == "min"
	space, _ := lens.Value(roles.Space, state, slot).Integer()
	key.Space = int64(space)
	key.size, _ = lens.Vector(roles.Size, state, slot)
	key.radius, _ = lens.Number(roles.Radius, state, slot)
	key.offset, _ = lens.Vector(roles.Offset, state, slot)
	key.tileSize, _ = lens.Vector(roles.TileSize, state, slot)
	key.columns, _ = lens.Number(roles.TileColumns, state, slot)
	var s Shape
	s.setOneWay(lens.Value(roles.OneWay, state, slot), key.up)
	key.oneWay, key.fromAbove = s.oneWay, s.fromAbove
	return key
}

func (m *model) build(lists [len(listRoles)]value.Value) (err error) {
	shapes, polygon, grid, kinds, ignores, meets, drawn := lists[0], lists[1], lists[2], lists[3], lists[4], lists[5], lists[6]
	body := Shape{Filter: m.Filter, oneWay: m.oneWay, fromAbove: m.fromAbove}
	var all []*Shape
	switch {
	case len(grid.Fields()) > 0 || grid.Kind() == value.String && grid.Truthy():
		var tiles *TileMap
		tiles, err = readTiles(grid, kinds, drawn, int(m.columns), m.tileSize, m.tiles, body, m.up)
		if tiles != nil {
			m.upright = &Collider{}
			m.upright.setTiles(tiles)
		}
	case isGiven(shapes):
		all, err = readShapes(shapes, body, m.up)
	default:
		all, err = m.plainShape(body, polygon)
	}
	if len(all) > 0 {
		trim(all, m.inset, m.up)
		m.upright = newCollider(all)
	}
	if c := m.upright; c != nil {
		c.Ignores, c.Meets, c.Listed = idsOf(ignores), idsOf(meets), meets.IsNested()
	}
	return err
}

// plainShape makes the one shape of a body that has a polygon, a radius or a size, if it has any.
func (m *model) plainShape(s Shape, polygon value.Value) ([]*Shape, error) {
	offset := m.offset
	switch {
	case isGiven(polygon):
		if err := readPolygon(&s, polygon, value.Value{}); err != nil {
			return nil, fmt.Errorf("polygon %w", err)
		}
	case m.radius > 0:
		s.Outline, s.Radius = []Vec{{}}, m.radius
	case m.size.X >= 0 && m.size.Y >= 0 && !m.size.IsZero():
		s.Outline = plane.Box(m.size)
		if m.fromCorner {
			m.pivot = m.size.Scale(0.5)
			offset = offset.Add(m.pivot)
		}
	}
	for i := range s.Outline {
		s.Outline[i] = s.Outline[i].Add(offset)
	}
	if len(s.Outline) == 0 || !s.isSound() {
		return nil, nil
	}
	return []*Shape{&s}, nil
}

// idsOf reads a list of ids, or a lone one.
func idsOf(v value.Value) (ids []value.ID) {
	if id, ok := v.ID(); ok {
		return []value.ID{id}
	}
	for _, item := range v.Fields() {
		if id, ok := item.Value.ID(); ok {
			ids = append(ids, id)
		}
	}
	return ids
}
