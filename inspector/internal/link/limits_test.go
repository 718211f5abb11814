package link

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/wire"
)

func TestOutputStaysSmallAndKeepsItsEnd(t *testing.T) {
	o, err := newOutput()
	ok(t, err)
	defer o.close()
	for range 20 {
		_, err := o.writer.Write(bytes.Repeat([]byte("spam\n"), 200_000))
		ok(t, err)
		o.take()
		info, err := o.reader.Stat()
		ok(t, err)
		if info.Size() > mostSpooledBytes || len(o.tail) > lastOutputBytes {
			t.Fatalf("the file has %d bytes, and the tail %d", info.Size(), len(o.tail))
		}
	}
	_, err = o.writer.WriteString("the cause\n")
	ok(t, err)
	o.take()
	if !strings.HasSuffix(o.lastLines(), "spam\nthe cause") {
		t.Errorf("the last lines are %q", o.lastLines())
	}
}

// A flakyListener fails once, as one does when the process has too many files open.
type flakyListener struct {
	net.Listener
	failed bool
}

func (l *flakyListener) Accept() (net.Conn, error) {
	if !l.failed {
		l.failed = true
		return nil, errors.New("too many open files")
	}
	return l.Listener.Accept()
}

func TestAFailedAcceptDoesNotEndTheListener(t *testing.T) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	ok(t, err)
	d := &door{listener: &flakyListener{Listener: listener}, arrivals: make(chan *peer), ticket: wire.Ticket{Token: "TOKEN"}}
	d.ctx, d.cancel = context.WithCancel(t.Context())
	defer d.close()
	go d.accept()
	socket, err := net.Dial("tcp4", listener.Addr().String())
	ok(t, err)
	_, err = io.WriteString(socket, hello)
	ok(t, err)
	game, err := d.admit(t.Context(), nil, DefaultAnswerTimeout)
	ok(t, err)
	ok(t, errors.Join(socket.Close(), game.socket.Close()))
}

func TestClosingOneListenerLeavesTheOthersTicket(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for closedFirst := range 2 {
		var launchers [2]Launcher
		var tickets [2]string
		for i := range launchers {
			var err error
			tickets[i], err = launchers[i].Listen()
			ok(t, err)
		}
		launchers[closedFirst].Close()
		if now, _ := os.ReadFile(wire.TicketFile()); string(now) != tickets[1-closedFirst]+"\n" {
			t.Errorf("after listener %d has closed, the ticket is %q", closedFirst, now)
		}
		launchers[1-closedFirst].Close()
		if _, err := os.Stat(wire.TicketFile()); err == nil {
			t.Error("a ticket is left")
		}
	}
}

func TestAHeadlessGameGetsNoWindowEvenWithADisplay(t *testing.T) {
	t.Setenv("DISPLAY", ":99")
	if !slices.Contains(headlessVariables("linux"), "SDL_VIDEODRIVER=offscreen") {
		t.Error("on Linux it gets a window")
	}
	for mode, want := range map[wire.Mode]bool{wire.Headless: true, wire.Held: false, wire.Play: false} {
		if got := slices.Contains(environment(wire.Ticket{Mode: mode}), "SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN=1"); got != want {
			t.Errorf("in the mode %s, staying in the background is %v", mode, got)
		}
	}
}

func TestABatchFilesArgumentsStayText(t *testing.T) {
	got, err := batchLine([]string{`C:\my tools\npm.cmd`, "http://localhost/?a=1&b=2", `dir\`})
	if want := `cmd.exe /d /v:off /s /c ""C:\my tools\npm.cmd" "http://localhost/?a=1&b=2" "dir\\""`; got != want || err != nil {
		t.Errorf("the line is %s: %v", got, err)
	}
	_, err = batchLine([]string{"npm.cmd", "%PATH%"})
	says(t, err, "cannot be given the argument")
}
