package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// results holds the best value seen of each metric. For every metric, less is better.
type results map[measure]float64

// A measure is one metric of a benchmark such as "Frame/1000/ours".
type measure struct{ name, metric string }

func nameOf(benchmark string, n int, parts ...string) string {
	return path.Join(benchmark, strconv.Itoa(n), path.Join(parts...))
}

func (r results) add(name, metric string, value float64) {
	if best, ok := r[measure{name, metric}]; !ok || value < best {
		r[measure{name, metric}] = value
	}
}

// runBenchmarks runs each benchmark that the rows need, a size at a time, so that
// no size inherits another's heap and ours is measured right next to its baseline.
func (r results) runBenchmarks(ctx context.Context, rows []row, o options) (err error) {
	type run struct {
		benchmark
		n int
	}
	done := map[run]bool{}
	for _, row := range rows {
		for _, n := range row.sizesAmong(o.sizes) {
			if done[run{row.benchmark, n}] {
				continue
			}
			done[run{row.benchmark, n}] = true
			for i := 0; i < o.count*max(row.repeats, 1) && ctx.Err() == nil; i++ {
				err = errors.Join(err, r.runBenchmark(ctx, row.benchmark, n))
			}
		}
	}
	return err
}

func (r results) runBenchmark(ctx context.Context, b benchmark, n int) error {
	fmt.Fprintln(os.Stderr, "measuring", nameOf(b.name, n))
	pattern := fmt.Sprintf("^Benchmark%s$/^%d$", b.name, n)
	output, err := exec.CommandContext(ctx, "go", "test", "-run", "^$", "-bench", pattern, b.pkg).CombinedOutput()
	if err != nil {
		return fmt.Errorf("go test -bench %s %s: %w\n%s", pattern, b.pkg, err, output)
	}
	r.parse(string(output))
	return nil
}

var resultLine = regexp.MustCompile(`(?m)^Benchmark(\S+?)(?:-\d+)?[ \t]+\d+[ \t]+(.*)$`)

func (r results) parse(output string) {
	for _, match := range resultLine.FindAllStringSubmatch(output, -1) {
		for fields := strings.Fields(match[2]); len(fields) >= 2; fields = fields[2:] {
			if value, err := strconv.ParseFloat(fields[0], 64); err == nil {
				r.add(match[1], fields[1], value)
			}
		}
	}
}
