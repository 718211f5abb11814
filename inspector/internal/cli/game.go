package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

// linksHelp ends the help of a command that takes a game.
const linksHelp = `

After --, give the COMMAND that starts a game with an adapter. It is run with no
shell. Without one, the game must be built into this program.`

// fileOrCommand names a FILE that gives way to a COMMAND, as a SCENE does.
const (
	orCommand     = " or COMMAND"
	fileOrCommand = "FILE" + orCommand
)

// gameWork is a command's work, given its arguments other than the COMMAND.
type gameWork func(ctx context.Context, game *debugger.Game, args []string) error

// runsGame makes a command take "-- COMMAND..." after its named arguments, and --timeout.
// A SCENE gives way to a COMMAND: call game.UseScene unless game.Linked.
func (in *invocation) runsGame(cmd *cobra.Command, name string, work gameWork) {
	var request program.Link
	var own []string
	addTimeoutFlag(cmd, &request)
	cmd.Long += linksHelp
	cmd.Args = func(cmd *cobra.Command, args []string) (err error) {
		standsIn := name == "SCENE" || name == fileOrCommand
		if own, request.Command, err = splitAtDash(cmd, args, !standsIn); err != nil {
			return err
		}
		if standsIn && request.Wanted() {
			return takesNothingWithCommand(cmd, own)
		}
		return takes(strings.TrimSuffix(name, orCommand))(cmd, own)
	}
	cmd.RunE = interruptible(func(ctx context.Context, _ []string) error {
		request.Output = in.stderr
		game := debugger.NewGame(in.Program, request, in.roles)
		defer game.Close()
		game.Warn = func(warning string) { in.tell("warning: " + warning) }
		return work(ctx, game, own)
	})
}

// addTimeoutFlag adds all the flags that say how a COMMAND is run.
func addTimeoutFlag(cmd *cobra.Command, request *program.Link) {
	cmd.Flags().DurationVar(&request.Timeout, "timeout", 0, "wait this `TIME` for the game to connect or answer, in place of 60s and 20s")
	cmd.Flags().BoolVar(&request.RealSaves, "real-saves", false, "let a game that nobody plays use its real save files, not a throwaway copy")
}

func takesNothingWithCommand(cmd *cobra.Command, own []string) error {
	if len(own) > 0 {
		return usageError(cmd, errors.New("give either "+text.Quote(own[0])+" or a COMMAND, not both"))
	}
	return nil
}

// splitAtDash parts a command's own arguments from the COMMAND. Before a file, -- only ends the flags.
func splitAtDash(cmd *cobra.Command, args []string, needsFile bool) (own, command []string, err error) {
	if timeout, _ := cmd.Flags().GetDuration("timeout"); timeout < 0 {
		return nil, nil, usageError(cmd, errors.New("--timeout must be above 0"))
	}
	at := cmd.ArgsLenAtDash()
	if at < 0 {
		return args, nil, nil
	}
	for at < len(args) && (namesFile(args[at]) || at == 0 && needsFile && !isProgram(args[at])) {
		at++
	}
	own, command = args[:at], args[at:]
	if len(command) > 0 && command[0] == "--" {
		command = command[1:]
	}
	return own, command, nil
}

var fileExtensions = []string{".hsr", ".jsonl", ".ndjson", ".json", ".gz"}

// namesFile tells a recording, trace or scene from a program, also one that is missing or has no extension.
func namesFile(arg string) bool {
	if arg == demoName || strings.HasPrefix(arg, galleryPrefix) || slices.Contains(fileExtensions, extension(arg)) {
		return true
	}
	info, err := os.Stat(arg)
	if err != nil || info.IsDir() {
		return false
	}
	return !isProgram(arg) || info.Mode().IsRegular() && startsLikeFile(arg)
}

func isProgram(arg string) bool { return debugger.CanStart(arg) }

func startsLikeFile(path string) bool {
	start, _ := readStart(path, int64(tape.SniffSize)) // what cannot be read is not ours
	return tape.IsRecording(start) || bytes.HasPrefix(bytes.TrimSpace(start), []byte("{"))
}

func readStart(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer release(file)
	return io.ReadAll(io.LimitReader(file, size))
}
