package roles

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A guess looks at so many frames, entities in each, and levels of fields, and offers so many paths for a role.
const guessFrames, guessEntities, guessDepth, guessPaths = 120, 2000, 4, 6

// NeedsGuess reports whether a recording lacks what drawing needs, and nobody has said where that is.
func (l *Lens) NeedsGuess() bool {
	if _, said := l.set[Position.String()]; !said && !l.Knows(Position) {
		return true
	}
	return len(l.set) == 0 && !slices.ContainsFunc([]Role{Size, Radius, Shapes, Polygon, Tiles}, l.Knows)
}

// Guess works out, from the names and forms of the fields in a recording's first frames, the roles
// that are neither set nor in their default places. It returns nil if that leaves nothing to draw.
func Guess(r *tape.Recording) map[string]string {
	lens, c := NewLens(r), r.Cursor()
	if !lens.NeedsGuess() {
		return nil
	}
	g := guesser{found: map[Role]map[candidate]int{}, seen: map[value.ID]sighting{}}
	for frames := 0; frames < guessFrames && c.Next(); {
		if c.EndsFrame() {
			g.look(c.State(), c.Frame())
			frames++
		}
	}
	set := map[string]string{}
	for role, tally := range g.found {
		if _, said := lens.set[role.String()]; !said && !lens.Knows(role) {
			set[role.String()] = g.setting(role, tally, r.Meta().Rate())
		}
	}
	g.tellPlatformsFromSolids(set, r.Meta().Rate())
	placed := set[Position.String()] != ""
	if _, said := lens.set[Anchor]; !said && placed && g.corners > g.centres {
		set[Anchor] = "min"
	}
	if !placed && (!lens.Knows(Position) || set[Size.String()]+set[Radius.String()]+set[Shapes.String()]+set[Polygon.String()] == "") {
		return nil
	}
	return set
}

// tellPlatformsFromSolids takes the tag "platform" for one-way in a game that also has the tag "solid", since it would otherwise need only one.
func (g *guesser) tellPlatformsFromSolids(set map[string]string, rate float64) {
	platforms, hasSolids := map[candidate]int{}, false
	for c, count := range g.found[Solid] {
		if strings.EqualFold(c.word, "platform") {
			platforms[c] = count
		}
		hasSolids = hasSolids || strings.EqualFold(c.word, "solid")
	}
	if hasSolids && len(platforms) > 0 && set[Solid.String()] != "" && set[OneWay.String()] == "" {
		set[OneWay.String()] = g.setting(OneWay, platforms, rate)
	}
}

// A candidate is where one entity seems to keep a role: at a path, in two fields, or as a word in a field.
type candidate struct {
	rank             int
	path, x, y, word string
}

type sighting struct {
	frame int64
	best  map[Role]candidate
	at    Vec
}

type guesser struct {
	found map[Role]map[candidate]int
	seen  map[value.ID]sighting
	// corners and centres count the boxes whose position is beside their size, as in {x, y, w, h}, and the others.
	corners, centres int
	// perFrame and perSecond count the moves that suit each unit of velocity.
	perFrame, perSecond int
}

func (g *guesser) look(s *tape.State, frame int64) {
	for _, slot := range s.Entities() {
		before, known := g.seen[s.ID(slot)]
		if !known && len(g.seen) >= guessEntities {
			continue
		}
		now := sighting{frame: frame, best: before.best}
		if now.best[Position] == (candidate{}) {
			now.best = g.meet(s.Components(slot))
		}
		now.at = now.best[Position].vector(s, slot)
		moved, speed := now.at.Sub(before.at).Len(), now.best[Velocity].vector(s, slot).Len()
		if ratio := moved / speed / float64(frame-before.frame); known && moved > 0 && math.Abs(ratio-1) < 0.5 {
			g.perFrame++
		} else if known && moved > 0 && ratio < 0.2 {
			g.perSecond++
		}
		g.seen[s.ID(slot)] = now
	}
}

func (c candidate) vector(s *tape.State, slot tape.Slot) (v Vec) {
	if c.path != "" {
		v, _ = vectorOf(respell(s.Get(slot, c.path), point), point, false)
	} else if c.x != "" {
		v.X, _ = s.Get(slot, c.x).Float()
		v.Y, _ = s.Get(slot, c.y).Float()
	}
	return v
}

// meet finds one entity's likeliest field for each role.
func (g *guesser) meet(components value.Value) map[Role]candidate {
	best := map[Role]candidate{}
	visit(components, "", "", 0, func(role Role, c candidate) {
		if old, ok := best[role]; !ok || c.rank < old.rank {
			best[role] = c
		}
	})
	for role, c := range best {
		if g.found[role] == nil {
			g.found[role] = map[candidate]int{}
		}
		g.found[role][c]++
	}
	if position, size := best[Position], best[Size]; size.path != "" && size.path == position.path {
		g.corners++
	} else if size != (candidate{}) {
		g.centres++
	}
	return best
}

// visit offers each role that a value, or one inside it, could play. A lower rank is likelier.
func visit(v value.Value, path, name string, depth int, offer func(Role, candidate)) {
	const byName, byAxes, byForm = 20, 40, 60
	for role, names := range usualNames {
		if rank := rankAmong(names, name); rank >= 0 && suits(role, v, depth) {
			offer(role, candidate{rank: byName + rank, path: path})
		}
	}
	if rankAmong(usualNames[Label]+" tags groups", name) >= 0 {
		offerWords(v, path, offer)
	}
	if v.Kind() != value.Object || depth > guessDepth {
		return
	}
	numbers := map[string]string{}
	for _, f := range v.Fields() {
		if _, ok := respellScalar(f.Value).Float(); ok {
			numbers[plainName(f.Name)] = value.Join(path, f.Name)
		}
		inner := plainName(f.Name)
		if len(v.Fields()) == 1 && depth == 1 && !f.Value.IsNested() || inner == "value" || inner == "current" {
			visit(f.Value, value.Join(path, f.Name), name, depth+1, offer) // as in Health{value}
		}
		visit(f.Value, value.Join(path, f.Name), inner, depth+1, offer)
	}
	has := func(axes [2]string) bool { return numbers[axes[0]] != "" && numbers[axes[1]] != "" }
	isPoint, isSize := has([2]string{"x", "y"}), has([2]string{"w", "h"}) || has([2]string{"width", "height"})
	// A list of points is an outline only beside a word that says so: it might as well be a path to follow.
	if closed, points := v.Member("closed"), v.Member("points"); depth == 1 && closed.Truthy() && points.Kind() == value.List {
		offer(Polygon, candidate{rank: byForm, path: value.Join(path, "points")})
	}
	_, hasCorners := ofCorners(v, point, false)
	if rank := rankAmong(usualRectangles, name); (isPoint && isSize || hasCorners) && rank >= 0 {
		offer(Position, candidate{rank: byAxes - 10 + rank, path: path})
		offer(Size, candidate{rank: rank + 1, path: path})
	}
	for role, all := range usualAxes {
		i := slices.IndexFunc(all, has)
		switch {
		case i < 0:
		case path != "" && (all[i][0] == "x" || all[i][0] == "w" || all[i][0] == "width"):
			if role == Size || rankAmong(usualNames[Velocity]+" "+usualNames[Size]+" scale offset", name) < 0 {
				offer(role, candidate{rank: byForm + depth, path: path})
			}
		case isPath(numbers[all[i][0]]) && isPath(numbers[all[i][1]]):
			offer(role, candidate{rank: byAxes + i, x: numbers[all[i][0]], y: numbers[all[i][1]]})
		}
	}
}

var plainPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`) })

// isPath reports whether a path can stand in an expression.
func isPath(path string) bool { return plainPath().MatchString(path) }

// offerWords finds the roles that a game gives by a kind or a tag, such as "wall".
func offerWords(v value.Value, path string, offer func(Role, candidate)) {
	const byWord = 80
	items := v.Fields()
	if v.Kind() != value.List {
		items = []value.Field{{Value: v}}
	}
	for _, item := range items {
		word, _ := item.Value.Text()
		for role, names := range map[Role]string{Solid: usualNames[Solid] + " ground tile", Projectile: usualNames[Projectile]} {
			if rankAmong(names, strings.TrimSuffix(strings.ToLower(word), "s")) >= 0 && isPath(path) {
				offer(role, candidate{rank: byWord, x: path, word: word})
			}
		}
	}
}

func suits(role Role, v value.Value, depth int) bool {
	v = respell(v, definitions[role].form)
	_, isNumber := v.Float()
	_, isVector := vectorOf(v, definitions[role].form, false)
	switch definitions[role].form {
	case word:
		return v.Kind() == value.String
	case point, extent:
		return isVector
	case scalar:
		return isNumber
	case flag:
		return v.Kind() == value.Bool || isNumber && role != Solid || depth == 1 && !isNumber
	default:
		isShape := func(key string) bool { return v.At("0." + key).Exists() }
		if role == Shapes {
			return slices.ContainsFunc([]string{"box", "circle", "capsule", "polygon", "chain"}, isShape)
		}
		return v.Kind() == value.List || role == OneWay && v.Kind() == value.Bool
	}
}

// setting joins the candidates of all the entities into one role.
func (g *guesser) setting(role Role, tally map[candidate]int, rate float64) string {
	all := slices.SortedFunc(maps.Keys(tally), func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(tally[b], tally[a]), strings.Compare(a.path+a.x+a.word, b.path+b.x+b.word))
	})
	all = all[:min(len(all), guessPaths)]
	var paths, xs, ys, tests []string
	for _, c := range all {
		switch {
		case c.word != "":
			tests = append(tests, fmt.Sprintf("'%s' in (%s ?? '')", c.word, c.x))
		case c.path == "":
			xs, ys = append(xs, c.x), append(ys, c.y)
		case !slices.Contains(paths, c.path):
			paths = append(paths, c.path)
		}
	}
	perFrame := role == Velocity && g.perFrame > g.perSecond
	if len(xs)+len(tests) == 0 && !perFrame || slices.ContainsFunc(paths, func(path string) bool { return !isPath(path) }) {
		return strings.Join(paths, "|")
	}
	for _, path := range paths {
		xs, ys, tests = append(xs, path+".x"), append(ys, path+".y"), append(tests, "("+path+" ?? false)")
	}
	if !role.IsVector() {
		return "=" + strings.Join(tests, " || ")
	}
	vector := fmt.Sprintf("=[%s, %s]", strings.Join(xs, " ?? "), strings.Join(ys, " ?? "))
	if perFrame {
		vector += " * " + text.Number(rate)
	}
	return vector
}
