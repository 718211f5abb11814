// Package tapetest plays seeded random games into recordings, and checks what
// is read back against a plain model of what was written.
package tapetest

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Options shapes a random game.
type Options struct {
	Seed uint64
	// Frames is how many frames have steps, and Crowd how many bodies there are at first.
	Frames, Crowd int
	// Calm leaves out skipped frames and flushes in mid-frame, so that every frame is whole in one record.
	Calm bool
	// Flushes is the chance that a frame ends a record.
	Flushes float64
}

// Record plays a game into a finished file.
func Record(t testing.TB, o Options) ([]byte, *Game) {
	t.Helper()
	var file bytes.Buffer
	game, err := Play(&file, o)
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), game
}

// Play writes a game to out. The same options give the same bytes.
func Play(out io.Writer, o Options) (*Game, error) {
	p := &player{
		Options: o, random: rand.New(rand.NewPCG(o.Seed, 1)), builder: tape.NewBuilder(),
		writer: tape.NewWriter(tape.ToFile(out), tape.Meta{TickRate: 60}), world: map[value.ID]map[string]held{value.World: {}},
	}
	p.pos.Frame = int64(o.Seed%3) * 1000
	for range o.Crowd {
		p.spawnBody()
	}
	p.commit(tape.StepStart)
	for i := 1; i < o.Frames && p.err == nil; i++ {
		p.playFrame()
	}
	p.try(p.writer.EndFrame)
	p.try(p.writer.Close)
	return &p.game, p.err
}

type held struct {
	layout *value.Layout
	row    value.Row
}

type player struct {
	Options
	random  *rand.Rand
	builder *tape.Builder
	writer  *tape.Writer
	step    tape.Step
	err     error

	world      map[value.ID]map[string]held
	alive      []value.ID
	lastID     int
	lastEvent  value.EventID
	pos        tape.Pos
	eventPrint uint64
	game       Game
}

// kinds has two shapes of Health, which differ in less than JSON can tell, and a type that starts late.
var kinds = []struct{ name, shape string }{
	{"Health", `{"hp":"f32"}`},
	{"Health", `{"hp":"f64"}`},
	{"Health", `{"hp":"i32","max":"u64"}`},
	{"Tag", `{}`},
	{"Name", `{"text":"string","on":"bool"}`},
	{"Bag", `{"items":"any","owner":"id","note":"string"}`},
	{"Count", `"i64"`},
	{"Late", `{"target":"handle","because":"event","grid":[["u32","u32"],["f64","f32"]]}`},
}

const pair = `["f32","f32"]`

func (p *player) try(write func() error) {
	if p.err == nil {
		p.err = write()
	}
}

func (p *player) chance(c float64) bool { return p.random.Float64() < c }

func (p *player) layout(name string, isEvent bool, shape string) *value.Layout {
	parsed, err := value.Parse(shape)
	if err != nil {
		panic(err)
	}
	l, err := p.builder.Layout(name, isEvent, parsed)
	if err != nil {
		panic(err)
	}
	return l
}

func (p *player) playFrame() {
	p.try(p.writer.EndFrame)
	if p.chance(p.Flushes) {
		p.try(p.writer.Flush)
	}
	p.pos = (tape.Pos{Frame: p.pos.Frame + 1})
	if !p.Calm && p.chance(0.05) {
		p.pos.Frame += p.random.Int64N(5)
	}
	p.move()
	p.commit("Move")
	for range p.random.IntN(3) {
		if !p.Calm && p.chance(0.1) {
			p.try(p.writer.Flush)
		}
		for range p.random.IntN(6) {
			p.act()
		}
		p.commit([]string{"Think", "Fight", tape.StepOutside}[p.random.IntN(3)])
	}
	if p.Crowd > 50 && p.chance(0.1) {
		p.collide()
	}
}

func (p *player) commit(system string) {
	p.builder.Commit(&p.step)
	p.step.Frame, p.step.System, p.step.Nanos = p.pos.Frame, system, p.random.Int64N(2)*p.random.Int64N(1e6)
	p.try(p.builder.Err)
	p.try(func() error { return p.writer.Write(&p.step) })
	want := Step{Pos: p.pos, System: system, Nanos: p.step.Nanos, Events: p.eventPrint}
	for id, components := range p.world {
		want.State += mix(0, uint64(id))
		for _, c := range components {
			want.State += rowPrint(uint64(id), layoutPrint(c.layout), c.row)
		}
	}
	p.game.Steps, p.eventPrint = append(p.game.Steps, want), 0
	p.pos.Step++
}

func (p *player) set(id value.ID, l *value.Layout, row value.Row) {
	if p.world[id] == nil {
		p.world[id], p.alive = map[string]held{}, append(p.alive, id)
	}
	p.world[id][l.Name] = held{l, row}
	p.builder.Column(l).Set(p.builder.Entity(id), row)
}

func (p *player) newID() value.ID {
	switch p.lastID++; p.random.IntN(12) {
	case 0:
		return value.ParseID(fmt.Sprintf("boss %d", p.lastID))
	case 1:
		return value.ID(1<<60 + uint64(p.lastID))
	}
	return value.ID(p.lastID - 1)
}

func floats(xs ...float32) (row value.Row) {
	for _, x := range xs {
		row.Words = append(row.Words, math.Float32bits(x))
	}
	return row
}

func (p *player) spawnBody() {
	id := p.newID()
	p.set(id, p.layout("Pos", false, pair), floats(p.random.Float32()*999, p.random.Float32()*999))
	p.set(id, p.layout("Vel", false, pair), floats(p.random.Float32()*90, float32(p.random.IntN(2))))
}

func (p *player) move() {
	for _, id := range p.alive {
		pos, vel := p.world[id]["Pos"], p.world[id]["Vel"]
		if pos.layout == nil || vel.layout == nil || p.chance(0.002) {
			continue
		}
		along := func(i int) float32 {
			return math.Float32frombits(pos.row.Words[i]) + float32(math.Float32frombits(vel.row.Words[i])*(1/float32(60)))
		}
		p.set(id, pos.layout, floats(along(0), along(1)))
	}
}

func (p *player) act() {
	id := value.World
	if len(p.alive) > 0 && p.chance(0.9) {
		id = p.alive[p.random.IntN(len(p.alive))]
	}
	kind := kinds[p.random.IntN(len(kinds)-1+min(len(p.game.Steps)/200, 1))]
	switch p.random.IntN(9) {
	case 0:
		if len(p.alive) < p.Crowd+3 {
			p.spawnBody()
		}
	case 1:
		p.destroy(id)
	case 2:
		// The same id comes back at once.
		p.destroy(id)
		p.set(id, p.layout("Tag", false, `{}`), value.Row{})
	case 3:
		delete(p.world[id], kind.name)
		for _, l := range p.builder.Variants(kind.name) {
			p.builder.Column(l).Remove(p.builder.Entity(id))
		}
	case 4:
		l := p.layout("Hit", true, []string{`{"entity":"i32","how":"any"}`, `{"entity":"id","power":"f32"}`}[p.random.IntN(2)])
		p.emit(l, value.EventID(p.random.Uint64N(uint64(p.lastEvent)+1)), p.randomRow(l))
	default:
		l := p.layout(kind.name, false, kind.shape)
		p.set(id, l, p.randomRow(l))
	}
}

func (p *player) destroy(id value.ID) {
	if id != value.World {
		p.builder.Destroy(p.builder.Entity(id))
		delete(p.world, id)
		p.alive = slices.DeleteFunc(p.alive, func(other value.ID) bool { return other == id })
	}
}

// collide emits a batch of events, and then a batch that they cause.
func (p *player) collide() {
	first, l := p.lastEvent+1, p.layout("Touch", true, `{"depth":"f32"}`)
	depths := make([]float32, len(p.alive))
	for i := range depths {
		depths[i] = p.random.Float32()
		p.emit(l, 0, floats(0, 0, 0, 0, depths[i]))
	}
	p.commit("Collide")
	l = p.layout("Push", true, `{"by":"f32"}`)
	for i, depth := range depths {
		p.emit(l, first+value.EventID(i), floats(0, 0, 0, 0, depth))
	}
	p.commit("Respond")
}

func (p *player) emit(l *value.Layout, cause value.EventID, row value.Row) {
	p.lastEvent++
	value.PutWide(row.Words, 0, uint64(p.lastEvent))
	value.PutWide(row.Words, 2, uint64(cause))
	target := p.builder.Emit(l, p.lastEvent, cause)
	copy(target.Words, row.Words)
	copy(target.Blobs, row.Blobs)
	p.eventPrint = rowPrint(p.eventPrint, layoutPrint(l), row)
}

var (
	oddWords = []uint32{0, 1, 1 << 31, 0x7F800000, 0x7FC00000, 0xFFC00000, 0x7F800001, 0xFFF80000, 0x7FF00000, math.MaxUint32, 0x3F800000}
	oddTexts = []string{"", "imp", "NaN", "7", "100%s ##\"\n\x1b[2J", "敵\xff", strings.Repeat("long ", 60)}
)

func (p *player) randomRow(l *value.Layout) value.Row {
	row := l.NewRow()
	for _, leaf := range l.Leaves {
		text := value.OfString(oddTexts[p.random.IntN(len(oddTexts))])
		switch leaf.Storage {
		case value.StoreBool:
			row.Words[leaf.At] = p.random.Uint32N(2)
		case value.StoreString:
			leaf.Put(row, text)
		case value.StoreAny:
			leaf.Put(row, []value.Value{value.OfNull(), value.OfList(), value.OfList(value.OfFloat64(p.random.Float64()), value.OfString("key"))}[p.random.IntN(3)])
		case value.StoreID:
			value.PutWide(row.Words, leaf.At, uint64(p.newID()))
		case value.StoreEvent, value.StoreHandle:
			row.Words[leaf.At] = p.random.Uint32N(3)
		default:
			for i := range leaf.Storage.Words() {
				row.Words[leaf.At+i] = p.random.Uint32()
				if p.chance(0.6) {
					row.Words[leaf.At+i] = oddWords[p.random.IntN(len(oddWords))]
				}
			}
		}
	}
	return row
}
