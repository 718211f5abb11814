package xtest

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"
)

// RequestClose acts as the window's close button. That is a window manager's
// job, which xdotool cannot do, so this speaks the X protocol to the test's server.
func (p *Process) RequestClose() {
	d := p.display
	d.t.Helper()
	window, err := strconv.ParseUint(p.window, 10, 32)
	d.check(err)
	conn, err := net.Dial("unix", "/tmp/.X11-unix/X"+d.number)
	d.check(err)
	defer func() { d.check(conn.Close()) }()
	d.check(conn.SetDeadline(time.Now().Add(patience)))

	x := xClient{d, conn}
	x.connect()
	x.sendMessage(uint32(window), x.atom("WM_PROTOCOLS"), x.atom("WM_DELETE_WINDOW"))
	// A round trip makes sure that the message was handled before hanging up.
	x.atom("WM_PROTOCOLS")
	time.Sleep(inputGap)
}

// xClient speaks the core protocol in little-endian 32-bit words.
type xClient struct {
	*Display
	conn net.Conn
}

func (x xClient) send(words ...uint32) {
	x.check(binary.Write(x.conn, binary.LittleEndian, words))
}

// reply reads a reply's first bytes, which begin with 1 on success.
func (x xClient) reply(size int) []byte {
	reply := make([]byte, size)
	_, err := io.ReadFull(x.conn, reply)
	x.check(err)
	if reply[0] != 1 {
		x.check(fmt.Errorf("the X server refused a request: % x", reply))
	}
	return reply
}

func (x xClient) connect() {
	const littleEndian, version = 'l', 11
	x.send(littleEndian|version<<16, 0, 0)
	words := binary.LittleEndian.Uint16(x.reply(8)[6:])
	_, err := io.CopyN(io.Discard, x.conn, 4*int64(words))
	x.check(err)
}

func (x xClient) atom(name string) uint32 {
	const internAtom = 16
	padded := append([]byte(name), make([]byte, -len(name)&3)...)
	x.send(internAtom|uint32(2+len(padded)/4)<<16, uint32(len(name)))
	_, err := x.conn.Write(padded)
	x.check(err)
	return binary.LittleEndian.Uint32(x.reply(32)[8:])
}

func (x xClient) sendMessage(window, kind, value uint32) {
	const sendEvent, words, clientMessage, format = 25, 11, 33, 32
	x.send(sendEvent|words<<16, window, 0, clientMessage|format<<8, window, kind, value, 0, 0, 0, 0)
}
