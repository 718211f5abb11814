package main

import "slices"

// A row compares one metric of Benchmark{name}/{entities}/{part}/ours with that of its baseline.
type row struct {
	key, what, baseline string
	benchmark
	part, metric string
	target       target
	// only is the one number of entities that the row has, if it does not have them all.
	only int
	// repeats is for a quick benchmark that other work on the machine easily upsets. The best of each side counts.
	repeats int
}

type benchmark struct{ pkg, name string }

// A target bounds ours divided by the baseline; or, for a speed-up, the reverse. The zero one sets no bound.
type target struct {
	bound   float64
	speedUp bool
}

func atMost(ratio float64) target   { return target{bound: ratio} }
func fasterBy(ratio float64) target { return target{bound: ratio, speedUp: true} }

func (t target) judge(ours, baseline float64) (ratio float64, met bool) {
	if t.speedUp {
		return baseline / ours, baseline/ours >= t.bound
	}
	return ours / baseline, ours/baseline <= t.bound
}

const (
	timeMetric = "ns/op"
	rssMetric  = "peak-B"

	frameKey    = "frame"
	commandsKey = "commands"

	corePackage      = "./internal/testkit/bench"
	recordingPackage = "./inspector/internal/bench"
	checksPackage    = "./inspector/internal/checks"
	windowPackage    = "./inspector/internal/gui"
)

var (
	frameBenchmark     = benchmark{recordingPackage, "Frame"}
	recordingBenchmark = benchmark{recordingPackage, "Recording"}
	wallsBenchmark     = benchmark{recordingPackage, "StillWalls"}
	longBenchmark      = benchmark{recordingPackage, "Long"}
	importBenchmark    = benchmark{"./internal/trace", "Import"}
	commandsTarget     = atMost(13)
)

var rows = []row{
	{key: "query", what: "Two-component query", baseline: "plain slices",
		benchmark: benchmark{corePackage, "Query"}, metric: timeMetric, target: atMost(1.5), repeats: 3},
	{key: "pairs", what: "All pairs with MTVs, in order", baseline: "double loop",
		benchmark: benchmark{corePackage, "Pairs"}, metric: timeMetric, target: fasterBy(100)},
	{key: frameKey, what: "A frame with every system recorded", baseline: "unrecorded",
		benchmark: frameBenchmark, metric: timeMetric, target: atMost(1.15)},
	{key: "walls", what: "Running 50 movers among still walls: time", baseline: "100 walls",
		benchmark: wallsBenchmark, metric: timeMetric, target: atMost(2), only: 10000},
	{key: "walls", what: "Running 50 movers among still walls: bytes", baseline: "100 walls",
		benchmark: wallsBenchmark, metric: "file-B", target: atMost(2), only: 10000},
	{key: "walls", what: "Checking them", baseline: "100 walls",
		benchmark: benchmark{checksPackage, "ChecksWalls"}, metric: timeMetric, target: atMost(2), only: 10000},
	{key: "walls", what: "Playing them in the window, per frame", baseline: "100 walls",
		benchmark: benchmark{windowPackage, "WindowWalls"}, metric: timeMetric, target: atMost(2), only: 10000},
	{key: "foreign", what: "Recording flat structs, per frame", baseline: "`encoding/gob`",
		benchmark: benchmark{recordingPackage, "Foreign"}, metric: timeMetric, target: fasterBy(10), repeats: 3},
	{key: "tangled", what: "Recording structs that point at their world", baseline: "flat copies",
		benchmark: benchmark{recordingPackage, "Tangled"}, metric: timeMetric, target: atMost(5), only: 1000, repeats: 3},
	{key: "level", what: "Recording five systems on a 256 x 256 map", baseline: "a 60 Hz frame",
		benchmark: benchmark{recordingPackage, "Level"}, metric: timeMetric, target: atMost(0.02), only: 200, repeats: 3},
	{key: "trace", what: "Converting a trace, one body to a line", baseline: "`encoding/json`",
		benchmark: importBenchmark, metric: timeMetric, target: fasterBy(2), only: 1, repeats: 3},
	{key: "trace", what: "Converting a trace, all bodies in a line", baseline: "`encoding/json`",
		benchmark: importBenchmark, metric: timeMetric, target: fasterBy(2), only: 1000, repeats: 3},
	{key: "size", what: "File size, per frame", baseline: "raw frames, zstd",
		benchmark: recordingBenchmark, part: "size", metric: "B/frame", target: atMost(0.5)},
	{key: "seek", what: "Cold seek", baseline: "one raw zstd frame",
		benchmark: recordingBenchmark, part: "seek", metric: timeMetric, target: atMost(25)},
	{key: "back", what: "Step back one frame", baseline: "step forward",
		benchmark: recordingBenchmark, part: "back", metric: timeMetric, target: atMost(2)},
	{key: "long", what: "Open and seek, 10x as long: time", baseline: "the shorter one",
		benchmark: longBenchmark, metric: timeMetric, target: atMost(1.5)},
	{key: "long", what: "Open and seek, 10x as long: memory", baseline: "the shorter one",
		benchmark: longBenchmark, metric: "B/seek", target: atMost(1.5)},
	{key: "checks", what: "All checks, per frame", baseline: "decoding once",
		benchmark: benchmark{checksPackage, "Checks"}, metric: "ns/frame", target: atMost(7), repeats: 3},
	{key: "window", what: "Building a window frame, paused", baseline: "1,000 entities",
		benchmark: benchmark{windowPackage, "WindowFrame"}, metric: timeMetric, target: atMost(2), only: 100000},
	{key: "window", what: "The longest window frame during a seek", baseline: "the whole seek",
		benchmark: benchmark{windowPackage, "WindowSeek"}, metric: timeMetric, only: 100000},
}

func (r row) sizesAmong(sizes []int) []int {
	if r.only != 0 && !slices.Contains(allSizes, r.only) {
		return []int{r.only}
	}
	return slices.DeleteFunc(slices.Clone(sizes), func(n int) bool { return r.only != 0 && n != r.only })
}

func rowKeys() (keys []string) {
	for _, r := range rows {
		keys = append(keys, r.key)
	}
	return append(slices.Compact(keys), commandsKey)
}
