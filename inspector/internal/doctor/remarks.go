package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/derive"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// calls has each adapter's way to declare what was not found.
var calls = map[string]struct{ track, solid, damaged string }{
	"love":   {`hitstop.track("player", player)`, `hitstop.track("wall", walls, { solid = true })`, `hitstop.damaged(victim, source)`},
	"pygame": {`hitstop.track("player", player)`, `hitstop.solid(walls)`, `hitstop.damaged(victim, source)`},
	"web":    {`hitstop.track("player", player)`, `hitstop.track("wall", walls, { solid: true })`, `hitstop.damaged(victim, source)`},
	"godot":  {damaged: `Hitstop.damaged(victim, source)`},
	"box2d":  {damaged: `hitstop::Damaged(victim, source)`},
}

func roleSetting(name, value string) string {
	return fmt.Sprintf(`in hitstop.json, under "roles", set %q: %q`, name, value)
}

// either offers a call first, if the engine has one.
func either(call, setting string) string {
	if call == "" {
		return setting
	}
	return "call " + call + ", or " + setting
}

func remark(message, fix string) Remark { return Remark{text.Clean(message), text.Clean(fix)} }

func (r *Report) problem(message, fix string) { r.Problems = append(r.Problems, remark(message, fix)) }

func (r *Report) noteAdapterProblems(problems []target.Problem) {
	for _, p := range problems {
		fix := p.Fix
		p.Fix = ""
		r.problem(p.String(), cmp.Or(fix, "fix the error in the game, and record it again"))
		r.Blind = r.Blind || p.IsError && !p.IsCrash
	}
}

func (r *Report) has(is ...string) bool {
	return slices.ContainsFunc(r.Kinds, func(k *Kind) bool { return slices.Contains(is, k.Is) })
}

func (r *Report) noteBlindSpots(w *world.World) {
	call := calls[r.adapter]
	const pastMenus = "If the game starts on a menu, play past it with inspector run -o run.hsr, and give doctor that file. Otherwise "
	if !slices.ContainsFunc(r.Kinds, func(k *Kind) bool { return k.hasCollider && k.Is != isTileMap }) {
		r.Blind = true
		setting := roleSetting(roles.Size.String(), "Component.field")
		if !w.Lens.Knows(roles.Position) {
			setting = roleSetting(roles.Position.String(), "Component.field")
		}
		r.problem("no body with a position and a size was seen, so no check can run", pastMenus+either(call.track, setting))
		return
	}
	if !r.has(string(roles.AsSolid), string(roles.AsOneWay), isTileMap) {
		setting := roleSetting(roles.KindPrefix+"LABEL", string(roles.AsSolid))
		r.problem("no wall or floor was seen, so nothing is checked against one", pastMenus+either(call.solid, setting))
		r.Blind = r.Blind || !slices.ContainsFunc(r.Kinds, func(k *Kind) bool { return k.Moves })
	} else if !r.has(string(roles.AsBody), string(roles.AsProjectile)) {
		r.problem("nothing that walls stop was seen, so nothing is checked against them", roleSetting(roles.KindPrefix+"LABEL", string(roles.AsBody)))
	}
	if !w.Lens.Knows(roles.Velocity) {
		r.problem("no velocity was found, so a move cannot be put down to one", roleSetting(roles.Velocity.String(), "=[Vars.myX, Vars.myY]"))
	}
	if !w.Lens.Knows(roles.Health) && !w.Lens.KnowsEvent(roles.Damaged) {
		r.problem("no health was found, so hits and their knockback are not shown", either(call.damaged, roleSetting(roles.Health.String(), "Vars.myHealth")))
	}
	for _, problem := range w.Problems {
		r.problem(problem, "correct that shape in the game")
	}
}

func (r *Report) noteUnreadable() {
	for _, k := range r.Kinds {
		if slices.Contains(k.unread, "…") {
			r.problem(k.Label+" has more variables than the limit, and the last are left out", "move those that you need to the front of its fields")
		}
		if getters := slices.DeleteFunc(slices.Clone(k.unread), func(name string) bool { return name == "…" }); len(getters) > 0 {
			r.problem(fmt.Sprintf("%s of %s is not read, since that would run a getter", strings.Join(getters, ", "), k.Label), "keep the value in a plain variable")
		}
	}
}

func (r *Report) guess(message, fix string) { r.Guesses = append(r.Guesses, remark(message, fix)) }

var meanings = map[roles.Behavior]string{
	roles.AsBody:       "a body that walls stop",
	roles.AsSolid:      "solid",
	roles.AsOneWay:     "a one-way platform",
	roles.AsSensor:     "a sensor or decoration, which walls do not stop",
	roles.AsProjectile: "a projectile",
}

func (r *Report) noteGuesses(guessed map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(guessed)) {
		kind, isKind := strings.CutPrefix(key, roles.KindPrefix)
		tiles, isTiles := strings.CutPrefix(key, roles.TilesPrefix)
		switch setting := guessed[key]; {
		case isKind:
			r.guess(kind+" is "+meanings[roles.Behavior(setting)], roleSetting(key, "body")+`, "solid", "one-way", "sensor", "projectile" or "ignored"`)
		case isTiles && setting == "":
			r.guess("no cell of the tile map "+tiles+" blocks", roleSetting(key, "1 2 3"))
		case isTiles:
			r.guess("in the tile map "+tiles+", these cells block: "+setting, roleSetting(key, setting)+", with the right values")
		default:
			r.guess("the role "+key+" is at "+setting, roleSetting(key, setting)+", or the right field")
		}
	}
	for role := range roles.Count {
		r.noteVariables(role)
	}
}

// noteVariables says, once for all the kinds that are alike, which variables play a role.
func (r *Report) noteVariables(role roles.Role) {
	kinds := map[string][]string{}
	for _, k := range r.Kinds {
		variables, _ := k.guessed.Member(role.String()).Text()
		if variables != "" && role == roles.Velocity && k.guessed.Member(derive.ScaleKey).Exists() {
			variables += ", in units a frame"
		}
		if variables != "" {
			kinds[variables] = append(kinds[variables], k.Label)
		}
	}
	for _, variables := range slices.Sorted(maps.Keys(kinds)) {
		r.guess(fmt.Sprintf("the %s of %s is %s", role, strings.Join(kinds[variables], ", "), variables), roleSetting(role.String(), "Vars.NAME"))
	}
}
