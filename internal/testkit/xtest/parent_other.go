//go:build !linux

package xtest

import "os/exec"

// endWithParent has nothing to do where Start skips the test.
func endWithParent(*exec.Cmd) {}
