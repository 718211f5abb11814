package replay

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/wire"
)

// inputs is all that the game has taken from outside itself, as the resources of docs/link.md.
type inputs struct {
	controls struct {
		Hold []string           `json:"hold"`
		Axes map[string]float64 `json:"axes"`
	}
	time struct {
		Dt float64 `json:"dt"`
	}
	setup struct {
		Seed       int64   `json:"seed"`
		LaterSeeds []int64 `json:"laterSeeds"`
	}
	seeds int

	// readings holds the last reading of each button and axis.
	readings map[control]reading
	edges    map[string]*edges
	// heldBefore is what was held at the end of the last frame.
	heldBefore                   []string
	controlsChanged, timeChanged bool
	warnedOfRereading            bool
	plans                        map[string]*capture.Plan
}

type control struct {
	name   string
	isAxis bool
}

type reading struct {
	frame int64
	value float64
}

// Button records whether a button or action is down, so that the run can be played again. Pass what
// the game read, and use what comes back: the same, unless an inspector is giving the inputs.
//
//	jump := rec.Button("jump", ebiten.IsKeyPressed(ebiten.KeySpace))
//
// A name has one value in a frame. For a key that has just gone down or come up, use [Recorder.JustPressed] or [Recorder.JustReleased].
func (r *Recorder) Button(name string, down bool) bool {
	if down {
		return r.readControl(control{name, false}, 1) != 0
	}
	return r.readControl(control{name, false}, 0) != 0
}

// Axis is Button for a number, such as a stick's tilt or the mouse's x.
func (r *Recorder) Axis(name string, value float64) float64 {
	return r.readControl(control{name, true}, value)
}

func (r *Recorder) readControl(c control, x float64) float64 {
	if !r.enterFrame() {
		return x
	}
	defer r.leave()
	in := &r.inputs
	x = r.link.control(c, x)
	r.meetControl(c)
	if e := in.edges[c.name]; e != nil && !c.isAxis {
		e.down = answer{r.frame, x != 0}
		in.recordEdges(c.name, e, r.frame)
		return x
	}
	last := in.readings[c]
	if last.frame == r.frame && math.Float64bits(last.value) != math.Float64bits(x) && !in.warnedOfRereading {
		in.warnedOfRereading = true
		r.warn("the input %q was read twice in frame %d with different values, and a re-run will give the last to both. Read it once, or use two names", c.name, r.frame)
	}
	in.set(c, reading{r.frame, x})
	return x
}

// meetControl tells the inspector of an input that the game has not read before.
func (r *Recorder) meetControl(c control) {
	in := &r.inputs
	if _, known := in.readings[c]; known {
		return
	}
	if in.readings == nil {
		in.readings, in.edges = map[control]reading{}, map[string]*edges{}
		in.controls.Hold, in.controls.Axes = []string{}, map[string]float64{}
	}
	in.readings[c], in.controlsChanged = reading{}, true
	r.link.announce(c)
}

func (in *inputs) set(c control, now reading) {
	last := in.readings[c]
	in.readings[c] = now
	if math.Float64bits(last.value) == math.Float64bits(now.value) {
		return
	}
	in.controlsChanged = true
	// The recorder tells a change by comparing with what it saw last, so nothing is changed in place.
	hold, axes := slices.Clone(in.controls.Hold), maps.Clone(in.controls.Axes)
	switch i, _ := slices.BinarySearch(hold, c.name); {
	case c.isAxis && math.Float64bits(now.value) == 0:
		delete(axes, c.name)
	case c.isAxis:
		axes[c.name] = now.value
	case now.value == 0:
		hold = slices.Delete(hold, i, i+1)
	default:
		hold = slices.Insert(hold, i, c.name)
	}
	in.controls.Hold, in.controls.Axes = hold, axes
}

// releaseUnread lets go of what the game has not asked about in a frame.
func (in *inputs) releaseUnread(frame int64) {
	for c, last := range in.readings {
		e := in.edges[c.name]
		awaitsRelease := e != nil && e.released.frame > 0 && !c.isAxis
		if last.frame < frame && !awaitsRelease {
			in.set(c, reading{frame: last.frame})
		}
	}
	in.heldBefore = in.controls.Hold
}

// Dt is Button for the length of this frame, in a game that measures it.
func (r *Recorder) Dt(seconds float64) float64 {
	if !r.enterFrame() {
		return seconds
	}
	defer r.leave()
	r.inputs.time.Dt, r.inputs.timeChanged = r.link.frameLength(seconds), true
	return r.inputs.time.Dt
}

// Seed is Button for the game's random seed. The first thousand are played back, in order.
//
//	random := rand.New(rand.NewSource(rec.Seed(time.Now().UnixNano())))
func (r *Recorder) Seed(seed int64) int64 {
	if !r.enter() {
		return seed
	}
	defer r.leave()
	in := &r.inputs
	if given := r.link.seeds(); in.seeds < len(given) {
		seed = parseSeed(given[in.seeds])
	}
	switch in.seeds++; {
	case in.seeds == 1:
		in.setup.Seed, in.setup.LaterSeeds = seed, []int64{}
	case in.seeds <= wire.MostSeeds:
		in.setup.LaterSeeds = append(in.setup.LaterSeeds, seed)
	default:
		return seed
	}
	writeResource(r, wire.SetupResource, &in.setup)
	return seed
}

// parseSeed takes a seed that wire.IsSeed has passed.
func parseSeed(s string) int64 {
	if seed, err := strconv.ParseInt(s, 10, 64); err == nil {
		return seed
	}
	seed, _ := strconv.ParseUint(s, 10, 64)
	return int64(seed)
}

// writeInputs adds what has been read to the running system's step, or else makes a step of it.
func (r *Recorder) writeInputs() {
	in := &r.inputs
	if in.controlsChanged {
		writeResource(r, wire.ControlsResource, &in.controls)
	}
	if in.timeChanged {
		writeResource(r, wire.TimeResource, &in.time)
	}
	if (in.controlsChanged || in.timeChanged) && r.system == "" && !r.stopped {
		r.pipe.Commit(r.frame, tape.StepInput, 0)
	}
	in.controlsChanged, in.timeChanged = false, false
}

func writeResource[T any](r *Recorder, name string, resource *T) {
	plan := r.inputs.plans[name]
	if plan == nil {
		var err error
		if plan, err = r.planner.Plan(name, false, reflect.TypeFor[T]()); err == nil && len(r.trackersOf(name)) > 0 {
			err = fmt.Errorf("the resource %s holds what Button, Axis, Seed or Dt record, so track the game's own under another name", name)
		}
		r.fail(err)
		if err != nil {
			return
		}
		if r.inputs.plans == nil {
			r.inputs.plans = map[string]*capture.Plan{}
		}
		r.inputs.plans[name] = plan
	}
	plan.Write(tape.WorldSlot, unsafe.Pointer(resource))
}
