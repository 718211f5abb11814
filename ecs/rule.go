package ecs

// Rule is an optional behaviour of a game, which a scene or the debugger can switch on.
type Rule struct {
	name string
	on   bool
}

// Name returns the name that the rule was added under.
func (r *Rule) Name() string { return r.name }

// On reports whether the rule applies.
func (r *Rule) On() bool { return r.on }

// AddRule adds a rule that starts switched off. It panics if the name is taken.
func (w *World) AddRule(name string) *Rule {
	mustBeNew("rule", w.rules, name)
	rule := &Rule{name: name}
	w.rules = append(w.rules, rule)
	return rule
}

// Rules returns the world's rules in the order added. Do not change the slice.
func (w *World) Rules() []*Rule { return w.rules }

// SetRule switches a rule on or off. The name may be in any letter case.
func (w *World) SetRule(name string, on bool) error {
	i := indexOf(w.rules, name)
	if i < 0 {
		return unknown("rule", w.rules, name)
	}
	w.rules[i].on = on
	return nil
}
