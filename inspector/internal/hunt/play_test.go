package hunt

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/link"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/value"
)

func TestPlaysAGameBehindAMenuAndSaysWhatItCovered(t *testing.T) {
	soloTest(t)
	h := searched(t, castle(t, plain), Options{Frames: 9000}, allTactics())
	s, c := h.Status(), h.Covered()
	if !strings.HasPrefix(s.Player, "ada") || len(s.Bugs) > 0 {
		t.Errorf("%s %v", s.Summary(), checksOf(s))
	}
	if c.Rooms != 2 || 3*c.SpaceReached < 2*c.Space || c.Space == 0 {
		t.Errorf("it reached %d of %d places in %d rooms", c.SpaceReached, c.Space, c.Rooms)
	}
	if !slices.Contains(c.Touched, "rock") || !slices.Contains(c.NeverMet, "gem") || !slices.Contains(c.IdleInputs, idleKey) {
		t.Errorf("it touched %v, never met %v, and found no use for %v", c.Touched, c.NeverMet, c.IdleInputs)
	}
	want := []AvoidedInput{{pauseKey, string(pauses)}, {restartKey, string(leaves)}, {quitKey, string(quits)}}
	if !slices.Equal(c.AvoidedInputs, want) {
		t.Errorf("it left alone %v, want %v", c.AvoidedInputs, want)
	}
	var picture bytes.Buffer
	if err := h.Picture(&picture); err != nil {
		t.Fatal(err)
	}
	if size, err := png.DecodeConfig(&picture); err != nil || size.Width != 2*panelWidth || size.Height != panelHeight {
		t.Errorf("the map of two rooms is %d by %d: %v", size.Width, size.Height, err)
	}
}

func TestGetsIntoPlay(t *testing.T) {
	holding := func(name string, frames int64) target.Script {
		return target.Script{Frames: frames, Input: func(int64) target.Input { return target.Input{Hold: []string{name}} }}
	}
	flyer := &link.Launcher{Command: []string{os.Args[0], flyerFlag}}
	t.Cleanup(flyer.Close)
	paddle := &link.Launcher{Command: []string{os.Args[0], paddleFlag}}
	t.Cleanup(paddle.Close)
	for name, test := range map[string]struct {
		game    target.Target
		options Options
		plays   bool
	}{
		"through a dialogue":            {castle(t, dialogue), Options{Frames: 6000}, true},
		"as the flyer, and not a wall":  {flyer, Options{Frames: 3000}, true},
		"by the mouse":                  {paddle, Options{Frames: 3000}, true},
		"after an opening":              {castle(t, password), Options{Frames: 3000, Opening: holding(talkKey, 130)}, true},
		"but not without the opening":   {castle(t, password), Options{Frames: 1500}, false},
		"but not by a forbidden button": {castle(t, plain), Options{Frames: 600, Avoid: []string{"jouer", "fin", pointerX}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			soloTest(t)
			s := searched(t, test.game, test.options, allTactics()).Status()
			if plays := strings.HasPrefix(s.Player, "ada") && s.Places > 10; plays != test.plays {
				t.Error(s.Summary())
			}
		})
	}
}

// exclusive is a game that does not start while it is running, as a browser does not on one profile.
type exclusive struct {
	target.Target
	inUse sync.Mutex
}

type exclusiveRun struct {
	target.Run
	game *exclusive
}

func (e *exclusive) Start(ctx context.Context, how target.Start, out io.Writer) (target.Run, error) {
	if !e.inUse.TryLock() {
		return nil, errors.New("the profile is in use")
	}
	run, err := e.Target.Start(ctx, how, out)
	return exclusiveRun{run, e}, err
}

func (r exclusiveRun) Close() error {
	defer r.game.inUse.Unlock()
	return r.Run.Close()
}

func TestGoesOnWithFewerJobsIfTheGameRunsOnlyOnce(t *testing.T) {
	t.Parallel()
	s := hunted(t, &exclusive{Target: replayed{generate(mazeGenre, 200).target()}}, Options{Frames: 4000, Jobs: 2})
	if s.Frames != 4000 || len(s.Warnings) != 1 {
		t.Errorf("%v, with the warnings %q", s, s.Warnings)
	}
}

// The game would be waited for for an hour, so this ends only if the hunt's own time cuts that short.
func TestTimeBoundsAGameThatHangs(t *testing.T) {
	t.Parallel()
	game := castle(t, hangs)
	game.(*link.Launcher).Timeout = time.Hour
	h, err := New(game, Options{Time: 3 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	// On a busy machine the time may run out before the player is found.
	if err := h.Run(t.Context()); errors.Is(err, context.DeadlineExceeded) || h.Status().Done < 1 {
		t.Errorf("%v: %v", h.Status(), err)
	}
}

func TestAStoppedHuntKeepsWhatItHasSeen(t *testing.T) {
	soloTest(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	h, err := New(vault(t, dashes), Options{Frames: ampleFrames, Found: func(Bug) error {
		stop()
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	err = h.Run(ctx)
	if s := h.Status(); !errors.Is(err, context.Canceled) || len(s.Bugs) != 1 || !s.Bugs[0].Unconfirmed || len(s.Bugs[0].Data) == 0 {
		t.Errorf("%v: %v", s, err)
	}
}

func TestFightsAndFindsBugsThatTakeHits(t *testing.T) {
	soloTest(t)
	l := generate(fightGenre, 200)
	h := searched(t, l.target(), Options{Frames: 8000, Checks: l.checks()}, allTactics())
	found, c := checksOf(h.Status()), h.Covered()
	if len(found) < 2 || !slices.Equal(c.Hit, []string{"imp"}) || !slices.Equal(c.HurtPlayer, []string{"imp"}) {
		t.Errorf("it found %v of %v, hit %v and was hurt by %v", found, l.planted, c.Hit, c.HurtPlayer)
	}
}

func TestACrashIsKnownByItsMessage(t *testing.T) {
	died := func(output string) error {
		return &target.Stopped{How: target.Crashed, Detail: "exit status 2", Output: output}
	}
	identityOf := func(ending error) identity {
		s, _ := crashOf(nil, ending)
		return s.identity
	}
	first := identityOf(died("loading 3\npanic: index 7 out of range at 0xc00012ab\n\ngoroutine 1"))
	if again := identityOf(died("loading 4\nhello\npanic: index 12 out of range at 0xc0ffee\n\ngoroutine 9")); again != first {
		t.Errorf("one crash is both %v and %v", first, again)
	}
	if other := identityOf(died("panic: nil map")); other == first {
		t.Errorf("two crashes are both %v", first)
	}
}

func TestOnlyVariablesWithFewValuesAreStates(t *testing.T) {
	var s states
	for frame := range 100 {
		mode := []string{"idle", "roll", "idle", "hurt"}[frame%4]
		s.offer(appendVariables(nil, "", value.OfObject(
			value.Field{Name: "mode", Value: value.OfString(mode)},
			value.Field{Name: "frame", Value: value.OfInt(int64(frame))},
			value.Field{Name: "timer", Value: value.OfFloat64(float64(frame%3) / 2)},
		)), spot{gone: frame})
	}
	if spots := s.spots(); len(spots) != 2 || spots[0].gone != 1 || spots[1].gone != 3 {
		t.Errorf("%d states were kept, want the first roll and the first hurt", len(spots))
	}
}

func TestATacticThatStopsYieldingGivesWayAndIsTriedAgain(t *testing.T) {
	all := make(yields, 2)
	all.record(0, yield{0, 600})
	failed := all[0].weight()
	if failed*10 > all[1].weight() {
		t.Errorf("one that found nothing weighs %v, against %v", failed, all[1].weight())
	}
	all.record(1, yield{100, 4 * yieldFrames})
	if all[0].weight() < 10*failed {
		t.Errorf("long after, it still weighs %v", all[0].weight())
	}
}

func TestAShortcutGoesStraightToABug(t *testing.T) {
	soloTest(t)
	l := generate(mazeGenre, 201)
	h := searched(t, replayed{l.target()}, Options{Frames: 8000, Checks: l.checks()}, allTactics())
	var before, after int64
	for _, b := range h.reported {
		before += b.Finding.Pos.Frame
		if err := h.shortcut(t.Context(), b); err != nil {
			t.Fatal(err)
		}
		after += b.Finding.Pos.Frame
	}
	if before == 0 || 3*after > 2*before {
		t.Errorf("%d bugs came after %d frames in all, and with shortcuts after %d", len(h.reported), before, after)
	}
}

func TestDrivesATankThroughAMaze(t *testing.T) {
	soloTest(t)
	l := generate(mazeGenre, 202)
	l.hasTank, l.rows[1][1], l.rows[2][2] = true, '.', 'h'
	h := searched(t, l.target(), Options{Frames: 8000, Player: "ada", Checks: l.checks()}, allTactics())
	if s := h.Status(); !h.explorers[0].gait.tank.known() || s.Places < 100 {
		t.Errorf("%s It took the player for %+v", s.Summary(), h.explorers[0].gait.tank)
	}
}

func TestALeapEndsIfThePlayerIsLostBeforeItJumps(t *testing.T) {
	t.Parallel()
	h := searched(t, cliffs(), Options{Frames: 1500}, allTactics())
	x := h.explorers[0]
	h.budget.mostFrames = 0
	if err := x.driver.returnTo(t.Context(), h.atlas.entry.path); err != nil {
		t.Fatal(err)
	}
	defer x.driver.close()
	x.trip = trip{world: world.Open(x.driver.cursor), room: h.atlas.entry.room}
	x.world.CatchUp()
	x.takeControl()
	x.gait.jump.key = x.keys[0]
	if err := x.advance(t.Context(), x.gait.jump.key.alone(), 1, nil); err != nil {
		t.Fatal(err)
	}
	// So the player is looked for in the next frame, and not found.
	x.body, h.player.kind = &world.Entity{Dead: true}, "nobody"
	if err := x.leap(t.Context(), &manoeuvre{jumps: true}, func() float64 { return 0 }); !errors.Is(err, errInterrupted) {
		t.Errorf("the leap ended with %v", err)
	}
}

func TestAPanicAfterTheSearchKeepsTheFindings(t *testing.T) {
	soloTest(t)
	calls := 0
	h, err := New(vault(t, dashes), Options{Frames: 6000, Found: func(Bug) error {
		calls++
		if calls == 3 { // it has been seen, confirmed and shrunk
			panic("oops")
		}
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	err = h.Run(t.Context())
	if s := h.Status(); err == nil || len(s.Bugs) != 1 {
		t.Errorf("%v: %v", s, err)
	}
}

func TestAHuntThatNeverGetsPastTheMenuNamesTheInputsThatItTried(t *testing.T) {
	soloTest(t)
	h := searched(t, castle(t, password), Options{Frames: 1500}, allTactics())
	err := h.whyBlind()
	if err == nil || !strings.Contains(err.Error(), talkKey) || !strings.Contains(err.Error(), "mouse1") {
		t.Errorf("it ended with %v", err)
	}
}

func TestAHuntWhosePlayerNeverMovedFails(t *testing.T) {
	soloTest(t)
	game := &link.Launcher{Command: []string{os.Args[0], paddleFlag}}
	t.Cleanup(game.Close)
	for _, avoid := range [][]string{nil, {pointerX, pointerY}} {
		h := searched(t, game, Options{Frames: 800, Player: "ada", Avoid: avoid}, allTactics())
		if _, notPlayed := errors.AsType[*NotPlayed](h.whyBlind()); notPlayed != (avoid != nil) {
			t.Errorf("without %v it ended with %v", avoid, h.whyBlind())
		}
	}
}

func TestAPlayerWhosePositionIsNotANumberIsNotAdopted(t *testing.T) {
	soloTest(t)
	game := &link.Launcher{Command: []string{os.Args[0], lostFlag}}
	t.Cleanup(game.Close)
	if s := searched(t, game, Options{Frames: 600, Player: "ada"}, allTactics()).Status(); s.Player != "" || s.Frames != 600 {
		t.Error(s.Summary())
	}
}

func TestLearnsToSteerBothWaysAfterStartingInACorridor(t *testing.T) {
	soloTest(t)
	h := searched(t, maze{3, 24, 1, true}.target(), Options{Frames: 2000, Seed: 17}, allTactics())
	if s := h.responses.scheme(); len(s.steers) != 4 {
		t.Errorf("it steers by %v", s.steers)
	}
}

func TestOnlyARareDeathAfterAPressIsNoEffectOfTheKey(t *testing.T) {
	idle := key{name: idleKey}
	h := &Hunt{keyNotes: map[key]*keyNotes{idle: {presses: 50, tests: 2}}}
	h.noteDisruption(idle, leaves)
	if idle, avoided := h.sortInputs(); !slices.Equal(idle, []string{idleKey}) || len(avoided) > 0 {
		t.Errorf("%v did nothing, and %v were left alone", idle, avoided)
	}
	for range 5 {
		h.noteDisruption(idle, leaves)
	}
	if idle, _ := h.sortInputs(); len(idle) > 0 {
		t.Errorf("%v did nothing, though play often stopped after it", idle)
	}
}

func TestAShortcutIsLeftOutOnlyIfItWouldUseUpTheTimeToConfirm(t *testing.T) {
	began := time.Now()
	// The search has played 100 frames a second, and 30 seconds are left.
	h := &Hunt{explorers: make([]*explorer, 1), budget: budget{mostTime: 2 * time.Minute, played: 9000, began: began, ended: began.Add(90 * time.Second)}}
	for frames, want := range map[int64]bool{1000: false, 2500: true, 5000: false} {
		if got := h.hasTimeOnlyFor(frames); got != want {
			t.Errorf("for %d frames it is %v", frames, got)
		}
	}
}

func TestLearnsToSteerAPlayerThatItsAttacksHold(t *testing.T) {
	for _, health := range []string{"well", "spent"} {
		t.Run(health, func(t *testing.T) {
			soloTest(t)
			game := &link.Launcher{Command: []string{os.Args[0], fencerFlag, health}}
			defer game.Close()
			h := searched(t, game, Options{Frames: 6000}, allTactics())
			// A key that does not move the player must be measured too, or the hunt would try it without end.
			steers, turns := h.responses.scheme().steers, h.responses.turnsOf(key{name: "cut"})
			if len(steers) != 4 || turns < 6 || h.Status().Places < 40 {
				t.Errorf("%s It steers by %v, and gave an attack %d turns", h.Status().Summary(), steers, turns)
			}
		})
	}
}
