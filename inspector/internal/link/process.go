package link

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/saves"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/wire"
)

const (
	// ticketPlaceholder in an argument becomes the ticket, for a URL.
	ticketPlaceholder = "{hitstop}"
	// graceToQuit is how long a game that was asked to end has before it is killed.
	graceToQuit = time.Second
	pollEvery   = 50 * time.Millisecond
)

// A process is a game that the inspector started, with its children. The methods of a nil one do nothing.
type process struct {
	cmd    *exec.Cmd
	output *output
	// sandbox has its saves.
	sandbox *saves.Sandbox
	// page is nil unless the COMMAND is a page.
	page *visit
	// exited closes when the command ends, and abandoned when nothing of it can still connect.
	exited, abandoned chan struct{}

	ending   sync.Once
	ended    chan struct{}
	watchers sync.WaitGroup
}

// startProcess takes over the page and the sandbox, also if it fails.
func startProcess(command []string, page *visit, ticket wire.Ticket, sandbox *saves.Sandbox, echo io.Writer) (*process, error) {
	if page != nil {
		// What a browser prints is about itself, and not about the game.
		command, echo = page.command, nil
	}
	args := make([]string, len(command)-1)
	for i, arg := range command[1:] {
		args[i] = strings.ReplaceAll(arg, ticketPlaceholder, ticket.String())
	}
	output, err := newOutput()
	if err != nil {
		page.close()
		sandbox.Close()
		return nil, fmt.Errorf("cannot keep the game's output: %w", err)
	}
	p := &process{output: output, sandbox: sandbox, page: page, exited: make(chan struct{}), abandoned: make(chan struct{}), ended: make(chan struct{})}
	handsOver := !slices.Equal(args, command[1:]) || isLauncher(command[0])
	args, env := forGodot(command[0], args, ticket.Mode)
	if page != nil {
		env = page.env
	}
	if err := p.start(command[0], args, ticket, env); err != nil {
		output.close()
		page.close()
		sandbox.Close()
		if inner := errors.Unwrap(err); inner != nil {
			err = inner
		}
		return nil, fmt.Errorf("cannot start %s: %w", text.Quote(command[0]), err)
	}
	p.watchers.Go(func() { p.watch(handsOver) })
	p.watchers.Go(func() { p.drain(echo) })
	return p, nil
}

func (p *process) start(program string, args []string, ticket wire.Ticket, env []string) error {
	path, err := ProgramPath(program)
	if err != nil {
		return err
	}
	p.cmd = exec.Command(path, args...)
	p.cmd.Args[0] = program
	p.cmd.Env = slices.Concat(environment(ticket), p.sandbox.Environment(), env)
	p.cmd.Stdout, p.cmd.Stderr = p.output.writer, p.output.writer
	if err := prepare(p.cmd, ticket.Mode == wire.Headless); err != nil {
		return err
	}
	return p.cmd.Start()
}

// watch allows for a command that ends well after handing over, to a child, to the desktop or to a browser that was already open.
func (p *process) watch(handsOver bool) {
	failed := p.cmd.Wait() != nil
	close(p.exited)
	for !failed && (handsOver || groupIsAlive(p.cmd.Process)) && p.pause() {
	}
	close(p.abandoned)
}

// pause waits a moment, and reports whether the process is still wanted.
func (p *process) pause() bool {
	select {
	case <-p.ended:
		return false
	case <-time.After(pollEvery):
		return true
	}
}

// drain keeps the output's file small, and passes on what it held if echo is set.
func (p *process) drain(echo io.Writer) {
	for more := true; more; {
		more = p.pause()
		if fresh := p.output.take(); echo != nil && len(fresh) > 0 {
			_, _ = echo.Write(fresh) // it is only a courtesy
		}
	}
}

// saves returns nil for a game that the user started.
func (p *process) saves() *saves.Sandbox {
	if p == nil {
		return nil
	}
	return p.sandbox
}

func (p *process) gaveUp() <-chan struct{} {
	if p == nil {
		return nil
	}
	return p.abandoned
}

// exitsWithin waits for the command to end by itself.
func (p *process) exitsWithin(limit time.Duration) bool {
	if p == nil {
		return false
	}
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// status is for a process that has exited.
func (p *process) status() string { return p.cmd.ProcessState.String() }

// end asks the game and its children to quit, and then makes sure.
func (p *process) end() {
	if p == nil {
		return
	}
	p.ending.Do(func() {
		endGroup(p.cmd.Process, false)
		p.exitsWithin(graceToQuit)
		endGroup(p.cmd.Process, true)
		close(p.ended)
		p.watchers.Wait()
		p.output.close()
		p.page.close()
		p.sandbox.Close()
	})
}

// lastOutput may be a moment behind while the game runs.
func (p *process) lastOutput() string {
	if p == nil {
		return ""
	}
	return p.output.lastLines()
}
