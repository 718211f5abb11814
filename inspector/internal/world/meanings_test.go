package world

import (
	"testing"

	"github.com/hitstop-go/hitstop/internal/value"
)

func TestAConstantIsNoTimerOfInvincibility(t *testing.T) {
	g := newGame().spawn(0, "hero", 0, 0, 8, 8, "", `,'Vars':{'hp':3,'invincibility_time':1.5}`).
		vars(1, "Tick", "hero", `'invincibility_time':0`).vars(2, "Hit", "hero", `'invincibility_time':1.5`)
	r := g.record(t)
	for frame, want := range []bool{false, false, true} {
		w := at(t, r, int64(frame))
		if got := w.IsInvincible(w.Entity(value.ParseID("hero"))); got != want {
			t.Errorf("in frame %d it is %v", frame, got)
		}
	}
}

func TestWhatASpawnerMakesIsNoPartOfIt(t *testing.T) {
	g := newGame().line(0, "Spawn", `'set':{'maker':{'Identity':{'script':'maker.gd'},'Transform':{'position':[0,0]}}}`).
		spawn(1, "coin", 40, 0, 8, 8, `'parent':'maker','scene':'coin.tscn'`, sensor).
		spawn(2, "hitbox", 9, 0, 8, 8, `'parent':'maker','scene':'hitbox.tscn'`, sensor)
	w := at(t, g.record(t), 2)
	for id, want := range map[string]bool{"coin": false, "hitbox": true} {
		if got := w.Entity(value.ParseID(id)).IsPart; got != want {
			t.Errorf("%s is a part: %v", id, got)
		}
	}
}

func TestOnlyAWholeWordOfAnInputIsADirection(t *testing.T) {
	w := at(t, newGame().spawn(0, "hero", 0, 0, 8, 8, "", "").record(t), 0)
	for name, want := range map[string]bool{"KEY_D": true, "KeyD": true, "d": true, "ArrowUp": true, "SWORD": false, "KEY_COMMA": false, "pickup": false} {
		if got := !w.wayOf(name).IsZero(); got != want {
			t.Errorf("%s is a direction: %v", name, got)
		}
	}
}

func TestHungerIsNotBlamedOnACorpse(t *testing.T) {
	g := newGame().spawn(0, "hero", 0, 0, 8, 8, "", `,'Vars':{'hp':3}`).spawn(0, "slime", 4, 0, 8, 8, "", "").
		line(0, "Die", `'set':{'slime':{'Collider':{'size':[8,8],'layer':0,'mask':0}}}`).
		move(1, "Move", "hero", 1, 0).vars(2, "Hunger", "hero", `'hp':2`)
	if damage := at(t, g.record(t), 2).Damage; len(damage) != 1 || damage[0].Source != value.None {
		t.Errorf("the damage is %+v", damage)
	}
}
