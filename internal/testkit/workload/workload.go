// Package workload generates scenes of the bundled game for tests and benchmarks.
package workload

import (
	"fmt"
	"strings"
)

// lines collects the items of a JSON list.
type lines []string

func (l *lines) add(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

func (l lines) list() string { return "[\n    " + strings.Join(l, ",\n    ") + "\n  ]" }
