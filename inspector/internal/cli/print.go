package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

func printJSON[T any](out io.Writer, report T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// listed makes a list that JSON writes as [] when it is empty.
func listed[T any](items []T) []T { return append([]T{}, items...) }

// A jsonList writes the items of a list one a line, so that a long one is never held whole.
type jsonList struct {
	out     *bufio.Writer
	started bool
}

func (l *jsonList) add(item value.Value) {
	line := l.out.AvailableBuffer()
	if l.started {
		line = append(line, ',')
	}
	l.started = true
	_, _ = l.out.Write(item.AppendJSON(append(line, '\n'))) // the writer keeps its error for Flush
}

func member(name string, v value.Value) value.Field { return value.Field{Name: name, Value: v} }

// A table is rows of cells, printed in aligned columns.
type table [][]string

func (t *table) add(cells ...string) { *t = append(*t, cells) }

func (t table) print(out io.Writer, indent string) {
	// One long label should not push every other row off the screen.
	const widestColumn = 40
	var widths []int
	for _, row := range t {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if width := widthOf(text.Clean(cell)); width <= widestColumn {
				widths[i] = max(widths[i], width)
			}
		}
	}
	var line []byte
	for _, row := range t {
		line = append(line[:0], indent...)
		for i, cell := range row[:len(row)-1] {
			line = append(append(line, padded(text.Clean(cell), widths[i])...), "  "...)
		}
		line = append(bytes.TrimRight(append(line, text.Clean(row[len(row)-1])...), " "), '\n')
		_, _ = out.Write(line) // the writer keeps its error for Flush
	}
}

// widthOf is how many columns of a terminal some printable text takes.
func widthOf(s string) int {
	if utf8.RuneCountInString(s) == len(s) {
		return len(s)
	}
	return uniseg.StringWidth(s)
}

func padded(s string, width int) string {
	return s + strings.Repeat(" ", max(width-widthOf(s), 0))
}

// addWrapped adds a list of words under a heading, over as many rows as keep the lines short.
func (t *table) addWrapped(heading string, words []string) {
	const lineWidth = 84
	line := ""
	for i, word := range words {
		if line != "" && len(line)+len(word) > lineWidth {
			t.add(heading, line)
			heading, line = "", ""
		}
		line += word
		if i < len(words)-1 {
			line += ", "
		}
	}
	if line != "" {
		t.add(heading, line)
	}
}

// fieldsText writes an object's members without its braces, or any other value as it is.
func fieldsText(v value.Value, show func(value.Value) string) string {
	if v.Kind() != value.Object || v.IsVector() {
		return show(v)
	}
	words := make([]string, len(v.Fields()))
	for i, f := range v.Fields() {
		words[i] = text.Clean(f.Name) + " " + show(f.Value)
	}
	return strings.Join(words, ", ")
}

// positionText writes a step's position, as --at reads it.
func positionText(frame int64, system string) string {
	if !tape.IsSystem(system) || system == "" {
		return fmt.Sprint(frame)
	}
	return fmt.Sprintf("%d:%s", frame, system)
}

func sizeText(bytes int64) string {
	size, units := float64(bytes), []string{"bytes", "kB", "MB", "GB", "TB"}
	for size >= 1000 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", size, units[0])
}
