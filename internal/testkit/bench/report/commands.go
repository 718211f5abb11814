package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hitstop-go/hitstop/internal/testkit/workload"
)

// commands holds the arguments of each command that is measured. The first makes the file that the others read.
var commands = []string{
	"run level.json --frames 40 -o level.hsr",
	"info level.hsr",
	"show level.hsr --at 36:Collision",
	showOne,
	"render level.hsr --at 36 -o out.png",
	"convert level.hsr --from 35 --to 36 -o out.jsonl",
	"why level.hsr --entity player --at 36",
	"find level.hsr Health.hp<=0",
	"check level.hsr",
	"diff level.hsr level.hsr",
	"verify level.hsr",
	"rerun level.hsr -o out.hsr",
	"shrink level.hsr --check jitter -o out.json",
}

const (
	commandBenchmark = "Command"
	showOne          = "show level.hsr --at 36:Collision --entity player"
)

func commandName(line string) string {
	if line == showOne {
		return "show --entity"
	}
	return strings.Fields(line)[0]
}

// runCommands runs every command on a crowd of each size, and of a tenth of it.
func (r results) runCommands(ctx context.Context, o options) (err error) {
	dir, err := os.MkdirTemp("", "hitstop-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	binary := filepath.Join(dir, "inspector.exe") // Windows needs the suffix, and no other system minds it
	build := exec.CommandContext(ctx, "go", "build", "-o", binary, "./cmd/inspector")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the inspector: %w\n%s", err, output)
	}
	for _, n := range withTenths(o.sizes) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		fmt.Fprintln(os.Stderr, "measuring", nameOf(commandBenchmark, n))
		if err := os.WriteFile(filepath.Join(dir, "level.json"), workload.Level(n), 0o666); err != nil {
			return err
		}
		for _, line := range commands {
			// In a smaller crowd nothing jitters, so there is nothing to shrink.
			if n >= 1000 || commandName(line) != "shrink" {
				err = errors.Join(err, r.repeatCommand(ctx, binary, line, n, o.count))
			}
		}
	}
	return err
}

func (r results) repeatCommand(ctx context.Context, binary, line string, n, count int) (err error) {
	if n <= 10000 {
		count *= 3 // short runs are the noisy ones, and cheap to repeat
	}
	for i := 0; i < count && err == nil; i++ {
		err = r.runCommand(ctx, binary, line, n)
	}
	return err
}

func withTenths(sizes []int) (all []int) {
	for _, n := range sizes {
		all = append(all, n/10, n)
	}
	return slices.Compact(all)
}

func (r results) runCommand(ctx context.Context, binary, line string, n int) error {
	const statusFindings = 1
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, binary, strings.Fields(line)...)
	cmd.Dir, cmd.Stderr = filepath.Dir(binary), &complaint
	began := time.Now()
	err := cmd.Run()
	took := time.Since(began)
	if err != nil && (commandName(line) != "check" || cmd.ProcessState.ExitCode() != statusFindings) {
		return fmt.Errorf("inspector %s, with %d entities: %w\n%s", line, n, err, &complaint)
	}
	name := nameOf(commandBenchmark, n, commandName(line))
	r.add(name, timeMetric, float64(took))
	if peak, ok := peakMemory(cmd.ProcessState); ok {
		r.add(name, rssMetric, float64(peak))
	}
	return nil
}
