package replay

import (
	"bufio"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/internal/wire"
)

const (
	// linkPatience bounds the two waits of a game that is played by hand: to connect, and to send its last frames.
	linkPatience = 2 * time.Second
	// launchedPatience is how long a game that an inspector started waits to be accepted, on a busy machine.
	launchedPatience = 20 * time.Second
	// mostUnsent is how far the inspector may fall behind before the game gives it up.
	mostUnsent = 64 << 20
	// commandsAhead is room for the inspector's largest batch of steps.
	commandsAhead = 512
)

// A connection carries a recording and messages to the inspector, and commands back, without making the game wait.
type connection struct {
	socket   net.Conn
	commands chan value.Value
	// due wakes the sender, and gone ends it.
	due, gone chan struct{}
	cutting   sync.Once

	mu     sync.Mutex
	unsent []byte
	// sending keeps writes to the socket in order.
	sending sync.Mutex
	spare   []byte
}

// dial returns nil if nobody answers.
func dial(ticket wire.Ticket, hello []byte) *connection {
	socket, err := net.DialTimeout("tcp4", ticket.Address(), linkPatience)
	if err != nil {
		return nil
	}
	c := &connection{socket: socket, unsent: hello,
		commands: make(chan value.Value, commandsAhead), due: make(chan struct{}, 1), gone: make(chan struct{})}
	c.send()
	go c.receive()
	go func() {
		for {
			select {
			case <-c.due:
				c.send()
			case <-c.gone:
				return
			}
		}
	}()
	return c
}

// awaitWelcome reports whether an inspector accepted the game. If none did, it closes the link.
func (c *connection) awaitWelcome(patience time.Duration) bool {
	select {
	case command := <-c.commands:
		if do, _ := command.Member("do").Text(); do == wire.Welcome {
			return true
		}
	case <-time.After(patience):
	}
	c.cut()
	return false
}

func (c *connection) receive() {
	defer close(c.commands)
	lines := bufio.NewScanner(c.socket)
	for lines.Buffer(nil, mostUnsent); lines.Scan(); {
		command, err := value.Parse(lines.Text())
		if err != nil {
			return
		}
		select {
		case c.commands <- command:
		case <-c.gone:
			return
		}
	}
}

// next returns a command, or the absent value if there is none and it is not to wait.
func (c *connection) next(wait bool) (command value.Value, open bool) {
	if wait {
		command, open = <-c.commands
		return command, open
	}
	select {
	case command, open = <-c.commands:
		return command, open
	default:
		return command, true
	}
}

// Write takes a piece of the recording. It never fails: the game learns that the link has gone from next.
func (c *connection) Write(data []byte) (int, error) {
	c.add(fmt.Appendf(nil, "{\"link\":\"data\",\"bytes\":%d}\n", len(data)), data)
	return len(data), nil
}

// add keeps its parts together, to go with the next send.
func (c *connection) add(parts ...[]byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unsent) > mostUnsent {
		c.unsent = nil
		c.cut()
	}
	for _, part := range parts {
		c.unsent = append(c.unsent, part...)
	}
}

func (c *connection) sendSoon() {
	select {
	case c.due <- struct{}{}:
	default:
	}
}

func (c *connection) send() {
	c.sending.Lock()
	defer c.sending.Unlock()
	c.mu.Lock()
	c.spare, c.unsent = c.unsent, c.spare[:0]
	c.mu.Unlock()
	if _, err := c.socket.Write(c.spare); err != nil {
		c.cut()
	}
}

// cut closes the link at once.
func (c *connection) cut() {
	c.cutting.Do(func() {
		close(c.gone)
		_ = c.socket.Close() // the game has no use for the reason
	})
}

// Close sends what is left, if the inspector takes it soon.
func (c *connection) Close() error {
	_ = c.socket.SetWriteDeadline(time.Now().Add(linkPatience)) // it fails only if the link has gone
	c.send()
	c.cut()
	return nil
}
