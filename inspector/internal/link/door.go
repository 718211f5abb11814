package link

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"sync/atomic"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/saves"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

const (
	helloTimeout  = 10 * time.Second
	maxHelloBytes = 64 << 10
	tokenBytes    = 16
	forever       = time.Duration(math.MaxInt64)
)

// A door listens on loopback, and lets in the connections that have its token.
type door struct {
	ticket   wire.Ticket
	listener net.Listener
	arrivals chan *peer
	ctx      context.Context
	cancel   context.CancelFunc
	// refusal is why the last connection was turned away, which may explain a game that never arrives.
	refusal atomic.Pointer[error]
	// terms are for a page that knocks, and pageSaves is what the last one to do so starts with.
	terms     atomic.Pointer[pageTerms]
	pageSaves atomic.Pointer[saves.Kept]
}

// A peer is a game that has said hello.
type peer struct {
	socket net.Conn
	// in and send speak the socket's own bytes, or WebSocket.
	in   *bufio.Reader
	send func(lines [][]byte) error

	hello value.Value
	// process is nil if the user started the game.
	process *process
	// pageSaves is nil unless it is a page that knocked.
	pageSaves *saves.Kept
}

func openDoor(mode wire.Mode, seeds []string) (*door, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("cannot listen for the game: %w", err)
	}
	var token [tokenBytes]byte
	_, _ = rand.Read(token[:]) // it never fails
	d := &door{listener: listener, arrivals: make(chan *peer)}
	d.ticket = wire.Ticket{Port: listener.Addr().(*net.TCPAddr).AddrPort().Port(), Token: hex.EncodeToString(token[:]), Mode: mode, Seeds: seeds}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	go d.accept()
	return d, nil
}

// accept outlasts an error, such as having too many files open, which passes.
func (d *door) accept() {
	for {
		socket, err := d.listener.Accept()
		if err == nil {
			go d.greet(socket)
			continue
		}
		select {
		case <-d.ctx.Done():
			return
		case <-time.After(pollEvery):
		}
	}
}

func (d *door) close() {
	d.cancel()
	_ = d.listener.Close() // nothing is written to a listener
}

// greet tells a connection without the token nothing at all.
func (d *door) greet(socket net.Conn) {
	game, err := d.readHello(socket)
	if err != nil {
		d.refusal.Store(&err)
	}
	if game == nil || err != nil {
		_ = socket.Close()
		return
	}
	game.pageSaves = d.pageSaves.Swap(nil)
	select {
	case d.arrivals <- game:
	case <-d.ctx.Done():
		_ = socket.Close()
	}
}

// readHello returns no game for a knock.
func (d *door) readHello(socket net.Conn) (*peer, error) {
	if err := socket.SetDeadline(time.Now().Add(helloTimeout)); err != nil {
		return nil, err
	}
	game := &peer{socket: socket, in: bufio.NewReaderSize(socket, maxHelloBytes)}
	game.send = func(lines [][]byte) error {
		_, err := (*net.Buffers)(&lines).WriteTo(socket)
		return err
	}
	switch start, _ := game.in.Peek(len("GET ")); string(start) {
	case "POST":
		return nil, d.answerKnock(game)
	case "GET ":
		if err := game.upgrade(); err != nil {
			return nil, fmt.Errorf("its WebSocket request failed: %w", err)
		}
	}
	line, err := game.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return nil, fmt.Errorf("its hello is longer than the limit of %d KiB", maxHelloBytes>>10)
	} else if err != nil {
		return nil, errors.New("it sent no whole line")
	}
	if game.hello, err = value.Parse(string(line)); err != nil {
		return nil, fmt.Errorf("its hello is not JSON: %w", err)
	}
	if kind, _ := game.hello.Member("link").Text(); kind != "hello" {
		return nil, errors.New("its first line is not a hello")
	}
	if token, _ := game.hello.Member("token").Text(); !isSecret(token, d.ticket.Token) {
		return nil, errors.New("it did not have the token")
	}
	// A client that did not ask would answer the welcome as a command that it does not know.
	if game.hello.Member("welcome").Truthy() {
		if err := game.send([][]byte{wire.Line("do", wire.Welcome)}); err != nil {
			return nil, errors.New("it left before it was welcomed")
		}
	}
	return game, socket.SetDeadline(time.Time{})
}

// admit waits for a game, whose process may be nil. If none comes, it ends the process.
func (d *door) admit(ctx context.Context, p *process, limit time.Duration) (*peer, error) {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	var problem string
	select {
	case game := <-d.arrivals:
		game.process = p
		return game, nil
	case <-ctx.Done():
		p.end()
		return nil, ctx.Err()
	case <-d.ctx.Done():
		return nil, context.Canceled
	case <-p.gaveUp():
		problem = fmt.Sprintf("the game ended (%s) without connecting", p.status())
	case <-timer.C:
		problem = fmt.Sprintf("the game did not connect within %v", limit)
	}
	if refusal := d.refusal.Load(); refusal != nil {
		problem += fmt.Sprintf("; a connection was refused because %v", *refusal)
	} else {
		problem += "; it needs an adapter, which init installs, or replay.Connect"
	}
	p.end()
	return nil, withOutput(problem, p.lastOutput())
}

func withOutput(problem, output string) error {
	if output != "" {
		problem += "; its last output was:\n" + output
	}
	return errors.New(problem)
}

// command sends lines, and gives up on a game that does not take them.
func (game *peer) command(limit time.Duration, lines ...[]byte) error {
	if err := game.socket.SetWriteDeadline(time.Now().Add(limit)); err != nil {
		return io.ErrClosedPipe
	}
	return game.send(lines)
}
