package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/inspector/internal/asserts"
	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// addAssert refuses a key that it does not know, since without it the assert might pass what was meant to fail.
func (r *reader) addAssert(n *jsontree.Node) {
	a := asserts.Assert{Within: asserts.Forever}
	keys := []string{"name", "never", "after", "expect", "within"}
	texts := []*string{&a.Name, &a.Never, &a.After, &a.Expect}
	for _, kid := range r.kids(n, "an assert", jsontree.Object) {
		switch i := text.Match(kid.Key, keys); {
		case i < 0:
			r.fail(kid.KeyOffset, text.Unknown("key", kid.Key, keys))
		case i == len(texts):
			a.Within = r.frames(&kid)
		case r.is(&kid, text.Quote(kid.Key), jsontree.String):
			*texts[i] = kid.Text
		}
	}
	err := a.Validate()
	if err == nil {
		r.Asserts = append(r.Asserts, a)
		err = r.validateNames()
	}
	if err != nil {
		r.fail(n.Offset, err)
	}
}

func (r *reader) frames(n *jsontree.Node) int64 {
	count, ok := n.Int()
	if n.Kind != jsontree.Number || !ok || count < 0 {
		r.fail(n.Offset, errors.New(`"within" must be a whole number of frames`))
	}
	return count
}

func (r *reader) validateNames() error {
	var options checks.Options
	for _, a := range r.Asserts {
		options.Custom = append(options.Custom, a.Check())
	}
	return options.Validate()
}

// WithAssert saves one more assert.
func (s Settings) WithAssert(a asserts.Assert) (Settings, error) {
	if err := a.Validate(); err != nil {
		return s, err
	}
	members := textMembers([][2]string{{"name", a.Name}, {"after", a.After}, {"never", a.Never}, {"expect", a.Expect}})
	if a.Within != asserts.Forever {
		members = append(members, fmt.Sprintf(`"within": %d`, a.Within))
	}
	return s.edit(func(d *document) { d.add(d.section("asserts", "[]"), "{"+strings.Join(members, ", ")+"}") })
}

// withAsserts adds asserts to some options, unless those have them already.
func withAsserts(o checks.Options, all ...asserts.Assert) checks.Options {
	for _, a := range all {
		if !slices.ContainsFunc(o.Custom, func(c checks.Custom) bool { return c.Assert != nil && c.Name == a.Name }) {
			o.Custom = append(slices.Clip(o.Custom), a.Check())
		}
	}
	return o
}

// WithUntil adds the condition that a hunt's recording carries, if it has one.
func WithUntil(o checks.Options, r *tape.Recording) checks.Options {
	if until := r.Meta().Until; until != "" {
		return withAsserts(o, asserts.Assert{Name: asserts.UntilName, Never: until, Within: asserts.Forever})
	}
	return o
}
