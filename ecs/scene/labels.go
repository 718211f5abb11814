package scene

import (
	"strings"

	"github.com/hitstop-go/hitstop/ecs"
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
