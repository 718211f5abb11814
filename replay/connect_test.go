package replay_test

import (
	"bufio"
	"fmt"
	"net"
	"testing"

	"github.com/hitstop-go/hitstop/replay"
)

func TestATicketThatNoInspectorAcceptsChangesNothing(t *testing.T) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close() //nolint:errcheck // nothing is written to it
	go func() {
		if socket, err := listener.Accept(); err == nil {
			_, _ = bufio.NewReader(socket).ReadString('\n')
			_ = socket.Close() // as after a wrong token
		}
	}()
	t.Setenv("HITSTOP_LINK", fmt.Sprintf("%d:made-up:headless:7", listener.Addr().(*net.TCPAddr).Port))
	if rec := replay.Connect(replay.Options{}); rec != nil {
		t.Error("the game was seeded and held by a made-up ticket")
	}
}
