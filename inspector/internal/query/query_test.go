package query

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// foreign is a game with no causes and no knockback events, which skips frames and uses event ids again.
func foreign(t *testing.T) *tape.Recording {
	const box = `'Collider':{'size':[10,10]}`
	place := func(x int) string { return fmt.Sprintf(`'Transform':{'position':[%d,0]}`, x) }
	knocked := func(left string) string { return `'Knockback':{'velocity':[100,0],'remainingTime':` + left + `}` }
	return open(t, `{'trace':1,'tickRate':10}`,
		`{'frame':10,'set':{'1':{'DebugType':{'label':'Hero'},`+place(0)+`,`+box+`},'2':{'DebugType':{'label':'orc'},`+place(8)+`,`+box+`}}}`,
		step(11, "Detect", `,'events':[{'id':1,'type':'Collision','a':1,'b':2,'mtv':[-2,0]}]`),
		step(11, "Resolve", `,'set':{'2':{`+place(10)+`,`+knocked("0.2")+`}}`),
		step(12, "Physics", `,'set':{'2':{`+place(20)+`,`+knocked("0.1")+`}},'events':[{'id':2,'type':'Grunt','cause':1}]`),
		step(13, "Physics", `,'set':{'2':{`+place(30)+`}},'remove':{'2':['Knockback']},'events':[{'id':1,'type':'Tick'},{'id':3,'type':'Tock','cause':1}]`),
		step(13, "Reap", `,'destroy':[2]`),
		step(20, "Spawn", `,'set':{'Bat':{'DebugType':{'label':'orc'},`+place(1)+`}}`),
		step(20, "Warp", `,'set':{'Bat':{`+place(-4)+`}},'events':[{'type':'Teleported','entity':'Bat'}]`),
		step(5000, "Idle", ""))
}

func typesOf(events []Event) string {
	var types []string
	for _, e := range events {
		types = append(types, e.Type)
	}
	return strings.Join(types, " ")
}

func TestFieldHistory(t *testing.T) {
	r, x, pos := foreign(t), Field{2, "transform.position.x"}, tape.Pos{Frame: 12}
	show := func(c Change, found bool, err error) string {
		check(t, err)
		if !found {
			return "none"
		}
		return fmt.Sprintf("%d:%s %v>%v", c.Pos.Frame, c.System, c.Old.Exists(), c.New.Exists())
	}
	ctx := t.Context()
	expect(t, "last", show(LastWrite(ctx, r, x, pos, nil)), "12:Physics true>true")
	expect(t, "previous", show(PreviousChange(ctx, r, x, pos, nil)), "11:Resolve true>true")
	expect(t, "next", show(NextChange(ctx, r, x, pos, nil)), "13:Physics true>true")
	expect(t, "death", show(NextChange(ctx, r, x, tape.Pos{Frame: 13}, nil)), "13:Reap true>false")
	expect(t, "after death", show(NextChange(ctx, r, x, tape.EndOf(13), nil)), "none")
	expect(t, "untouched axis", show(LastWrite(ctx, r, Field{2, "Transform.position.y"}, pos, nil)), "10:(start) false>true")
	change, _, err := LastWrite(ctx, r, x, pos, nil)
	check(t, err)
	expect(t, "values", change.Old.String()+" "+change.New.String(), "10 20")
}

func TestLifespan(t *testing.T) {
	r := foreign(t)
	for id, want := range map[string]Life{
		"1":   {Stage: Alive},
		"2":   {Stage: Dead, Pos: tape.Pos{Frame: 13, Step: 1}, System: "Reap"},
		"Bat": {Stage: Unborn, Pos: tape.Pos{Frame: 20}, System: "Spawn"},
		"9":   {Stage: NeverLives},
	} {
		life, err := Lifespan(t.Context(), r, value.ParseID(id), tape.EndOf(15), nil)
		check(t, err)
		life.Sentence = ""
		expect(t, id, life, want)
	}
}

func TestResolve(t *testing.T) {
	r := foreign(t)
	for _, c := range []struct {
		name  string
		frame int64
		want  string
	}{
		{"hero", 10, "1"}, {"#2", 20, "2"}, {"bat", 10, "Bat"}, {"ORC", 10, "2"}, {"orc", 20, "Bat"},
		{"orc", 15, `2 entities have the label "orc"; name one by its id, such as 2, Bat`},
		{"hreo", 10, `unknown entity "hreo" (did you mean "Hero"?)`},
		{"77", 10, `unknown entity "77": none has that id or label`},
	} {
		id, err := Resolve(t.Context(), r, c.name, tape.EndOf(c.frame))
		got := id.String()
		if err != nil {
			got = err.Error()
		}
		expect(t, c.name, got, c.want)
	}
}

func TestACauseIsTheNearestEventWithItsID(t *testing.T) {
	r, ctx := foreign(t), t.Context()
	events, more, err := ListEvents(ctx, r, tape.AllFrames, EventFilter{Limit: 4}, nil)
	check(t, err)
	expect(t, "listing", fmt.Sprintf("%s %v", typesOf(events), more), "Collision Grunt Tick Tock true")
	for i, want := range []string{"", "Collision", "", "Tick"} {
		causes, err := Causes(ctx, r, events[i], nil)
		check(t, err)
		expect(t, events[i].Type, typesOf(causes), want)
	}
	effects, err := Effects(ctx, r, events[0], nil)
	check(t, err)
	expect(t, "effects", len(effects.Effects), 1)
	effects, err = Effects(ctx, r, events[2], nil)
	check(t, err)
	expectText(t, effects.Note, "stopped in frame 613")
}

func TestListingFilters(t *testing.T) {
	r := foreign(t)
	list := func(frames tape.Range, filter EventFilter) string {
		events, _, err := ListEvents(t.Context(), r, frames, filter, nil)
		check(t, err)
		return typesOf(events)
	}
	expect(t, "label", list(tape.AllFrames, EventFilter{Words: "orc"}), "Collision Teleported")
	expect(t, "id and system", list(tape.AllFrames, EventFilter{Words: "#bat warp"}), "Teleported")
	expect(t, "entity", list(tape.AllFrames, EventFilter{Entities: []value.ID{1}}), "Collision")
	expect(t, "frames", list(tape.Range{From: 12, To: 12}, EventFilter{}), "Grunt")
	expect(t, "skipped frames", list(tape.Range{From: 21, To: 30}, EventFilter{}), "")
}

func TestNextAndPreviousContact(t *testing.T) {
	r, ctx := foreign(t), t.Context()
	found := func(_ Event, ok bool, err error) bool {
		check(t, err)
		return ok
	}
	contact := tape.Pos{Frame: 11}
	expect(t, "next", found(NextContact(ctx, r, tape.EndOf(10), []value.ID{2}, nil)), true)
	expect(t, "next of another", found(NextContact(ctx, r, tape.EndOf(10), []value.ID{3}, nil)), false)
	expect(t, "next from it", found(NextContact(ctx, r, contact, nil, nil)), false)
	expect(t, "previous", found(PreviousContact(ctx, r, tape.EndOf(20), nil, nil)), true)
	expect(t, "previous from it", found(PreviousContact(ctx, r, contact, nil, nil)), false)
	expect(t, "only one is knocked back", found(FirstHit(ctx, r, nil)), false)
}
