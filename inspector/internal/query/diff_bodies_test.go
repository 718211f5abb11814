package query

import (
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
)

func TestABodyMayBeRecordedAFrameApartOnlyIfItAlwaysIs(t *testing.T) {
	lift := func(path string) *tape.Recording {
		var lines []string
		for frame, x := range strings.Fields(path) {
			lines = append(lines, step(frame, "Move", `,'set':{'1':{'Transform':{'position':[`+x+`,0]}}}`))
		}
		return open(t, lines...)
	}
	for path, want := range map[string]bool{"0 1 2 3 4": true, "0 0 1 2 3": true, "0 1 1 2 3": false, "0 0 0 1 2": false, "0 1 2 3 5": false} {
		d, err := DiffBodies(t.Context(), lift("0 1 2 3 4"), lift(path), DiffOptions{})
		check(t, err)
		expect(t, path, d.Equal, want)
	}
}

func TestAShapeThatShiftsMayBeRecordedAsAPositionOrAnOffset(t *testing.T) {
	shifted := func(x, offset string) *tape.Recording {
		place := func(x, offset string) string {
			return `,'set':{'1':{'Transform':{'position':[` + x + `,0]},'Collider':{'shapes':[{'box':[8,8],'offset':[` + offset + `,4]}]}}}`
		}
		return open(t, step(0, "Game", place("0.1", "4")), step(1, "Game", place(x, offset)), step(2, "Game", place(x, offset)))
	}
	for offset, want := range map[string]bool{"16.2": true, "15": false, "4": false} {
		d, err := DiffBodies(t.Context(), shifted("12.3", "4"), shifted("0.1", offset), DiffOptions{})
		check(t, err)
		expect(t, offset, d.Equal, want)
	}
}
