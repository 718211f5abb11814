//go:build !(cgo && ((linux && amd64) || (windows && amd64) || darwin))

package app

import "github.com/hitstop-go/hitstop/inspector/internal/program"

func openWindow(program.Program, program.WindowRequest) error { return program.ErrNoWindow }
