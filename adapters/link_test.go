package adapters_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// A peer is the inspector's end of the link, for what no command does: pausing, asking amiss and going away.
type peer struct {
	tb   testing.TB
	conn net.Conn
	in   *bufio.Reader
}

// hijackable is as much of an HTTP server as websocket.Accept needs.
type hijackable struct {
	*httptest.ResponseRecorder
	peer
}

func (h hijackable) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return h.conn, bufio.NewReadWriter(h.in, bufio.NewWriter(h.conn)), h.Result().Write(h.conn)
}

func accept(tb testing.TB, door *net.TCPListener) peer {
	_ = door.SetDeadline(time.Now().Add(patience))
	conn := must(door.Accept())
	_ = conn.SetDeadline(time.Now().Add(patience))
	p := peer{tb, conn, bufio.NewReader(conn)}
	if must(p.in.Peek(1))[0] == '{' {
		return p
	}
	socket := must(websocket.Accept(hijackable{httptest.NewRecorder(), p}, must(http.ReadRequest(p.in)), &websocket.AcceptOptions{InsecureSkipVerify: true}))
	return peer{tb, webSocket{conn, socket, tb}, bufio.NewReader(&messages{socket: socket, tb: tb})}
}

type message struct {
	Link, Error string
	Frame       int
	Welcome     bool
}

// ask sends a command, if there is one, and returns the next message of a kind.
func (p peer) ask(command, kind string) message {
	p.tb.Helper()
	if command != "" {
		must(p.conn.Write([]byte(command + "\n")))
	}
	for {
		line, err := p.in.ReadBytes('\n')
		if err != nil {
			p.tb.Fatalf("there was no %s after %s: %v", kind, command, err)
		}
		if bytes.Contains(line, []byte(`"link"`)) {
			if m := decode[message](p.tb, line); m.Link == kind {
				return m
			}
		}
	}
}

func obeysAndOutlivesTheInspector(t *testing.T, e engine) {
	g := e.crowd(t)
	door := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer func() { _ = door.Close() }()
	cmd := g.process(g.command, "CROWD_FRAMES=60", fmt.Sprintf("HITSTOP_LINK=%d:token:held:1", door.Addr().(*net.TCPAddr).Port))
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	p := accept(t, door)
	if p.ask("", "hello").Welcome {
		must(p.conn.Write([]byte(`{"do":"welcome"}` + "\n")))
	}
	p.ask("", "end")
	for _, amiss := range []string{
		`{"do":"dance"}`,
		`{"do":"set","entity":"nobody","component":"Transform","field":"position","value":[0,0]}`,
		`{"do":"set","entity":"2","component":"Transform","field":"position","value":"here"}`,
	} {
		if p.ask(amiss, "reply").Error == "" {
			t.Errorf("%s was not refused", amiss)
		}
	}
	if reply := p.ask(`{"do":"pause"}`, "reply"); reply.Error != "" {
		t.Error(reply.Error)
	}
	if stepped, freed := p.ask(`{"do":"step"}`, "end"), p.ask(`{"do":"play"}`, "end"); stepped.Frame != 1 || freed.Frame < 2 {
		t.Errorf("a step ended frame %d, and playing on frame %d", stepped.Frame, freed.Frame)
	}
	_ = p.conn.Close()
	if err := cmd.Wait(); err != nil {
		t.Errorf("without the inspector, the game did not play to its end: %v\n%s", err, &out)
	}
}

// A webSocket writes text messages, and closes with no farewell, as an inspector that is killed does.
type webSocket struct {
	net.Conn
	socket *websocket.Conn
	tb     testing.TB
}

func (w webSocket) Write(b []byte) (int, error) {
	return len(b), w.socket.Write(w.tb.Context(), websocket.MessageText, b)
}

// messages reads both types of message as one stream.
type messages struct {
	socket *websocket.Conn
	tb     testing.TB
	rest   bytes.Reader
}

func (m *messages) Read(b []byte) (int, error) {
	m.socket.SetReadLimit(-1)
	for m.rest.Len() == 0 {
		_, data, err := m.socket.Read(m.tb.Context())
		if err != nil {
			return 0, err
		}
		m.rest.Reset(data)
	}
	return m.rest.Read(b)
}
