package query

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
)

const twoBodies = `{'frame':0,'set':{'1':{'P':{'at':[0,0]}},'2':{'P':{'at':[5,0]}}}}`

func step(frame int, system, rest string) string {
	return fmt.Sprintf(`{'frame':%d,'system':'%s'%s}`, frame, system, rest)
}

func at(id int, x string) string { return fmt.Sprintf(`,'set':{'%d':{'P':{'at':[%s,0]}}}`, id, x) }

func diff(t *testing.T, a, b *tape.Recording, options DiffOptions) Difference {
	t.Helper()
	d, err := Diff(t.Context(), a, b, options, nil)
	check(t, err)
	return d
}

func summary(d Difference) string {
	if d.Equal {
		return "equal"
	}
	s := fmt.Sprintf("%s %d %s %v %s", d.Kind, d.Frame, d.System, d.Entity, d.Field)
	if d.Rounding {
		s += " rounding"
	}
	return strings.Join(strings.Fields(s), " ")
}

func TestDiffNamesTheFirstDifference(t *testing.T) {
	move := step(1, "Move", at(1, "1"))
	hit := func(id, mtv string) string {
		return `{'id':` + id + `,'type':'Collision','a':1,'b':2,'mtv':[` + mtv + `,0]}`
	}
	touch := func(a, b, normal int) string {
		return fmt.Sprintf(`{'type':'Contact','a':%d,'b':%d,'normal':[%d,0]}`, a, b, normal)
	}
	events := func(list ...string) string { return step(1, "Hit", `,'events':[`+strings.Join(list, ",")+`]`) }
	input := func(x string) string { return step(1, "(input)", `,'resources':{'Controls':{'move':[`+x+`,0]}}`) }
	for _, c := range []struct{ name, a, b, want string }{
		{"letter case and vector form", move, step(1, "MOVE", `,'set':{'1':{'p':{'AT':{'x':1,'y':0}}}}`), "equal"},
		{"a contact's point", events(`{'type':'Contact','a':1,'b':2,'point':[1,0]}`), events(`{'type':'Contact','a':1,'b':2,'point':[9,0]}`), "equal"},
		{"field", move, step(1, "Move", at(1, "2")), "state 1 Move 1 P.at"},
		{"lowest id", step(1, "Move", at(2, "1")), step(1, "Move", at(1, "2")), "state 1 Move 1 P.at"},
		{"idle system", step(1, "Idle", "") + move + step(1, "Late", ""), move, "equal"},
		{"system on one side", move + step(1, "Push", at(2, "9")), move, "state 1 Push 2 P.at"},
		{"frame on one side", move + step(2, "Push", at(2, "9")) + step(3, "Idle", ""), move + step(3, "Idle", ""), "state 2 Push 2 P.at"},
		{"undone within the frame", move + step(1, "Back", at(1, "0")), step(1, "Move", ""), "state 1 Move 1 P.at"},
		{"reordered", move + step(1, "Push", at(2, "9")), step(1, "Push", at(2, "9")) + move, "equal"},
		{"no systems", move + step(1, "Push", at(1, "3")), `{'frame':1` + at(1, "3") + `}`, "equal"},
		{"no systems, differing", `{'frame':1` + at(1, "3") + `}`, move + step(1, "Late", ""), "state 1 Move 1 P.at"},
		{"component", step(1, "S", `,'remove':{'2':['P']}`), step(1, "S", ""), "state 1 S 2 P"},
		{"entity", step(1, "S", `,'destroy':[2]`), step(1, "S", ""), "state 1 S 2"},
		{"event ids", events(hit("1", "1")), events(hit("8", "1")), "equal"},
		{"event field", events(hit("1", "1")), events(hit("1", "2")), "event 1 Hit 1 Collision.mtv"},
		{"extra event", events(hit("1", "3"), hit("2", "1")), events(hit("1", "1")), "event 1 Hit 1 Collision"},
		{"state before event", events(hit("1", "1")), step(1, "Hit", at(2, "1")), "state 1 Hit 2 P.at"},
		{"input", input("1") + move, input("0") + step(1, "Move", ""), "input 1 (input) world Controls.move"},
		{"edit", move, move + step(1, "(edit)", at(2, "7")), "edit 1 (edit) 2 P.at"},
		{"seed", step(1, "S", `,'resources':{'Setup':{'seed':1}}`), step(1, "S", ""), "equal"},
		{"its own Counters", step(1, "S", `,'resources':{'Counters':{'coins':1}}`), step(1, "S", `,'resources':{'Counters':{'coins':99}}`), "state 1 S world Counters.coins"},
		{"its own Setup", step(1, "S", `,'resources':{'Setup':{'seed':1,'lives':3}}`), step(1, "S", `,'resources':{'Setup':{'seed':2,'lives':5}}`), "state 1 S world Setup.lives"},
		{"order of contacts", events(touch(1, 2, 1), touch(1, 3, 1)), events(touch(1, 3, 1), touch(1, 2, 1)), "equal"},
		{"contact from its other side", events(touch(1, 2, 1)), events(touch(2, 1, -1)), "equal"},
		{"another normal", events(touch(1, 2, 1), touch(1, 3, 1)), events(touch(1, 3, 1), touch(1, 2, -1)), "event 1 Hit 1 Contact.normal"},
		{"ulps", step(1, "S", at(1, "100.00001")), step(1, "S", at(1, "100.00002")), "state 1 S 1 P.at rounding"},
		{"printing", step(1, "S", at(1, "0.333")), step(1, "S", at(1, "0.33333334")), "state 1 S 1 P.at rounding"},
		{"not rounding", step(1, "S", at(1, "50")), step(1, "S", at(1, "50.4")), "state 1 S 1 P.at"},
		{"ends sooner", move, move + step(2, "Move", ""), "frames 2 none"},
	} {
		t.Run(c.name, func(t *testing.T) {
			lines := strings.NewReplacer("}{'frame", "}\n{'frame")
			a, b := open(t, twoBodies, lines.Replace(c.a)), open(t, twoBodies, lines.Replace(c.b))
			expect(t, "A to B", summary(diff(t, a, b, DiffOptions{})), c.want)
			expect(t, "B to A", summary(diff(t, b, a, DiffOptions{})), c.want)
			expect(t, "A to itself", summary(diff(t, a, a, DiffOptions{})), "equal")
		})
	}
}

func TestDiffExplains(t *testing.T) {
	a := open(t, twoBodies, step(0, "S", `,'resources':{'Setup':{'rules':[]}}`), step(1, "Move", at(1, "1")))
	b := open(t, twoBodies, step(0, "S", `,'resources':{'Setup':{'rules':['sweep']}}`), step(1, "Idle", ""), step(1, "Move", at(1, "1.5")))
	d := diff(t, a, b, DiffOptions{})
	expectText(t, d.Explanation, "frame 1, in Move", "P.at of #1", "1.5")
	expectText(t, strings.Join(d.Notes, ""), "rules", "sweep")
	expect(t, "positions", [2]tape.Pos{d.PosA, d.PosB}, [2]tape.Pos{{Frame: 1}, {Frame: 1, Step: 1}})
	out, err := json.Marshal(d)
	check(t, err)
	expectText(t, string(out), `{"equal":false,"frame":1,"system":"Move","entity":"1","field":"P.at","a":[1,0],"b":[1.5,0]`)
	expect(t, "with a tolerance", diff(t, a, b, DiffOptions{Tolerance: 0.5}).Equal, true)
	expect(t, "start", summary(diff(t, a, open(t, `{'frame':0`+at(1, "0")+`}`), DiffOptions{})), "start 0 (start) 2")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Diff(ctx, a, b, DiffOptions{}, nil)
	expect(t, "cancelled", errors.Is(err, context.Canceled), true)
}

// walking has entity 1 at x = frame for 700 frames, but for one.
func walking(t *testing.T, odd int) *tape.Recording {
	lines := []string{twoBodies}
	for frame := 1; frame <= 700; frame++ {
		x := frame
		if frame == odd {
			x = 10000
		}
		lines = append(lines, step(frame, "Move", at(1, fmt.Sprint(x))), step(frame, "Late", ""))
	}
	return open(t, lines...)
}

func TestDiffComparesCommonFrames(t *testing.T) {
	whole, common := walking(t, 0), DiffOptions{CommonFramesOnly: true}
	part := trim(t, whole, 300, 500)
	d := diff(t, whole, part, DiffOptions{})
	expect(t, "trimmed", summary(d), "frames 0 none")
	expectText(t, d.Explanation, "B starts later")
	expect(t, "common frames", summary(diff(t, part, whole, common)), "equal")
	expect(t, "inside", summary(diff(t, walking(t, 400), part, common)), "state 400 Move 1 P.at")
	expect(t, "outside", summary(diff(t, walking(t, 600), part, common)), "equal")
	expect(t, "first frame", diff(t, walking(t, 300), part, common).Frame, 300)
	expectText(t, diff(t, trim(t, whole, 0, 9), part, common).Explanation, "no frame in common")
}
