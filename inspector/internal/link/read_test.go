package link

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
	"github.com/hitstop-go/hitstop/replay"
)

const (
	hello     = `{"link": "hello", "version": 1, "token": "TOKEN"}` + "\n"
	frameZero = `{"trace": 1}` + "\n" + `{"frame": 0, "set": {"hero": {"Body": {"x": 1}}}}` + "\n" + `{"link": "end", "frame": 0}` + "\n"
)

// sendFile is a game that sends what is in a file, and prints what it is sent.
func sendFile() {
	ticket, _ := wire.ParseTicket(os.Getenv(wire.TicketVariable))
	lines, _ := os.ReadFile(os.Args[2])
	if socket, err := net.Dial("tcp", ticket.Address()); err == nil {
		_, _ = socket.Write(bytes.ReplaceAll(lines, []byte("TOKEN"), []byte(ticket.Token)))
		_, _ = io.Copy(os.Stdout, socket)
	}
}

// repeatEnd is a game that is stuck, but keeps saying that frame 0 has ended.
func repeatEnd() {
	ticket, _ := wire.ParseTicket(os.Getenv(wire.TicketVariable))
	socket, err := net.Dial("tcp", ticket.Address())
	for lines := strings.ReplaceAll(hello, "TOKEN", ticket.Token) + frameZero; err == nil; lines = `{"link": "end", "frame": 0}` + "\n" {
		_, err = io.WriteString(socket, lines)
		time.Sleep(10 * time.Millisecond)
	}
}

func TestAGameThatRepeatsOneFramesEndHasHung(t *testing.T) {
	l := newLauncher(t, self("-repeats"))
	r := start(t, l, target.Start{})
	l.Timeout = 300 * time.Millisecond
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	err := r.Play(ctx, holding(1)...)
	if stopped, _ := errors.AsType[*target.Stopped](err); stopped == nil || stopped.How != target.Hung {
		t.Errorf("it ended with %v", err)
	}
}

func sending(t *testing.T, lines string) *Launcher {
	path := filepath.Join(t.TempDir(), "lines")
	ok(t, os.WriteFile(path, []byte(lines), 0o600))
	return newLauncher(t, self("-sends", path))
}

func manyButtons() string {
	names := make([]string, maxInputs+1)
	for i := range names {
		names[i] = fmt.Sprintf(`"b%d"`, i)
	}
	return `{"link": "inputs", "buttons": [` + strings.Join(names, ",") + "]}"
}

var badLines = []struct{ line, want string }{
	{`hello?`, `it is not a JSON object: "hello?"`},
	{`{"link": "end", "frame": }`, "it is not JSON"},
	{`{"link": "edn"}`, `"edn"`},
	{`{"link": "end"}`, `an end needs a "frame"`},
	{`{"link": "end", "frame": -3}`, `an end needs a "frame"`},
	{`{"link": "end", "frame": 1}`, "played frame 1, though it was held at frame 0"},
	{`{"link": "end", "frame": 9}`, "skipped from frame 0 to frame 9"},
	{`{"link": "reply"}`, "no command waits for one"},
	{`{"link": "data", "bytes": 999999999999}`, "limit of 128 MiB"},
	{`{"link": "data", "bytes": -1}`, "limit of 128 MiB"},
	{`{"link": "data", "bytes": 1}` + "\n", "never both"},
	{`{"frame": "one"}`, "frame"},
	{manyButtons(), "more inputs than the limit of 1024"},
	{`{"link": "reply", "error": "` + strings.Repeat("x", maxMessageBytes) + `"}`, "longer than the limit of 1 MiB"},
}

func TestABadMessageEndsTheLinkAndKeepsWhatCameBefore(t *testing.T) {
	for _, bad := range badLines {
		t.Run(bad.want, func(t *testing.T) {
			r := start(t, sending(t, hello+frameZero+bad.line+"\n"), target.Start{})
			eventually(t, "the link end", func() bool { return r.Err() != nil })
			says(t, r.Err(), "line 5 from the game", bad.want)
			r.has("hero", "Body.x", "1")
		})
	}
}

func TestABadHelloIsExplained(t *testing.T) {
	for lines, want := range map[string]string{
		strings.Replace(hello, "TOKEN", "guess", 1):     "it did not have the token",
		strings.Replace(hello, ": 1", ": 2", 1):         "speaks version 2 of the link, and this inspector speaks version 1",
		strings.Replace(hello, `"version": 1, `, "", 1): `no "version"`,
		frameZero: "its first line is not a hello",
		"hello\n": "its hello is not JSON",
		strings.Repeat(" ", maxHelloBytes) + hello + "\n": "longer than the limit of 64 KiB",
	} {
		t.Run(want, func(t *testing.T) {
			_, err := tryToStart(t, sending(t, lines), target.Start{})
			says(t, err, want)
		})
	}
}

func TestWhatHasNoTokenGetsNothing(t *testing.T) {
	d, err := openDoor(wire.Play, nil)
	ok(t, err)
	defer d.close()
	for _, request := range []string{hello + frameZero, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", "POST / HTTP/1.1\r\n\r\n" + hello} {
		socket, err := net.Dial("tcp", d.ticket.Address())
		ok(t, err)
		_, err = io.WriteString(socket, request)
		ok(t, err)
		if answer, _ := io.ReadAll(socket); len(answer) > 0 {
			t.Errorf("%q was answered with %q", request, answer)
		}
		ok(t, socket.Close())
	}
	page, _, err := websocket.Dial(t.Context(), "ws://"+d.ticket.Address()+"/", nil) //nolint:bodyclose // Dial sees to it
	ok(t, err)
	ok(t, page.Write(t.Context(), websocket.MessageText, []byte(hello+frameZero)))
	if _, answer, err := page.Read(t.Context()); err == nil {
		t.Errorf("a page was answered with %q", answer)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := d.admit(ctx, nil, forever); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("one was let in: %v", err)
	}
}

func binaryFrames(tb testing.TB) string {
	var file bytes.Buffer
	rec, body := replay.New(&file, replay.Options{}), struct{ X float64 }{}
	replay.TrackVar(rec, "Body", &body)
	for ; body.X < 3; body.X++ {
		rec.EndFrame()
	}
	ok(tb, rec.Close())
	return fmt.Sprintf(`{"link": "data", "bytes": %d}`+"\n%s"+`{"link": "end", "frame": 3}`+"\n", file.Len(), &file)
}

// FuzzReader holds that whatever a game sends, the run ends, and what was recorded can be read.
func FuzzReader(f *testing.F) {
	f.Add(binaryFrames(f))
	f.Add(frameZero + `{"frame": 1, "system": "Move", "destroy": ["hero"], "events": [{"type": "Log"}]}` + "\n" + `{"link": "end", "frame": 4}` + "\n")
	for _, bad := range badLines[:len(badLines)-2] {
		f.Add(frameZero + bad.line + "\n")
	}
	greeting, err := value.Parse(hello)
	ok(f, err)
	f.Fuzz(func(t *testing.T, sent string) {
		socket, _ := net.Pipe()
		game := &peer{socket: socket, in: bufio.NewReader(strings.NewReader(sent)), send: func([][]byte) error { return nil }, hello: greeting}
		spool := newSpool(t)
		r := startRun(&Launcher{}, game, target.Player, spool)
		if <-r.disconnected; r.Err() == nil {
			t.Fatal("the run ended for no reason")
		}
		if r.Close() != nil {
			return // it went over one of a recording's limits
		}
		c := spool.Recording().Cursor()
		for c.Next() {
		}
		frames, _ := spool.Recording().Frames()
		if err := c.Err(); err != nil && !errors.Is(err, tape.ErrEmpty) || spool.Recording().Damage().Any() || frames.To < r.Frame() {
			t.Fatalf("after frame %d the recording has %v: %v, %v", r.Frame(), frames, err, spool.Recording().Damage())
		}
	})
}

func TestOnlyAGameThatAsksIsWelcomed(t *testing.T) {
	asking := strings.Replace(hello, "{", `{"welcome": true, `, 1)
	for greeting, want := range map[string]string{asking: "welcome", hello: "step"} {
		d, err := openDoor(wire.Play, nil)
		ok(t, err)
		defer d.close()
		socket, err := net.Dial("tcp", d.ticket.Address())
		ok(t, err)
		_, err = io.WriteString(socket, strings.Replace(greeting, "TOKEN", d.ticket.Token, 1))
		ok(t, err)
		game, err := d.admit(t.Context(), nil, forever)
		ok(t, err)
		ok(t, game.command(time.Minute, line("step")))
		first, err := bufio.NewReader(socket).ReadString('\n')
		ok(t, errors.Join(err, socket.Close(), game.socket.Close()))
		if first != string(line(want)) {
			t.Errorf("after %s the first command is %s", greeting, first)
		}
	}
}
