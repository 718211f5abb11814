package world

import (
	"testing"

	"github.com/hitstop-go/hitstop/internal/plane"
)

// room has a hero of 16 by 16 in the air, a floor whose top is at y = 50, and a lift whose top is at y = 8 from x = 100.
func room(vars string) *game {
	return newGame().
		spawn(0, "floor", 0, 60, 2000, 20, "", solid).
		spawn(0, "lift", 120, 12, 40, 8, "", solid).
		spawn(0, "hero", 0, 0, 16, 16, "", "").
		vars(0, "Spawn", "hero", vars)
}

func TestEachMoveGetsOneLabel(t *testing.T) {
	for name, test := range map[string]struct {
		game  *game
		cause Cause
		fit   Fit
	}{
		"velocity":    {room(`'vx':120,'vy':0`).move(2, "Move", "hero", 2, 0), OwnVelocity, Whole},
		"one axis":    {room(`'vx':120,'vy':300`).move(2, "Move", "hero", 2, 0), OwnVelocity, OnlyX},
		"rounded":     {room(`'vx':90,'vy':0`).move(2, "Move", "hero", 1, 0), OwnVelocity, Rounded},
		"no reason":   {room(`'vx':120,'vy':0`).move(2, "Move", "hero", -9, 0), Unexplained, Whole},
		"edit":        {room(`'vx':0,'vy':0`).move(2, "(edit)", "hero", 9, 0), Edit, Whole},
		"pushed out":  {room(`'hp':1`).move(2, "Fall", "hero", 0, 45).move(2, "Resolve", "hero", 0, 42), PushedOut, Whole},
		"landed":      {room(`'vx':60,'vy':360`).move(1, "Fall", "hero", 0, 40).line(2, "Fall", `'set':{'hero':{'Transform':{'position':[1,42]}}},'vars':{'hero':{'vy':0}}`), OwnVelocity, CutShort},
		"carried":     {room(`'hp':1`).move(0, "Place", "hero", 120, 0).move(2, "Lift", "lift", 123, 12).move(2, "Ride", "hero", 123, 0), CarriedAlong, Whole},
		"declared":    {room(`'hp':1`).line(2, "Warp", `'set':{'hero':{'Transform':{'position':[5,0]}}},'events':[{'type':'Teleported','entity':'hero'}]`), Teleport, Whole},
		"far":         {room(`'hp':1`).move(2, "Warp", "hero", 500, 0), Teleport, TooFar},
		"a long dash": {room(`'hp':1`).move(2, "Dash", "hero", -100, 0), Unexplained, Whole},
	} {
		t.Run(name, func(t *testing.T) {
			w := at(t, test.game.record(t), 2)
			if m := w.MoveOf(w.named("hero"), w.StepNow()); m.Cause != test.cause || m.Fit != test.fit {
				t.Errorf("the cause is %d and the fit %d", m.Cause, m.Fit)
			}
		})
	}
}

func TestALabelDoesNotDependOnWhenItIsAskedFor(t *testing.T) {
	g := duel(`'hp':3,'vx':0,'vy':0`).vars(2, "Fight", "orc", `'hp':2,'vx':240`).
		move(3, "Move", "orc", 28, 2).move(3, "Resolve", "orc", 28, 0).vars(3, "Stop", "orc", `'vx':0`).move(3, "Warp", "orc", 900, 0)
	w := Open(g.record(t).Cursor())
	var early []Cause
	for w.Cursor.Next() {
		w.Advance()
		if w.Frame == 3 {
			early = append(early, w.MoveOf(w.named("orc"), w.StepNow()).Cause)
		}
	}
	for step, want := range []Cause{Knockback, PushedOut, Unexplained, Teleport} {
		if late := w.MoveOf(w.named("orc"), step).Cause; early[step] != want || late != want {
			t.Errorf("step %d has the cause %d at once and %d later, not %d", step, early[step], late, want)
		}
	}
}

func TestAPushOutIsKeptBesideTheShortestMTV(t *testing.T) {
	expectInferences(t, room(`'hp':1`).move(1, "Fall", "hero", 0, 45).move(1, "Resolve", "hero", 0, 42),
		"1 Collision {a:hero,b:floor,mtv:[0,-3],shortestMtv:[0,-3]}")
	// It is 2 into the lift's left side, and is put on top.
	w := at(t, room(`'hp':1`).move(0, "Place", "hero", 90, 12).move(1, "Walk", "hero", 94, 12).move(1, "Resolve", "hero", 94, 0).record(t), 1)
	pushes := w.PushOutsOf(w.named("hero"))
	if len(pushes) != 1 || pushes[0].Shortest || pushes[0].Push != plane.XY(0, -12) || pushes[0].Gap.MTV() != plane.XY(-2, 0) {
		t.Errorf("the push-outs are %+v", pushes)
	}
}

func TestRestingAndFreeFallAreNoCollision(t *testing.T) {
	expectInferences(t, room(`'vx':60,'vy':0`).move(0, "Place", "hero", 0, 42).move(1, "Walk", "hero", 1, 42).move(2, "Walk", "hero", 2, 42), "")
	expectInferences(t, room(`'vx':0,'vy':120`).move(0, "Place", "hero", 0, 38).move(1, "Fall", "hero", 0, 40).move(2, "Fall", "hero", 0, 42), "")
}

func TestAFastBulletIsNoTeleport(t *testing.T) {
	g := newGame().spawn(0, "pellet", 0, 0, 4, 4, "", "")
	for frame := 1; frame <= 4; frame++ {
		g.move(frame, "Fly", "pellet", float64(90*frame), 0)
	}
	expectInferences(t, g, "")
}

func TestARespawnIsATeleport(t *testing.T) {
	const frames = 150 // so that a seek has to look for where it began
	g := newGame().spawn(0, "floor", 0, 600, 9, 9, "", solid).spawn(3, "hero", 0, 0, 16, 16, "", "").spawn(3, "feet", 0, 8, 4, 4, `'parent':'hero'`, sensor)
	for frame := 4; frame < frames; frame++ {
		g.move(frame, "Walk", "hero", float64(frame)/2, 0)
	}
	g.move(frames, "Respawn", "hero", 2, 0)
	expectInferences(t, g, "150 Teleported {entity:hero,from:[74.5,0],to:[2,0]}")
	if w := at(t, g.record(t), frames); w.named("feet").Jumped != w.Tick {
		t.Error("its part did not go with it")
	}
}

func TestAMoveIntoANewLevelIsATeleport(t *testing.T) {
	const tiles = `'set':{'%s':{'TileMap':{'rows':['#'],'tileSize':8},'Transform':{'position':[0,99]}}}`
	g := newGame().line(0, "Load", tiles, "first").spawn(0, "hero", 0, 0, 16, 16, "", "").
		line(2, "Load", tiles+`,'destroy':['first']`, "second").move(2, "Enter", "hero", 80, 0)
	expectInferences(t, g, "2 Teleported {entity:hero,from:[0,0],to:[80,0]}")
}

func TestAPairThatTheGameLetsPassIsWaivedWhileItOverlaps(t *testing.T) {
	r := room(`'hp':1`).move(0, "Place", "hero", 120, 26).
		line(1, "Step", `'set':{'hero':{'Transform':{'position':[120,20]}}},'events':[{'type':'ContactDisabled','a':'lift','b':'hero'}]`).
		move(2, "Step", "hero", 120, 12).move(3, "Step", "hero", 120, 4).move(4, "Step", "hero", 120, -4).move(5, "Step", "hero", 120, -2).record(t)
	for frame, want := range []Exclusion{NotExcluded, Waived, Waived, Waived, Waived, NotExcluded} {
		w := at(t, r, int64(frame))
		hero, lift := w.named("hero"), w.named("lift")
		if got := w.Rule.Excludes(&hero.Body, hero.Main.Shape, &lift.Body, lift.Main.Shape); got != want {
			t.Errorf("in frame %d the exclusion is %d", frame, got)
		}
	}
}

func TestBodiesInOtherPhysicsWorldsNeverMeet(t *testing.T) {
	w := at(t, room(`'hp':1`).line(1, "Enter", `'set':{'hero':{'Collider':{'size':[16,16],'space':2}}}`).record(t), 1)
	hero, lift := w.named("hero"), w.named("lift")
	if got := w.Rule.Excludes(&hero.Body, hero.Main.Shape, &lift.Body, lift.Main.Shape); got != OtherSpace {
		t.Errorf("the exclusion is %d", got)
	}
}
