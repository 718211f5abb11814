package sound

import (
	"encoding/binary"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/ebitengine/oto/v3"
)

// crossings counts how often samples change sign, which rises with their pitch.
func crossings(samples []float32) (n int) {
	for i := 1; i < len(samples); i++ {
		if samples[i-1] < 0 != (samples[i] < 0) {
			n++
		}
	}
	return n
}

func TestCuesAreAudibleDistinctAndFreeOfClicks(t *testing.T) {
	var all [][]float32
	for _, name := range []string{"hit", "pickup", "death", "door", "bounce"} {
		samples := cueNamed(name).samples()
		if peak := slices.Max(samples); peak < loudness/2 || peak > loudness || slices.Min(samples) < -loudness {
			t.Errorf("%s peaks at %v", name, peak)
		}
		if first, last := samples[0], samples[len(samples)-1]; first != 0 || math.Abs(float64(last)) > 1e-4 {
			t.Errorf("%s starts at %v and ends at %v", name, first, last)
		}
		if slices.ContainsFunc(all, func(other []float32) bool { return slices.Equal(other, samples) }) {
			t.Errorf("%s sounds like another", name)
		}
		all = append(all, samples)
	}
	pickup := cueNamed("pickup").samples()
	if early, late := crossings(pickup[:len(pickup)/2]), crossings(pickup[len(pickup)/2:]); late < early*5/4 {
		t.Errorf("a pickup should rise, but has %d crossings and then %d", early, late)
	}
}

func TestTheDeviceOpensAtTheFirstCueAndHearsTheMix(t *testing.T) {
	opened := make(chan io.Reader, 2)
	s := &Speaker{open: func(mix io.Reader) (*oto.Player, error) {
		opened <- mix
		return nil, nil
	}}
	for _, name := range []string{"hit", "hit", "pickup"} {
		s.Play(name)
	}
	heard := make([]float32, sampleRate/2)
	if err := binary.Read(<-opened, binary.LittleEndian, heard); err != nil {
		t.Fatal(err)
	}
	want := make([]float32, len(heard))
	for _, name := range []string{"hit", "pickup"} {
		for i, sample := range cueNamed(name).samples() {
			want[i] += sample
		}
	}
	if !slices.Equal(heard, want) || len(s.voices) > 0 || len(opened) > 0 {
		t.Errorf("did not hear one hit, one pickup and then silence, from one device")
	}
}

func TestWithNoDeviceCuesAreDropped(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can the environment hide the device")
	}
	t.Setenv("PULSE_SERVER", "unix:"+filepath.Join(t.TempDir(), "none"))
	t.Setenv("ALSA_CONFIG_PATH", os.DevNull)
	var s Speaker
	for deadline := time.Now().Add(time.Minute); s.Err() == nil; time.Sleep(time.Millisecond) {
		if s.Play("hit"); time.Now().After(deadline) {
			t.Fatal("the lack of a device went unnoticed")
		}
	}
	before := len(s.voices)
	if s.Play("death"); len(s.voices) != before {
		t.Error("a cue was kept for a device that does not exist")
	}
}
