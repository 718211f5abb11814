package replay

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/tape"
)

const (
	// auditEvery is how often, in game time, static data is read in case it has changed after all.
	auditEvery = 2 * time.Second
	// longestOutline bounds how much of a static struct is compared at every look.
	longestOutline = 512
)

// stillness lets a tracker of Options.Static skip its looks.
type stillness struct {
	static bool
	// stale is set when it must be read, and auditing when it is read only to be sure.
	stale, auditing, warned bool
	// variable, if not nil, returns the game's own, in which a new level shows at a glance.
	variable       func() reflect.Value
	outline, spare []byte
}

// Reread has a component or resource of Options.Static read again after this system,
// which has changed it in place, as by breaking a tile.
func (r *Recorder) Reread(component string) {
	if !r.enter() {
		return
	}
	defer r.leave()
	trackers := r.trackersOf(component)
	for _, k := range trackers {
		k.stale = true
	}
	if len(trackers) == 0 {
		r.fail(fmt.Errorf("there is no tracked %s to reread", component))
	}
}

func (r *Recorder) scheduleAudit() {
	if r.frame%r.auditFrames == 0 {
		for _, k := range r.trackers {
			k.auditing = k.static
		}
	}
}

// isDue reports whether this look must read the tracker.
func (k *tracker) isDue() bool {
	if !k.static {
		return true
	}
	if k.variable != nil {
		k.recorder.call(k.what, func() { k.spare = appendOutline(k.spare[:0], k.variable()) })
		k.stale = k.stale || !bytes.Equal(k.spare, k.outline)
		k.outline, k.spare = k.spare, k.outline
	}
	return k.stale || k.auditing
}

// appendOutline appends a variable's own bytes, and those of what it points to, but nothing further in.
func appendOutline(dst []byte, v reflect.Value) []byte {
	if v.CanAddr() {
		dst = append(dst, unsafe.Slice((*byte)(v.Addr().UnsafePointer()), min(v.Type().Size(), longestOutline))...)
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() && len(dst) < longestOutline {
			return appendOutline(dst, v.Elem())
		}
	case reflect.Map:
		return binary.AppendUvarint(dst, uint64(v.Len()))
	}
	return dst
}

// settle ends a look in which the tracker was read.
func (k *tracker) settle(entitiesChanged bool) {
	if k.auditing && !k.stale && !k.warned && (entitiesChanged || slices.ContainsFunc(k.slots[:k.count], k.wrote)) {
		k.warned = true
		advice := fmt.Sprintf("Call Reread(%q) when it changes", k.component)
		for _, p := range k.plans {
			if field := p.ChangedField(); field != "" && field != k.component && !entitiesChanged {
				advice += fmt.Sprintf(", or add %q to Options.Omit if that field does not matter", field)
				break
			}
		}
		k.recorder.warn("%s is in Options.Static, but has changed, which was recorded up to %v late. %s", k.what, auditEvery, advice)
	}
	k.stale, k.auditing = false, false
}

func (k *tracker) wrote(slot tape.Slot) bool {
	return slices.ContainsFunc(k.plans, func(p *capture.Plan) bool { return p.Wrote(slot) })
}
