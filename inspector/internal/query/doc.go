// Package query answers questions about a recording from its roles and
// events alone: who wrote a field, what caused an event, where two runs part,
// and how a number changes over time.
//
// Whatever takes a context may be slow. It reads through a cursor of its own,
// so it may run on any goroutine, and what it returns shares no memory with
// the recording. Sentences and names in results are safe to print.
package query
