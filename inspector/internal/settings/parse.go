package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/query/condition"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
)

// LeastTolerance stands for a tolerance of 0, since to the checks 0 means the default.
const LeastTolerance = 1e-12

// A reader keeps the first mistake and carries on, so that its callers need not check each part.
type reader struct {
	Settings
	err error
}

func parse(path, source string) (Settings, error) {
	r := reader{Settings: Settings{Path: path, Roles: map[string]string{}, switched: map[string]bool{}, text: source}}
	root, syntax := new(jsontree.Parser).Parse(source)
	if syntax != nil {
		return Settings{}, fmt.Errorf("%s: the settings are not JSON: %w", r.place(int32(syntax.Offset)), syntax)
	}
	parts := map[string]struct {
		kind jsontree.Kind
		read func(*jsontree.Node)
	}{
		"roles": {jsontree.Object, r.role}, "tolerances": {jsontree.Object, r.tolerance},
		"checks": {jsontree.Object, r.check}, "mutes": {jsontree.Array, r.addMute},
		"inputs": {jsontree.Array, r.addInput}, "excuses": {jsontree.Object, r.excuse},
		"asserts": {jsontree.Array, r.addAssert},
	}
	for _, n := range r.kids(root, "the settings", jsontree.Object) {
		if part, ok := parts[r.key(&n, "key", "roles", "tolerances", "checks", "mutes", "inputs", "excuses", "asserts")]; ok {
			if first := root.Member(n.Key); first.Offset != n.Offset {
				r.fail(n.KeyOffset, errors.New(text.Quote(n.Key)+" is given twice"))
			}
			for _, kid := range r.kids(&n, text.Quote(n.Key), part.kind) {
				part.read(&kid)
			}
		}
	}
	if r.err != nil {
		return Settings{}, r.err
	}
	return r.Settings, nil
}

func (r *reader) place(offset int32) string {
	line, column := jsontree.Position(r.text, int(offset))
	return fmt.Sprintf("%s:%d:%d", r.Path, line, column)
}

func (r *reader) fail(offset int32, err error) {
	r.err = cmp.Or(r.err, fmt.Errorf("%s: %w", r.place(offset), err))
}

func (r *reader) is(n *jsontree.Node, what string, kind jsontree.Kind) bool {
	if n.Kind != kind {
		r.fail(n.Offset, fmt.Errorf("%s must be %v, not %v", what, kind, n.Kind))
	}
	return n.Kind == kind
}

func (r *reader) kids(n *jsontree.Node, what string, kind jsontree.Kind) []jsontree.Node {
	if n == nil || !r.is(n, what, kind) {
		return nil
	}
	return n.Kids
}

// key returns the known spelling of a member's key, or else warns and returns "".
func (r *reader) key(n *jsontree.Node, what string, known ...string) string {
	if i := text.Match(n.Key, known); i >= 0 {
		return known[i]
	}
	r.Warnings = append(r.Warnings, fmt.Sprintf("%s: %v; it is not used", r.place(n.KeyOffset), text.Unknown(what, n.Key, known)))
	return ""
}

func (r *reader) role(n *jsontree.Node) {
	isKnown := roles.IsAboutKind(n.Key) || r.key(n, "role", roles.Names()...) != ""
	if !isKnown || n.Kind != jsontree.Null && !r.is(n, `a role, such as "Body.pos" or "=[12, 16]",`, jsontree.String) {
		return
	}
	set, err := roles.Canonical(map[string]string{n.Key: n.Text})
	maps.Copy(r.Roles, set)
	if err != nil {
		r.fail(n.Offset, err)
	}
}

func (r *reader) tolerance(n *jsontree.Node) {
	t := &r.tolerances
	fields := map[string]*float64{"slop": &t.Slop, "penetration": &t.Penetration, "graze": &t.Graze, "jitter": &t.Jitter}
	field := fields[r.key(n, "tolerance", "slop", "penetration", "graze", "jitter")]
	if field == nil || !r.is(n, "a tolerance", jsontree.Number) {
		return
	}
	x, ok := n.Float(64)
	*field = max(x, LeastTolerance)
	if !ok || !(x >= 0) || math.IsInf(x, 0) {
		r.fail(n.Offset, errors.New("a tolerance must be a part of a collider's size, such as 0.1"))
	}
}

func (r *reader) check(n *jsontree.Node) {
	if r.is(n, "a check", jsontree.Bool) {
		r.switched[n.Key] = n.Text == "true"
	}
}

func (r *reader) excuse(n *jsontree.Node) {
	name := r.key(n, "excuse", checks.ExcuseNames()...)
	if name != "" && r.is(n, "an excuse", jsontree.Bool) && n.Text == "false" {
		r.refused = append(r.refused, name)
	}
}

// addInput reads a button's name, or {"axis": NAME}.
func (r *reader) addInput(n *jsontree.Node) {
	names := &r.Buttons
	if axis := n.Member("axis"); n.Kind == jsontree.Object && axis != nil {
		n, names = axis, &r.Axes
	}
	if n.Kind != jsontree.String || n.Text == "" {
		r.fail(n.Offset, errors.New(`an input must be a button's name, such as "space", or an axis, such as {"axis": "mouseX"}`))
	} else if !slices.Contains(*names, n.Text) {
		*names = append(*names, n.Text)
	}
}

func (r *reader) addMute(n *jsontree.Node) {
	if m := r.mute(n); m != (Mute{}) {
		r.Mutes = append(r.Mutes, m)
	}
}

// mute returns the zero Mute for one that this version cannot use.
func (r *reader) mute(n *jsontree.Node) Mute {
	m, understood := Mute{}, true
	fields := map[string]*string{"check": &m.Check, "label": &m.Label, "when": &m.When, "reason": &m.Reason}
	for _, kid := range r.kids(n, "a mute", jsontree.Object) {
		if field := fields[r.key(&kid, "key", "check", "label", "when", "reason")]; field == nil {
			// Without the part that is not understood, it might hide more than was meant.
			understood, r.Warnings[len(r.Warnings)-1] = false, r.Warnings[len(r.Warnings)-1]+", nor is its mute"
		} else if r.is(&kid, text.Quote(kid.Key), jsontree.String) {
			*field = kid.Text
		}
	}
	if !understood {
		return Mute{}
	}
	if err := m.Validate(); err != nil {
		r.fail(n.Offset, err)
	}
	return m
}

// Validate reports what a mute lacks, or a mistake in its condition.
func (m Mute) Validate() error {
	switch {
	case m.Check == "":
		return errors.New(`a mute needs a "check"`)
	case strings.TrimSpace(m.Reason) == "":
		return errors.New(`a mute needs a "reason", for whoever meets it next`)
	case m.When == "":
		return nil
	}
	if err := condition.Validate(m.When); err != nil {
		return fmt.Errorf("the condition %s: %w", text.Quote(m.When), err)
	}
	return nil
}
