package capture

import (
	"image"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/hitstop-go/hitstop/geom"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

type handle uint64

func (h handle) EntityID() uint64 { return uint64(h) }

type tree struct {
	Name string
	Kids []tree
}

type everything struct {
	On      bool
	I8      int8
	U8      uint8
	I16     int16
	U16     uint16
	I32     int32
	F32     float32
	I       int
	U64     uint64
	F64     float64
	_       int
	Tagged  string `json:"label,omitempty"`
	hidden  int32
	At      geom.Vec
	Target  handle
	Nobody  handle
	Grid    [2][2]int16
	Long    [40]uint8
	Path    []geom.Vec
	Empty   []int
	Nil     []int
	Counts  map[string]int
	ByID    map[handle]float32
	ByCell  map[image.Point]bool
	Boxed   *image.Point
	Tree    tree
	When    time.Time
	Z       complex64
	Handles []handle
	Texts   []string
}

func sample() everything {
	return everything{
		On: true, I8: -8, U8: 200, I16: -16, U16: 60000, I32: math.MinInt32, F32: 0.1, I: -5, U64: math.MaxUint64, F64: math.Inf(-1),
		Tagged: "NaN", hidden: 7, At: geom.Vec{X: 1, Y: -2}, Target: 1<<40 | 3, Grid: [2][2]int16{{1, -2}, {3, 4}}, Long: [40]uint8{39: 1},
		Path: []geom.Vec{{X: 0.1}}, Empty: []int{}, Counts: map[string]int{"b": 2, "a": 1, "A": 3, "": 0}, ByID: map[handle]float32{10: 1, 9: 2},
		ByCell: map[image.Point]bool{{1, 2}: true, {0, 5}: false}, Boxed: &image.Point{3, 4}, Tree: tree{"a", []tree{{Name: "b"}}},
		When: time.Date(2020, 1, 2, 3, 4, 5, 6, time.UTC), Z: 1 + 2i, Handles: []handle{0, 4}, Texts: []string{"Inf", "\xff"},
	}
}

func record[T any](t *testing.T, isEvent bool, v *T) value.Value {
	t.Helper()
	planner := Planner{Builder: tape.NewBuilder()}
	plan, err := planner.Plan("T", isEvent, reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	return plan.Layout.Unpack(plan.Row(unsafe.Pointer(v)))
}

// roundTrip goes straight back, and also by way of JSON.
func roundTrip[T any](t *testing.T, original T) {
	t.Helper()
	for isEvent, assign := range map[bool]func(reflect.Value, value.Value) error{false: Assign, true: AssignEvent} {
		recorded := record(t, isEvent, &original)
		parsed, err := value.Parse(string(recorded.AppendJSON(nil)))
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range []value.Value{recorded, parsed} {
			var back T
			if err := assign(reflect.ValueOf(&back).Elem(), v); err != nil || !reflect.DeepEqual(back, original) {
				t.Errorf("%+v, as an event %v, comes back as\n%+v (%v)", original, isEvent, back, err)
			}
		}
	}
}

func TestAssignUndoesRecording(t *testing.T) {
	roundTrip(t, sample())
	roundTrip(t, everything{})
	roundTrip(t, struct{}{})
	roundTrip(t, int8(-1))
	roundTrip(t, geom.Vec{X: 1})
	roundTrip(t, []string{"a"})
	roundTrip(t, sample().When)
	roundTrip(t, struct{ ID, Type int }{1, 2})
	roundTrip(t, [16][16][2]int32{15: {15: {1, 2}}})
	roundTrip(t, struct{ Wide [16][16][2]int32 }{[16][16][2]int32{3: {4: {1, 2}}}})
}

func TestNaNKeepsItsBits(t *testing.T) {
	const signalling = 0xFF800001
	type nans struct {
		Flat float32
		Deep []float32
	}
	var back nans
	original := nans{math.Float32frombits(signalling), []float32{math.Float32frombits(signalling)}}
	if err := Assign(reflect.ValueOf(&back).Elem(), record(t, false, &original)); err != nil {
		t.Fatal(err)
	}
	if flat, deep := math.Float32bits(back.Flat), math.Float32bits(back.Deep[0]); flat != signalling || deep != signalling {
		t.Errorf("the bits are %x and %x", flat, deep)
	}
}

func TestAssignNamesWhatDoesNotFit(t *testing.T) {
	for source, want := range map[string]string{
		`{"I8": 128}`:                 "I8: 128 does not fit the type int8",
		`{"U8": -1}`:                  "U8: -1 does not fit",
		`{"I": 1.5}`:                  "I: 1.5 does not fit",
		`{"At": [1, 2, 3]}`:           "At: [1, 2, 3] does not fit",
		`{"Tree": {"Kids": [{}, 4]}}`: "Tree: Kids: 1: 4 does not fit",
		`{"Conts": {}}`:               `did you mean "Counts"`,
		`{"ByCell": {"a": true}}`:     "does not fit the type image.Point",
		`{"When": "noon"}`:            "When: parsing time",
	} {
		v, err := value.Parse(source)
		if err == nil {
			err = Assign(reflect.ValueOf(new(everything)).Elem(), v)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the error %v, want %s", source, err, want)
		}
	}
}

type ring struct{ Next *ring }

type looped map[string]looped

func TestWhatCannotBeRecordedIsShown(t *testing.T) {
	type inner struct{ N int }
	type odd struct {
		First   inner
		ToFirst *inner
		Self    *odd
		Ring    *ring
		Map     looped
		Func    func()
		NoFunc  func()
		Chan    chan int
		Lock    sync.Mutex
		Picture *image.RGBA
		Err     error
	}
	v := odd{First: inner{1}, Ring: &ring{Next: new(ring)}, Map: looped{}, Func: func() {}, Chan: make(chan int), Picture: new(image.RGBA)}
	v.Self, v.ToFirst, v.Ring.Next.Next, v.Map["me"] = &v, &v.First, v.Ring, v.Map
	want := `{First: {N: 1}, ToFirst: {N: 1}, Self: <cycle>, Ring: {Next: {Next: <cycle>}}, Map: {me: <cycle>}, ` +
		`Func: <func()>, NoFunc: none, Chan: <chan int>, Lock: <sync.Mutex>, Picture: <*image.RGBA>, Err: none}`
	for _, got := range []value.Value{record(t, false, &v), ValueOf(reflect.ValueOf(&v).Elem())} {
		if got.String() != want {
			t.Errorf("got  %v\nwant %s", got, want)
		}
	}
}

func TestHugeValuesAreCutShort(t *testing.T) {
	type node struct{ Left, Right *node }
	var shared *node
	for range 200 {
		shared = &node{shared, shared}
	}
	if blob := record(t, false, shared).AppendBlob(nil); len(blob) > 3*largestValue || !strings.Contains(string(blob), "too much to record") {
		t.Errorf("a tree of 2^200 paths takes %d bytes", len(blob))
	}
	if got := record(t, false, new(make([]byte, 5<<20))).String(); got != "<5242880 items, too many to record>" {
		t.Errorf("a long slice is %.80s", got)
	}
}

// Otherwise every system would seem to write to a map that nothing touches.
func TestUnchangedMapGivesSameBytes(t *testing.T) {
	type key struct{ N int }
	m := map[*key]int{}
	for i := range 20 {
		m[&key{i % 2}] = i
	}
	first := record(t, false, &m).String()
	for range 5 {
		if again := record(t, false, &m).String(); again != first {
			t.Fatalf("got %s, and then %s", first, again)
		}
	}
}
