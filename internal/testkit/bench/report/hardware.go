package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
)

func hardware() string {
	return fmt.Sprintf("Measured on %s, %d cores, %s/%s, %s.", processor(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

func processor() string {
	if info, err := os.ReadFile("/proc/cpuinfo"); err == nil {
		if match := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); match != nil {
			return string(match[1])
		}
	}
	return "an unnamed processor"
}
