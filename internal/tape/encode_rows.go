package tape

import (
	"math"
	"math/bits"

	"github.com/hitstop-go/hitstop/internal/value"
)

// samples is how many rows the encoder looks at to choose a predictor.
const samples = 48

// A rowEncoder writes batches of rows, and leaves them in the block's table as a decoder would.
type rowEncoder struct {
	words, guess []uint32
	// dt is the factor tried for fromRate.
	dt float32
}

func (e *rowEncoder) slots(out *outStream, slots []Slot) {
	out.int(len(slots))
	if len(slots) == 0 {
		return
	}
	e.words = resize(e.words, len(slots))
	next := Slot(0)
	for i, slot := range slots {
		e.words[i], next = slot-next, slot+1
	}
	out.lane(e.words)
}

func (e *rowEncoder) rows(out *outStream, b *block, in *Rows) {
	if len(b.slots) == 0 {
		return
	}
	if b.trend == nil {
		// New rows are predicted only from words that a decoder has by then, so they can go in at once.
		scatterRows(b.rows.Words, in.Words, b.slots, in.Layout.Words)
	}
	e.words, e.guess = resize(e.words, len(b.slots)), resize(e.guess, len(b.slots))
	for i := range in.Layout.Words {
		lane := b.laneAt(i)
		e.lane(out, b, strided{in.Words[lane:], in.Layout.Words}, lane)
	}
	for lane := range in.Layout.Blobs {
		e.blobs(out, b, in, lane)
	}
}

// strided is one lane of packed rows.
type strided struct {
	words []uint32
	width int
}

func (s strided) at(row int) uint32 { return s.words[row*s.width] }

func (e *rowEncoder) lane(out *outStream, b *block, in strided, lane int) {
	if b.trend != nil && b.flipped[lane] == 0 {
		out.int(int(unchanged))
		b.trend.added[lane] = b.trend.added[lane][:0]
		return
	}
	p, rest := e.choose(b, in, lane), e.guess
	writePredictor(out, p)
	switch p.method {
	case fromOld, fromTrend:
		b.replace(p.method, lane, in, rest)
	case fromZero, fromAbove:
		if b.trend != nil {
			b.replace(fromOld, lane, in, rest)
		}
		subtractOwn(p.method, in, rest)
	default:
		b.predict(p, lane, 1, rest)
		b.subtractGuesses(lane, in, rest)
	}
	if p.method == fromZero {
		out.lane(rest)
	} else {
		out.differences(rest)
	}
}

// replace writes a lane over the old rows, and fills rest with what fromOld or fromTrend leaves over.
func (b *block) replace(m method, lane int, in strided, rest []uint32) {
	words, added := b.rows.Words[lane:], b.trend.expected(m, lane)[:len(rest)]
	for i, slot := range b.slots[:len(rest)] {
		old, w := &words[int(slot)*in.width], in.at(i)
		change := w - *old
		*old, added[i], rest[i] = w, change, zigzag(change-added[i])
	}
}

// subtractOwn fills rest with what fromZero or fromAbove leaves over.
func subtractOwn(m method, in strided, rest []uint32) {
	if m == fromZero {
		// Moving a float's sign to the bottom leaves its exponent alone in the top byte.
		for i := range rest {
			rest[i] = bits.RotateLeft32(in.at(i), 1)
		}
		return
	}
	above := uint32(0)
	for i := range rest {
		w := in.at(i)
		rest[i], above = zigzag(w-above), w
	}
}

// subtractGuesses turns guesses into what they leave over, and writes the lane over any old rows.
func (b *block) subtractGuesses(lane int, in strided, guesses []uint32) {
	if b.trend == nil {
		for i, guess := range guesses {
			guesses[i] = zigzag(in.at(i) - guess)
		}
		return
	}
	words, added := b.rows.Words[lane:], resize(b.trend.added[lane], len(guesses))
	b.trend.added[lane] = added
	for i, slot := range b.slots[:len(guesses)] {
		old, w := &words[int(slot)*in.width], in.at(i)
		*old, added[i], guesses[i] = w, w-*old, zigzag(w-guesses[i])
	}
}

func writePredictor(out *outStream, p predictor) {
	out.int(int(p.method))
	if p.method == fromRate || p.method == fromCause {
		out.int(p.layout)
	}
	if p.method == fromRate || p.method == fromCause || p.method == fromBeside {
		out.int(p.lane)
	}
	if p.method == fromRate {
		out.uint(uint64(math.Float32bits(p.factor)))
	}
}

// A contest keeps the predictor whose differences have the fewest bits on a sample of rows.
type contest struct {
	block  *block
	lane   int
	words  strided
	stride int
	count  int
	best   predictor
	cost   int
}

func (c *contest) enter(p predictor) {
	if c.cost == 0 || !c.block.allows(p, c.lane) {
		return
	}
	var guess [samples]uint32
	if p.method != fromZero && p.method != fromAbove {
		c.block.predict(p, c.lane, c.stride, guess[:c.count])
	}
	cost := 0
	for i, g := range guess[:c.count] {
		row := i * c.stride
		if p.method == fromAbove && len(c.block.slots) > 1 {
			row = max(row, 1)
			g = c.words.at(row - 1)
		}
		cost += differenceCost(zigzag(c.words.at(row) - g))
	}
	if p.method == fromZero {
		// Unpredicted floats keep their skewed exponents, and small numbers are not doubled.
		cost -= cost / 6
	}
	if cost < c.cost {
		c.best, c.cost = p, cost
	}
}

// differenceCost estimates the bits that a difference takes; a zero is nearly free.
func differenceCost(z uint32) int {
	if z == 0 {
		return 0
	}
	return 2 + bits.Len32(z)
}

func (e *rowEncoder) choose(b *block, in strided, lane int) predictor {
	n := len(b.slots)
	c := contest{block: b, lane: lane, words: in, count: min(n, samples), cost: math.MaxInt}
	c.stride = n / c.count
	if b.trend != nil {
		// A rate that fits tends to fit exactly, which ends the contest.
		enterKnownRate(&c)
		c.enter(predictor{method: fromOld})
		c.enter(predictor{method: fromTrend})
		e.searchRates(&c)
	}
	c.enter(predictor{method: fromZero})
	c.enter(predictor{method: fromAbove})
	for _, offset := range [...]int{-1, -2, 1, 2} {
		c.enter(predictor{method: fromBeside, lane: lane + offset})
	}
	if b.rows.Layout.IsEvent && n >= samples {
		enterCauses(&c)
	}
	return c.best
}

// enterKnownRate tries the source that worked last time.
func enterKnownRate(c *contest) {
	// An empty table is not in a keyframe, so a decoder might not have it.
	if known := c.block.trend.rates[c.lane]; known.method == fromRate && c.block.state.Tables[known.layout].Present.Has(c.block.slots[0]) {
		c.enter(known.predictor)
	}
}

// searchRates tries every float32 in the world. That is slow, so it is done only now and then.
func (e *rowEncoder) searchRates(c *contest) {
	const stepsBetweenSearches = 120
	known := &c.block.trend.rates[c.lane]
	known.wait--
	if known.wait > 0 || c.count < 8 || c.cost == 0 || c.best.method == fromRate {
		return
	}
	for t := range c.block.state.tables() {
		for _, leaf := range t.Layout.Leaves {
			if leaf.Storage == value.StoreF32 && t.Present.Has(c.block.slots[0]) {
				c.enter(predictor{method: fromRate, layout: t.Layout.Index, lane: leaf.At, factor: e.dt})
			}
		}
	}
	*known = rateSearch{c.best, stepsBetweenSearches}
}

// enterCauses tries the words of whichever table holds the cause of the middle row.
func enterCauses(c *contest) {
	b := c.block
	cause := value.Wide(b.rows.Row(b.slots[len(b.slots)/2]).Words, 2)
	for i := range b.causes {
		source := &b.causes[i]
		if len(source.Words) > 0 && cause-value.Wide(source.Words, 0) < uint64(source.count()) {
			for lane := value.EventWords; lane < min(source.Layout.Words, 32); lane++ {
				c.enter(predictor{method: fromCause, layout: i, lane: lane})
			}
			return
		}
	}
}

// blobs writes a lane of lengths, in which 0 repeats the old blob, or for a
// new row the blob above; then the bytes.
func (e *rowEncoder) blobs(out *outStream, b *block, in *Rows, lane int) {
	width, above := in.Layout.Blobs, ""
	for i, slot := range b.slots {
		blob, target := in.Blobs[i*width+lane], &b.rows.Blobs[int(slot)*width+lane]
		if b.trend != nil {
			above = *target
		}
		e.words[i] = 0
		if blob != above {
			e.words[i] = uint32(len(blob)) + 1
		}
		*target, above = blob, blob
	}
	copy(e.guess, e.words)
	out.lane(e.guess)
	for i, size := range e.words {
		if size != 0 {
			out.control = append(out.control, in.Blobs[i*width+lane]...)
		}
	}
}
