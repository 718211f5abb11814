package scene

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/internal/text"
)

// labelIndex finds entities by label. A label that several share maps to zero.
type labelIndex struct {
	names         []string
	exact, folded map[string]ecs.Entity
}

func (x *labelIndex) add(label string, e ecs.Entity) {
	if x.exact == nil {
		x.exact, x.folded = map[string]ecs.Entity{}, map[string]ecs.Entity{}
	}
	if claimLabel(x.exact, label, e) {
		x.names = append(x.names, label)
	}
	claimLabel(x.folded, strings.ToLower(label), e)
}

func claimLabel(owners map[string]ecs.Entity, label string, e ecs.Entity) (first bool) {
	_, shared := owners[label]
	if shared {
		e = 0
	}
	owners[label] = e
	return !shared
}

// find takes a label in any letter case, but prefers an exact match.
func (x *labelIndex) find(label string) (e ecs.Entity, known bool) {
	if e, known = x.exact[label]; !known {
		e, known = x.folded[strings.ToLower(label)]
	}
	return e, known
}

// labelTheLiving indexes the labels of a running world.
func (l *loader) labelTheLiving() {
	c := text.Match(labelComponent, l.entityKeys)
	if c < 0 || l.world.Columns()[c].Type().Kind() != reflect.Struct {
		return
	}
	column := l.world.Columns()[c]
	info := l.structs.of(column.Type())
	field := text.Match(labelField, info.names)
	for _, e := range l.world.Slots() {
		if field >= 0 && column.Has(e) {
			l.labels.add(info.field(column.Read(e), field).String(), e)
		}
	}
}

// checkLabel refuses a label that the scene gives to no entity, tile, crowd or prefab.
// Once a game has run, as it has for an exported scene with events, the holder may be gone.
func (l *loader) checkLabel(label string) error {
	if l.running || l.root.Member("lastEvent") != nil {
		return nil
	}
	if l.mentioned == nil {
		l.mentioned = appendLabels([]string{}, l.root)
		slices.Sort(l.mentioned)
		l.mentioned = slices.Compact(l.mentioned)
	}
	if !slices.ContainsFunc(l.mentioned, func(known string) bool { return strings.EqualFold(known, label) }) {
		return text.Unknown("label", label, l.mentioned)
	}
	return nil
}

func appendLabels(labels []string, n *node) []string {
	if label := n.Member(labelField); label != nil && text.SameName(n.Key, labelComponent) {
		return append(labels, label.Text)
	}
	for i := range n.Kids {
		labels = appendLabels(labels, &n.Kids[i])
	}
	return labels
}
