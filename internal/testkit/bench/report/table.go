package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A sheet writes Markdown tables, and keeps a list of the results that they lack.
type sheet struct {
	strings.Builder
	found   results
	missing error
}

func tables(found results, rows []row, sizes []int) (text string, missing error) {
	s := &sheet{found: found}
	s.header("What", "Entities", "Ours", "Baseline", "Ratio", "Target", "Result")
	for _, r := range rows {
		s.row(r, sizes)
	}
	_, hasCommands := found[measure{nameOf(commandBenchmark, sizes[0], commandName(commands[0])), timeMetric}]
	if hasCommands {
		s.showAgainstSeek(sizes[len(sizes)-1])
		s.worstCommands("Ten times the entities, worst command: time", timeMetric, sizes)
		s.worstCommands("Ten times the entities, worst command: memory", rssMetric, sizes)
	}
	if slices.ContainsFunc(rows, func(r row) bool { return r.key == frameKey }) {
		s.recorderMemory(sizes)
	}
	if hasCommands {
		s.commands(withTenths(sizes))
	}
	return s.String(), s.missing
}

func (s *sheet) line(cells ...string) { s.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func (s *sheet) header(cells ...string) {
	if s.Len() > 0 {
		s.WriteString("\n")
	}
	s.line(cells...)
	s.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
}

func (s *sheet) row(r row, sizes []int) {
	what := r.what
	for _, n := range r.sizesAmong(sizes) {
		ours, hasOurs := s.found[measure{nameOf(r.name, n, r.part, "ours"), r.metric}]
		baseline, hasBaseline := s.found[measure{nameOf(r.name, n, r.part, "baseline"), r.metric}]
		if hasOurs && hasBaseline {
			s.compare(what, n, r.metric, r.target, ours, baseline, r.baseline)
		} else {
			s.line(what, grouped(n), "", "", "", r.target.String(), "not measured")
			s.missing = errors.Join(s.missing, fmt.Errorf("the benchmark %s reported no %s", nameOf(r.name, n, r.part), r.metric))
		}
		what = ""
	}
}

func (s *sheet) compare(what string, n int, metric string, t target, ours, baseline float64, baselineName string) {
	ratio, met := t.judge(ours, baseline)
	times, verdict := short(ratio)+"x", "**missed**"
	if t.speedUp {
		times += " faster"
	}
	if met {
		verdict = "met"
	} else if t.bound == 0 {
		verdict = ""
	}
	s.line(what, grouped(n), amount(ours, metric), amount(baseline, metric)+" ("+baselineName+")", times, t.String(), verdict)
}

func (t target) String() string {
	if t.bound == 0 {
		return "none"
	}
	if t.speedUp {
		return fmt.Sprintf("at least %vx", t.bound)
	}
	return fmt.Sprintf("at most %vx", t.bound)
}

func (s *sheet) showAgainstSeek(n int) {
	show, hasShow := s.found[measure{nameOf(commandBenchmark, n, commandName(showOne)), timeMetric}]
	if seek, ok := s.found[measure{nameOf(recordingBenchmark.name, n, "seek", "ours"), timeMetric}]; ok && hasShow {
		s.compare("`show --entity`, from start to exit", n, timeMetric, atMost(5), show, seek, "a cold seek")
	}
}

// worstCommands gives, for each size, the command that grew most from a tenth of that size.
func (s *sheet) worstCommands(what, metric string, sizes []int) {
	for _, n := range sizes {
		worst, large, small := "", 0.0, 1.0
		for _, line := range commands {
			name := commandName(line)
			a, b := s.found[measure{nameOf(commandBenchmark, n, name), metric}], s.found[measure{nameOf(commandBenchmark, n/10, name), metric}]
			if b > 0 && a/b > large/small {
				worst, large, small = name, a, b
			}
		}
		if worst != "" {
			s.compare(what, n, metric, commandsTarget, large, small, fmt.Sprintf("`%s`, %s entities", worst, grouped(n/10)))
			what = ""
		}
	}
}

func (s *sheet) recorderMemory(sizes []int) {
	s.header("Entities", "Allocations in a recorded frame", "Heap of the game", "Heap that recording adds")
	for _, n := range sizes {
		of := func(side, metric string) float64 {
			return s.found[measure{nameOf(frameBenchmark.name, n, side), metric}]
		}
		const heap = "heap-B"
		if game := of("baseline", heap); game > 0 {
			s.line(grouped(n), fmt.Sprintf("%.0f", of("ours", "allocs/frame")), amount(game, heap), amount(of("ours", heap)-game, heap))
		}
	}
}

func (s *sheet) commands(sizes []int) {
	heads := []string{"Command: time, peak memory"}
	for _, n := range sizes {
		heads = append(heads, grouped(n)+" entities")
	}
	s.header(heads...)
	for _, line := range commands {
		cells := []string{"`" + line + "`"}
		for _, n := range sizes {
			var figures []string
			for _, metric := range []string{timeMetric, rssMetric} {
				if value, ok := s.found[measure{nameOf(commandBenchmark, n, commandName(line)), metric}]; ok {
					figures = append(figures, amount(value, metric))
				}
			}
			cells = append(cells, strings.Join(figures, ", "))
		}
		s.line(cells...)
	}
}

// amount writes nanoseconds or bytes in a unit that suits their size.
func amount(value float64, metric string) string {
	units := []string{"B", "kB", "MB", "GB"}
	if strings.HasPrefix(metric, "ns") {
		units = []string{"ns", "µs", "ms", "s"}
	}
	for ; value >= 999.5 && len(units) > 1; units = units[1:] {
		value /= 1000
	}
	return short(value) + " " + units[0]
}

// short keeps about three digits, and never uses an exponent.
func short(value float64) string {
	decimals := 0
	for limit := 99.95; value < limit && decimals < 2; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
