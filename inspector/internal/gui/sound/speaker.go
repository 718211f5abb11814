package sound

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
)

const (
	mostVoices     = 8
	bytesPerSample = 4
	// latency is the length of each of the two buffers between a cue and the ear.
	latency = 40 * time.Millisecond
)

// A Speaker mixes cues for the sound device, which it opens at the first cue. Its zero value is ready,
// and a process may use only one. It never makes its caller wait.
type Speaker struct {
	// open starts a device reading from the mix. The player must be kept, or it falls silent.
	open func(mix io.Reader) (device *oto.Player, err error)
	once sync.Once

	mutex  sync.Mutex
	voices []voice
	device *oto.Player
	err    error
}

// A voice is a cue that is playing.
type voice struct {
	name    string
	samples []float32
	played  int
}

// Play starts a cue. The same cue many times in one instant sounds once.
func (s *Speaker) Play(name string) {
	s.once.Do(func() { go s.connect() })
	s.mutex.Lock()
	defer s.mutex.Unlock()
	waiting := func(v voice) bool { return v.name == name && v.played == 0 }
	if s.err == nil && len(s.voices) < mostVoices && !slices.ContainsFunc(s.voices, waiting) {
		s.voices = append(s.voices, voice{name: name, samples: cueNamed(name).samples()})
	}
}

// Err returns why the device could not be opened, once that is known.
func (s *Speaker) Err() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.err
}

func (s *Speaker) connect() {
	if s.open == nil {
		s.open = openDevice
	}
	device, err := s.open(mix{s})
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.device, s.err = device, err
}

// openDevice uses oto itself, since Ebitengine's audio package ends the game when there is no device.
func openDevice(mix io.Reader) (*oto.Player, error) {
	context, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: sampleRate, ChannelCount: 1, Format: oto.FormatFloat32LE, BufferSize: latency, ApplicationName: "Hitstop",
	})
	if err != nil {
		return nil, err
	}
	<-ready
	if err := context.Err(); err != nil {
		return nil, err
	}
	player := context.NewPlayer(mix)
	player.SetBufferSize(int(latency*sampleRate/time.Second) * bytesPerSample)
	player.Play()
	return player, nil
}

// mix is the endless stream of a speaker's samples.
type mix struct{ *Speaker }

func (m mix) Read(out []byte) (n int, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for ; n+bytesPerSample <= len(out); n += bytesPerSample {
		var sum float32
		for i := range m.voices {
			if v := &m.voices[i]; v.played < len(v.samples) {
				sum += v.samples[v.played]
				v.played++
			}
		}
		binary.LittleEndian.PutUint32(out[n:], math.Float32bits(min(max(sum, -1), 1)))
	}
	m.voices = slices.DeleteFunc(m.voices, func(v voice) bool { return v.played == len(v.samples) })
	return n, nil
}
