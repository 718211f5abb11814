package tape

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/value"
)

// A lane is one word of every row in a batch. It is stored as the differences
// from a prediction, which the encoder chooses for each lane of each step.
// Encoder and decoder share the code in this file, so they cannot disagree.

type method uint8

// The methods. Their numbers are part of the file format.
const (
	unchanged   method = iota // the row's old word, exactly; no differences follow
	fromZero                  // no prediction
	fromAbove                 // the same word of the previous row
	fromBeside                // a word of the same row that is stored earlier
	fromOld                   // the row's old word
	fromTrend                 // the old word, plus what this system added to it last time
	fromRate                  // the old float32, plus another float32 of the entity times a constant
	fromCause                 // a word of the event's cause
	methodCount = iota
)

type predictor struct {
	method method
	layout int // of the source, for fromRate and fromCause
	lane   int // of the source, for those and fromBeside
	factor float32
}

// A block is rows on their way into a table, one lane after another.
type block struct {
	rows  *Rows
	slots []Slot
	// trend is nil unless the rows are replacing old ones.
	trend *trend
	// flipped is the Change's, for the encoder only.
	flipped []uint32
	// state is the source for fromRate; causes, which holds the rows of the frame's earlier steps, for fromCause.
	state  *State
	causes []Rows
}

// A trend remembers the last change that one system made to one table.
type trend struct {
	slots []Slot
	added [][]uint32 // by lane, then by row; empty for a lane that did not change
	// kept and spare are the working memory of align.
	kept  []keptRows
	spare []uint32
	// rates caches the encoder's search for a fromRate source, by lane.
	rates []rateSearch
}

// keptRows is a run of rows that a system has changed twice running.
type keptRows struct{ was, now, count int32 }

type rateSearch struct {
	predictor
	wait int
}

type trendKey struct {
	system string
	layout int
}

// trends is the memory of a chunk. Entries are emptied and kept when a chunk ends, to spare the allocator.
type trends map[trendKey]*trend

func (ts trends) forget() {
	for key, t := range ts {
		if len(t.slots) == 0 {
			delete(ts, key)
		}
		t.slots = t.slots[:0]
		for lane := range t.added {
			t.added[lane] = t.added[lane][:0]
		}
	}
}

func (ts trends) of(system string, l *value.Layout) *trend {
	key := trendKey{system, l.Index}
	if ts[key] == nil {
		ts[key] = &trend{added: make([][]uint32, l.Words), rates: make([]rateSearch, l.Words)}
	}
	return ts[key]
}

// align lines the remembered rows up with the current ones. A row that is new to the trend starts from zero.
func (t *trend) align(slots []Slot) {
	if slices.Equal(slots, t.slots) {
		return
	}
	t.kept = appendKept(t.kept[:0], t.slots, slots)
	t.slots = append(t.slots[:0], slots...)
	for lane, added := range t.added {
		if len(added) == 0 {
			continue
		}
		aligned := resize(t.spare, len(slots))
		clear(aligned)
		for _, run := range t.kept {
			copy(aligned[run.now:], added[run.was:run.was+run.count])
		}
		t.added[lane], t.spare = aligned, added
	}
}

// appendKept lists the runs that two rising lists of slots have in common.
func appendKept(kept []keptRows, before, now []Slot) []keptRows {
	for i, j := 0, 0; i < len(before) && j < len(now); {
		switch {
		case before[i] < now[j]:
			i++
		case before[i] > now[j]:
			j++
		default:
			n := 1
			for i+n < len(before) && j+n < len(now) && before[i+n] == now[j+n] {
				n++
			}
			kept = append(kept, keptRows{int32(i), int32(j), int32(n)})
			i, j = i+n, j+n
		}
	}
	return kept
}

// expected returns what a method adds to each old word of a lane: the trend, or zeros.
// The caller must overwrite it with what was really added.
func (t *trend) expected(m method, lane int) []uint32 {
	if m != fromTrend || len(t.added[lane]) == 0 {
		t.added[lane] = resize(t.added[lane], len(t.slots))
		clear(t.added[lane])
	}
	return t.added[lane]
}

// laneAt returns the lane that is stored i-th. New rows go from the first lane to the
// last. Changed rows go the other way, because a struct usually has its position before
// its velocity, and it is the new velocity that predicts the position.
func (b *block) laneAt(i int) int {
	if b.trend != nil {
		return b.rows.Layout.Words - 1 - i
	}
	return i
}

// read copies a lane out of the table, for every stride-th row.
func (b *block) read(lane, stride int, out []uint32) {
	words, slots := strided{b.rows.Words[lane:], b.rows.Layout.Words}, b.slots
	for i := range out {
		out[i] = words.at(int(slots[i*stride]))
	}
}

// write puts a lane into the table, and remembers by how much it changed.
func (b *block) write(lane int, in []uint32) {
	words, width, slots := b.rows.Words[lane:], b.rows.Layout.Words, b.slots[:len(in)]
	if b.trend == nil {
		for i, w := range in {
			words[int(slots[i])*width] = w
		}
		return
	}
	added := resize(b.trend.added[lane], len(in))
	for i, w := range in {
		old := &words[int(slots[i])*width]
		added[i], *old = w-*old, w
	}
	b.trend.added[lane] = added
}

// predict fills out for every stride-th row, by a method that does not depend on the lane's own new words.
func (b *block) predict(p predictor, lane, stride int, out []uint32) {
	switch p.method {
	case fromBeside:
		b.read(p.lane, stride, out)
	case fromCause:
		b.predictFromCause(p, stride, out)
	case fromTrend:
		b.read(lane, stride, out)
		if added := b.trend.added[lane]; len(added) > 0 {
			for i := range out {
				out[i] += added[i*stride]
			}
		}
	case fromRate:
		b.predictFromRate(p, lane, stride, out)
	default:
		b.read(lane, stride, out)
	}
}

func (b *block) predictFromRate(p predictor, lane, stride int, out []uint32) {
	source := b.state.Tables[p.layout]
	if len(source.Words) == 0 {
		b.read(lane, stride, out)
		return
	}
	olds, rates := strided{b.rows.Words[lane:], b.rows.Layout.Words}, strided{source.Words[p.lane:], source.Layout.Words}
	present, slots := source.Present, b.slots
	for i := range out {
		slot := slots[i*stride]
		guess := olds.at(int(slot))
		if present.Has(slot) {
			// The conversion forbids a fused multiply-add. A NaN is left out since processors disagree on its bits.
			next := math.Float32frombits(guess) + float32(math.Float32frombits(rates.at(int(slot)))*p.factor)
			if !math.IsNaN(float64(next)) {
				guess = math.Float32bits(next)
			}
		}
		out[i] = guess
	}
}

// predictFromCause finds causes by subtraction, so it serves events whose ids count up by one.
func (b *block) predictFromCause(p predictor, stride int, out []uint32) {
	source, rows, width := &b.causes[p.layout], b.rows.Words, b.rows.Layout.Words
	first, count := value.Wide(source.Words, 0), uint64(source.count())
	causes, slots := strided{source.Words[p.lane:], source.Layout.Words}, b.slots
	for i := range out {
		out[i] = 0
		if row := value.Wide(rows, int(slots[i*stride])*width+2) - first; row < count {
			out[i] = causes.at(int(row))
		}
	}
}

// allows reports whether a predictor read from a file may be used on this lane.
func (b *block) allows(p predictor, lane int) bool {
	switch p.method {
	case fromZero, fromAbove:
		return true
	case fromBeside:
		return p.lane >= 0 && p.lane < b.rows.Layout.Words && b.laneAt(p.lane) < b.laneAt(lane)
	case fromCause:
		return lane >= value.EventWords && p.layout < len(b.causes) && len(b.causes[p.layout].Words) > 0 &&
			p.lane < b.causes[p.layout].Layout.Words
	case fromRate:
		return b.trend != nil && p.layout < len(b.state.Tables) && b.state.Tables[p.layout] != nil &&
			p.lane < b.state.Tables[p.layout].Layout.Words
	}
	return b.trend != nil
}

// zigzag folds a signed difference so that small ones of either sign have only low bits set.
func zigzag(d uint32) uint32   { return d<<1 ^ uint32(int32(d)>>31) }
func unzigzag(z uint32) uint32 { return z>>1 ^ -(z & 1) }
