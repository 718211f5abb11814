// Package bench holds the benchmarks that record a running game and read the
// recording back. docs/performance.md describes them; `make bench` runs them.
package bench
