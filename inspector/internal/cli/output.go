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
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
)

func addOutputFlag(cmd *cobra.Command, path *string, usage string, extensions ...string) {
	cmd.Flags().StringVarP(path, "output", "o", "", usage)
	complete(cmd, "output", cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt))
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// mayWrite is asked before the work. It makes the file's folder, and refuses
// to put a file of one kind in the place of one of another, unless told to.
func (in *invocation) mayWrite(path string, kind source.Kind) error {
	if path == "" || path == source.StandardOutput {
		return nil
	}
	if err := source.CheckReplace(path, kind); err != nil && !in.force {
		return fmt.Errorf("%w; --force does that all the same", err)
	}
	return outfile.Prepare(path)
}

// mayWriteFrames also refuses a name that promises neither a recording nor a trace.
func (in *invocation) mayWriteFrames(path string) error {
	kind, err := source.KindForFrames(path)
	if err != nil {
		return err
	}
	return in.mayWrite(path, kind)
}

// write fills a file by way of outfile.Write or outfile.Record, or else standard output.
func (in *invocation) write(path string, by func(string, func(io.Writer) error) error, fill func(io.Writer) error) error {
	if path == source.StandardOutput {
		return fill(in.out)
	}
	return by(path, fill)
}

// refuseToReplace keeps a slip of -o from turning an input into something that cannot give it back.
func refuseToReplace(input, output string) error {
	a, errA := os.Stat(input)
	b, errB := os.Stat(output)
	if errA == nil && errB == nil && os.SameFile(a, b) {
		return outfile.Errorf("cannot write %s: it is the input", output)
	}
	return nil
}

// record writes what a game records to a file, in the form that its name asks for.
// After a crash the recording is kept, and the error says where.
func (in *invocation) record(ctx context.Context, path string, play func(io.Writer) error) (err error) {
	if err := in.mayWriteFrames(path); err != nil {
		return err
	}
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
	return in.write(path, outfile.Record, func(out io.Writer) error {
		if source.NamesPlainRecording(path) {
			return run(out)
		}
		return in.recordAndConvert(ctx, path, out, run)
	})
}

// recordAndConvert is for a form that can only be written from a whole recording. Until then a file holds a draft.
func (in *invocation) recordAndConvert(ctx context.Context, path string, out io.Writer, run func(io.Writer) error) error {
	spool := tape.NewSpool()
	defer release(spool)
	file, isFile := out.(outfile.Restarter)
	stopDraft := func() {}
	if isFile {
		stopDraft = source.WriteDraft(out, path, spool.Recording())
	}
	ending := run(spool)
	stopDraft()
	if _, hasFrames := spool.Recording().Frames(); ending != nil && !hasFrames {
		return ending
	}
	if isFile {
		if err := file.Restart(); err != nil {
			return err
		}
	}
	// Ctrl-C ends the run, and not the writing of what it has recorded.
	if err := source.Write(context.WithoutCancel(ctx), out, path, spool.Recording(), tape.AllFrames, in.bar.start("Writing "+path)); err != nil {
		return err
	}
	return ending
}

// wrote says what a command made. It keeps quiet if that went to standard output, or any other stream.
func (in *invocation) wrote(path string, frames tape.Range) error {
	info, err := os.Stat(path)
	if path == source.StandardOutput || err != nil || !info.Mode().IsRegular() || isStandardOutput(info) {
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
