package lab

import (
	"bytes"
	"os"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/systems"
)

// The file is the demo as the first release recorded it, with no Behavior or UI among its systems. Never record it again.
func TestTheFirstReleasesRecordingStillRepeats(t *testing.T) {
	data, err := os.ReadFile("testdata/arena-release-1.hsr")
	ok(t, err)
	released := written(t, func(file *bytes.Buffer) error {
		_, err := file.Write(data)
		return err
	})
	mustRepeat(t, released)
	d, err := query.Diff(t.Context(), released, record(t, bundled, systems.Arena()), query.DiffOptions{}, nil)
	if ok(t, err); !d.Equal {
		t.Errorf("its scene now runs otherwise: %s", d.Explanation)
	}
}

func TestRulesMenusAndRestartsRepeat(t *testing.T) {
	restarted := bytes.Replace(systems.Vault(), []byte(`"inputs": [`), []byte(`"inputs": [{"from": 440, "fire": true},`), 1)
	mustRepeat(t, record(t, bundled, restarted))
}
