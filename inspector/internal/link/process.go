package link

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/wire"
)

const (
	// ticketPlaceholder in an argument becomes the ticket, for a URL.
	ticketPlaceholder = "{hitstop}"
	// graceToQuit is how long a game that was asked to end has before it is killed.
	graceToQuit = time.Second
	pollEvery   = 50 * time.Millisecond
	// How much of a game's output an error shows.
	lastOutputBytes = 64 << 10
	lastOutputLines = 20
	lastOutputWidth = 300
)

// A process is a game that the inspector started, with its children. The methods of a nil one do nothing.
type process struct {
	cmd *exec.Cmd
	// output is a file, not a pipe: a game must not die of a broken pipe if the inspector goes.
	output *os.File
	// exited closes when the command ends, and abandoned when nothing of it can still connect.
	exited, abandoned chan struct{}

	ending   sync.Once
	ended    chan struct{}
	watchers sync.WaitGroup
	// tail is the last output, once the file has gone.
	tail atomic.Pointer[string]
}

func startProcess(command []string, ticket wire.Ticket, echo io.Writer) (*process, error) {
	args := make([]string, len(command)-1)
	for i, arg := range command[1:] {
		args[i] = strings.ReplaceAll(arg, ticketPlaceholder, ticket.String())
	}
	output, err := os.CreateTemp("", "hitstop-output-*")
	if err != nil {
		return nil, fmt.Errorf("cannot keep the game's output: %w", err)
	}
	_ = os.Remove(output.Name()) // Windows refuses while it is open; end tries again
	flags, env := forGodot(command, ticket.Mode)
	p := &process{cmd: exec.Command(command[0], append(flags, args...)...), output: output,
		exited: make(chan struct{}), abandoned: make(chan struct{}), ended: make(chan struct{})}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(environment(ticket), env...), output, output
	startAsGroup(p.cmd)
	if err := p.cmd.Start(); err != nil {
		p.dropOutput()
		if inner := errors.Unwrap(err); inner != nil {
			err = inner
		}
		return nil, fmt.Errorf("cannot start %s: %w", text.Quote(command[0]), err)
	}
	opensAPage := !slices.Equal(args, command[1:])
	p.watchers.Go(func() { p.watch(opensAPage) })
	if echo != nil {
		p.watchers.Go(func() { p.echo(echo) })
	}
	return p, nil
}

func environment(ticket wire.Ticket) []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, wire.TraceVariable+"=") })
	if ticket.Mode == wire.Headless && runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		// Of two values for a name the last counts, so these give way to the user's.
		env = append([]string{"SDL_VIDEODRIVER=offscreen", "SDL_AUDIODRIVER=dummy", "ALSOFT_DRIVERS=null"}, env...)
	}
	return append(env, wire.TicketVariable+"="+ticket.String())
}

// watch allows for a command that ends well after handing over, to a child or to a browser that was already open.
func (p *process) watch(opensAPage bool) {
	failed := p.cmd.Wait() != nil
	close(p.exited)
	for !failed && (opensAPage || groupIsAlive(p.cmd.Process)) && p.pause() {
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

func (p *process) echo(to io.Writer) {
	all := io.NewSectionReader(p.output, 0, int64(forever))
	for more := true; more; {
		more = p.pause()
		_, _ = io.Copy(to, all) // it is only a courtesy
	}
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
		p.tail.Store(new(readTail(p.output)))
		p.dropOutput()
	})
}

func (p *process) dropOutput() {
	_ = p.output.Close()
	if runtime.GOOS == "windows" {
		_ = os.Remove(p.output.Name())
	}
}

func (p *process) lastOutput() string {
	if p == nil {
		return ""
	}
	if tail := p.tail.Load(); tail != nil {
		return *tail
	}
	return readTail(p.output)
}

func readTail(file *os.File) string {
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	tail := make([]byte, min(info.Size(), lastOutputBytes))
	n, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
	lines := strings.Split(strings.TrimSpace(strings.NewReplacer("\r", "", "\t", "    ").Replace(string(tail[:n]))), "\n")
	first := max(len(lines)-lastOutputLines, 0)
	// Go gives the cause of a crash before its stacks, which may be long.
	for i, line := range slices.Backward(lines[:first]) {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			first = i
			break
		}
	}
	lines = lines[first:][:min(len(lines), lastOutputLines)]
	for i := range lines {
		lines[i] = text.Shorten(lines[i], lastOutputWidth)
	}
	return strings.Join(lines, "\n")
}
