//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"
)

const (
	probeVariable   = "HITSTOP_BACKEND_PROBE"
	noDisplayStatus = 3

	red, green, blue, halfWhite = 0xff0000ff, 0xff00ff00, 0xffff0000, 0x80ffffff
)

// TestMain lets the test binary stand in for a program with a window.
func TestMain(m *testing.M) {
	if os.Getenv(probeVariable) == "" {
		os.Exit(m.Run())
	}
	err := Run(Options{Title: "probe", Width: 640, Height: 400}, &probe{interrupts: make(chan struct{}, 1)})
	if err != nil {
		fmt.Println(err)
		if errors.Is(err, ErrNoDisplay) {
			os.Exit(noDisplayStatus)
		}
		os.Exit(1)
	}
}

// probe draws known shapes and prints what happens to it.
type probe struct {
	host       *Host
	interrupts chan struct{}
	text       string
	frames     int
	closes     int
	bigText    bool
}

func (p *probe) Start(host *Host) {
	p.host = host
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	go func() {
		for range signals {
			p.interrupts <- struct{}{}
			host.Wake()
		}
	}()
}

func (p *probe) Style(*imgui.Style)  {}
func (p *probe) Drop(paths []string) { fmt.Println("dropped", paths) }

func (p *probe) CloseRequested() {
	p.closes++
	fmt.Println("close request", p.closes)
}

func (p *probe) at(x, y float32) imgui.Vec2 { return imgui.Vec2{X: x, Y: y}.Mul(p.host.Scale()) }

func (p *probe) Frame() Status {
	p.frames++
	p.host.SetTitle(fmt.Sprint("frame ", p.frames))
	select {
	case <-p.interrupts:
		fmt.Println("woken")
	default:
	}
	p.shapes()
	p.widgets()
	p.reportInput()
	if p.closes == 2 {
		return Finished
	}
	return Idle
}

func (p *probe) shapes() {
	list := imgui.BackgroundDrawList()
	list.AddRectFilled(p.at(400, 0), p.at(500, 100), blue)
	list.AddRectFilled(p.at(450, 0), p.at(500, 100), halfWhite)
	list.PushClipRect(p.at(520, 0), p.at(560, 100))
	list.AddRectFilled(p.at(500, 0), p.at(600, 100), red)
	list.PopClipRect()

	var quads []Quad
	for y := float32(200); y < 400; y++ {
		for x := float32(400); x < 600; x++ {
			quads = append(quads, Rect(p.at(x, y), p.at(x+1, y+1), green))
		}
	}
	AddQuads(list, quads)
	list.AddCircleFilled(p.at(500, 150), 20*p.host.Scale(), red)
}

func (p *probe) widgets() {
	imgui.SetNextWindowPos(p.at(0, 0))
	imgui.SetNextWindowSize(p.at(380, 400))
	imgui.BeginV("probe", nil, imgui.WindowFlagsNoDecoration)
	if imgui.ButtonV("Button", p.at(100, 40)) {
		fmt.Println("clicked")
	}
	if imgui.IsItemHoveredV(imgui.HoveredFlagsDelayNormal) && imgui.BeginTooltip() {
		imgui.TextUnformatted("A tooltip")
		if imgui.IsWindowAppearing() {
			fmt.Println("tooltip")
		}
		imgui.EndTooltip()
	}
	imgui.SetCursorPos(p.at(8, 60))
	if imgui.InputTextWithHint("##text", "", &p.text, 0, nil) {
		fmt.Printf("text %q\n", p.text)
	}
	imgui.TextUnformatted("Knockback 12.5 → 0.05 s, 100%s Привет 敵キャラ ▶")
	imgui.PushFont(p.host.Fonts().Mono, 0)
	imgui.TextUnformatted("position (104.25, -3.5) 玩家")
	imgui.PopFont()
	if p.bigText {
		// Glyphs this large outgrow the first texture.
		imgui.PushFont(p.host.Fonts().Regular, 200)
		imgui.TextUnformatted("█ABCDEFGHIJKLMNOP")
		imgui.PopFont()
	}
	imgui.End()
}

func (p *probe) reportInput() {
	io := imgui.CurrentIO()
	for key := imgui.KeyTab; key <= imgui.KeyOem102; key++ {
		if imgui.IsKeyPressedBoolV(key, false) {
			fmt.Printf("key %s ctrl=%t\n", imgui.KeyName(key), io.KeyCtrl())
			p.bigText = p.bigText || key == imgui.KeyF2
		}
	}
	if wheel := io.MouseWheel(); wheel != 0 {
		fmt.Println("wheel", wheel)
	}
	if imgui.IsMouseReleased(imgui.MouseButtonRight) {
		fmt.Println("right drag", imgui.MouseDragDeltaV(imgui.MouseButtonRight, 0))
	}
}
