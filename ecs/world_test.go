package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func panicOf(f func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestScheduleOrderAndStepping(t *testing.T) {
	w, _, _ := newTestWorld()
	var log []string
	for _, s := range []System{{Name: "c", Priority: 2}, {Name: "a", Priority: 1}, {Name: "d", Priority: 2}, {Name: "b", Priority: 1}} {
		s.Run = func(w *World) { log = append(log, fmt.Sprint(s.Name, w.Frame())) }
		w.AddSystem(s)
	}
	w.Step()
	w.RunFrame()
	if err := w.SetSystemEnabled("A", false); err != nil {
		t.Fatal(err)
	}
	if index, ran := w.Step(); index != 0 || ran {
		t.Errorf("a disabled system's turn gave %d, %v", index, ran)
	}
	w.RunFrame()
	if got := strings.Join(log, " "); got != "a1 b1 c1 d1 b2 c2 d2" {
		t.Errorf("ran %s", got)
	}
	if w.SetSystemEnabled("e", true) == nil || w.SetRule("e", true) == nil || w.SetCounters(Counters{NextSystem: 4}) == nil {
		t.Error("an unknown system or rule was accepted")
	}
}

func TestAPanicReachesTheCallerAndUsesTheTurn(t *testing.T) {
	w, _, _ := newTestWorld()
	w.AddSystem(System{Name: "Bad", Run: func(*World) { panic("boom") }})
	w.AddSystem(System{Name: "Good", Run: func(*World) {}})
	if got := panicOf(w.RunFrame); got != "boom" || w.Counters() != (Counters{Frame: 1, NextSystem: 1}) {
		t.Errorf("got %q at %+v", got, w.Counters())
	}
}

func TestMisuseNamesTheCause(t *testing.T) {
	w, lefts, _ := newTestWorld()
	for want, misuse := range map[string]func(){
		`"left" is already registered`: func() { RegisterComponent(w, "left", 0) },
		`as the component "Left"`:      func() { RegisterComponent(w, "Other", left{}) },
		"not a registered component":   func() { StoreOf[int](w) },
		"not a registered resource":    func() { ResourceOf[int](w) },
		"not a registered event":       func() { EventsOf[int](w) },
		"entity 9, which is not alive": func() { lefts.Set(9, left{}) },
		"has no Run":                   func() { w.AddSystem(System{Name: "Idle"}) },
	} {
		if got := panicOf(misuse); !strings.Contains(got, want) {
			t.Errorf("got panic %q, want %q", got, want)
		}
	}
}

func TestEventsKeepOrderAndCauses(t *testing.T) {
	w, _, _ := newTestWorld()
	pings, pongs := RegisterEvent[left](w, "Ping"), RegisterEvent[right](w, "Pong")
	var removeLate func()
	pings.Listen(func(id EventID, ping left) {
		pongs.Emit(id, right(ping))
		removeLate()
	})
	removeLate = pings.Listen(func(EventID, left) { t.Error("a removed listener was called") })
	pings.Emit(0, left{1})
	pings.Emit(0, left{2})
	w.Queues()[0].Push(9, 4, reflect.ValueOf(left{3}))
	if want := []EventRef{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0, 2}}; !slices.Equal(w.EventOrder(), want) {
		t.Errorf("order %v, want %v", w.EventOrder(), want)
	}
	if q := w.Queues()[1]; !slices.Equal(q.IDs(), []EventID{2, 4}) || !slices.Equal(q.Causes(), []EventID{1, 3}) {
		t.Errorf("ids %v with causes %v", q.IDs(), q.Causes())
	}
	w.RunFrame()
	if id := pongs.Emit(0, right{}); id != 10 || pings.Len() != 0 || len(w.EventOrder()) != 1 {
		t.Errorf("a new frame has id %d next, and events %v", id, w.EventOrder())
	}
}

func TestCollisionHandlersRunForEitherSide(t *testing.T) {
	w, lefts, rights := newTestWorld()
	a, b := w.Spawn(), w.Spawn()
	lefts.Set(a, left{})
	lefts.Set(b, left{})
	rights.Set(a, right{})
	rights.Set(b, right{})
	var calls []string
	lefts.OnCollision(func(cause EventID, self, other Entity) { calls = append(calls, fmt.Sprint(cause, self, other)) })
	rights.OnCollision(func(_ EventID, _, other Entity) { w.Destroy(other) })
	w.Collide(5, a, b)
	if !slices.Equal(calls, []string{"5 1 2", "5 2 1"}) || !w.Alive(a) || w.Alive(b) {
		t.Errorf("calls %q; alive: %v, %v", calls, w.Alive(a), w.Alive(b))
	}
}

func TestRandomFollowsTheSeedAndFillsItsRange(t *testing.T) {
	w := Game{}.NewWorld(Config{Seed: 3})
	if *w.Random() != NewRandom(3, 0) || NewRandom(3, 0) == NewRandom(4, 0) || NewRandom(3, 0) == NewRandom(3, 1) {
		t.Error("the state does not follow from the seed and the stream")
	}
	var tally [10]int
	for range 10000 {
		tally[int(w.Random().Between(10, 20))-10]++
	}
	if slices.Min(tally[:]) < 900 {
		t.Errorf("uneven: %v", tally)
	}
}
