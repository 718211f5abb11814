package link

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/linkgame"
	"github.com/hitstop-go/hitstop/internal/value"
)

// The test binary is also the games, chosen by its first argument.
var otherMains = map[string]func(){
	"-plain-tcp": func() { plainMain(func(address string) (net.Conn, error) { return net.Dial("tcp", address) }) },
	"-plain-websocket": func() {
		plainMain(func(address string) (net.Conn, error) {
			conn, _, err := websocket.Dial(context.Background(), "ws://"+address+"/", nil) //nolint:bodyclose // Dial sees to it
			if err != nil {
				return nil, err
			}
			return websocket.NetConn(context.Background(), conn, websocket.MessageText), nil
		})
	},
	"-sends": sendFile, "-repeats": repeatEnd,
}

func TestMain(m *testing.M) {
	if linkgame.RunIfAsked(); len(os.Args) > 1 && otherMains[os.Args[1]] != nil {
		otherMains[os.Args[1]]()
		return
	}
	os.Exit(m.Run())
}

func self(args ...string) []string { return append(linkgame.Command()[:1], args...) }

func ok(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func says(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, want := range words {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("the error is %v, which does not say %q", err, want)
		}
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	// The deadline only turns a hang into a message.
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}

func newLauncher(tb testing.TB, command []string) *Launcher {
	l := &Launcher{Command: command}
	tb.Cleanup(l.Close)
	return l
}

// A recorded run keeps what the game sends.
type recorded struct {
	*run
	t     testing.TB
	spool *tape.Spool
}

func newSpool(tb testing.TB) *tape.Spool {
	spool := tape.NewSpool()
	tb.Cleanup(func() { ok(tb, spool.Close()) })
	return spool
}

func tryToStart(tb testing.TB, l *Launcher, how target.Start) (recorded, error) {
	spool := newSpool(tb)
	started, err := l.Start(tb.Context(), how, spool)
	if err != nil {
		return recorded{}, err
	}
	tb.Cleanup(func() { ok(tb, started.Close()) })
	return recorded{started.(*run), tb, spool}, nil
}

func start(tb testing.TB, l *Launcher, how target.Start) recorded {
	tb.Helper()
	r, err := tryToStart(tb, l, how)
	ok(tb, err)
	return r
}

func (r recorded) end() *tape.Cursor {
	r.t.Helper()
	c := r.spool.Recording().Cursor()
	ok(r.t, r.Sync())
	ok(r.t, c.SeekText("end"))
	return c
}

func (r recorded) has(entity, path, want string) {
	r.t.Helper()
	id := value.World
	if entity != "" {
		id = value.ParseID(entity)
	}
	if got := r.end().Get(id, path).Brief(); got != want {
		r.t.Fatalf("%s of %q is %s, not %s", path, entity, got, want)
	}
}

func holding(frames int, buttons ...string) []target.Input {
	return slices.Repeat([]target.Input{{Hold: buttons}}, frames)
}

func TestAClientWithOnlySocketsAndJSONIsShort(t *testing.T) {
	source, err := os.ReadFile("client_test.go")
	if ok(t, err); bytes.Count(source, []byte("\n")) >= 150 || bytes.Contains(source, []byte("github.com")) {
		t.Errorf("it has %d lines, or uses a library", bytes.Count(source, []byte("\n")))
	}
}

func TestEveryAbilityWorksOverTCPAndWebSocket(t *testing.T) {
	for _, game := range []string{"-plain-tcp", "-plain-websocket"} {
		t.Run(game, func(t *testing.T) {
			l, ctx := newLauncher(t, self(game)), t.Context()
			r := start(t, l, target.Start{Seed: "-7"})
			ok(t, r.Play(ctx, holding(600, "right")...))
			r.has("hero", "Body.x", "600")
			r.has("", "Setup.seed", `"-7"`)
			ok(t, r.Save(ctx, 3))

			ok(t, r.Edit(target.Set{Entity: value.ParseID("hero"), Path: "body.X", Value: value.OfInt(5)}, target.Delete{Entity: value.ParseID("crate")}))
			ok(t, r.Advance(ctx))
			if r.has("hero", "Body.x", "5"); r.Has(value.ParseID("crate")) || r.Frame() != 601 {
				t.Errorf("the crate is still there, or frame %d is not 601", r.Frame())
			}
			says(t, r.Edit(target.Set{Entity: value.ParseID("hero"), Path: "Body.y", Value: value.OfInt(5)}), `no field "Body.y"`)
			says(t, r.Edit(target.SwitchRule{Name: "sweep"}), "can only have a field set")

			r.spool = newSpool(t)
			ok(t, r.Restore(ctx, 3, r.spool))
			ok(t, r.Play(ctx, holding(2, "right")...))
			r.has("hero", "Body.x", "602")
			r.has("crate", "Body.x", "9")

			ok(t, r.Close())
			again := start(t, l, target.Start{})
			if again.has("hero", "Body.x", "0"); again.process != r.process {
				t.Error("a game that can restart got a new process")
			}
		})
	}
}

func TestAGameThatIsPlayedRunsUntilItIsPaused(t *testing.T) {
	r := start(t, newLauncher(t, linkgame.Command()), target.Start{Audience: target.Player})
	eventually(t, "some frames", func() bool { return r.Frame() > 5 })
	ok(t, r.Pause(t.Context()))
	held := r.Frame()
	// A game that ran on would slip frames in between these.
	const steps = 50
	for range steps {
		ok(t, r.Advance(t.Context()))
	}
	if r.Frame() != held+steps || r.end().Frame() != held+steps {
		t.Fatalf("%d steps from frame %d, it is at %d", steps, held, r.Frame())
	}
	ok(t, r.Resume())
	eventually(t, "more frames", func() bool { return r.Frame() > held+steps+5 })
	if controls := r.Controls(); !slices.Equal(controls.Buttons, []string{"dash"}) || !slices.Equal(controls.Axes, []string{"run"}) {
		t.Errorf("its inputs are %v", controls)
	}
	says(t, r.Save(t.Context(), 0), "cannot save and restore")
}

func TestACrashOrAHangKeepsEveryFrameAndTheLastOutput(t *testing.T) {
	for flag, want := range map[string]target.Stopped{
		"-crash": {Frame: 299, How: target.Crashed, Output: "out of cheese"},
		"-hang":  {Frame: 299, How: target.Hung, Output: "thinking hard"},
		"-quit":  {Frame: 300, How: target.Quit, Output: "played 300 frames"},
	} {
		t.Run(flag, func(t *testing.T) {
			l := newLauncher(t, linkgame.Command(flag, "300"))
			r := start(t, l, target.Start{})
			if ok(t, r.Play(t.Context(), holding(290)...)); want.How == target.Hung {
				l.Timeout = time.Second
			}
			err := r.Play(t.Context(), holding(400, "dash")...)
			got, _ := errors.AsType[*target.Stopped](err)
			if got == nil || got.Frame != want.Frame || got.How != want.How || !strings.Contains(got.Output, want.Output) {
				t.Fatalf("it ended with %v", err)
			}
			if c := r.end(); c.Frame() != 300 || !target.InputAt(c).Held("dash") || r.spool.Recording().Damage().Unfinished {
				t.Errorf("the recording ends at %s, with the input %v", c.Step().Text(), target.InputAt(c))
			}
		})
	}
}

func TestStartingCanBeCalledOff(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := newLauncher(t, linkgame.Command("-idle")).Start(ctx, target.Start{}, newSpool(t)); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

// BenchmarkLockStep waits for each frame before it asks for the next; BenchmarkBatches asks for many at once.
func BenchmarkLockStep(b *testing.B) { benchmarkFrames(b, 1) }
func BenchmarkBatches(b *testing.B)  { benchmarkFrames(b, target.Batch) }

func benchmarkFrames(b *testing.B, atOnce int) {
	r := start(b, newLauncher(b, linkgame.Command("-bystanders", "20")), target.Start{})
	inputs := slices.Repeat([]target.Input{{Axes: map[string]float64{"run": -1}}}, atOnce)
	for b.Loop() {
		ok(b, r.Play(b.Context(), inputs...))
	}
	b.ReportMetric(float64(r.Frame())/b.Elapsed().Seconds(), "frames/s")
}
