package value

import (
	"cmp"
	"hash/fnv"
	"strconv"
	"strings"
	"sync"
)

// ID names an entity. Any number is valid, zero included. An id that a trace
// spells as text is the hash of that text, so it is the same in every file.
type ID uint64

// Two ids that no game will use.
const (
	// None is the id of no entity.
	None ID = 0xFFFF_9E37_79B9_7F4A
	// World is the entity whose components are the game's resources.
	World ID = None + 1
)

// EventID names an event. Zero means none.
type EventID uint64

// FirstUnnamedEvent starts the ids given to events that came without one. They
// read "~1", "~2", and cannot clash with a game's own.
const FirstUnnamedEvent EventID = 1<<62 + 1

const hashed = 1 << 63

// spellings maps hashed ids back to their text. It is shared by the whole
// process so that an id prints itself wherever it has been passed; entries
// never change, since each is a pure function of its text.
var spellings sync.Map

// Named returns the id that stands for this text.
func Named(name string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name)) // a hash never fails
	id := h.Sum64() | hashed
	if _, known := spellings.Load(id); !known {
		spellings.Store(id, strings.Clone(name))
	}
	return id
}

// Spelling returns the text that an id stands for, if it came from text.
func Spelling(id uint64) (string, bool) {
	if id&hashed == 0 {
		return "", false
	}
	stored, _ := spellings.Load(id)
	name, ok := stored.(string)
	return name, ok
}

func plainNumber(s string) (uint64, bool) {
	if s == "" || s[0] > '9' || s[0] < '1' && s != "0" {
		return 0, false
	}
	n, err := strconv.ParseUint(s, 10, 64)
	return n, err == nil
}

// ParseID is the inverse of ID.String.
func ParseID(s string) ID {
	if n, ok := plainNumber(s); ok && ID(n) != None && ID(n) != World {
		return ID(n)
	}
	return ID(Named(s))
}

// SignedID is the id of an entity that a game knows by a signed number.
func SignedID(n int64) ID {
	if n < 0 {
		return ID(Named(strconv.FormatInt(n, 10)))
	}
	return ID(n)
}

func (id ID) String() string {
	switch id {
	case None:
		return "none"
	case World:
		return "world"
	}
	if name, ok := Spelling(uint64(id)); ok {
		return name
	}
	return strconv.FormatUint(uint64(id), 10)
}

// Compare orders ids for people: numbers first, then names alphabetically.
func (id ID) Compare(other ID) int {
	if a, ok := Spelling(uint64(id)); ok {
		if b, ok := Spelling(uint64(other)); ok {
			return strings.Compare(a, b)
		}
	}
	return cmp.Compare(id, other)
}

// ParseEventID is the inverse of EventID.String. The text "0" is a real id.
func ParseEventID(s string) EventID {
	digits, unnamed := strings.CutPrefix(s, "~")
	n, ok := plainNumber(digits)
	switch {
	case !ok || n == 0 || EventID(n) >= FirstUnnamedEvent-1:
		return EventID(Named(s))
	case unnamed:
		return FirstUnnamedEvent - 1 + EventID(n)
	}
	return EventID(n)
}

func (id EventID) String() string {
	if name, ok := Spelling(uint64(id)); ok {
		return name
	}
	if id >= FirstUnnamedEvent {
		return "~" + strconv.FormatUint(uint64(id-FirstUnnamedEvent+1), 10)
	}
	return strconv.FormatUint(uint64(id), 10)
}
