package world

import (
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/value"
)

// duel has a knight whose sword lies in an orc, inside a large zone, on a floor.
func duel(orcVars string) *game {
	return newGame().
		spawn(0, "floor", 0, 18, 400, 20, "", solid).
		spawn(0, "zone", 0, 0, 200, 200, "", sensor).
		spawn(0, "knight", 0, 0, 16, 16, "", "").
		spawn(0, "sword", 14, 0, 12, 4, `'parent':'knight'`, sensor).
		spawn(0, "orc", 24, 0, 16, 16, "", "").
		spawn(0, "hurtbox", 24, 0, 14, 14, `'parent':'orc'`, sensor).
		vars(0, "Spawn", "orc", orcVars).
		line(1, "Idle", `'set':{}`)
}

const hurtBySword = "2 Damaged {entity:orc,source:sword,amount:1}"

func TestAFallInHealthIsAHitByWhatTouches(t *testing.T) {
	expectInferences(t, duel(`'hp':3`).vars(2, "Fight", "orc", `'hp':2`), hurtBySword)
	expectInferences(t, duel(`'hp':3`).vars(2, "Heal", "orc", `'hp':4`), "")
	expectInferences(t, duel(`'hp':3`).vars(2, "(edit)", "orc", `'hp':1`), "")
	// Neither the floor, nor the zone, nor its own hurtbox is to blame for poison.
	expectInferences(t, duel(`'hp':3`).line(1, "Sheathe", `'destroy':['sword']`).vars(3, "Poison", "orc", `'hp':2.5`),
		"3 Damaged {entity:orc,source:null,amount:0.5}")
}

func TestAShotThatItsHitDestroysIsTheSource(t *testing.T) {
	g := newGame().spawn(0, "orc", 0, 0, 16, 16, "", "").vars(0, "Spawn", "orc", `'hp':3`).spawn(0, "dart", 40, 0, 4, 4, "", sensor).
		move(1, "Fly", "dart", 22, 0).
		line(2, "Fly", `'vars':{'orc':{'hp':2}},'destroy':['dart']`)
	expectInferences(t, g, "2 Damaged {entity:orc,source:dart,amount:1}")
}

func TestADeclaredHitIsNotInferredAsWell(t *testing.T) {
	const declared = `'events':[{'type':'Damaged','entity':'orc','source':'knight'}]`
	for _, g := range []*game{
		duel(`'hp':3`).line(2, "Fight", declared).vars(2, "Later", "orc", `'hp':2`),
		duel(`'hp':3`).vars(2, "Fight", "orc", `'hp':2`).line(2, "Later", declared),
	} {
		w := at(t, g.record(t), 2)
		if len(w.Damage) != 1 || w.Damage[0].Inferred || w.Damage[0].Source != value.ParseID("knight") {
			t.Errorf("the damage is %+v", w.Damage)
		}
	}
}

func TestAVelocityThatAHitSetsIsAKnockback(t *testing.T) {
	g := duel(`'hp':3,'vx':0,'vy':0`).vars(2, "Fight", "orc", `'hp':2,'vx':240`).
		move(3, "Move", "orc", 28, 0).vars(3, "Slow", "orc", `'vx':120`).
		move(4, "Move", "orc", 30, 0).vars(4, "Slow", "orc", `'vx':30`)
	expectInferences(t, g, hurtBySword+"; 2 KnockbackApplied {entity:orc,other:sword,velocity:[240,0]}; 2 orc flies; 3 orc flies")
	w := at(t, g.record(t), 4)
	if m := w.MoveOf(w.named("orc"), 0); m.Cause != Knockback || m.Throw.Began.Pos.Frame != 2 {
		t.Errorf("the move is %+v", m)
	}
}

func TestWhatAHitDoesNotThrowIsNoKnockback(t *testing.T) {
	for name, after := range map[string]string{"stopped": `'vx':0`, "gravity": `'vy':15`, "unmoved": `'vx':-90`} {
		t.Run(name, func(t *testing.T) {
			expectInferences(t, duel(`'hp':3,'vx':-90,'vy':0`).vars(2, "Fight", "orc", `'hp':2,`+after), hurtBySword)
		})
	}
	expectInferences(t, duel(`'hp':3,'vx':0,'vy':0`).vars(2, "Fight", "orc", `'hp':2`).line(3, "Idle", `'set':{}`).vars(4, "Jump", "orc", `'vy':-300`), hurtBySword)
}

func TestAKnockbackVariableIsFollowed(t *testing.T) {
	g := duel(`'hp':3,'velocity':[0,0],'knockback':[0,0]`).vars(2, "Fight", "orc", `'hp':2,'knockback':[120,0]`).
		line(3, "Move", `'set':{'orc':{'Transform':{'position':[26,0]}}},'vars':{'orc':{'knockback':[0.5,0]}}`)
	expectInferences(t, g, hurtBySword+"; 2 KnockbackApplied {entity:orc,other:sword,velocity:[120,0]}; 2 orc flies")
	if w := at(t, g.record(t), 3); w.MoveOf(w.named("orc"), 0).Cause != Knockback {
		t.Error("the move is not put down to the knockback")
	}
}

func TestABodyWithNoVelocityIsThrownByItsMoves(t *testing.T) {
	g := duel(`'hp':3`).vars(2, "Fight", "orc", `'hp':2`).move(3, "Move", "orc", 27, 0).move(4, "Move", "orc", 30, 0).
		move(5, "Move", "orc", 29, 0).move(6, "Move", "orc", 28, 0)
	expectInferences(t, g, hurtBySword+"; 3 KnockbackApplied {entity:orc,other:sword,velocity:[180,0]}; 3 orc flies; 4 orc flies; 5 orc flies")
}

func TestTurningRoundWithAHitIsAKnockbackThoughTheSwordReachesPast(t *testing.T) {
	g := newGame().spawn(0, "sword", 14, 0, 20, 4, "", sensor).spawn(0, "orc", 14, 0, 16, 16, "", "").vars(0, "Spawn", "orc", `'hp':3`).
		move(1, "Walk", "orc", 12, 0).move(2, "Walk", "orc", 10, 0).vars(2, "Fight", "orc", `'hp':2`).move(3, "Walk", "orc", 13, 0)
	if got := inferences(t, g.record(t)); !strings.Contains(got, "3 KnockbackApplied {entity:orc") {
		t.Errorf("it infers %s", got)
	}
}

func TestAPlayerWhoSetsOffAfterAHitIsNotThrown(t *testing.T) {
	for key, isThrown := range map[string]bool{"right": false, "left": true} {
		g := newGame().spawn(0, "player", 10, 0, 16, 16, "", "").spawn(0, "bat", 0, 0, 16, 16, "", "").vars(0, "Spawn", "player", `'hp':3`).
			vars(1, "Bite", "player", `'hp':2`).line(2, "(input)", `'resources':{'Controls':{'hold':['%s']}}`, key).move(2, "Walk", "player", 14, 0)
		if got := inferences(t, g.record(t)); strings.Contains(got, "KnockbackApplied") != isThrown {
			t.Errorf("with %s held it infers %s", key, got)
		}
		if w := at(t, g.record(t), 2); isThrown && w.MoveOf(w.named("player"), 1).Cause != Knockback {
			t.Errorf("its flight out of the bat is %+v", w.MoveOf(w.named("player"), 1))
		}
	}
}

func TestAKeyThatGoesDownWithTheHitThrowsNobody(t *testing.T) {
	g := newGame().spawn(0, "player", 10, 0, 16, 16, "", "").spawn(0, "bat", 0, 0, 16, 16, "", "").vars(0, "Spawn", "player", `'hp':3`).
		line(1, "(input)", `'resources':{'Controls':{'hold':['right']}}`).vars(1, "Bite", "player", `'hp':2`).move(1, "Walk", "player", 14, 0)
	if got := inferences(t, g.record(t)); !strings.Contains(got, "1 Damaged") || strings.Contains(got, "Knockback") {
		t.Errorf("it infers %s", got)
	}
}

func TestAPlayerWhoWasAlreadyWalkingThatWayIsThrown(t *testing.T) {
	g := newGame().spawn(0, "player", 10, 0, 16, 16, "", "").spawn(0, "bat", 0, 0, 16, 16, "", "").vars(0, "Spawn", "player", `'hp':3`).
		line(1, "(input)", `'resources':{'Controls':{'hold':['right']}}`).move(1, "Walk", "player", 11, 0).vars(2, "Bite", "player", `'hp':2`).
		line(3, "(input)", `'resources':{'Controls':{'hold':['right','attack']}}`).move(3, "Walk", "player", 23, 0)
	if got := inferences(t, g.record(t)); !strings.Contains(got, "3 KnockbackApplied") {
		t.Errorf("it infers %s", got)
	}
}

func TestThePushOutOfAWallJustReachedIsNoKnockback(t *testing.T) {
	g := newGame().spawn(0, "wall", 20, 0, 20, 60, "", solid).spawn(0, "orc", -2, 0, 16, 16, "", "").spawn(0, "bat", -8, 0, 16, 16, "", "").
		vars(0, "Spawn", "orc", `'hp':3`).move(1, "Walk", "orc", 2, 0).
		vars(2, "Bite", "orc", `'hp':2`).move(2, "Walk", "orc", 6, 0).move(2, "Collide", "orc", 2, 0)
	if got := inferences(t, g.record(t)); !strings.Contains(got, "2 Damaged") || strings.Contains(got, "Knockback") {
		t.Errorf("it infers %s", got)
	}
}

func TestWalkingIntoAWallIsNoKnockbackAndNoPushOutOfAFoe(t *testing.T) {
	g := newGame().spawn(0, "wall", 20, 0, 20, 60, "", solid).spawn(0, "hero", 2, 0, 16, 16, "", "").spawn(0, "bat", -8, 0, 16, 16, "", "").vars(0, "Spawn", "hero", `'hp':3`)
	for frame := 1; frame <= 4; frame++ {
		g.move(frame, "Walk", "hero", 6, 0).move(frame, "Collide", "hero", 2, 0)
		if frame == 3 {
			g.vars(frame, "Bite", "hero", `'hp':2`)
		}
	}
	r := g.record(t)
	if got := inferences(t, r); !strings.Contains(got, "3 Damaged") || strings.Contains(got, "Knockback") {
		t.Errorf("it infers %s", got)
	}
	w := at(t, r, 4)
	if walk, push := w.MoveOf(w.named("hero"), 0), w.MoveOf(w.named("hero"), 1); walk.Cause != Unexplained || push.Cause != PushedOut {
		t.Errorf("the causes are %v and %v", walk.Cause, push.Cause)
	}
}

func TestADeclaredKnockbackIsDrawnButNotInferred(t *testing.T) {
	g := duel(`'hp':3`).line(2, "Fight", `'events':[{'type':'KnockbackApplied','entity':'orc','other':'knight','velocity':[0,-90]}]`)
	expectInferences(t, g, "2 orc flies")
}

func TestPartsBelongToTheirOwner(t *testing.T) {
	w := at(t, duel(`'hp':3`).record(t), 1)
	orc, hurtbox := w.named("orc"), w.named("hurtbox")
	if !slices.Equal(w.PartsOf(orc), []*Entity{hurtbox}) || w.OwnerOf(hurtbox) != orc || w.LabelOf(hurtbox) != "orc/hurtbox" {
		t.Errorf("the parts are %v, and the label %q", w.PartsOf(orc), w.LabelOf(hurtbox))
	}
	overlaps, _ := w.ComputeOverlaps([]*Entity{orc}, 100, nil)
	if len(overlaps) == 0 || slices.ContainsFunc(overlaps, func(m Measurement) bool { return Related(&m.A, &m.B) }) {
		t.Errorf("the overlaps are %v", overlaps)
	}
}
