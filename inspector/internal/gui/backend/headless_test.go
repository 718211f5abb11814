//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
)

// sketch is an App made of one function.
type sketch struct {
	frame  func()
	layout string
	status Status
	host   *Host
}

func (s *sketch) Start(host *Host) {
	s.host = host
	host.LoadLayout(s.layout)
}

func (s *sketch) Style(style *imgui.Style) { style.SetItemSpacing(imgui.Vec2{X: 7, Y: 7}) }
func (s *sketch) Drop([]string)            {}
func (s *sketch) CloseRequested()          { s.status = Finished }

func (s *sketch) Frame() Status {
	s.frame()
	return s.status
}

func open(t testing.TB, app App) *Headless {
	t.Helper()
	h, err := NewHeadless(Options{}, app)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.ui.close)
	h.Settle()
	return h
}

func mustClose(t testing.TB, h *Headless) {
	t.Helper()
	if err := h.Close(); err != nil {
		t.Fatal(err)
	}
}

func TestHeadlessEditsText(t *testing.T) {
	var text string
	var field imgui.Vec2
	h := open(t, &sketch{frame: func() {
		imgui.InputTextWithHint("name", "", &text, 0, nil)
		field = imgui.ItemRectMin().Add(imgui.Vec2{X: 5, Y: 5})
	}})
	h.Click(field)
	h.Type("敵 7")
	for _, key := range []imgui.Key{imgui.KeyA, imgui.KeyC, imgui.KeyV, imgui.KeyV} {
		h.Key(imgui.ModCtrl | key)
	}
	if text != "敵 7敵 7" {
		t.Errorf("text = %q", text)
	}
	if _, err := NewHeadless(Options{}, &sketch{}); err == nil {
		t.Error("a second context opened beside the first")
	}
	if status := h.RequestClose(); status != Finished {
		t.Errorf("status = %v", status)
	}
	mustClose(t, h)
}

func TestLayoutSurvivesInMemory(t *testing.T) {
	var place imgui.Vec2
	app := &sketch{frame: func() {
		imgui.Begin("Panel")
		place = imgui.WindowPos()
		imgui.End()
	}}
	h := open(t, app)
	grip, shift := place.Add(imgui.Vec2{X: 28, Y: 8}), imgui.Vec2{X: 200, Y: 100}
	want := place.Add(shift)
	h.Drag(imgui.MouseButtonLeft, grip, grip.Add(shift))
	h.Wait(lingerTime)
	if !app.host.LayoutChanged() {
		t.Error("the move was not reported before a window would sleep")
	}
	app.layout = app.host.Layout()
	mustClose(t, h)

	mustClose(t, open(t, app))
	if place != want {
		t.Errorf("restored at %v, want %v", place, want)
	}
}

func TestScaleChangesDoNotAccumulate(t *testing.T) {
	var font, spacing float32
	h := open(t, &sketch{frame: func() { font, spacing = imgui.FontSize(), imgui.CurrentStyle().ItemSpacing().X }})
	for _, scale := range []float32{1.5, minScale, maxScale, 2} {
		h.Resize(imgui.Vec2{X: 800, Y: 600}, scale)
	}
	if font != 2*FontSize || spacing != 14 {
		t.Errorf("at scale 2 the font is %v and the spacing %v", font, spacing)
	}
	mustClose(t, h)
}

func TestElapsedLeavesOutIdleTime(t *testing.T) {
	app := &sketch{frame: func() {}}
	h := open(t, app)
	app.status = Animating
	var got []time.Duration
	for range 2 {
		h.Frame()
		got = append(got, app.host.Elapsed())
	}
	if want := []time.Duration{0, HeadlessStep}; !slices.Equal(got, want) {
		t.Errorf("elapsed = %v, want %v", got, want)
	}
}

func TestMistakesAreReportedOnceAndSurvived(t *testing.T) {
	for want, mistake := range map[string]func(){
		"Missing End()":    func() { imgui.Begin("open") },
		"assertion failed": func() { imgui.Begin("open"); imgui.Begin("") },
	} {
		t.Run(want, func(t *testing.T) {
			app := &sketch{frame: mistake}
			h := open(t, app)
			ran := false
			app.frame = func() { ran = true }
			h.Frame()
			if err := h.Close(); err == nil || strings.Count(err.Error(), want) != 1 || !ran {
				t.Errorf("error = %v, and a later frame ran = %t", err, ran)
			}
		})
	}
}

func grid(count int) []Quad {
	quads := make([]Quad, count)
	for i := range quads {
		corner := imgui.Vec2{X: float32(i % 400), Y: float32(i / 400)}
		quads[i] = Rect(corner, corner.Add(imgui.Vec2{X: 1, Y: 1}), 0xff000000|uint32(i))
	}
	return quads
}

// triangles returns the last frame's corners in the order that they are drawn.
func triangles() []vertex {
	var all []vertex
	for _, list := range imgui.CurrentDrawData().CommandLists() {
		for _, command := range commands(&list) {
			corners, order := mesh(&list, command)
			for _, index := range order {
				all = append(all, corners[index])
			}
		}
	}
	return all
}

func TestAddQuadsDrawsWhatImGuiWould(t *testing.T) {
	quads := grid(40_000)
	slowly := func(quads []Quad) {
		for _, q := range quads {
			imgui.BackgroundDrawList().AddRectFilled(q.Corners[0], q.Corners[2], q.Color)
		}
	}
	app := &sketch{frame: func() { slowly(quads) }}
	h := open(t, app)
	want := triangles()

	app.frame = func() {
		slowly(quads[:3])
		AddQuads(imgui.BackgroundDrawList(), quads[3:30_000])
		slowly(quads[30_000:30_005])
		AddQuads(imgui.BackgroundDrawList(), nil)
		AddQuads(imgui.BackgroundDrawList(), quads[30_005:])
	}
	h.Frame()
	if got := triangles(); len(got) != 6*len(quads) || !slices.Equal(got, want) {
		t.Errorf("the %d corners differ from ImGui's %d", len(got), len(want))
	}
	mustClose(t, h)
}

// ledger is a textureStore that counts.
type ledger struct{ created, updated, destroyed int }

func (l *ledger) create(imgui.TextureID, imgui.TextureData) { l.created++ }
func (l *ledger) update(imgui.TextureID, imgui.TextureData) { l.updated++ }
func (l *ledger) destroy(imgui.TextureID)                   { l.destroyed++ }

func TestOutgrownTexturesAreDestroyed(t *testing.T) {
	var size float32
	app := &sketch{frame: func() {}}
	h := open(t, app)
	app.frame = func() {
		imgui.PushFont(app.host.Fonts().Regular, size)
		imgui.ForegroundDrawListViewportPtr().AddTextVec2(imgui.Vec2{}, red, "ABCDEFG")
		imgui.PopFont()
	}
	var store ledger
	for _, size = range []float32{20, 150, 300, 300, 300, 300} {
		if err := h.ui.frame(h.size, HeadlessStep); err != nil {
			t.Fatal(err)
		}
		serveTextures(imgui.CurrentDrawData(), &store)
	}
	if store.updated == 0 || store.created < 2 || store.destroyed != store.created {
		t.Errorf("requests = %+v, want an update, and a texture destroyed for each one created", store)
	}
	mustClose(t, h)
}

func BenchmarkAddQuads(b *testing.B) {
	quads := grid(100_000)
	h := open(b, &sketch{frame: func() { AddQuads(imgui.BackgroundDrawList(), quads) }})
	for b.Loop() {
		h.Frame()
	}
}
