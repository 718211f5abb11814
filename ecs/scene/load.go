package scene

import (
	"math"
	"reflect"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/jsontree"
)

type node = jsontree.Node

// loader holds what is known while one scene is read.
type loader struct {
	name, source string
	world        *ecs.World
	structs      structCache
	values       int // read so far, held to maxValues

	entityKeys  []string // the component names in column order, then "prefab"
	prefabs     map[string]*prefab
	prefabNames []string
	labels      labelIndex
	// highest is the highest entity id referred to, which can only be judged at the end.
	highest     ecs.Entity
	highestNode *node

	// root is the whole scene, and mentioned the labels that it gives anywhere.
	root      *node
	mentioned []string
	// running is set when the text changes a world that is already running, and idShift is then added to its ids.
	running bool
	idShift ecs.Entity
}

var sceneKeys = []string{
	"about", "tickRate", "frames", "seed", "rules", "disable", "bounds", "resources",
	"prefabs", "entities", "tiles", "crowds", "inputs", "lastEntity", "lastEvent",
}

func (l *loader) load(game ecs.Game, root *node) (*Scene, error) {
	if err := l.checkKeys(root, "scene", "key", sceneKeys); err != nil {
		return nil, err
	}
	if root.Member("entities") == nil && root.Member("tiles") == nil && root.Member("crowds") == nil {
		return nil, l.errorf(root, `the scene has no "entities"`)
	}
	scene := &Scene{Frames: defaultFrames}
	config, err := l.header(root, scene)
	if err != nil {
		return nil, err
	}
	l.world, l.root = game.NewWorld(config), root
	scene.World = l.world
	for _, step := range []func(root *node) error{l.rules, l.disable, l.populate, l.resources, l.counters} {
		if err := step(root); err != nil {
			return nil, err
		}
	}
	if scene.timeline, err = l.inputs(root.Member("inputs")); err != nil {
		return nil, err
	}
	return scene, nil
}

func (l *loader) header(root *node, scene *Scene) (ecs.Config, error) {
	config := ecs.Config{TickRate: defaultTickRate, Seed: defaultSeed}
	if err := firstError(
		member(l, root, "about", &scene.About), member(l, root, "frames", &scene.Frames),
		member(l, root, "tickRate", &config.TickRate), member(l, root, "seed", &config.Seed),
	); err != nil {
		return config, err
	}
	if !(config.TickRate >= minTickRate && config.TickRate <= maxTickRate) {
		return config, l.errorf(root.Member("tickRate"), "tickRate must be from %v to %d", minTickRate, maxTickRate)
	}
	if scene.Frames < 0 || scene.Frames > maxFrames {
		return config, l.errorf(root.Member("frames"), "frames must be from 0 to %d", maxFrames)
	}
	return config, nil
}

func (l *loader) rules(root *node) error {
	rules := root.Member("rules")
	if rules == nil {
		return nil
	}
	if err := l.checkKeys(rules, "rules", "rule", names(l.world.Rules())); err != nil {
		return err
	}
	for _, rule := range l.world.Rules() {
		on := rule.On()
		if err := member(l, rules, rule.Name(), &on); err != nil {
			return err
		}
		if err := l.world.SetRule(rule.Name(), on); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) disable(root *node) error {
	var known []string
	for _, system := range l.world.Systems() {
		known = append(known, system.Name)
	}
	items, err := l.list(root.Member("disable"))
	if err != nil {
		return err
	}
	for i := range items {
		item := &items[i]
		if item.Kind != jsontree.String {
			return l.wrongKind(item, "each item of disable", "a system's name")
		}
		if l.world.SetSystemEnabled(item.Text, false) != nil {
			return l.unknown(item.Offset, "system", item.Text, known)
		}
	}
	return nil
}

func (l *loader) resources(root *node) error {
	known := names(l.world.Resources())
	var given []node
	if resources := root.Member("resources"); resources != nil {
		if err := l.expect(resources, "resources", jsontree.Object); err != nil {
			return err
		}
		given = append(given, resources.Kids...)
	}
	if bounds := root.Member(boundsResource); bounds != nil {
		given = append(given, *bounds)
	}
	return l.members(&node{Kind: jsontree.Object, Kids: given}, "resources", "resource", known, func(i int, n *node) error {
		value := l.world.Resources()[i].Value()
		if err := l.decode(n, value, known[i]); err != nil {
			return err
		}
		return l.validate(value, known[i], []*node{n})
	})
}

func (l *loader) counters(root *node) error {
	c := l.world.Counters()
	lastEntity := uint64(c.LastEntity)
	if err := firstError(member(l, root, "lastEntity", &lastEntity), member(l, root, "lastEvent", &c.LastEvent)); err != nil {
		return err
	}
	c.LastEntity = ecs.Entity(lastEntity)
	if err := l.world.SetCounters(c); err != nil {
		culprit := root.Member("lastEntity")
		if c.LastEvent > math.MaxInt64 {
			culprit = root.Member("lastEvent")
		}
		return l.errorf(orElse(culprit, root), "%w", err)
	}
	if l.highest > c.LastEntity {
		return l.errorf(l.highestNode, "there is no entity %d: the highest id is %d", l.highest, c.LastEntity)
	}
	return nil
}

// member reads an optional member of an object into target.
func member[T any](l *loader, object *node, key string, target *T) error {
	n := object.Member(key)
	if n == nil {
		return nil
	}
	return decodeInto(l, n, key, target)
}

func decodeInto[T any](l *loader, n *node, what string, target *T) error {
	return l.decode(n, reflect.ValueOf(target).Elem(), what)
}

func names[T interface{ Name() string }](items []T) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = item.Name()
	}
	return all
}
