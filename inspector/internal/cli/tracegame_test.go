package cli

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A traceGame speaks the link in text, as adapters do, and has a flag for each way in which one can mislead.
// Its runner goes right by 2 a frame, or by 40 with "dash", which takes it through a fence at 100.
type traceGame struct {
	socket               net.Conn
	fault, event, save   string
	version, at          int
	start, drift, growth float64
	frameTime            time.Duration
	x                    float64
	frame                int
}

type members = map[string]any

func traceGameMain() {
	var g traceGame
	flags := flag.NewFlagSet("tracegame", flag.ExitOnError)
	flags.StringVar(&g.fault, "fault", "", "empty, no-fence, renamed, skip, sparse-ends, quit or hang")
	flags.StringVar(&g.event, "event", "", "send this event")
	flags.IntVar(&g.at, "at", 5, "the frame of the fault or the event")
	flags.StringVar(&g.save, "save", "", "start from this file in the config folder, and write it in each frame")
	flags.IntVar(&g.version, "adapter", 0, "be this version of the adapter, with other ids and steps")
	flags.Float64Var(&g.start, "start", 0, "start here")
	flags.Float64Var(&g.drift, "drift", 0, "be off by this much from frame 1 on")
	flags.Float64Var(&g.growth, "growth", 1, "multiply the drift by this in each frame")
	flags.DurationVar(&g.frameTime, "slow", 0, "take this long over a frame")
	_ = flags.Parse(os.Args[1:]) // it exits on an error
	ticket := strings.Split(os.Getenv("HITSTOP_LINK"), ":")
	socket, err := net.Dial("tcp", "127.0.0.1:"+ticket[0])
	if err != nil {
		panic(err)
	}
	g.socket = socket
	g.send(members{"link": "hello", "version": 1, "token": ticket[1], "buttons": []string{"right"}})
	g.begin()
	for lines := bufio.NewScanner(socket); lines.Scan(); {
		var command struct {
			Do    string
			Input struct{ Hold []string }
		}
		_ = json.Unmarshal(lines.Bytes(), &command) // the inspector writes only JSON
		switch command.Do {
		case "step":
			g.step(command.Input.Hold)
		case "pause":
			g.send(members{"link": "reply"})
		}
	}
}

func (g *traceGame) send(line members) { _ = json.NewEncoder(g.socket).Encode(line) } // a closed link ends the loop of commands

func (g *traceGame) savePath() string {
	folder, _ := os.UserConfigDir() // the scripts set a home folder
	return filepath.Join(folder, g.save)
}

func (g *traceGame) id(label string) string { return label + strings.Repeat("'", g.version) }

func (g *traceGame) body(label string, x, height float64) members {
	if g.fault == "renamed" {
		return members{"Thing": members{"p": x}}
	}
	body := members{"DebugType": members{"label": label}, "Transform": members{"position": []float64{x, 0}}, "Collider": members{"size": []float64{6, height}}}
	if label == "fence" {
		body["Solid"] = members{}
	} else {
		body["Velocity"] = members{"linear": []float64{0, 0}}
	}
	return body
}

func (g *traceGame) begin() {
	g.x = g.start
	if saved, err := os.ReadFile(g.savePath()); err == nil {
		g.x, _ = strconv.ParseFloat(strings.TrimSpace(string(saved)), 64)
	}
	header := members{"trace": 1}
	world := members{g.id("runner"): g.body("runner", g.x, 6), g.id("fence"): g.body("fence", 100, 200)}
	if g.version > 0 {
		header["adapter"] = members{"name": "test", "version": g.version}
		world["state"] = members{"Vars": members{"score": 0}}
	}
	switch g.fault {
	case "empty":
		world = members{}
	case "no-fence":
		delete(world, "fence")
	}
	g.send(header)
	g.send(members{"frame": 0, "set": world})
	g.send(members{"link": "end", "frame": 0})
}

func (g *traceGame) step(hold []string) {
	g.frame++
	time.Sleep(g.frameTime)
	if g.frame == g.at {
		g.misbehave()
	}
	if slices.Contains(hold, "dash") {
		g.x += 40
	} else if slices.Contains(hold, "right") && (g.x < 93 || g.x > 100) {
		g.x += 2
	}
	g.drift *= g.growth
	g.send(members{"frame": g.frame, "system": "(input)", "resources": members{"Controls": members{"hold": append([]string{}, hold...)}}})
	if g.fault != "empty" {
		g.send(members{"frame": g.frame, "system": fmt.Sprint("Move", g.version), "set": members{g.id("runner"): g.body("runner", g.x+g.drift, 6)}})
	}
	if g.save != "" {
		_ = os.MkdirAll(filepath.Dir(g.savePath()), 0o700) // the scripts look at the result
		_ = os.WriteFile(g.savePath(), fmt.Appendln(nil, g.x), 0o600)
	}
	if g.fault != "sparse-ends" || g.frame%10 == 0 {
		g.send(members{"link": "end", "frame": g.frame})
	}
}

func (g *traceGame) misbehave() {
	if g.event != "" {
		g.send(members{"frame": g.frame, "events": []json.RawMessage{json.RawMessage(g.event)}})
	}
	switch g.fault {
	case "skip":
		g.frame += 3
	case "quit":
		os.Exit(0)
	case "hang":
		_, _ = io.Copy(io.Discard, g.socket) // until the inspector has gone
		os.Exit(0)
	}
}
