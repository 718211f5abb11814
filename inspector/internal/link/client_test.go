package link

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"strings"
)

// This file is a whole game and its client, with every ability. It follows
// docs/link.md and uses nothing but sockets and JSON; a test keeps it short.

type object = map[string]any

type plainCommand struct {
	Do, Entity, Field, Ticket, Error string
	Value                            float64
	Slot                             int
	Input                            *struct{ Hold []string }
}

type plainState struct {
	frame int
	x     map[string]float64
	hold  []string
}

type plainClient struct {
	plainState
	out      *bufio.Writer
	commands chan plainCommand
	seed     string
	held     bool
	slots    map[int]plainState
}

func (c *plainClient) send(line object) { _ = json.NewEncoder(c.out).Encode(line) } // a closed link shows in commands

func (c *plainClient) bodies() object {
	set := object{}
	for name, x := range c.x {
		set[name] = object{"Body": object{"x": x}}
	}
	return set
}

func (c *plainClient) controls() object {
	return object{"hold": append([]string{}, c.hold...), "axes": object{}}
}

func (c *plainClient) beginTrace() {
	c.send(object{"trace": 1, "tickRate": 60})
	c.send(object{"frame": c.frame, "set": c.bodies(), "resources": object{"Setup": object{"seed": c.seed}, "Controls": c.controls()}})
	c.send(object{"link": "end", "frame": c.frame})
}

func (c *plainClient) playFrame(hold []string) {
	c.frame, c.hold = c.frame+1, hold
	c.send(object{"frame": c.frame, "system": "(input)", "resources": object{"Controls": c.controls()}})
	c.x["hero"] += float64(len(hold))
	c.send(object{"frame": c.frame, "system": "Move", "set": c.bodies()})
	c.send(object{"link": "end", "frame": c.frame})
}

func (c *plainClient) obey(command plainCommand) {
	reply := object{"link": "reply"}
	switch command.Do {
	case "step":
		if c.held = true; command.Input != nil {
			c.playFrame(command.Input.Hold)
		} else {
			c.playFrame(nil)
		}
		return
	case "play":
		c.held = false
		return
	case "bye":
		fmt.Println(command.Error)
		return
	case "pause":
		c.held = true
	case "set":
		c.x[command.Entity] = command.Value
		c.send(object{"frame": c.frame, "system": "(edit)", "set": c.bodies()})
	case "destroy":
		delete(c.x, command.Entity)
		c.send(object{"frame": c.frame, "system": "(edit)", "destroy": []string{command.Entity}})
	case "save":
		c.slots[command.Slot] = plainState{c.frame, maps.Clone(c.x), c.hold}
	case "restore":
		saved := c.slots[command.Slot]
		c.plainState = plainState{saved.frame, maps.Clone(saved.x), saved.hold}
		defer c.beginTrace()
	default:
		reply["error"] = "it does not know " + command.Do
	}
	c.send(reply)
}

// playPlainGame returns the ticket to start again with, if any.
func playPlainGame(ticket string, dial func(address string) (net.Conn, error)) string {
	parts := strings.Split(ticket, ":")
	socket, err := dial("127.0.0.1:" + parts[0])
	if err != nil {
		return ""
	}
	defer socket.Close() //nolint:errcheck // the game has no use for it
	c := &plainClient{plainState{x: map[string]float64{"hero": 0, "crate": 9}}, bufio.NewWriter(socket), make(chan plainCommand, 256), parts[3], parts[2] != "play", map[int]plainState{}}
	go func() {
		defer close(c.commands)
		for in, command := json.NewDecoder(socket), (plainCommand{}); in.Decode(&command) == nil; command = (plainCommand{}) {
			c.commands <- command
		}
	}()
	c.send(object{"link": "hello", "version": 1, "token": parts[1], "buttons": []string{"right"}, "can": []string{"set", "destroy", "save", "restart"}})
	for c.beginTrace(); len(c.commands) > 0 || c.out.Flush() == nil; {
		if !c.held && len(c.commands) == 0 {
			c.playFrame(nil)
		} else if command, open := <-c.commands; !open || command.Do == "restart" {
			return command.Ticket
		} else {
			c.obey(command)
		}
	}
	return ""
}

func plainMain(dial func(address string) (net.Conn, error)) {
	for ticket := os.Getenv("HITSTOP_LINK"); ticket != ""; {
		ticket = playPlainGame(ticket, dial)
	}
}
