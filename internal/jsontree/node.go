// Package jsontree parses JSON as people and C programs write it, into a tree
// that keeps key order, the spelling of numbers, and where each value stood.
//
// Beyond the standard it takes comments, trailing commas, and the ways that
// common runtimes print NaN and infinity. encoding/json offers none of this.
package jsontree

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind is the JSON type of a Node.
type Kind uint8

// The JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String names the kind for an error message.
func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// A Node is one JSON value.
type Node struct {
	Kind Kind
	// Offset is the byte at which the value starts, and KeyOffset that of its key.
	Offset, KeyOffset int32
	// Key is set when the node is a member of an object.
	Key string
	// Text is a string's content, "true" or "false", or a number as written.
	// Non-finite numbers are spelled "NaN", "Inf" and "-Inf".
	Text string
	// Kids are the items of an array or the members of an object.
	Kids []Node
}

// Member returns the member with this key, in any letter case but preferring
// an exact match, or nil.
func (n *Node) Member(key string) *Node {
	var folded *Node
	for i := range n.Kids {
		kid := &n.Kids[i]
		if kid.Key == key {
			return kid
		}
		if folded == nil && strings.EqualFold(kid.Key, key) {
			folded = kid
		}
	}
	return folded
}

// Float reads a number, or one of the strings "NaN", "Inf" and "-Inf", rounded
// once to bitSize. It fails on anything else and on a number out of range.
func (n *Node) Float(bitSize int) (float64, bool) {
	if n.Kind != Number && n.Kind != String {
		return 0, false
	}
	switch n.Text {
	case "NaN":
		return math.NaN(), true
	case "Inf":
		return math.Inf(1), true
	case "-Inf":
		return math.Inf(-1), true
	}
	if n.Kind == String {
		return 0, false
	}
	x, err := strconv.ParseFloat(n.Text, bitSize)
	return x, err == nil
}

// Int reads a whole number, also when it is written as 12.0 or 1e3.
func (n *Node) Int() (int64, bool) {
	if n.Kind != Number {
		return 0, false
	}
	if i, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
		return i, true
	}
	x, ok := n.Float(64)
	return int64(x), ok && x == math.Trunc(x) && math.Abs(x) <= 1<<53
}

// Position turns a byte offset in src into a line and column, counted from 1.
func Position(src string, offset int) (line, column int) {
	before := src[:min(offset, len(src))]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}
