package tape

import "testing"

func TestALaterBuildReadsEarlierVersions(t *testing.T) {
	for version, want := range []bool{false, true, true, false} {
		if intact, err := checkPreamble(preamble(uint32(version)), 2); intact != want || (err != nil) != (version > 2) {
			t.Errorf("version %d: intact %v, with the error %v", version, intact, err)
		}
	}
}
