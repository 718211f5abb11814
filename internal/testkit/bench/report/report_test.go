package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sampleOutput = `goos: linux
BenchmarkQuery/1000/ours-2         	   19194	     3200 ns/op
BenchmarkQuery/1000/ours-2         	   19194	     3900 ns/op
BenchmarkQuery/1000/baseline-2     	   21519	     2000 ns/op
BenchmarkPairs/1000/ours           	     240	    15000 ns/op	  12 B/op
BenchmarkPairs/1000/baseline       	       2	  2250000 ns/op
PASS
`

func TestTablesJudgeTheBestOfEachSide(t *testing.T) {
	found := results{}
	found.parse(sampleOutput)
	for _, c := range []struct {
		name     string
		n        int
		duration float64
	}{{"run", 100, 1e6}, {"run", 1000, 9e6}, {"check", 100, 1e6}, {"check", 1000, 14e6}} {
		found.add(nameOf(commandBenchmark, c.n, c.name), timeMetric, c.duration)
	}
	text, missing := tables(found, rows[:3], []int{1000})
	for _, want := range []string{
		"| 1,000 | 3.20 µs | 2.00 µs (plain slices) | 1.60x | at most 1.5x | **missed** |",
		"| 15.0 µs | 2.25 ms (double loop) | 150x faster | at least 100x | met |",
		"| at most 1.15x | not measured |",
		"| 14.0 ms | 1.00 ms (`check`, 100 entities) | 14.0x | at most 13x | **missed** |",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the tables lack %q:\n%s", want, text)
		}
	}
	if missing == nil || !strings.Contains(missing.Error(), "Frame/1000") {
		t.Errorf("the missing benchmark is reported as %v", missing)
	}
}

func TestReplaceTablesKeepsTheRestOfThePage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.md")
	for _, c := range []struct {
		page, want string
		fails      bool
	}{
		{page: "a\n" + startMarker + "old\n" + endMarker + "\nb\n", want: "a\n" + startMarker + "new\n" + endMarker + "\nb\n"},
		{page: "a\n" + endMarker, want: "a\n" + endMarker, fails: true},
	} {
		if err := os.WriteFile(path, []byte(c.page), 0o666); err != nil {
			t.Fatal(err)
		}
		failure := replaceTables(path, "new\n")
		if got, err := os.ReadFile(path); err != nil || string(got) != c.want || (failure != nil) != c.fails {
			t.Errorf("the page %q became %q (%v, %v)", c.page, got, failure, err)
		}
	}
}

func TestUnknownRowsAndSizesAreRefused(t *testing.T) {
	for _, args := range [][]string{{"-rows", "sizes"}, {"-sizes", "500"}, {"-count", "0"}, {"query"}} {
		if _, err := parseFlags(args); err == nil {
			t.Errorf("%v was accepted", args)
		}
	}
}
