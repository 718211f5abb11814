package settings

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/hitstop-go/hitstop/internal/jsontree"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/value"
)

// WithRoles saves some roles, in canonical spelling.
func (s Settings) WithRoles(set map[string]string) (Settings, error) {
	return s.edit(func(d *document) {
		for _, name := range slices.Sorted(maps.Keys(set)) {
			d.put(d.section("roles", "{}"), name, quote(set[name]))
		}
	})
}

// WithoutExcuse saves that an excuse is switched off.
func (s Settings) WithoutExcuse(name string) (Settings, error) {
	return s.edit(func(d *document) { d.put(d.section("excuses", "{}"), name, "false") })
}

// WithMute saves one more mute.
func (s Settings) WithMute(m Mute) (Settings, error) {
	if err := m.Validate(); err != nil {
		return s, err
	}
	members := textMembers([][2]string{{"check", m.Check}, {"label", m.Label}, {"when", m.When}, {"reason", m.Reason}})
	return s.edit(func(d *document) { d.add(d.section("mutes", "[]"), "{"+strings.Join(members, ", ")+"}") })
}

// WithoutMute takes a mute out of the file.
func (s Settings) WithoutMute(m Mute) (Settings, error) {
	return s.edit(func(d *document) {
		for _, item := range d.section("mutes", "[]").Kids {
			var r reader
			r.text = d.text
			if r.mute(&item) == m {
				d.remove(&item)
				return
			}
		}
	})
}

// textMembers writes those that are not empty.
func textMembers(fields [][2]string) (members []string) {
	for _, field := range fields {
		if field[1] != "" {
			members = append(members, quote(field[0])+": "+quote(field[1]))
		}
	}
	return members
}

func quote(s string) string { return string(value.OfString(s).AppendJSON(nil)) }

// edit starts from what is in the file now, since the user may have changed that too.
func (s Settings) edit(change func(*document)) (Settings, error) {
	d := document{s.text}
	if s.Path != "" {
		now, err := read(s.Path)
		d.text = now.text
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return s, err
		}
	}
	if d.root() == nil {
		d.text += strings.Repeat("\n", min(len(d.text), 1)) + "{}\n"
	}
	change(&d)
	edited, err := parse(s.Path, d.text)
	if err == nil && s.Path != "" {
		err = outfile.WriteBytes(s.Path, []byte(d.text))
	}
	if err != nil {
		return s, err
	}
	return edited, nil
}

// A document is valid settings that are edited as text, which keeps the user's comments and layout, and the keys of later versions.
type document struct{ text string }

func (d *document) root() *jsontree.Node {
	root, _ := new(jsontree.Parser).Parse(d.text)
	return root
}

func (d *document) end(n *jsontree.Node) int {
	_, end, _ := new(jsontree.Parser).ParsePrinted(d.text, int(n.Offset))
	return end
}

func (d *document) splice(from, to int, with string) {
	if strings.Contains(d.text, "\r\n") {
		with = strings.ReplaceAll(with, "\n", "\r\n")
	}
	d.text = d.text[:from] + with + d.text[to:]
}

// section returns a member of the root, which it adds if need be.
func (d *document) section(key, empty string) *jsontree.Node {
	if d.root().Member(key) == nil {
		d.put(d.root(), key, empty)
	}
	return d.root().Member(key)
}

func (d *document) put(object *jsontree.Node, key, json string) {
	// Of two members with one key, the later counts.
	for _, old := range slices.Backward(object.Kids) {
		if strings.EqualFold(old.Key, key) {
			d.splice(int(old.Offset), d.end(&old), json)
			return
		}
	}
	d.add(object, quote(key)+": "+json)
}

// add puts an item on a line of its own, last in a list or an object.
func (d *document) add(to *jsontree.Node, item string) {
	closer := d.end(to) - 1
	at, outer := len(strings.TrimRight(d.text[:closer], " \t\r\n")), d.indentAt(int(to.Offset))
	if len(to.Kids) == 0 {
		d.splice(at, closer, "\n"+outer+"  "+item+"\n"+outer)
		return
	}
	last := &to.Kids[len(to.Kids)-1]
	end, indent := d.end(last), outer+"  "
	if strings.Contains(d.text[to.Offset:last.Offset], "\n") {
		indent = d.indentAt(int(last.Offset))
	}
	d.splice(at, at, "\n"+indent+item)
	if d.text[jsontree.SkipSpace(d.text, end)] != ',' {
		d.splice(end, end, ",")
	}
}

// remove takes an item out of a list, with one of the commas beside it, and its line if nothing else is on that.
func (d *document) remove(item *jsontree.Node) {
	from, to := int(item.Offset), d.end(item)
	before := strings.TrimRight(d.text[:from], " \t\r\n")
	if comma := jsontree.SkipSpace(d.text, to); d.text[comma] == ',' {
		d.splice(comma, comma+1, "")
	} else if line := before[strings.LastIndexByte(before, '\n')+1:]; strings.HasSuffix(line, "},") && !strings.Contains(line, "//") {
		from = len(before) - 1
	}
	if rest := strings.TrimLeft(d.text[to:], " \t"); rest[0] == '\n' || rest[0] == '\r' {
		from = min(from, len(before))
	}
	d.splice(from, to, "")
}

func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
