package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/outfile"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/trace"
)

func addOutputFlag(cmd *cobra.Command, path *string, usage string, extensions ...string) {
	cmd.Flags().StringVarP(path, "output", "o", "", usage)
	complete(cmd, "output", cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt))
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func namesTrace(path string) bool { return extension(path) == ".jsonl" || extension(path) == ".ndjson" }

// refuseToReplace keeps a slip of -o from turning an input into something that cannot give it back.
func refuseToReplace(input, output string) error {
	a, errA := os.Stat(input)
	b, errB := os.Stat(output)
	if errA == nil && errB == nil && os.SameFile(a, b) {
		return fmt.Errorf("cannot write %s: it is the input", output)
	}
	return nil
}

// record writes what a game records to a file, as a trace if the name asks for one.
// After a crash the recording is kept, and the error says where.
func (in *invocation) record(ctx context.Context, path string, play func(io.Writer) error) (err error) {
	var output string
	defer func() {
		if err != nil && output != "" {
			err = fmt.Errorf("%w; its last output was:\n%s", err, output)
		}
	}()
	// The game's output goes last, after the words on where the recording is.
	run := func(out io.Writer) error {
		err := play(out)
		if stopped, ok := errors.AsType[*target.Stopped](err); ok {
			output = stopped.Output
			return &target.Stopped{Frame: stopped.Frame, How: stopped.How, Detail: stopped.Detail}
		}
		return err
	}
	return outfile.Record(path, func(out io.Writer) error {
		if !namesTrace(path) {
			return run(out)
		}
		spool := tape.NewSpool()
		defer release(spool)
		err := run(spool)
		if err != nil && !target.Ended(err) {
			return err
		}
		if err := trace.Export(afterRun(ctx, err), out, spool.Recording(), tape.AllFrames, in.bar.start("Writing "+path)); err != nil {
			return err
		}
		return err
	})
}

// afterRun lets a run that Ctrl-C ended well, as it does a game played by hand, still be written.
func afterRun(ctx context.Context, err error) context.Context {
	if ctx.Err() != nil && err == nil {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

// wrote says what a command made. It keeps quiet if that went to standard output, or any other stream.
func (in *invocation) wrote(path string, frames tape.Range) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || isStandardOutput(info) {
		return nil
	}
	if in.json {
		return printJSON(in.out, struct {
			Output string `json:"output"`
			Bytes  int64  `json:"bytes"`
			tape.Range
		}{path, info.Size(), frames})
	}
	fmt.Fprintf(in.out, "Wrote %s: %v, %s.\n", text.Clean(path), frames, sizeText(info.Size()))
	return nil
}

func isStandardOutput(file os.FileInfo) bool {
	stdout, err := os.Stdout.Stat()
	return err == nil && os.SameFile(file, stdout)
}
