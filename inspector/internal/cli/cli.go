// Package cli is the inspector's command line, one command a file.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// The exit statuses other than 0.
const (
	// statusFound is for findings, a difference, damage, or a system that panicked.
	statusFound = 1
	// statusFailed is for bad usage and unreadable input.
	statusFailed = 2
	// statusInterrupted is what shells report for Ctrl-C.
	statusInterrupted = 130
)

// A double click in Explorer opens the window, where cobra would tell the user off and exit.
func init() { cobra.MousetrapHelpText = "" }

// An invocation is one run of the program.
type invocation struct {
	program.Program
	window program.Window
	// out keeps its first error, so only the last Flush needs checking.
	out    *bufio.Writer
	stderr io.Writer
	bar    *progressBar
	status int
	// toldOfSettings keeps a warning about them from coming again with each FILE.
	toldOfSettings []string

	// Flags that most commands share.
	// pages counts those of a report so far.
	pages                               int
	json, force, showMuted, showExcused bool
	roles                               roleFlag
	runNumber                           int
}

// Main runs the command that args name, and returns the exit status.
func Main(p program.Program, window program.Window, args []string, stdout, stderr io.Writer) int {
	bar := newProgressBar(stderr)
	in := &invocation{Program: p, window: window, bar: bar, roles: roleFlag{},
		out: bufio.NewWriterSize(bar.erasedBefore(stdout), 64<<10), stderr: bar.erasedBefore(stderr)}
	root := in.commands()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	err := in.mistypedCommand(root, args)
	if err == nil {
		err = root.Execute()
	}
	bar.erase()
	if flushErr := in.out.Flush(); err == nil && flushErr != nil {
		err = fmt.Errorf("cannot write the output: %w", flushErr)
	}
	if err != nil {
		in.fail(err)
	}
	return in.status
}

func (in *invocation) commands() *cobra.Command {
	root := in.rootCommand()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetOut(in.out)
	root.SetErr(in.stderr)
	root.SetFlagErrorFunc(flagError)
	add := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			cmd.Flags().BoolVar(&in.json, "json", false, "print JSON, for scripts")
			if cmd.Flag("output") != nil && cmd.Name() != "hunt" || cmd.Flag("junit") != nil {
				cmd.Flags().BoolVar(&in.force, "force", false, "replace a file even if it is of another kind")
			}
			root.AddCommand(cmd)
		}
	}
	add("Record and look:", in.initCommand(), in.doctorCommand(), in.runCommand(), in.infoCommand(), in.showCommand(), in.renderCommand(), in.convertCommand())
	add("Find the bug:", in.checkCommand(), in.huntCommand(), in.whyCommand(), in.findCommand(), in.historyCommand())
	add("Try a fix:", in.rerunCommand(), in.diffCommand(), in.verifyCommand(), in.shrinkCommand(), in.testCommand())
	return root
}

// interruptible gives a command a context that Ctrl-C cancels. A second one ends the program at once.
func interruptible(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		context.AfterFunc(ctx, stop)
		return run(ctx, args)
	}
}

// found sets the exit status that tells a script to look at the output.
func (in *invocation) found() { in.status = max(in.status, statusFound) }

// fail reports an error, and sets the exit status that it calls for.
func (in *invocation) fail(err error) {
	status, message := statusFailed, err.Error()
	switch lost := (*tape.LostError)(nil); {
	case errors.Is(err, context.Canceled):
		status, message = statusInterrupted, strings.Replace(message, context.Canceled.Error(), "interrupted", 1)
	case target.Ended(err), errors.As(err, &lost):
		status = statusFound
	}
	in.status = max(in.status, status)
	in.tell(message)
}

func (in *invocation) warn(file, message string) { in.tell("warning: " + file + ": " + message) }

// tell writes a message to standard error. Only its line ends may act on the terminal.
func (in *invocation) tell(message string) {
	_ = in.out.Flush() // keeps the two streams in order; Main reports the error
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = text.Clean(line)
	}
	fmt.Fprintf(in.stderr, "%s: %s\n", in.Name, strings.Join(lines, "\n  "))
}
