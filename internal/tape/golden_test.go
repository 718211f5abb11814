package tape_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
	"github.com/hitstop-go/hitstop/internal/trace"
	"github.com/hitstop-go/hitstop/internal/value"
)

var update = flag.Bool("update", false, "write the golden files anew; never after version 1 is released")

const (
	goldenRecording = "testdata/golden/v1.hsr"
	goldenTrace     = "testdata/golden/v1.jsonl"
)

// Every later build must read this file, and find in it what the trace beside it says.
func TestGoldenVersion1(t *testing.T) {
	if *update {
		file := playGolden(t)
		check(t, os.MkdirAll(filepath.Dir(goldenRecording), 0o777))
		check(t, errors.Join(os.WriteFile(goldenRecording, file, 0o666), os.WriteFile(goldenTrace, asTrace(t, file), 0o666)))
	}
	file, err := os.ReadFile(goldenRecording)
	check(t, err)
	text := asTrace(t, file)
	if !bytes.Contains(text, []byte(`"ogre king":{`)) {
		t.Error("an id has lost its spelling")
	}
	got, err := source.OpenBytes(t.Context(), goldenRecording, text, source.Options{})
	check(t, err)
	want, err := source.Open(t.Context(), goldenTrace, source.Options{})
	check(t, err)
	gotSteps, gotErr := tapetest.Walk(got.Recording)
	wantSteps, wantErr := tapetest.Walk(want.Recording)
	check(t, errors.Join(gotErr, wantErr))
	if !slices.Equal(gotSteps, wantSteps) || !reflect.DeepEqual(got.Meta(), want.Meta()) {
		t.Errorf("%s no longer reads as %s", goldenRecording, goldenTrace)
	}

	features := []string{
		"catalog", "key", "run", "index", "catalog with flags 4", "key with flags 2", "run with flags 1", "spelling of ogre king",
		"no slots", "same slots", "new slots", "sparse lane", "lane of lengths", "plane short", "plane raw", "plane repeated", "plane zstd",
	}
	for _, method := range specMethods {
		features = append(features, "method "+method)
	}
	used := readBySpec(t, file)
	if unused := slices.DeleteFunc(features, func(f string) bool { return used[f] }); len(unused) > 0 || len(specMethods) != tape.MethodCount {
		t.Errorf("the file does not use %q, or the format has a new method", unused)
	}
}

func asTrace(t *testing.T, file []byte) []byte {
	r := tapetest.Open(t, file)
	var text bytes.Buffer
	check(t, trace.Export(t.Context(), &text, r, tape.AllFrames, nil))
	if damage := r.Damage(); damage.Any() || damage.Unfinished {
		t.Fatalf("the file has %+v", damage)
	}
	return text.Bytes()
}

type goldenGame struct {
	*testing.T
	builder *tape.Builder
	writer  *tape.Writer
}

func (g goldenGame) pack(name string, isEvent bool, shape string, v value.Value) (*value.Layout, value.Row) {
	parsed, err := value.Parse(shape)
	check(g, err)
	l, err := g.builder.Layout(name, isEvent, parsed)
	check(g, err)
	row := l.NewRow()
	if !l.Pack(v, row) {
		g.Fatalf("%v does not fit %s", v, shape)
	}
	return l, row
}

func (g goldenGame) set(id value.ID, name, shape string, v value.Value) {
	l, row := g.pack(name, false, shape, v)
	g.builder.Column(l).Set(g.builder.Entity(id), row)
}

func (g goldenGame) emit(name string, id, cause int, depth float32) {
	l, row := g.pack(name, true, `{"depth":"f32"}`, value.OfObject(value.Field{Name: "depth", Value: value.OfFloat32(depth)}))
	copy(g.builder.Emit(l, value.EventID(id), value.EventID(cause)).Words[value.EventWords:], row.Words[value.EventWords:])
}

func (g goldenGame) commit(frame int64, system string) {
	var step tape.Step
	g.builder.Commit(&step)
	step.Frame, step.System, step.Nanos = frame, system, 1000*frame
	check(g, g.writer.Write(&step))
}

func playGolden(t *testing.T) []byte {
	var file bytes.Buffer
	g := goldenGame{t, tape.NewBuilder(), tape.NewWriter(tape.ToFile(&file), tape.Meta{
		TickRate: 60, About: "Every feature of version 1.", Game: "golden", Roles: map[string]string{"label": "All.6"},
		Systems: []tape.System{{Name: "Move", Phase: "simulation", Priority: 20}},
	})}
	g.playCrowd()
	king := value.ParseID("ogre king")
	for frame := int64(5); frame < 70; frame++ {
		if frame != 9 {
			g.set(value.World, "Clock", `"i64"`, value.OfInt(-frame))
			g.commit(frame, "Tick")
		}
		if frame%30 == 5 {
			check(t, g.writer.Flush())
			g.set(king, "All", `["bool","i32","u32","f32","u64","f64","string","id","handle","event","any"]`, everyKind(frame, king))
			g.set(value.ID(frame), "Tag", `{}`, value.OfObject())
			g.builder.Column(g.builder.Variants("Body")[0]).Remove(g.builder.Entity(value.ID(1 + frame/30)))
			g.commit(frame, "Spawn")
		}
	}
	check(t, errors.Join(g.writer.EndFrame(), g.writer.Close()))
	return file.Bytes()
}

// playCrowd has just enough bodies for long planes, and changes them in ways that suit each predictor.
func (g goldenGame) playCrowd() {
	const crowd = 260
	random := rand.New(rand.NewPCG(1, 1))
	var x, speed [crowd]float32
	var score [crowd]int64
	everyone := func(frame int64, system string, act func(i int)) {
		for i := range crowd {
			act(i)
			g.set(value.ID(i+1), "Body", `["f32","f32"]`, value.OfList(value.OfFloat32(x[i]), value.OfFloat32(speed[i])))
			g.set(value.ID(i+1), "Score", `["i32","i32"]`, value.OfList(value.OfInt(score[i]), value.OfInt(score[i])))
		}
		g.commit(frame, system)
	}
	everyone(0, tape.StepStart, func(i int) { x[i], speed[i], score[i] = random.Float32()*999, random.Float32()*90, random.Int64N(1e6) })
	everyone(1, "Move", func(i int) { x[i] += float32(speed[i] * (1 / float32(60))) })
	for frame := range int64(2) {
		everyone(2+frame, "Earn", func(i int) { score[i] += int64(1+i*i%997) + frame*int64(i%50/49) })
	}
	for step, name := range []string{"Touch", "Push"} {
		for i := range 50 {
			g.emit(name, 50*step+i+1, step*(i+1), x[i])
		}
		g.commit(3, name)
	}
	for i := 4; i <= crowd; i++ {
		g.builder.Destroy(g.builder.Entity(value.ID(i)))
	}
	g.commit(4, "Death")
}

func everyKind(frame int64, id value.ID) value.Value {
	blob := value.OfObject(value.Field{Name: "kinds", Value: value.OfList(
		value.OfNull(), value.OfBool(true), value.OfInt(-1), value.OfUint(2), value.OfFloat32(0.1), value.OfFloat64(0.1),
		value.OfString(fmt.Sprint("敵 ", frame)), value.OfEntity(id), value.OfEvent(3), value.OfOpaque("func()"),
	)})
	return value.OfList(
		value.OfBool(true), value.OfInt(-frame), value.OfUint(math.MaxUint32), value.OfBits(value.Float32, 0xFFC00001), value.OfUint(math.MaxUint64),
		value.OfFloat64(math.Pi), value.OfString("100%s\n"), value.OfEntity(id), value.OfNull(), value.OfEvent(7), blob,
	)
}
