package ecs

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

type (
	left  struct{ N int }
	right struct{ N int }
)

func newTestWorld() (*World, *Store[left], *Store[right]) {
	w := Game{}.NewWorld(Config{})
	return w, RegisterComponent(w, "Left", left{7}), RegisterComponent(w, "Right", right{})
}

func TestIDsRiseAndSlotsAreReused(t *testing.T) {
	w, lefts, _ := newTestWorld()
	keeper, last := w.Spawn(), Entity(1)
	for range 5000 {
		e := w.Spawn()
		if e <= last || lefts.Has(e) || e.Slot() == keeper.Slot() {
			t.Fatalf("spawned %d after %d", e, last)
		}
		lefts.Set(e, left{1})
		if stale := e - slotsPerGeneration; w.Alive(stale) || lefts.Get(stale) != nil {
			t.Fatalf("%d passes for %d", stale, e)
		}
		w.Destroy(e)
		last = e
	}
	if keeper != 1 || w.Len() != 1 || len(w.Slots()) > 1100 || last/slotsPerGeneration != 4 {
		t.Errorf("first id %d, last id %d, %d alive in %d slots", keeper, last, w.Len(), len(w.Slots()))
	}
}

func TestPlaceRefusesImpossibleIDs(t *testing.T) {
	w, _, _ := newTestWorld()
	if err := w.Place(20_000_005); err != nil {
		t.Fatal(err)
	}
	for _, e := range []Entity{0, 10_000_000, 5, 20_000_005, 9_999_999, 1<<63 + 3_000_000} {
		if w.Place(e) == nil {
			t.Errorf("placed %d", e)
		}
	}
	if e := w.Spawn(); e != 20_000_006 {
		t.Errorf("spawned %d next", e)
	}
}

func TestPointersSurviveGrowth(t *testing.T) {
	w, lefts, _ := newTestWorld()
	var entities []Entity
	w.AddSystem(System{Name: "Grow", Run: func(w *World) {
		var pointers []*left
		for range 700 {
			entities = append(entities, w.Spawn())
			lefts.Set(entities[len(entities)-1], left{})
		}
		for _, e := range entities {
			pointers = append(pointers, lefts.Get(e))
		}
		for range 300 {
			lefts.Set(w.Spawn(), left{})
		}
		for i, p := range pointers {
			p.N = int(entities[i])
		}
	}})
	for range 4 {
		w.RunFrame()
		column := w.Columns()[0]
		if column.Values().Len() != blockSize*len(column.Present()) {
			t.Fatalf("%d values for %d words", column.Values().Len(), len(column.Present()))
		}
		for _, e := range entities {
			if got := typed[left](column.Values().Index(e.Slot())); got.N != int(e) {
				t.Fatalf("entity %d lost its write: %v", e, got)
			}
		}
	}
}

func TestQueriesSurviveEdits(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		w, lefts, rights := newTestWorld()
		spawn := func() {
			e := w.Spawn()
			lefts.Set(e, left{int(e)})
			rights.Set(e, right{-int(e)})
		}
		edit := func() {
			switch e := w.Slots()[r.IntN(len(w.Slots()))]; r.IntN(4) {
			case 0:
				w.Destroy(e)
			case 1:
				rights.Remove(e)
			case 2:
				spawn()
			default:
				if e != 0 {
					rights.Set(e, right{-int(e)})
				}
			}
		}
		for range 600 {
			spawn()
		}
		lefts.settle()
		rights.settle()
		for range seed * seed * 2 {
			edit()
		}
		newest, slot, rarity := w.Counters().LastEntity, 0, 1+r.IntN(100)
		next := func() Entity {
			for slot++; slot < len(w.Slots()); slot++ {
				if e := w.Slots()[slot]; e <= newest && rights.Has(e) {
					return e
				}
			}
			return 0
		}
		visit := func(e Entity, l, rt int) {
			if want := next(); e != want || l != int(e) || rt != -int(e) {
				t.Fatalf("seed %d: visited %d (%d, %d), want %d", seed, e, l, rt, want)
			}
			if r.IntN(rarity) == 0 {
				edit()
			}
		}
		switch seed % 3 {
		case 0:
			for e, row := range Join(lefts, rights) {
				visit(e, row.A.N, row.B.N)
			}
		case 1:
			for e, v := range rights.All() {
				visit(e, -v.N, v.N)
			}
		default:
			for e, v := range rights.ReadAll() {
				visit(e, -v.N, v.N)
			}
		}
		if missed := next(); missed != 0 {
			t.Fatalf("seed %d: missed %d", seed, missed)
		}
	}
}

func TestOnlyWritableAccessTouches(t *testing.T) {
	w, lefts, rights := newTestWorld()
	e := w.Spawn()
	lefts.Set(e, left{})
	rights.Set(e, right{})
	touched := func() []bool { return []bool{w.Columns()[0].TakeTouched(), w.Columns()[1].TakeTouched()} }
	touched()
	for _, c := range []struct {
		name        string
		access      func()
		left, right bool
	}{
		{"Read", func() { lefts.Read(e) }, false, false},
		{"ReadAll", func() { lefts.ReadAll()(func(Entity, left) bool { return false }) }, false, false},
		{"Get", func() { lefts.Get(e) }, true, false},
		{"All", func() { lefts.All()(func(Entity, *left) bool { return false }) }, true, false},
		{"JoinRead", func() { JoinRead(lefts, rights)(func(Entity, Row[*left, right]) bool { return false }) }, true, false},
		{"Join", func() { Join(lefts, rights)(func(Entity, Row[*left, *right]) bool { return false }) }, true, true},
		{"Column.Set", func() { w.Columns()[1].Set(e, reflect.ValueOf(right{2})) }, false, true},
		{"Destroy", func() { w.Destroy(e) }, true, true},
	} {
		if c.access(); !slices.Equal(touched(), []bool{c.left, c.right}) {
			t.Errorf("%s should touch left: %v, right: %v", c.name, c.left, c.right)
		}
	}
}
