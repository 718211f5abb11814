package link

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"github.com/coder/websocket"
)

// upgrade answers a WebSocket request, and from then on reads and writes through it.
func (game *peer) upgrade() error {
	buffered := limitedLines(game.in, maxHelloBytes)
	request, err := http.ReadRequest(buffered)
	if err != nil {
		return err
	}
	// A page may come from anywhere, even a file: it is the token that lets it in.
	conn, err := websocket.Accept(&handshake{game.socket, buffered, http.Header{}}, request, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return err
	}
	conn.SetReadLimit(-1) // messages are never held whole; lines have their own limits
	game.in = bufio.NewReaderSize(&messages{conn: conn}, maxHelloBytes)
	game.send = func(lines [][]byte) error {
		for _, line := range lines {
			if err := conn.Write(context.Background(), websocket.MessageText, line); err != nil {
				return err
			}
		}
		return nil
	}
	return nil
}

func limitedLines(in io.Reader, limit int64) *bufio.Reader {
	return bufio.NewReader(io.LimitReader(in, limit))
}

// A handshake is the least of an HTTP server that Accept needs, so that one port serves both kinds of game.
type handshake struct {
	socket net.Conn
	in     *bufio.Reader
	header http.Header
}

func (h *handshake) Header() http.Header { return h.header }

// Write drops the text of a refusal: what is not a game gets nothing.
func (h *handshake) Write(b []byte) (int, error) { return len(b), nil }

func (h *handshake) WriteHeader(int) {}

func (h *handshake) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	out := bufio.NewWriter(h.socket)
	fmt.Fprint(out, "HTTP/1.1 101 Switching Protocols\r\n")
	_ = h.header.Write(out) // Flush reports it
	fmt.Fprint(out, "\r\n")
	return h.socket, bufio.NewReadWriter(h.in, out), out.Flush()
}

// messages reads a WebSocket's messages, of either type, as one stream.
type messages struct {
	conn    *websocket.Conn
	current io.Reader
}

func (m *messages) Read(b []byte) (n int, err error) {
	for n == 0 && err == nil {
		if m.current == nil {
			if _, m.current, err = m.conn.Reader(context.Background()); err != nil {
				return 0, err
			}
		}
		if n, err = m.current.Read(b); errors.Is(err, io.EOF) {
			m.current, err = nil, nil
		}
	}
	return n, err
}
