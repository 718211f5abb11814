package capture

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// Pruning says what a recorder may leave out of a game's values, and what it must.
type Pruning struct {
	omit, keep []string
	// needed holds the paths that roles read, and inlined the part of each that must not be a link.
	needed, inlined []string
	// used holds the entries of omit and keep that have matched a field.
	used map[string]bool
}

// takeLinks are the roles that can read a link, as a pointer to the floor says that a body is grounded.
var takeLinks = roles.SetOf(roles.Ignores, roles.Meets, roles.Grounded)

// NewPruning takes fields to leave out and to keep whole, each as a path ("Player.Body.Space"), a
// type's field ("physics.Body.Space") or a type ("physics.Space"). What the roles read is always kept.
func NewPruning(omit, keep []string, set map[string]string) *Pruning {
	p := &Pruning{omit: slices.Clone(omit), keep: slices.Clone(keep), used: map[string]bool{}}
	for role := range roles.Count {
		paths := role.Reads(set)
		p.needed = append(p.needed, paths...)
		for _, path := range paths {
			if dot := strings.LastIndexByte(path, '.'); dot > 0 && takeLinks.Has(role) {
				path = path[:dot]
			}
			p.inlined = append(p.inlined, path)
		}
		if roles.SetOf(roles.Shapes, roles.Polygon, roles.Tiles, roles.TileKinds).Has(role) {
			p.keep = append(p.keep, paths...)
			for _, path := range paths {
				p.used[path] = true
			}
		}
	}
	return p
}

// Unused lists the fields given to NewPruning that nothing so far has had.
func (p *Pruning) Unused() []string {
	return slices.DeleteFunc(slices.Concat(p.omit, p.keep), func(name string) bool { return p.used[name] })
}

// names reports whether the list has any of a field's names.
func (p *Pruning) names(list, names []string) (found bool) {
	for _, entry := range list {
		if slices.ContainsFunc(names, func(name string) bool { return text.SameName(name, entry) }) {
			p.used[entry], found = true, true
		}
	}
	return found
}

// deepestSite bounds the sites of a type that contains itself. Fields further in share their parent's.
const deepestSite = 8

// A site is one field of one plan, by the path that leads to it. The items of a list or map share the list's.
type site struct {
	component string
	// path starts with a dot, or is empty for the component itself.
	path  string
	depth int
	// home is the package of the component's type.
	home string
	// pruning is nil if nothing may be left out.
	pruning *Pruning
	// keep is set if all that it holds is asked for, and needed if it is named itself, or something within it is.
	keep, needed bool
	// inlined is set if a role reads through it, so that it cannot be a link.
	inlined bool

	fields map[string]*site
	// work counts the values encoded at it and within it.
	work int
}

// name is the path as a user writes it.
func (s *site) name() string { return s.component + s.path }

func (s *site) spellings() []string { return []string{s.name(), "*" + s.path} }

// isOnTheWayTo reports whether any of the paths is the site's, or goes through it.
func (s *site) isOnTheWayTo(paths []string) bool {
	for _, path := range paths {
		for _, own := range s.spellings() {
			if _, within := tape.CutComponent(path, own); within {
				return true
			}
		}
	}
	return false
}

// field returns the site of a struct's field, or nil if that is to be left out altogether.
func (s *site) field(of reflect.Type, f reflect.StructField) *site {
	tag := f.Tag.Get("hitstop")
	if f.Name == "_" || tag == "-" {
		return nil
	}
	if s.pruning == nil {
		return s
	}
	inner := &site{component: s.component, path: s.path + "." + fieldName(f), depth: s.depth + 1, home: s.home, pruning: s.pruning}
	names := append(inner.spellings(), of.String()+"."+f.Name, of.Name()+"."+f.Name, strings.TrimLeft(f.Type.String(), "*[]"), f.Type.String())
	if s.pruning.names(s.pruning.omit, names) {
		return nil
	}
	named := s.pruning.names(s.pruning.keep, names) || tag == "keep"
	inner.keep = named || s.keep
	inner.needed = named || inner.isOnTheWayTo(s.pruning.keep) || inner.isOnTheWayTo(s.pruning.needed)
	inner.inlined = inner.isOnTheWayTo(s.pruning.inlined)
	if s.depth == deepestSite {
		return s
	}
	if s.fields == nil {
		s.fields = map[string]*site{}
	}
	key := of.String() + "." + f.Name
	if s.fields[key] == nil {
		s.fields[key] = inner
	}
	return s.fields[key]
}

// costliest returns the innermost site that has most of the work within s, and the work of s.
func (s *site) costliest() (culprit *site, work int) {
	var most, all int
	for _, inner := range s.fields {
		found, innerWork := inner.costliest()
		all += innerWork
		if innerWork > most {
			culprit, most = found, innerWork
		}
	}
	work = max(s.work, all)
	if most <= work/2 {
		culprit = s
	}
	return culprit, work
}

func (s *site) forgetWork() {
	s.work = 0
	for _, inner := range s.fields {
		inner.forgetWork()
	}
}

// Costliest returns the path that has taken most of the plan's work since ForgetWork, and that work as a count of values.
func (plan *Plan) Costliest() (path string, work int) {
	culprit, work := plan.site.costliest()
	return culprit.name(), work
}

// ForgetWork starts the count of Costliest again.
func (plan *Plan) ForgetWork() { plan.site.forgetWork() }
