//go:build cgo && ((linux && amd64) || (windows && amd64) || darwin)

package backend

import (
	"errors"
	"image"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/hajimehoshi/ebiten/v2"
)

func TestEdgesLoseNoTap(t *testing.T) {
	for e, want := range map[edges][]bool{
		{}:                             nil,
		{pressed: true}:                {true, false},
		{pressed: true, isDown: true}:  {true},
		{wasDown: true}:                {false},
		{wasDown: true, isDown: true}:  nil,
		{wasDown: true, pressed: true}: {false, true, false},
		{true, true, true}:             {false, true},
	} {
		var got []bool
		e.replay(func(down bool) { got = append(got, down) })
		if !slices.Equal(got, want) {
			t.Errorf("%+v sent %v, want %v", e, got, want)
		}
	}
}

func TestEveryKeyHasANameOfItsOwn(t *testing.T) {
	seen := map[imgui.Key]bool{imgui.KeyNone: true}
	table := keyTable()
	for i, name := range table[:ebiten.KeyAlt] { // The keys from KeyAlt on stand for either side.
		if seen[name] {
			t.Errorf("%v has no name, or another key's", ebiten.Key(i))
		}
		seen[name] = true
	}
}

func TestKeysFollowTheirLabels(t *testing.T) {
	for label, want := range map[string]imgui.Key{"z": imgui.KeyZ, ",": imgui.KeyComma, "+": imgui.KeyEqual, "ц": imgui.KeyW, "": imgui.KeyW} {
		if got := labelled(label, imgui.KeyW); got != want {
			t.Errorf("label %q gives %v, want %v", label, got, want)
		}
	}
}

func TestPremultiplyCutsOutAnArea(t *testing.T) {
	source := []byte{
		1, 1, 1, 1, 2, 2, 2, 2,
		3, 3, 3, 3, 255, 100, 0, 51,
	}
	if got := premultiply(source, 8, image.Rect(1, 1, 2, 2)); !slices.Equal(got, []byte{51, 20, 0, 51}) {
		t.Errorf("got %v", got)
	}
}

func TestScaleVariable(t *testing.T) {
	for text, want := range map[string]float32{"1.5": 1.5, "0": 0, "NaN": 0, "99": 0, "big": 0} {
		t.Setenv(scaleVariable, text)
		if got, err := (Options{}).forcedScale(); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestACopyThatFailsIsToldOnce(t *testing.T) {
	woken := make(chan struct{})
	host := &Host{clipboard: &clipboard{write: func(string) error { return errNoClipboard }, wake: func() { close(woken) }}}
	host.clipboard.SetClipboard("ours")
	<-woken
	if first, second := host.CopyFailure(), host.CopyFailure(); !errors.Is(first, errNoClipboard) || second != nil {
		t.Errorf("got %v, then %v", first, second)
	}
}

func TestClipboardPrefersTheSystemButSurvivesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hang, broken := make(chan struct{}), errors.New("broken")
		defer close(hang)
		read, write := func() (string, error) { return "theirs", nil }, func(string) error { return nil }
		for _, test := range []struct {
			name  string
			board *clipboard
			want  string
		}{
			{"working", &clipboard{read: read, write: write}, "theirs"},
			{"absent", &clipboard{}, "ours"},
			{"write fails", &clipboard{read: read, write: func(string) error { return broken }}, "ours"},
			{"write hangs", &clipboard{read: read, write: func(string) error { <-hang; return nil }}, "ours"},
			{"read fails", &clipboard{read: func() (string, error) { return "", broken }, write: write}, "ours"},
			{"read hangs", &clipboard{read: func() (string, error) { <-hang; return "", nil }, write: write}, "ours"},
		} {
			test.board.SetClipboard("ours")
			synctest.Wait()
			if got := test.board.GetClipboard(); got != test.want {
				t.Errorf("%s: pasted %q, want %q", test.name, got, test.want)
			}
		}
	})
}

func TestTheWindowClearsTheTaskbar(t *testing.T) {
	const titleBar, taskbar = 31, 48 // Windows 11's
	wanted := image.Pt(1440, 860)
	for _, screen := range []image.Point{{1536, 864}, {1280, 720}, {1366, 768}, {1920, 1080}} {
		size := fitOn(screen, wanted, 1)
		if top := (screen.Y - size.Y) / 3; top < titleBar || top+size.Y > screen.Y-taskbar || size.X > screen.X {
			t.Errorf("on a screen of %v the window is %v", screen, size)
		}
	}
	if size := fitOn(image.Pt(3840, 2160), wanted, 2); size != wanted.Mul(2) {
		t.Errorf("with room to spare the window is %v", size)
	}
}
