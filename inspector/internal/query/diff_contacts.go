package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// contactEvents report that two things touch. Engines list those from hash tables and trees, in an order that means nothing.
var contactEvents = []string{"contact", "contactdisabled", "overlap", "handled"}

func isContactEvent(e tape.Event) bool {
	return slices.ContainsFunc(contactEvents, func(name string) bool { return strings.EqualFold(name, e.Layout.Name) })
}

// sortContacts moves the contacts behind the other events, in an order that depends only on what they say.
func sortContacts(events []tape.Event) {
	type keyed struct {
		event tape.Event
		key   string
	}
	all := make([]keyed, len(events))
	for i, e := range events {
		all[i].event = e
		if isContactEvent(e) {
			fields := comparedFields(e)
			all[i].key = strings.ToLower(e.Layout.Name) + " " + fields.Member("a").String() + " " + fields.Member("b").String() + " " + fields.String()
		}
	}
	slices.SortStableFunc(all, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	for i := range all {
		events[i] = all[i].event
	}
}

// comparedFields returns an event's fields as they are compared. Which of a plain contact's two bodies comes first means nothing either.
func comparedFields(e tape.Event) value.Value {
	fields := withoutPlace(e)
	a, b := fields.Member("a"), fields.Member("b")
	if !strings.EqualFold(e.Layout.Name, "contact") {
		return fields
	}
	sign, turned := 1.0, a.String() > b.String()
	if turned {
		sign, a, b = -1, b, a
	}
	// The point tells which of the tiles under a body the engine happened to try first.
	members := slices.DeleteFunc(slices.Clone(fields.Fields()), func(f value.Field) bool { return f.Name == "point" })
	for i, member := range members {
		switch x, y, isVector := member.Value.Vector(); {
		case member.Name == "a":
			members[i].Value = a
		case member.Name == "b":
			members[i].Value = b
		case member.Name == "normal" && isVector:
			// Adding zero turns a negative zero into the plain one.
			members[i].Value = value.OfList(value.OfFloat64(sign*x+0), value.OfFloat64(sign*y+0))
		}
	}
	return value.OfObject(members...)
}
