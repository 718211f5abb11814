package tape

import "io"

// A logged step is one that a cursor has seen the head of. Once decoded, it can be undone and redone.
type logged struct {
	Step
	run       *loadedRun
	events    inStream
	eventsEnd int // in the frame's events, once they are decoded this far
}

type loadedRun struct {
	inStream
	offset             int64
	payload, inflation []byte
}

// A chunkLog is one chunk, read and decoded only as far as has been needed.
type chunkLog struct {
	stepDecoder
	src    io.ReaderAt
	chunk  chunkView
	unread int64 // the offset of the next record
	runs   []*loadedRun
	used   int // of runs

	sequence uint32 // of the last record read

	steps []logged // the key, then the steps
	floor int      // 0 if the key is a step to stop on, else 1
	at    int      // the last step applied to the state
	ready int      // the last step decoded

	frame      frameEvents
	frameStart int // the step at which frame starts, or -1
	eventsTo   int // the first step whose events are not in frame
}

// load moves to the start of a chunk. If the state already is that of its key, the key is not decoded.
func (g *chunkLog) load(view chunkView, haveState bool) error {
	g.startChunk()
	clear(g.steps)
	g.chunk, g.layouts, g.unread, g.used, g.steps = view, view.layouts, view.offset, 0, g.steps[:0]
	g.floor, g.at, g.ready, g.frameStart = 1, 0, 0, -1
	run, h, err := g.readRecord()
	if err != nil {
		return err
	}
	if h.kind != keyRecord || h.first != view.From {
		return &badRecord{view.offset, errMalformed}
	}
	g.sequence = h.sequence
	key := logged{Step: Step{Pos: Pos{view.From, -1}, System: StepResync}, run: run}
	if view.number == 0 {
		key.System = StepStart
	}
	if view.afterGap || view.number == 0 && h.flags&flagFilled != 0 {
		g.floor = 0
	}
	g.steps = append(g.steps, key)
	if haveState {
		return nil
	}
	g.state.reset()
	if err := g.inflate(run); err != nil {
		return err
	}
	return g.decode(0)
}

func (g *chunkLog) readRecord() (*loadedRun, header, error) {
	if g.used == len(g.runs) {
		g.runs = append(g.runs, new(loadedRun))
	}
	run := g.runs[g.used]
	r, err := readRecord(g.src, g.unread, g.chunk.end, run.payload)
	if err != nil {
		return nil, header{}, err
	}
	run.offset, run.payload = g.unread, r.payload
	g.unread += r.size()
	g.used++
	return run, r.header, nil
}

func (g *chunkLog) inflate(run *loadedRun) error {
	control, bulk, err := splitPayload(run.payload, run.inflation, maxRecordBytes)
	run.inStream, run.inflation = inStream{control: control, bulk: bulk, scratch: &g.scratch, err: err}, control
	g.spend(&run.inStream, len(control)+len(run.payload))
	return run.blame()
}

func (r *loadedRun) blame() error {
	if r.err != nil {
		return &badRecord{r.offset, r.err}
	}
	return nil
}

// has reads runs until the log holds step i, and reports whether the chunk has that many.
func (g *chunkLog) has(i int) (bool, error) {
	for i >= len(g.steps) && g.unread < g.chunk.end {
		h, err := readHeader(g.src, g.unread)
		if err != nil || h.kind != runRecord {
			if err := g.skip(h, err); err != nil {
				return false, err
			}
			continue
		}
		g.sequence++
		if h.sequence != g.sequence {
			return false, &badRecord{g.unread, errMalformed}
		}
		run, _, err := g.readRecord()
		if err != nil {
			return false, err
		}
		if err := g.inflate(run); err != nil {
			return false, err
		}
		g.readHeads(run, h)
		if run.err != nil {
			return false, run.blame()
		}
	}
	return i < len(g.steps), nil
}

// skip steps over what is not a run. Damage to a catalog in mid-chunk costs no
// frames: once a scan has found the runs around it, this finds them in the same way.
func (g *chunkLog) skip(h header, damage error) (err error) {
	switch {
	case g.chunk.scanned && (damage == nil || isBad(damage)):
		g.unread, _, err = (&scanner{src: g.src, size: g.chunk.end}).nextHeader(g.unread + 1)
	case damage == nil:
		g.unread += h.size()
	default:
		err = damage
	}
	return err
}

func (g *chunkLog) readHeads(run *loadedRun, h header) {
	n := run.upTo(len(run.control))
	if n == 0 || h.last > g.chunk.To {
		run.fail(errMalformed)
	}
	for ; n > 0 && g.spend(&run.inStream, stepOverhead); n-- {
		pos := Pos{Frame: h.first + int64(run.upTo(int(h.last-h.first)))}
		previous := g.steps[len(g.steps)-1].Pos
		if pos.Frame == previous.Frame {
			pos.Step = previous.Step + 1
		} else if pos.Frame < previous.Frame || previous.Step < 0 {
			run.fail(errMalformed)
		}
		g.steps = append(g.steps, logged{Step: Step{Pos: pos, System: g.intern(run.bytes()), Nanos: int64(run.uint())}, run: run})
	}
}

func (g *chunkLog) intern(name []byte) string {
	known, ok := g.names[string(name)]
	if !ok {
		known = string(name)
		if len(g.names) < 2*MaxSystems {
			g.names[known] = known
		}
	}
	return known
}

func (g *chunkLog) decode(i int) error {
	s := &g.steps[i]
	s.events, g.ready = g.step(&s.run.inStream, &s.Step), i
	return s.run.blame()
}

// forward applies the next step, which the log must have.
func (g *chunkLog) forward() error {
	g.at++
	if g.at > g.ready {
		return g.decode(g.at)
	}
	g.steps[g.at].redo(&g.state)
	return nil
}

func (g *chunkLog) backward() {
	g.steps[g.at].undo(&g.state)
	g.at--
}

// firstInFrame returns the index of the current frame's first step.
func (g *chunkLog) firstInFrame() int { return max(g.at-g.steps[g.at].Step.Step, 1) }

// decodeEvents decodes the frame's events up to the current step.
func (g *chunkLog) decodeEvents() error {
	if start := g.firstInFrame(); start != g.frameStart {
		g.frame.reset()
		g.frameStart, g.eventsTo = start, start
	}
	for ; g.eventsTo <= g.at; g.eventsTo++ {
		s := &g.steps[g.eventsTo]
		if err := g.events(s.events, &g.frame); err != nil {
			return &badRecord{s.run.offset, err}
		}
		s.eventsEnd = len(g.frame.layouts)
	}
	return nil
}
